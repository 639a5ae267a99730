// The built-in books, offered when the studio was given none.
import { make } from "./parts.js";
import { element } from "./views.js";

/** @param {import("./types.js").Sample[]} samples */
export function sampleList(samples) {
  const cards = samples.map(({ name, shows }) => {
    const href = `#${new URLSearchParams({ sample: name })}`;
    const link = make("a", { class: "card", href }, element("strong", "", name), element("span", "lead", shows));
    return element("li", "", link);
  });
  return make(
    "section",
    { id: "samples" },
    element("h1", "", "Pick a sample"),
    element(
      "p",
      "lead",
      "To follow a spreadsheet of your own, make one with ",
      element("code", "", "project1 init fight.xlsx"),
      " and run ",
      element("code", "", "project1 studio --battle fight.xlsx"),
      ".",
    ),
    element("ul", "", ...cards),
  );
}

// How each side best mixes its moves where both pick at once.
import { SIDE_CLASSES, element, fill } from "./elements.js";
import { percent } from "./figures.js";

/** @param {import("./types.js").MixesView} view */
export function mixesChart({ mixes, note }) {
  if (!mixes) return element("p", "lead", note || "The best mixes from here were not solved.");
  const lists = mixes.map(({ side, picks }, at) => {
    const items = picks.map(({ label, share }) => {
      const bar = element("div", "gauge", fill(SIDE_CLASSES[at], share));
      return element("li", "", element("bdi", "", label), " ", element("b", "", percent(share)), bar);
    });
    return element("div", "", element("b", SIDE_CLASSES[at], element("bdi", "", side)), element("ul", "", ...items));
  });
  const meaning = `If each picks at random in these shares, neither can gain by picking otherwise. ${note}`;
  return element("div", "mixes", ...lists, element("small", "", meaning));
}

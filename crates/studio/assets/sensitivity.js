// The tornado chart: what each number and move does to the first side's chance.
import { tryValue } from "./address.js";
import { aboutSign, button, make, methodOf, remarks } from "./parts.js";
import { element, percent, percentText } from "./views.js";

/** @import { Method } from "./types.js" */
/** @typedef {Method & {parameter: string, values: (number | string)[], parts: string[], wins: number[], kind: string, shared_with: string[]}} Influence */

const SHOWN = 14;

/** @param {{fighters: string[], win: number, odds: Method, parameters: Influence[], warnings: string[]}} found */
export function sensitivityView({ fighters, win, odds, parameters, warnings }) {
  const reach = Math.max(1e-9, ...parameters.flatMap(({ wins }) => wins.map((end) => Math.abs(end - win))));
  /** @param {Influence} one */
  const row = (one) => {
    const isMove = one.kind === "move";
    const labels = isMove ? ["without", "with"] : one.parts;
    const [worse, better] = (one.wins[0] <= one.wins[1] ? [0, 1] : [1, 0]).map((end) => {
      const value = String(one.values[end]);
      const label = element("span", "", element("small", "", `${labels[end]}:`), " ", aboutSign(one), percent(one.wins[end]));
      const title = `Try ${one.parameter}=${value}`;
      const description = `${title}, which gives ${percentText(one.wins[end])}`;
      return button(label, () => tryValue(one.parameter, value), { class: "quiet", title, "aria-label": description });
    });
    const bars = one.wins.map((end) => {
      const bar = element("i", end < win ? "worse" : "better");
      bar.style.width = `${(50 * Math.abs(end - win)) / reach}%`;
      return bar;
    });
    const name = isMove ? one.parameter.replace(/\.when$/, "") : one.parameter;
    const others = one.shared_with.length > 0 ? element("small", "", `, shared with ${one.shared_with.join(", ")}`) : "";
    return element("li", "", element("span", "label", name, others), worse, element("span", "swing", ...bars), better);
  };
  const rest = parameters.slice(SHOWN);
  const summary = `${fighters[0]}'s chance by script is ${percentText(win)}. Each bar changes one thing a little; pick an end to try it. `;
  return [
    element("p", "lead", summary, methodOf(odds, ...parameters)),
    element("ol", "tornado", ...parameters.slice(0, SHOWN).map(row)),
    rest.length === 0 ? "" : make("details", {}, element("summary", "", `${rest.length} that matter less`), element("ol", "tornado", ...rest.map(row))),
    ...remarks(warnings),
  ];
}

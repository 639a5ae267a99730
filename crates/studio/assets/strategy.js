// Best play as a few rules that a person can follow.
import { make, methodOf } from "./parts.js";
import { element, percent, percentText } from "./views.js";

/**
 * @typedef {object} Strategy
 * @property {string} side
 * @property {{fighter: string, move: string, when: string}[]} rules
 * @property {number} win
 * @property {number} scripted
 * @property {number} optimal
 * @property {number} undecided
 * @property {number | null} gap_closed
 */

/** @param {Strategy} found */
export function strategyView({ side, rules, win, scripted, optimal, undecided, gap_closed: closed }) {
  const lists = [...new Set(rules.map((rule) => rule.fighter))].flatMap((fighter) => {
    const items = rules.filter((rule) => rule.fighter === fighter).map(({ move, when }) => {
      const condition = when === "true" ? [] : [" when ", element("code", "", when)];
      return element("li", "", element("strong", "", move), ...condition);
    });
    return [
      element("p", "", `${fighter} makes the first of these moves that it can:`),
      element("ol", "rules", ...items),
      element("p", "lead", "Failing those, any usable move at random."),
    ];
  });
  /** @type {[string, number][]} */
  const chances = [["By script", scripted], ["By these rules", win], ["By best play", optimal]];
  const rows = chances.filter((_, at) => at !== 1 || rules.length > 0).map(([label, chance]) => {
    const bar = element("i", "");
    bar.style.width = `${100 * chance}%`;
    return element("tr", "", make("th", { scope: "row" }, label), element("td", "", percent(chance)), element("td", "meter", bar));
  });
  const [none, some] = closed === null
    ? ["The script wins as often as best play, so there is nothing to add.", "The rules lose less often than the script."]
    : ["No rules were found that do better than the script.", `The rules close ${percentText(closed)} of the gap.`];
  const heading = element("p", "", `The chance of a win for ${side} `, methodOf({ method: "exact", settled: undecided < 1e-6 }));
  const figures = element("div", "", heading, element("table", "", ...rows), element("p", "lead", rules.length > 0 ? some : none));
  return [rules.length > 0 ? element("div", "pair", element("div", "", ...lists), figures) : figures];
}

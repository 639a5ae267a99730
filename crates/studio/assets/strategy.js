// Best play as a few rules that a person can follow.
import { make, methodOf, remarks } from "./parts.js";
import { element, percent, percentText } from "./views.js";

/** @typedef {{fighter: string, move: string, when: string, picks_target: boolean, mix?: {move: string, weight: number}[]}} Rule */
/**
 * @typedef {object} Strategy
 * @property {string} side
 * @property {string} opponent
 * @property {Rule[]} rules
 * @property {number} win
 * @property {number} scripted
 * @property {number} optimal
 * @property {Record<string, number[] | null>} [intervals] By those three keys, if any is simulated.
 * @property {Record<string, number | null>} [goal] Its means, by `rules`, `scripted` and `optimal`.
 * @property {{floor: boolean}} [smart] It is there if `optimal` was learnt, and not solved.
 * @property {number} undecided
 * @property {boolean} keeps_script
 * @property {number | null} gap_closed
 * @property {string[]} warnings
 */

/** @param {Rule} rule */
function ruleItem({ move, when, mix, picks_target: picksTarget }) {
  const moves = mix ? mix.map(({ move, weight }) => `${move} ${weight}`).join(" : ") : move;
  const joint = picksTarget && when.includes("target") ? " on a target for which " : " when ";
  return element("li", "", element("strong", "", moves), mix ? " at random" : "", ...(when === "true" ? [] : [joint, element("code", "", when)]));
}

/**
 * @param {Strategy} found
 * @param {string} best
 */
function verdict({ rules, gap_closed: closed, intervals }, best) {
  if (closed !== null) return rules.length > 0 ? `The rules close ${percentText(closed)} of the gap.` : "No rules were found that do better than the script.";
  if (rules.length === 0) return `The script does as well as ${best}, so there is nothing to add.`;
  return intervals ? "The gap is too small to measure." : "The rules lose less often than the script.";
}

/** @param {Strategy} found */
export function strategyView(found) {
  const { side, opponent, rules, intervals, goal, smart, undecided, warnings } = found;
  const lists = [...new Set(rules.map((rule) => rule.fighter))].flatMap((fighter) => [
    element("p", "", `${fighter} makes the first of these moves that it can:`),
    element("ol", "rules", ...rules.filter((rule) => rule.fighter === fighter).map(ruleItem)),
    element("p", "lead", `Failing those, ${found.keeps_script ? "as its script says" : "any usable move at random"}.`),
  ]);
  const best = smart ? "smart play" : "best play";
  /** @type {[label: string, key: "scripted" | "win" | "optimal"][]} */
  const plays = [["By script", "scripted"], ["By these rules", "win"], [`By ${best}`, "optimal"]];
  const rows = plays.filter(([, key]) => key !== "win" || rules.length > 0).map(([label, key]) => {
    const [bar, interval, mean] = [element("i", ""), intervals?.[key], goal?.[key === "win" ? "rules" : key]];
    bar.style.width = `${100 * found[key]}%`;
    const notes = [interval?.map(percentText).join(" to "), typeof mean === "number" && `goal ${mean.toFixed(2)}`];
    const chance = element("td", "", interval ? "≈" : "", percent(found[key]), ...notes.map((note) => (note ? element("small", "", note) : "")));
    return element("tr", "", make("th", { scope: "row" }, label), chance, element("td", "meter", bar));
  });
  const methods = plays.map(([, key]) => ({ method: intervals?.[key] ? "simulated" : "exact", settled: undecided < 1e-6 }));
  const foe = opponent === "scripted" ? "follows its script" : smart ? "plays smart" : "plays at its best";
  const heading = element("p", "", `The chance of a win for ${side}, while the other side ${foe} `, methodOf(...methods));
  const floor = smart?.floor ? element("p", "caveat", "Smart play was learnt, so its figure is a floor: best play does at least as well.") : "";
  const figures = element("div", "", heading, element("table", "", ...rows), element("p", "lead", verdict(found, best)), floor);
  return [rules.length > 0 ? element("div", "pair", element("div", "", ...lists), figures) : figures, ...remarks(warnings)];
}

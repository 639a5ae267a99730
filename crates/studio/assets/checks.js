// The book's Checks sheet, and how each row came out.
import { methodOf, remarks } from "./parts.js";
import { element, percent, percentText } from "./views.js";

/** @import { Method } from "./types.js" */
/**
 * @typedef {object} Verdict
 * @property {string} name
 * @property {string} measure
 * @property {number | null} value
 * @property {number | null} min
 * @property {number | null} max
 * @property {boolean} passed
 * @property {string} verdict
 */
/** @typedef {Verdict & Method} Check */
/** @typedef {{checks: Check[], match_ups: {tried: string[][], possible: number}, warnings: string[]}} Review */

/** @type {Record<string, string>} */
const VERDICTS = {
  passed: "✓ Passed",
  too_low: "✗ Too low",
  too_high: "✗ Too high",
  never_ends: "✗ No fight ends",
  straddles: "✗ Too close to call",
};

/** @param {string} measure */
const isChance = (measure) => measure === "draw" || measure.endsWith(" wins");

/**
 * @param {string} measure
 * @param {number | null} value
 */
export const checkValue = (measure, value) => (value === null ? "none" : isChance(measure) ? percent(value) : value.toFixed(2));

/** @param {Check} check */
function wanted({ measure, min, max }) {
  const [least, most] = [min, max].map((limit) => (limit === null ? "" : isChance(measure) ? percentText(limit) : String(limit)));
  if (least && most) return least === most ? least : `${least} to ${most}`;
  return least ? `at least ${least}` : most ? `at most ${most}` : "anything";
}

/**
 * @template {Check} Row
 * @param {Row[]} checks
 * @param {(check: Row) => Node[]} [preface] What goes before a check's value.
 */
export function checksList(checks, preface = () => []) {
  const items = checks.map((check) => {
    return element(
      "li",
      "",
      element("strong", check.passed ? "up" : "down", VERDICTS[check.verdict] ?? "✗ Failed"),
      element("span", "", check.name, element("small", "", `${check.measure}: wanted ${wanted(check)}`)),
      element("span", "", ...preface(check), element("strong", "", checkValue(check.measure, check.value)), " ", methodOf(check)),
    );
  });
  return element("ul", "checks", ...items);
}

/** @param {Review} review */
export function checksView({ checks, match_ups: { tried, possible }, warnings }) {
  const none = "This book has no checks. A sheet called Checks, with the columns Check, Measure, Min and Max, says what must stay true.";
  const [some, all] = [tried.length, possible].map((count) => count.toLocaleString("en"));
  const sample = tried.length < possible ? element("p", "lead", `Idle moves and endless fights were looked for in ${some} of the ${all} match-ups.`) : "";
  return [checks.length > 0 ? checksList(checks) : element("p", "lead", none), sample, ...remarks(warnings)];
}

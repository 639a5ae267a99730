// The book's Checks sheet, and how each row came out.
import { methodOf, remarks } from "./parts.js";
import { element, percent, percentText } from "./views.js";

/** @import { Method } from "./types.js" */
/**
 * @typedef {object} Check
 * @property {string} name
 * @property {string} measure
 * @property {number | null} value
 * @property {number | null} min
 * @property {number | null} max
 * @property {boolean} passed
 * @property {string} verdict
 */
/** @typedef {{checks: (Check & Method)[], match_ups: {tried: string[][], possible: number}, warnings: string[]}} Review */

/** @type {Record<string, string>} */
const VERDICTS = {
  passed: "✓ Passed",
  too_low: "✗ Too low",
  too_high: "✗ Too high",
  never_ends: "✗ No fight ends",
  straddles: "✗ Too close to call",
};

/** @param {Check} check */
function wanted({ measure, min, max }) {
  const [least, most] = [min, max].map((limit) => (limit === null ? "" : measure === "rounds" ? String(limit) : percentText(limit)));
  if (least && most) return least === most ? least : `${least} to ${most}`;
  return least ? `at least ${least}` : most ? `at most ${most}` : "anything";
}

/** @param {Review} review */
export function checksView({ checks, match_ups: { tried, possible }, warnings }) {
  const items = checks.map((check) => {
    const value = check.value === null ? "none" : check.measure === "rounds" ? check.value.toFixed(2) : percent(check.value);
    return element(
      "li",
      "",
      element("strong", check.passed ? "up" : "down", VERDICTS[check.verdict] ?? "✗ Failed"),
      element("span", "", check.name, element("small", "", `${check.measure}: wanted ${wanted(check)}`)),
      element("span", "", element("strong", "", value), " ", methodOf(check)),
    );
  });
  const none = "This book has no checks. A sheet called Checks, with the columns Check, Measure, Min and Max, says what must stay true.";
  const [some, all] = [tried.length, possible].map((count) => count.toLocaleString("en"));
  const sample = tried.length < possible ? element("p", "lead", `Idle moves and endless fights were looked for in ${some} of the ${all} match-ups.`) : "";
  return [checks.length > 0 ? element("ul", "checks", ...items) : element("p", "lead", none), sample, ...remarks(warnings)];
}

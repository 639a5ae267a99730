// The explorer's account of the fight so far, and of how likely it was.
import { SIDE_CLASSES, actionButton, element } from "./elements.js";
import { percent, percentText } from "./figures.js";
import { markTags, withMinusSigns } from "./moves.js";

/**
 * @typedef {{move: import("./types.js").Move, outcome: import("./types.js").Outcome, level: number,
 *   isContinued: boolean}} Step One that is continued is a later roll of the same level.
 */

/** A fraction with more digits than this tells nobody anything. */
const LONGEST_FRACTION = 60;

/**
 * A row for each step, which goes to the position after it. Those past `taken` are yet to come.
 * @param {Step[]} steps
 * @param {number} taken
 * @param {(taken: number) => void} goTo
 */
export function trailRows(steps, taken, goTo) {
  return steps.map(({ move, outcome, level, isContinued }, at) => {
    const head = [move.told, withMinusSigns(outcome.text)].filter(Boolean).join(": ");
    const lines = (outcome.lines ?? []).map(({ side, text }) => element("span", `line of-${SIDE_CLASSES[side ?? 2]}`, withMinusSigns(text)));
    const button = actionButton("", () => goTo(at + 1), ...(head ? [head, ...markTags(outcome)] : []), ...lines);
    button.tabIndex = at === Math.max(taken - 1, 0) ? 0 : -1;
    if (at === taken - 1) button.ariaCurrent = "step";
    const row = element("li", `by-${SIDE_CLASSES[move.side ?? 2]}`, button);
    row.value = level;
    row.classList.toggle("to-come", at >= taken);
    row.classList.toggle("continued", isContinued);
    return row;
  });
}

/**
 * The chance of exactly these steps, in words that follow "Chance of this path".
 * @param {Step[]} steps
 */
export function pathChance(steps) {
  if (steps.some(({ move }) => move.share[0] === 0)) return ["none: it takes a move that is not picked"];
  if (steps.some(({ move }) => move.isSampled)) return ["unknown: some outcomes are a sample"];
  const chances = steps.flatMap(({ move, outcome }) => [move.share, outcome.chance]);
  // The product itself can be too small for a float.
  const digits = chances.reduce((sum, [value]) => sum + Math.log10(value), 0);
  const [value, power] = [10 ** digits, Math.floor(digits)];
  const decimal = power > -7 ? `${Number(value.toPrecision(9))}` : `${(10 ** (digits - power)).toFixed(6)}e${power}`;
  const fraction = productOf(chances.map(([, fraction]) => fraction));
  const text = percentText(Math.max(value, Number.MIN_VALUE));
  const figure = percent({ value, text, full: fraction ? `${fraction} = ${decimal}` : decimal });
  return digits > -3 ? [figure] : [figure, element("small", "", ` about 1 in ${roughly(-digits)}`)];
}

/** @param {number} digits The logarithm of a number from 1,000 up. */
function roughly(digits) {
  if (digits >= 15) return `10${`${Math.round(digits)}`.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])}`;
  return (10 ** digits).toLocaleString("en", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 2 });
}

/**
 * In lowest terms, unless that is a whole number, too long, or not known.
 * @param {(string | null)[]} fractions
 */
function productOf(fractions) {
  let [top, bottom] = [1n, 1n];
  for (const fraction of fractions) {
    if (!fraction || bottom > 10n ** BigInt(LONGEST_FRACTION)) return null;
    const [numerator, denominator] = fraction.split("/").map(BigInt);
    [top, bottom] = [top * numerator, bottom * denominator];
    let [divisor, rest] = [bottom, top];
    while (rest > 0n) [divisor, rest] = [rest, divisor % rest];
    [top, bottom] = [top / divisor, bottom / divisor];
  }
  return bottom > 1n ? `${top}/${bottom}` : null;
}

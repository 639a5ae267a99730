// What the last save did: the cells that it changed and the odds before and after, or its errors.
import { aboutSign, counted, make, methodOf, points, problemList, sideClass } from "./parts.js";
import { element, percent } from "./views.js";

/** @import { Change, OddsView, Problem } from "./types.js" */

const CHANGES_SHOWN = 6;

/**
 * @param {Problem[]} problems
 * @param {boolean} hasOld Whether an earlier version's answers are on show.
 */
export function brokenBook(problems, hasOld) {
  const next = hasOld ? "The figures below are old: they are for the last good save." : "Mend it and save.";
  const heading = element("h2", "", `The book has ${counted(problems.length, "error")}`);
  return make("section", { id: "errors", class: "card" }, heading, problemList(problems), element("p", "lead", next));
}

/** @param {Problem[]} warnings */
export function warningList(warnings) {
  const summary = element("summary", "", counted(warnings.length, "warning"));
  return make("details", { id: "warnings", class: "card" }, summary, problemList(warnings));
}

/** @param {Change[]} changes */
export function changeList(changes, shown = CHANGES_SHOWN) {
  /** @param {Change} change */
  const item = ({ name, before, after, isRow }) => {
    const cell = [element("del", "", before ?? "blank"), " → ", element("ins", "", after ?? "blank")];
    const what = isRow ? [after === null ? "removed" : "added"] : cell;
    return element("li", "", element("code", "", name), " ", ...what);
  };
  const rest = changes.slice(shown);
  const list = element("div", "", element("ul", "changes", ...changes.slice(0, shown).map(item)));
  if (rest.length > 0) {
    const summary = element("summary", "", `${rest.length} more`);
    list.append(element("details", "", summary, element("ul", "changes", ...rest.map(item))));
  }
  return list;
}

/** @param {OddsView} odds */
export const methodIn = (odds) => ({ method: odds.runs === null ? "exact" : "simulated" });

/**
 * Each side's chance in two fights.
 * @param {OddsView} before
 * @param {OddsView} after
 */
export function beforeAndAfter(before, after) {
  // The save may have changed the order of the sides, or their names.
  const isSwapped = after.sides.some((name, side) => name === before.sides[1 - side]);
  const rows = after.sides.map((name, side) => {
    const was = isSwapped ? 1 - side : side;
    const former = before.sides[was] === name ? "" : element("small", "", ` (was ${before.sides[was]})`);
    const [from, to] = [before.chances[was], after.chances[side]];
    return element(
      "tr",
      "",
      make("th", { scope: "row", class: sideClass(side) }, name, former),
      element("td", "", aboutSign(methodIn(before)), percent(from)),
      element("td", "", element("strong", "", aboutSign(methodIn(after)), percent(to))),
      element("td", "", points(to.value - from.value)),
    );
  });
  const corner = element("th", "", "By script ", methodOf(methodIn(before), methodIn(after)));
  const head = element("tr", "", corner, ...["Before", "After", "Change"].map((text) => element("th", "", text)));
  return element("table", "shifts", element("thead", "", head), element("tbody", "", ...rows));
}

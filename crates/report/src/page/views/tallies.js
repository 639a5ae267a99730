// The designer's own figures: each measure's spread, where a run is lost, and what each move does.
import { columnChart, legendKey } from "./columns.js";
import { SIDE_CLASSES, element, fill } from "./elements.js";
import { percent } from "./figures.js";

/**
 * A heading of a table's row.
 * @param {string} className
 * @param {...(string | Node)} children
 */
function rowHeading(className, ...children) {
  return Object.assign(element("th", className, ...children), { scope: "row" });
}

/**
 * @param {string} className
 * @param {string[]} headings
 * @param {HTMLElement[]} groups
 */
function tableOf(className, headings, groups) {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  return element("div", "wide", element("table", className, element("thead", "", head), ...groups));
}

/**
 * A chart for each measure that has more values than yes and no, or null if there is none.
 * @param {import("./types.js").OddsView} view
 */
export function measureCharts({ measures }) {
  const charts = measures.filter(({ bars }) => bars.length > 0).map(({ name, mean, percentiles: [low, median, high], bars }) => {
    /** @type {import("./columns.js").ChartColumn[]} */
    const columns = bars.map(({ label, chance }) => ({
      tick: label.split(" ")[0],
      parts: [["measured", chance.value]],
      reading: () => [percent(chance), " of fights end with ", element("bdi", "", name), ` at ${label}`],
    }));
    const summary = element("p", "", element("b", "", element("bdi", "", name)), `: mean ${mean}, median ${median}. The middle 80% run from ${low} to ${high}.`);
    return element("div", "measure", summary, ...columnChart(`Fights by ${name}`, columns));
  });
  return charts.length > 0 ? element("div", "measures", ...charts) : null;
}

/**
 * Each encounter of a run, or null for a single fight.
 * @param {import("./types.js").OddsView} view
 */
export function runTable({ legs, sides, runs }) {
  if (legs.length === 0) return null;
  const groups = legs.map(({ name, foes, reached, won, lost, cost }) => {
    const figures = [reached, won, lost].map((chance) => element("td", "", percent(chance)));
    const hp = element("td", "", cost === null ? "–" : `${runs ? "≈" : ""}${cost.toFixed(1)}`);
    const bar = element("div", "split", fill("a", won.value), fill("b", lost.value));
    return element(
      "tbody",
      "",
      element("tr", "", rowHeading("", element("bdi", "", name), element("small", "", element("bdi", "", foes))), ...figures, hp),
      element("tr", "", Object.assign(element("td", "", bar), { colSpan: 5, ariaHidden: "true" })),
    );
  });
  const note = ["Chances are out of all runs. The cost is the mean HP that ", element("bdi", "", sides[0]), " lost there, before any healing, in the runs that reach it."];
  const keys = element("div", "legend", legendKey("a", "Won"), legendKey("b", "The run ends here"));
  return element("div", "", tableOf("legs", ["Encounter", "Reached", "Won", "Ends here", "Cost in HP"], groups), keys, element("p", "note", element("small", "", ...note)));
}

/**
 * The mean damage and healing of each move, or null if that is not known.
 * @param {import("./types.js").OddsView} view
 */
export function accountsChart({ accounts, legs }) {
  if (accounts.length === 0) return null;
  const longest = Math.max(1e-9, ...accounts.map(({ damage, healing }) => damage + healing));
  const amount = (/** @type {number} */ hp) => (hp > 0 ? hp.toFixed(hp < 0.1 ? 2 : 1) : "");
  const groups = [...new Set(accounts.map(({ fighter }) => fighter))].map((fighter) => {
    const own = accounts.filter((one) => one.fighter === fighter).sort((a, b) => b.damage + b.healing - a.damage - a.healing);
    const side = SIDE_CLASSES[own[0].side];
    const rows = own.map(({ name, uses, damage, healing }) => {
      const bar = element("div", "amounts", fill(side, damage / longest), fill("healed", healing / longest));
      const figures = [uses.toFixed(2), amount(damage), amount(healing)].map((text) => element("td", "", text));
      return element("tr", "", rowHeading("", element("bdi", "", name)), element("td", "drawn", bar), ...figures);
    });
    const heading = Object.assign(element("th", side, element("bdi", "", fighter)), { colSpan: 5, scope: "rowgroup" });
    return element("tbody", "", element("tr", "owner", heading), ...rows);
  });
  const heals = accounts.some(({ healing }) => healing > 0);
  const note = `Means for one ${legs.length > 0 ? "run" : "fight"}, over all copies of a fighter. Overkill does not count.${heals ? " Green is healing." : ""}`;
  return element("div", "", tableOf("accounts", ["Move", "", "Uses", "Damage", "Healed"], groups), element("p", "note", element("small", "", note)));
}

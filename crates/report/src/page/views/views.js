// The views that the report page and the studio share. They reach the browser as one script, in
// which the lines that import are left out: so each import is one line, and no two modules may use
// the same name.
export { element } from "./elements.js";
export { explorer } from "./explorer.js";
export { figuresToggle, percent, percentText } from "./figures.js";
export { mixesChart } from "./mixes.js";
export { fatesTable, lengthChart, methodBadge, oddsBar, splitBar } from "./odds.js";
export { accountsChart, measureCharts, runTable } from "./tallies.js";

// Shows the page's data in the shared views. The explorer follows edges that the library computed.
import { accountsChart, explorer, fatesTable, figuresToggle, lengthChart, measureCharts, mixesChart, oddsBar, percentText, runTable } from "./views/views.js";

/**
 * A position: its stats, the number of its status, and each ending's chance in millionths, where
 * -1 is less than one. If its moves are held, there follow their numbers, and the number of the
 * vertex that each outcome leads to, or -1.
 * @typedef {[values: (number | string)[], status: number, odds: number[] | null, moves?: number[],
 *   targets?: number[]]} Vertex
 * @typedef {{cast: import("./views/types.js").Cast, odds: import("./views/types.js").OddsView,
 *   depth: number, runs: number | null, stories: import("./views/types.js").Story[],
 *   vertices: Vertex[], moves: import("./views/types.js").Move[],
 *   firstMixes: import("./views/types.js").MixesView | null,
 *   mixes: Record<string, import("./views/types.js").Mixes | null>,
 *   statuses: import("./views/types.js").Status[]}} Graph
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Graph} */
const graph = JSON.parse(byId("graph").textContent ?? "");

/** @param {number[]} path */
function vertexAt(path) {
  return path.reduce((vertex, outcome) => {
    const next = graph.vertices[vertex[4]?.[outcome] ?? -1];
    if (!next) throw new Error("This page does not hold the rest of that fight.");
    return next;
  }, graph.vertices[0]);
}

/** @param {number[]} odds */
function chancesOf(odds) {
  return odds.map((millionths, ending) => {
    const value = Math.max(millionths, 0) / 1e6;
    if (graph.runs) return { value, text: `≈${Math.round(100 * value)}%`, full: value.toFixed(2) };
    if (millionths < 0) return { value, text: "<0.0001%", full: "< 0.000001" };
    const hasRival = odds.some((other, at) => at !== ending && other !== 0);
    if (value === 1 && hasRival) return { value, text: ">99.9%", full: "> 0.999999" };
    return { value, text: percentText(value), full: value.toFixed(6) };
  });
}

/** @type {import("./views/types.js").Source} */
const embedded = {
  stories: graph.stories,
  edge:
    `The page stops here. It holds every fight as far as level ${graph.depth}, and past that only ` +
    "the ones listed above. To go on from any position, open the battle with project1 studio.",
  async node(path) {
    const [values, status, , moves = [], targets = []] = vertexAt(path);
    const closed = targets.map((target) => target < 0);
    const own = moves.map((move) => graph.moves[move]);
    return { ...graph.cast, ...graph.statuses[status], values, moves: own, closed };
  },
  async mixes(path) {
    const mixes = graph.mixes[graph.vertices.indexOf(vertexAt(path))];
    return mixes ? { mixes, note: "" } : null;
  },
  async outlook(path) {
    const [, status, odds, numbers = []] = vertexAt(path);
    const moves = numbers.map((move) => graph.moves[move]);
    const hasBest = moves.length > 1 && moves.some((move) => move.isBest);
    const isOver = graph.statuses[status].isOver;
    const sure = (odds ?? []).map((all) => ({ value: all / 1e6, text: `${all / 1e4}%`, full: `${all / 1e6}` }));
    return {
      chances: isOver ? sure : odds && chancesOf(odds),
      runs: isOver ? null : graph.runs,
      best: hasBest ? moves.map((move) => ({ share: move.share[0], win: null })) : null,
      note: odds ? "" : "This fight is too large for the page to hold the odds from every position.",
    };
  },
};

byId("masthead").append(figuresToggle());
byId("odds").append(oddsBar(graph.odds));
byId("length").append(lengthChart(graph.odds));
byId("fates").append(fatesTable(graph.odds));
const optional = {
  run: runTable(graph.odds),
  measures: measureCharts(graph.odds),
  mixes: graph.firstMixes && mixesChart(graph.firstMixes),
  accounts: accountsChart(graph.odds),
};
for (const [id, view] of Object.entries(optional)) {
  byId(id).hidden = !view;
  byId(id).append(view ?? "");
}
byId("explorer").append(explorer(embedded).element);

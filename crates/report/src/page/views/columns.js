// A chart of columns, each of which can be read by pointer or by arrow key.
import { element, fill } from "./elements.js";

/** About how many characters of ticks fit under a chart on a phone. */
const ROOM_FOR_TICKS = 36;

/**
 * @typedef {object} ChartColumn
 * @property {string} tick
 * @property {[className: string, chance: number][]} parts From the bottom up.
 * @property {() => (string | Node)[]} reading
 */

/**
 * @param {string} title For those who cannot see it.
 * @param {ChartColumn[]} bars
 * @param {Node[]} [keys]
 */
export function columnChart(title, bars, keys = []) {
  const heights = bars.map(({ parts }) => parts.reduce((sum, [, chance]) => sum + chance, 0));
  const tallest = Math.max(...heights);
  const labelled = Math.ceil((bars.length * Math.max(...bars.map(({ tick }) => tick.length + 1))) / ROOM_FOR_TICKS);
  const readout = element("p", "readout");
  readout.ariaLive = "polite";
  const columns = bars.map(({ tick, parts }, at) => {
    const stack = element("div", "stack", ...parts.map(([className, chance]) => fill(className, chance / tallest, "height")));
    const column = element("div", "column", stack, element("small", "", at % labelled === 0 ? tick : ""));
    column.addEventListener("pointerenter", () => read(at));
    return column;
  });
  let shown = heights.indexOf(tallest);
  /** @param {number} at */
  function read(at) {
    shown = Math.min(Math.max(at, 0), bars.length - 1);
    columns.forEach((column, other) => column.classList.toggle("read", other === shown));
    readout.replaceChildren(...bars[shown].reading());
  }
  read(shown);

  const chart = element("div", "columns", ...columns);
  Object.assign(chart, { tabIndex: 0, role: "group", ariaLabel: `${title}. The arrow keys read each bar.` });
  chart.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    read(shown + step);
  });
  return [chart, element("div", "legend", ...keys, readout)];
}

/**
 * One entry of a legend.
 * @param {string} className
 * @param {string} name
 */
export const legendKey = (className, name) => element("span", "", element("i", `swatch ${className}`), element("bdi", "", name));

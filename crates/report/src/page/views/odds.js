// The odds of a whole fight: who wins, how long it lasts, and who falls.
import { SIDE_CLASSES, element, fill } from "./elements.js";
import { percent } from "./figures.js";

/** @typedef {import("./types.js").OddsView} OddsView */

/** @param {{runs: number | null}} view */
export function methodBadge({ runs }) {
  if (!runs) return element("span", "badge", "Exact");
  return element("span", "badge simulated", `Simulated, ${runs.toLocaleString("en")} fights`);
}

/**
 * A bar with the first side's wins on the left, the second's on the right, and draws between.
 * @param {(import("./types.js").Figure | number)[]} chances
 */
export function splitBar(chances) {
  const [a, b] = chances.map((chance) => (typeof chance === "number" ? chance : chance.value));
  const bar = element("div", "split", fill("a", a), fill("neither", Math.max(1 - a - b, 0)), fill("b", b));
  bar.ariaHidden = "true";
  return bar;
}

/** @param {OddsView} view */
export function oddsBar(view) {
  const [first, second] = view.sides.map((name, side) => {
    const left = view.hpLeft[side];
    return element(
      "div",
      `winner ${SIDE_CLASSES[side]}`,
      element("strong", "", percent(view.chances[side])),
      element("span", "", element("bdi", "", name), " wins"),
      element("small", "", left === null ? "" : `with ${left.toFixed(1)} HP left on average`),
    );
  });
  const made = element("div", "odds-bar", element("div", "headline", first, second), splitBar(view.chances));
  made.append(...view.draws.map(drawCause));
  made.append(element("p", "method", methodBadge(view), " ", element("small", "", view.note)));
  return made;
}

/** @param {import("./types.js").Draw} draw */
function drawCause({ label, chance, why, stuck }) {
  const heading = element("b", "", element("i", "swatch neither"), `${label}: `, percent(chance));
  const made = element("div", "draw", element("p", "", heading, " ", why));
  if (stuck) {
    const fighters = stuck.fighters.map((sentence) => element("li", "", sentence));
    const when = stuck.level > 0 ? `One such fight sticks at level ${stuck.level}:` : "It is stuck from the start:";
    made.append(element("p", "lead", when), element("ul", "", ...fighters));
  }
  return made;
}

/** @param {OddsView} view */
export function lengthChart(view) {
  const { summary, bars } = view.length;
  const made = element("div", "length", element("p", "", summary));
  if (bars.length === 0) return made;

  const names = [...view.sides.map((name) => `${name} wins`), "Draw"];
  const tallest = Math.max(...bars.map((bar) => bar.chance.value));
  const labelled = Math.ceil((bars.length * Math.max(...bars.map((bar) => bar.label.length + 1))) / 36);
  const readout = element("p", "readout");
  readout.ariaLive = "polite";
  const columns = bars.map(({ label, wins }, at) => {
    const parts = wins.map((chance, ending) => fill(SIDE_CLASSES[ending], chance / tallest, "height"));
    const tick = element("small", "", at % labelled === 0 ? label : "");
    const column = element("div", "column", element("div", "stack", ...parts), tick);
    column.addEventListener("pointerenter", () => read(at));
    return column;
  });
  let shown = bars.findIndex((bar) => bar.chance.value === tallest);
  /** @param {number} at */
  function read(at) {
    shown = Math.min(Math.max(at, 0), bars.length - 1);
    columns.forEach((column, other) => column.classList.toggle("read", other === shown));
    const { label, chance } = bars[shown];
    readout.replaceChildren(percent(chance), ` of fights end at level ${label}`);
  }
  read(shown);

  const chart = element("div", "columns", ...columns);
  Object.assign(chart, { tabIndex: 0, role: "group", ariaLabel: "Fights by length. The arrow keys read each bar." });
  chart.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    read(shown + step);
  });
  const keys = names.flatMap((name, ending) => {
    const swatch = element("i", `swatch ${SIDE_CLASSES[ending]}`);
    return bars.some((bar) => bar.wins[ending] > 0) ? [element("span", "", swatch, element("bdi", "", name))] : [];
  });
  made.append(chart, element("div", "legend", ...keys, readout));
  return made;
}

/** @param {OddsView} view */
export function fatesTable(view) {
  if (view.fates.length === 0) return element("p", "", "No fight was followed to its end.");
  const rows = view.fates.map(({ name, side, maxHp, falls, left }) => {
    const heading = element("th", SIDE_CLASSES[side], element("bdi", "", name));
    heading.scope = "row";
    const hp = element("td", "left");
    if (left) {
      const range = fill(SIDE_CLASSES[side], (left.high - left.low + 1) / maxHp);
      range.style.marginLeft = `${(100 * (left.low - 1)) / maxHp}%`;
      const spread = left.low === left.high ? `${left.low}` : `${left.low} to ${left.high}`;
      const words = element("small", "", `${spread} of ${maxHp}, median ${left.median}`);
      hp.append(element("div", "gauge", range), words);
    } else {
      hp.append(element("small", "", "never left standing"));
    }
    return element("tr", "", heading, element("td", "", percent(falls)), hp);
  });
  const head = [element("th", "", "Fighter"), element("th", "", "Falls"), element("th", "left", "HP left if it stands")];
  const table = element("table", "", element("thead", "", element("tr", "", ...head)), element("tbody", "", ...rows));
  const missesFalls = view.fates.length > 2 && view.draws.some(({ label }) => label === "Never ends");
  const caveat = missesFalls ? " Falls leaves out those who fall in a fight that never ends." : "";
  const note = element("small", "", "The bar covers the middle 80% of the fights that end with it standing.", caveat);
  return element("div", "fates", element("div", "wide", table), element("p", "", note));
}

// The odds of a whole fight: who wins, how long it lasts, and who falls.
import { columnChart, legendKey } from "./columns.js";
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
      element("span", "", element("bdi", "", name), ` ${view.verbs[side]}`),
      element("small", "", left === null ? "" : `with ${left.toFixed(1)} HP left on average`),
    );
  });
  const made = element("div", "odds-bar", element("div", "headline", first, second), splitBar(view.chances));
  made.append(...view.draws.map(drawCause), ...means(view));
  if (view.learnt) made.append(element("p", "caveat learnt", view.learnt));
  made.append(...view.untranslated.map((words) => element("p", "caveat untranslated", words)));
  made.append(element("p", "method", methodBadge(view), " ", element("small", "", view.note)));
  return made;
}

/**
 * The mean of each measure, and of the goal.
 * @param {OddsView} view
 */
function means({ measures, goal }) {
  const all = [...measures, ...(goal ? [{ name: `Goal: ${goal.name}`, mean: goal.mean, chance: null }] : [])];
  const each = all.map(({ name, mean, chance }) => {
    return element("div", "", element("dt", "", element("bdi", "", name)), element("dd", "", chance ? percent(chance) : mean));
  });
  return each.length > 0 ? [element("dl", "means", ...each)] : [];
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

  const names = [...view.sides.map((name, side) => `${name} ${view.verbs[side]}`), "Draw"];
  /** @type {import("./columns.js").ChartColumn[]} */
  const columns = bars.map(({ label, wins, chance }) => ({
    tick: label,
    parts: wins.map((share, ending) => [SIDE_CLASSES[ending], share]),
    reading: () => [percent(chance), ` of fights end at level ${label}`],
  }));
  const keys = names.flatMap((name, ending) => (bars.some((bar) => bar.wins[ending] > 0) ? [legendKey(SIDE_CLASSES[ending], name)] : []));
  made.append(...columnChart("Fights by length", columns, keys));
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

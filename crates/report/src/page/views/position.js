// The explorer's view of one position: its HP, its other stats, and the odds from it.
import { SIDE_CLASSES, element, fill } from "./elements.js";
import { percent } from "./figures.js";
import { methodBadge, splitBar } from "./odds.js";

/** The ticks in a round of timed turns, over which a gauge fills. */
const ROUND_TICKS = 100;

/**
 * Each fighter who takes part, with its stats as they are and as they were.
 * @param {import("./types.js").FightNode} node
 * @param {import("./types.js").FightNode} before
 */
function withValues({ fighters, values, absent }, before) {
  let next = 0;
  const all = fighters.map((fighter, index) => {
    const stats = fighter.stats.map((name, at) => ({ name, kind: fighter.kinds[at], value: values[next], was: before.values[next++] }));
    return { ...fighter, index, stats };
  });
  return all.filter(({ index }) => !absent.includes(index));
}

/** @typedef {ReturnType<typeof withValues>[number]["stats"]} Stats */

/**
 * A fighter's hand, and the sizes of its piles.
 * @param {Stats} stats
 */
function cards(stats) {
  const pile = (/** @type {string} */ kind) => stats.filter((stat) => stat.kind === kind);
  if (pile("hand").length === 0) return [];
  const hand = pile("hand").filter(({ value }) => value !== 0).map(({ name, value }) => {
    return element("span", "held", element("bdi", "", name.replace(/ in hand$/, "")), value === 1 ? "" : ` ×${value}`);
  });
  const [deck, discard] = ["deck", "discard"].map((kind) => pile(kind).reduce((sum, { value }) => sum + Number(value), 0));
  return [element("div", "hand", ...hand, element("small", "", `${hand.length > 0 ? "" : "No hand. "}Deck ${deck}, discards ${discard}`))];
}

/** @param {Stats} stats */
function turnGauge(stats) {
  const wait = stats.find(({ kind }) => kind === "wait")?.value;
  if (typeof wait !== "number") return [];
  const gauge = element("div", "gauge", fill("measured", Math.max(1 - wait / ROUND_TICKS, 0)));
  return [element("div", "wait", gauge, element("small", "", wait === 0 ? "ready" : `in ${wait}`))];
}

/**
 * A column of HP bars for each side, with those in reserve last. What was lost since `before` shows
 * faintly.
 * @param {import("./types.js").FightNode} node
 * @param {import("./types.js").FightNode} before
 */
export function gauges(node, before) {
  const [columns, benches] = [node.sides.map(() => element("div", "team")), node.sides.map(() => element("div", "bench"))];
  for (const { name, side, maxHp, index, stats } of withValues(node, before)) {
    const hp = Number(stats[0].value);
    const lost = Math.max(Number(stats[0].was) - hp, 0);
    const bar = element("div", "gauge", fill(SIDE_CLASSES[side], hp / maxHp), fill("lost", lost / maxHp));
    const amount = element("span", "hp", element("b", "", `${hp}`), element("small", "", `/${maxHp} HP`));
    const row = element("div", "fighter", element("bdi", SIDE_CLASSES[side], name), amount, bar);
    row.classList.toggle("out", hp === 0);
    row.classList.toggle("acts", index === node.actor);
    const isBenched = hp > 0 && stats.some(({ kind, value }) => kind === "reserve" && value !== 0);
    if (hp > 0 && !isBenched && !node.isOver) row.append(...turnGauge(stats), ...cards(stats));
    (isBenched ? benches : columns)[side].append(row);
  }
  benches.forEach((bench, side) => bench.hasChildNodes() && columns[side].append(element("small", "benched", "In reserve"), bench));
  return columns;
}

/**
 * Every stat that has no gauge, with those that the last step changed picked out.
 * @param {import("./types.js").FightNode} node
 * @param {import("./types.js").FightNode} before
 */
export function otherStats(node, before) {
  const fighters = withValues(node, before);
  const rows = fighters.flatMap(({ name, side, stats }) => {
    const each = stats.slice(1).filter(({ kind }) => kind === "plain" || kind === "uses").map(({ name, kind, value, was }) => {
      const what = kind === "uses" ? `${value === 1 ? "use" : "uses"} of ${name.replace(/ uses$/, "")}` : name.replaceAll("_", " ");
      const words = typeof value === "string" ? [`${what} `, element("b", "", value)] : [element("b", "", `${value}`), ` ${what}`];
      return element("span", value === was ? "stat" : "stat changed", ...words);
    });
    return each.length > 0 ? [element("dt", SIDE_CLASSES[side], element("bdi", "", name)), element("dd", "", ...each)] : [];
  });
  if (rows.length === 0) return [];
  const hasPp = fighters.some(({ stats }) => stats.some(({ name, kind }) => name === "PP" && kind));
  const note = hasPp ? [element("small", "", "PP, or power points, is what moves cost.")] : [];
  return [element("dl", "", ...rows), ...note];
}

/**
 * The odds from here.
 * @param {import("./types.js").Outlook} outlook
 */
export function prospects(outlook) {
  const { chances } = outlook;
  if (!chances) return [element("small", "", outlook.note)];
  const draw = chances[2].value > 0 ? ["Draw ", percent(chances[2])] : [];
  const figures = element(
    "div",
    "shares",
    element("b", "a", percent(chances[0])),
    element("small", "", ...draw),
    element("b", "b", percent(chances[1])),
  );
  const caption = element("div", "caption", element("small", "", "Odds from here"), methodBadge(outlook));
  return [caption, splitBar(chances), figures];
}

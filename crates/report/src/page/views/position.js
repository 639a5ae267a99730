// The explorer's view of one position: its HP, its other stats, and the odds from it.
import { SIDE_CLASSES, element, fill } from "./elements.js";
import { percent } from "./figures.js";
import { methodBadge, splitBar } from "./odds.js";

/**
 * Each fighter with the values of its stats.
 * @param {import("./types.js").FightNode} node
 */
function withValues({ fighters, values }) {
  const left = [...values];
  return fighters.map((fighter) => ({ ...fighter, values: left.splice(0, fighter.stats.length) }));
}

/**
 * A column of HP bars for each side. What was lost since `before` shows faintly.
 * @param {import("./types.js").FightNode} node
 * @param {import("./types.js").FightNode} before
 */
export function gauges(node, before) {
  const [columns, earlier] = [node.sides.map(() => element("div", "team")), withValues(before)];
  withValues(node).forEach(({ name, side, maxHp, values }, at) => {
    const hp = Number(values[0]);
    const lost = Math.max(Number(earlier[at].values[0]) - hp, 0);
    const bar = element("div", "gauge", fill(SIDE_CLASSES[side], hp / maxHp), fill("lost", lost / maxHp));
    const amount = element("span", "hp", element("b", "", `${hp}`), element("small", "", `/${maxHp} HP`));
    const row = element("div", "fighter", element("bdi", SIDE_CLASSES[side], name), amount, bar);
    row.classList.toggle("out", hp === 0);
    row.classList.toggle("acts", at === node.actor);
    columns[side].append(row);
  });
  return columns;
}

/**
 * Every stat but HP, with those that the last step changed picked out.
 * @param {import("./types.js").FightNode} node
 * @param {import("./types.js").FightNode} before
 */
export function otherStats(node, before) {
  const earlier = withValues(before);
  const rows = withValues(node).flatMap(({ name, side, stats, values }, at) => {
    const each = stats.map((stat, index) => {
      const isNew = values[index] !== earlier[at].values[index];
      return element("span", isNew ? "stat changed" : "stat", element("b", "", `${values[index]}`), ` ${stat}`);
    });
    const owner = element("dt", SIDE_CLASSES[side], element("bdi", "", name));
    return each.length > 1 ? [owner, element("dd", "", ...each.slice(1))] : [];
  });
  if (rows.length === 0) return [];
  const hasPp = node.fighters.some((fighter) => fighter.stats.includes("PP"));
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

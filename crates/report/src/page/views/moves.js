// The explorer's list of what can happen next: each move, with a button for each of its outcomes.
import { SIDE_CLASSES, actionButton, element } from "./elements.js";
import { chanceFigure, percent } from "./figures.js";

/** About how many outcomes show in all before the unlikely ones of each move are folded away. */
const ROOM_FOR_OUTCOMES = 60;
const FEWEST_SHOWN = 6;

/** A step from this up is one more than a move's index times this, plus a seed for its dice. */
export const ROLLED = 10_000_000;

const MARK_NAMES = { crit: "Crit", knockout: "Knock-out", miss: "" };

/**
 * A position's outcomes in the order that paths number them.
 * @param {import("./types.js").FightNode} node
 */
export function outcomesOf(node) {
  return node.moves.flatMap((move) => move.outcomes.map((outcome) => ({ move, outcome })));
}

/** @param {string} text */
export const withMinusSigns = (text) => text.replace(/(^|[\s(])-(?=\d)/g, "$1−");

/** @param {import("./types.js").Outcome} outcome */
export function markTags({ marks }) {
  return marks.filter((mark) => MARK_NAMES[mark]).flatMap((mark) => [" ", element("span", `mark ${mark}`, MARK_NAMES[mark])]);
}

/**
 * For each outcome of a move, as few of its words as tell it from the others.
 * @param {import("./types.js").Move} move
 */
function distinctWords({ told, outcomes }) {
  const linesOf = (/** @type {import("./types.js").Outcome} */ { lines = [] }) => lines.map(({ text }) => text);
  // An opening with one order says it once, in the story.
  const isHeadShared = !told && outcomes.every(({ text }) => text === outcomes[0].text);
  return outcomes.map((outcome) => {
    const alike = outcomes.filter(({ text, marks }) => text === outcome.text && `${marks}` === `${outcome.marks}`);
    const own = linesOf(outcome).filter((line) => alike.some((other) => !linesOf(other).includes(line)));
    if (!outcome.text) return own.length > 0 ? own : linesOf(outcome);
    return isHeadShared && own.length > 0 ? own : [outcome.text, ...own];
  });
}

/**
 * An index in proportion to its weight, or -1 if none has any.
 * @param {number[]} weights
 */
function drawn(weights) {
  let left = Math.random() * weights.reduce((sum, weight) => sum + weight, 0);
  return weights.findIndex((weight) => (left -= weight) < 0);
}

/**
 * The step that the dice pick by the true chances, if each move is picked in proportion to its share.
 * @param {import("./types.js").FightNode} node
 * @param {number[]} shares
 * @param {boolean} [canRoll] Whether the source can go beyond a sample.
 */
export function rollOutcome({ moves }, shares, canRoll) {
  const picked = drawn(shares);
  if (picked < 0) return undefined;
  if (moves[picked].isSampled && canRoll) return (picked + 1) * ROLLED + Math.floor(Math.random() * ROLLED);
  const before = moves.slice(0, picked).reduce((sum, move) => sum + move.outcomes.length, 0);
  return before + Math.max(drawn(moves[picked].outcomes.map(({ chance }) => chance[0])), 0);
}

/**
 * @param {import("./types.js").FightNode} node
 * @param {number | undefined} ahead The outcome that the fight being followed takes.
 * @param {(outcome: number) => void} step
 */
export function moveGroups(node, ahead, step) {
  const room = Math.max(FEWEST_SHOWN, Math.floor(ROOM_FOR_OUTCOMES / node.moves.length));
  let count = 0;
  return node.moves.map((move) => {
    const allWords = distinctWords(move);
    const buttons = move.outcomes.map((outcome, at) => {
      const number = count++;
      const chance = move.isSampled ? [] : [element("small", "", chanceFigure(outcome.chance))];
      const [head, ...rest] = allWords[at].map(withMinusSigns);
      const words = element("span", "", element("span", "text", head), ...markTags(outcome), ...rest.map((line) => element("span", "line", line)));
      const button = actionButton(["outcome", ...outcome.marks].join(" "), () => step(number), words, ...chance);
      button.dataset.outcome = `${number}`;
      button.tabIndex = -1;
      button.classList.toggle("ahead", number === ahead);
      if (node.closed?.[number]) Object.assign(button, { ariaDisabled: "true", title: "Not on this page" });
      return button;
    });
    const group = element("div", "move", moveHeading(node, move), element("div", "outcomes", ...buttons));
    Object.assign(group, { role: "group", ariaLabel: move.label });
    group.classList.toggle("unplayed", move.share[0] === 0);
    if (buttons.length > room + 2) group.append(foldAway(move, buttons, room));
    if (move.isSampled) group.append(element("small", "", "This one roll has too many outcomes to list. These are a sample."));
    return group;
  });
}

/**
 * @param {import("./types.js").FightNode} node
 * @param {import("./types.js").Move} move
 */
function moveHeading(node, move) {
  const label = element("h4", SIDE_CLASSES[move.side ?? -1] ?? "", element("bdi", "", move.label.replace(/\(-(?=\d+ PP\)$)/, "(−")));
  const share = move.share[0] === 0 ? ["not picked here"] : ["picked ", chanceFigure(move.share)];
  const picked = element("small", "", ...(node.moves.length > 1 ? share : []));
  return element("div", "move-heading", label, element("span", "advice"), picked);
}

/**
 * Hides all but the likeliest outcomes and one of each kind, and returns the button that shows them.
 * @param {import("./types.js").Move} move
 * @param {HTMLButtonElement[]} buttons
 * @param {number} room
 */
function foldAway({ outcomes }, buttons, room) {
  const likeliest = [...outcomes.keys()].sort((a, b) => outcomes[b].chance[0] - outcomes[a].chance[0]);
  const kinds = new Set();
  likeliest.forEach((at, rank) => {
    const isNewKind = !kinds.has(buttons[at].className);
    kinds.add(buttons[at].className);
    buttons[at].hidden = rank >= room && !isNewKind;
  });
  const hidden = buttons.filter((button) => button.hidden);
  const unfold = () => {
    for (const button of hidden) button.hidden = false;
    hidden[0].focus();
    more.remove();
  };
  const together = outcomes.reduce((sum, { chance }, at) => sum + (buttons[at].hidden ? chance[0] : 0), 0);
  const more = actionButton("more", unfold, `Show the other ${hidden.length} outcomes, `, percent(together), " together");
  more.hidden = hidden.length === 0;
  return more;
}

/**
 * Adds to the moves' headings what best play makes of each.
 * @param {HTMLElement} list
 * @param {NonNullable<import("./types.js").Outlook["best"]>} best
 */
export function showAdvice(list, best) {
  const isMixed = best.filter(({ share }) => share > 0).length > 1;
  list.querySelectorAll(".advice").forEach((advice, at) => {
    const { share, win } = best[at];
    const badge = element("span", "badge best", ...(isMixed ? ["Best play ", percent(share)] : ["Best move"]));
    const chance = win ? [element("small", "", "wins ", percent(win), " with best play")] : [];
    advice.replaceChildren(...(share > 0 ? [badge] : []), ...chance);
  });
}

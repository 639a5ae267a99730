// The explorer's list of what can happen next: each move, with a button for each of its outcomes.
import { SIDE_CLASSES, actionButton, element } from "./elements.js";
import { chanceFigure, percent } from "./figures.js";

/** About how many outcomes show in all before the unlikely ones of each move are folded away. */
const ROOM_FOR_OUTCOMES = 60;
const FEWEST_SHOWN = 6;

const MARK_NAMES = { crit: "Crit", knockout: "Knock-out", miss: "" };

/**
 * A position's outcomes in the order that paths number them.
 * @param {import("./types.js").FightNode} node
 */
export function outcomesOf(node) {
  return node.moves.flatMap((move) => move.outcomes.map((outcome) => ({ move, outcome })));
}

/**
 * An outcome's words with its marks.
 * @param {import("./types.js").Outcome} outcome
 */
export function markedText({ text, marks }) {
  const named = marks.filter((mark) => MARK_NAMES[mark]);
  const tags = named.flatMap((mark) => [" ", element("span", `mark ${mark}`, MARK_NAMES[mark])]);
  return [element("span", "text", text.replace(/(^|[\s(])-(?=\d)/g, "$1−")), ...tags];
}

/**
 * The outcome that the dice pick, if each move is picked in proportion to its share.
 * @param {import("./types.js").FightNode} node
 * @param {number[]} shares
 */
export function rollOutcome(node, shares) {
  const weights = node.moves
    .flatMap((move, at) => move.outcomes.map((outcome) => shares[at] * outcome.chance[0]))
    .map((weight, at) => (node.closed?.[at] ? 0 : weight));
  let left = Math.random() * weights.reduce((sum, weight) => sum + weight, 0);
  const rolled = weights.findIndex((weight) => (left -= weight) < 0);
  return rolled < 0 ? undefined : rolled;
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
    const buttons = move.outcomes.map((outcome) => {
      const number = count++;
      // The second click of a double click would land on whatever the first one brought up.
      const act = (/** @type {MouseEvent} */ event) => event.detail > 1 || step(number);
      const chance = move.isSampled ? [] : [element("small", "", chanceFigure(outcome.chance))];
      const words = element("span", "", ...markedText(outcome));
      const button = actionButton(["outcome", ...outcome.marks].join(" "), act, words, ...chance);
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
    if (move.isSampled) group.append(element("small", "", "It has too many outcomes to list. These are a sample."));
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
  const more = actionButton("more", unfold, `Show all ${buttons.length} outcomes`);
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

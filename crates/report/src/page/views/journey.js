// Where the explorer is in a fight, and the address that leads there.
import { ROLLED, outcomesOf } from "./moves.js";

/** The key in the address of the steps that are yet to come. */
const REST_KEY = "then";

/**
 * The move and the outcome by which one position leads to the next.
 * @param {import("./types.js").FightNode} from
 * @param {number} number
 * @param {import("./types.js").FightNode} to
 */
function stepBetween(from, number, { arrival }) {
  return arrival ? { move: from.moves[arrival.move], outcome: arrival.outcome } : outcomesOf(from)[number];
}

/**
 * All that a reader is told of a step, without its chances.
 * @param {{move: import("./types.js").Move, outcome: import("./types.js").Outcome}} step
 */
function wordsOf({ move, outcome: { text, lines, marks } }) {
  return JSON.stringify([move.told || move.label, text, lines, marks]);
}

/** A line of outcomes from the start, with the positions along it and a place among them. */
export class Journey {
  /** @type {number[]} It may go on past the present position, after going back. */
  line = [];
  /** @type {import("./types.js").FightNode[]} One more than the line has steps, once loaded. */
  nodes = [];
  taken = 0;
  /** Why the line is not what was asked for, if it is not. */
  trouble = "";

  get path() {
    return this.line.slice(0, this.taken);
  }

  /** @returns {import("./trail.js").Step[]} */
  get steps() {
    let level = this.nodes[0].firstLevel;
    return this.line.map((number, at) => {
      const isContinued = this.nodes[at].isUnderWay;
      level += isContinued ? 0 : 1;
      return { ...stepBetween(this.nodes[at], number, this.nodes[at + 1]), level, isContinued };
    });
  }

  /**
   * The journey along as much of `line` as the source has. Positions in common are not asked again.
   * @param {import("./types.js").Source} source
   * @param {number[]} line
   * @param {number} taken
   * @param {AbortSignal} signal
   */
  async along(source, line, taken, signal) {
    const next = new Journey();
    let isCommon = true;
    for (let at = 0; at <= line.length; at++) {
      isCommon &&= at < this.nodes.length && line[at - 1] === this.line[at - 1];
      try {
        const isRolled = source.canRoll && line[at - 1] >= ROLLED;
        if (at > 0 && !isRolled && !outcomesOf(next.nodes[at - 1])[line[at - 1]]) {
          throw new Error("The rest of that path is not in this fight.");
        }
        next.nodes.push(isCommon ? this.nodes[at] : await source.node(line.slice(0, at), signal));
      } catch (error) {
        if (at <= taken) next.trouble = error instanceof Error ? error.message : String(error);
        break;
      }
      if (signal.aborted) break;
    }
    next.line = line.slice(0, Math.max(next.nodes.length - 1, 0));
    next.taken = Math.min(taken, next.line.length);
    return next;
  }

  /**
   * The story so far in a fight that has changed, for as long as each step can be told as it was.
   * Outcomes go by their words, since their numbers may now be those of others.
   * @param {import("./types.js").Source} source
   * @param {AbortSignal} signal
   */
  async retold(source, signal) {
    const told = this.steps.slice(0, this.taken);
    let next = await new Journey().along(source, [], 0, signal);
    for (const [at, step] of told.entries()) {
      if (next.nodes.length === 0 || signal.aborted) return next;
      const isSame = (/** @type {Parameters<typeof wordsOf>[0] | undefined} */ other) => other && wordsOf(other) === wordsOf(step);
      const number = this.line[at] >= ROLLED ? this.line[at] : outcomesOf(next.nodes[at]).findIndex(isSame);
      const further = await next.along(source, [...next.line, number], at + 1, signal);
      if (further.nodes.length === 0 || !isSame(further.steps[at])) {
        const words = [step.move.told || step.move.label, step.outcome.text].filter(Boolean).join(": ");
        next.trouble = `The fight has changed, and “${words}” can no longer go as it did. The story stops before it.`;
        return next;
      }
      next = further;
    }
    if (told.length > 0) next.trouble = "The fight has changed. Every step so far can still happen, and is played again in it.";
    return next;
  }

  /**
   * The line to keep on going to `path`: this one, if the path lies along it.
   * @param {number[]} path
   */
  lineThrough(path) {
    return path.every((outcome, at) => outcome === this.line[at]) ? this.line : path;
  }
}

/**
 * The steps in the address that are taken, and those to come. Anything but a number is an outcome
 * that no fight has.
 * @param {string} key
 */
export function linkedSteps(key) {
  return [key, REST_KEY].map((one) => {
    const text = new URLSearchParams(location.hash.slice(1)).get(one);
    return text ? text.split(".").map((part) => (/^\d+$/.test(part) ? Number(part) : -1)) : [];
  });
}

/**
 * This page's address with another journey in it.
 * @param {string} key
 * @param {Journey} journey
 */
export function linkTo(key, { path, line, taken }) {
  const [url, keys] = [new URL(location.href), new URLSearchParams(location.hash.slice(1))];
  for (const [one, steps] of Object.entries({ [key]: path, [REST_KEY]: line.slice(taken) })) {
    if (steps.length > 0) keys.set(one, steps.join("."));
    else keys.delete(one);
  }
  url.hash = keys.toString();
  return url.href;
}

// Where the explorer is in a fight, and the address that leads there.
import { outcomesOf } from "./moves.js";

/** A line of outcomes from the start, with the positions along it and a place among them. */
export class Journey {
  /** @type {number[]} It may go on past the present position, after going back. */
  line = [];
  /** @type {import("./types.js").FightNode[]} One more than the line has steps, once loaded. */
  nodes = [];
  taken = 0;
  /** Why the line is shorter than was asked for, if it is. */
  trouble = "";

  get path() {
    return this.line.slice(0, this.taken);
  }

  get steps() {
    return this.line.map((outcome, at) => outcomesOf(this.nodes[at])[outcome]);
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
        if (at > 0 && !outcomesOf(next.nodes[at - 1])[line[at - 1]]) {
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
   * The line to keep on going to `path`: this one, if the path lies along it.
   * @param {number[]} path
   */
  lineThrough(path) {
    return path.every((outcome, at) => outcome === this.line[at]) ? this.line : path;
  }
}

/**
 * The path in the address, where anything but a number is an outcome that no fight has.
 * @param {string} key
 */
export function linkedPath(key) {
  const text = new URLSearchParams(location.hash.slice(1)).get(key);
  return text ? text.split(".").map((part) => (/^\d+$/.test(part) ? Number(part) : -1)) : [];
}

/**
 * This page's address with another path in it.
 * @param {string} key
 * @param {number[]} path
 */
export function linkTo(key, path) {
  const [url, keys] = [new URL(location.href), new URLSearchParams(location.hash.slice(1))];
  if (path.length > 0) keys.set(key, path.join("."));
  else keys.delete(key);
  url.hash = keys.toString();
  return url.href;
}

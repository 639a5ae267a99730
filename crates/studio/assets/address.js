// What the reader has chosen lives after the # of the address, so any view has a link.

/** @typedef {Record<string, string | string[] | null>} Choices */

const read = () => new URLSearchParams(location.hash.slice(1));

/** @param {string} key */
export const chosen = (key) => read().get(key);

/**
 * Who was picked to fight: two sides or lists, or one and a run of encounters.
 * @returns {import("./types.js").Lineup}
 */
export function chosenLineup() {
  const [sides, encounters] = [read().getAll("side"), read().get("run")];
  return { fighters: sides.length === (encounters ? 1 : 2) ? sides : null, encounters };
}

/**
 * Picks another fight, or with `null` the book's own. The explorer's path, and any trial of a number
 * of fighters, were about the last one.
 * @param {string[] | null} sides
 * @param {string | null} [encounters]
 * @param {Choices} [more]
 */
export function chooseLineup(sides, encounters = null, more = {}) {
  const kept = [...trials()].filter(([cell]) => !/\.count$/i.test(cell));
  const [cell, value] = [0, 1].map((part) => kept.map((trial) => trial[part]));
  choose({ side: sides, run: encounters, at: null, then: null, cell, value, ...more }, sides !== null);
}

/** Each cell that is being tried, with its value. */
export function trials() {
  const values = read().getAll("value");
  return new Map(read().getAll("cell").map((cell, at) => [cell, values[at] ?? ""]));
}

/** @param {Map<string, string>} all */
export const setTrials = (all) => choose({ cell: [...all.keys()], value: [...all.values()] });

/**
 * Tries a value in a cell, or with `null` goes back to the book's.
 * @param {string} cell
 * @param {string | null} value
 */
export function tryValue(cell, value) {
  const all = trials();
  // A shared cell has several names, and the last trial of it counts.
  all.delete(cell);
  if (value !== null) all.set(cell, value);
  setTrials(all);
}

/**
 * Changes some choices. With `isStep`, the browser's Back button undoes it.
 * @param {Choices} choices
 */
export function choose(choices, isStep = false) {
  const all = read();
  for (const [key, values] of Object.entries(choices)) {
    all.delete(key);
    for (const value of [values ?? []].flat()) all.append(key, value);
  }
  history[isStep ? "pushState" : "replaceState"](history.state, "", `#${all}`);
  dispatchEvent(new Event("chosen"));
}

/** @param {() => void} listener */
export function onChoice(listener) {
  addEventListener("chosen", listener);
  addEventListener("hashchange", listener);
}

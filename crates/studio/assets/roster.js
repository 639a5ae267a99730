// A roster's heat map, whose cells open their fights.
import { chooseLineup } from "./address.js";
import { aboutSign, button, make, methodOf } from "./parts.js";
import { element, percent, percentText } from "./views.js";

/** @typedef {import("./types.js").Method & {fighters: string[], wins: number[], draw: number}} Pairing */

/** A smaller chance of a draw is rounding. */
const SHOWN_DRAWS = 1e-9;

/**
 * @param {{fighters: string[], pairings: Pairing[]}} matrix
 * @param {string[]} open The fight that the page shows.
 */
export function rosterView({ fighters, pairings }, open) {
  const byNames = new Map(pairings.map((pairing) => [JSON.stringify(pairing.fighters), pairing]));
  /** @param {string[]} sides */
  const cell = (sides) => {
    const pairing = byNames.get(JSON.stringify(sides));
    if (!pairing) return element("td", "");
    const { wins: [win, loss], draw } = pairing;
    const drawn = draw < SHOWN_DRAWS ? "" : `${aboutSign(pairing)}${percentText(draw)} drawn`;
    const openIt = () => {
      chooseLineup(sides, null, { tab: "fight" });
      document.querySelector("h1")?.focus();
    };
    const made = button(element("span", "", aboutSign(pairing), percent(win), drawn && element("small", "", drawn)), openIt, {
      class: win >= loss ? "ahead" : "behind",
      "aria-label": `${sides[0]} beats ${sides[1]}: ${percentText(win)}${drawn && `, and ${drawn}`}. Open this fight`,
      "aria-current": String(sides[0] === open[0] && sides[1] === open[1]),
    });
    made.style.setProperty("--heat", `${55 * Math.abs(win - loss) ** 0.7}%`);
    made.style.setProperty("--drawn", `${40 * Math.max(draw, 0)}%`);
    return element("td", "", made);
  };
  const head = element("tr", "", element("td", ""), ...fighters.map((name) => make("th", { scope: "col" }, name)));
  const rows = fighters.map((row) => element("tr", "", make("th", { scope: "row" }, row), ...fighters.map((column) => cell([row, column]))));
  const table = element("table", "heat", element("thead", "", head), element("tbody", "", ...rows));
  table.style.minWidth = `${6.5 * (fighters.length + 1)}rem`;
  return [
    element("p", "lead", "The chance that the row, listed first, beats the column by script. The colour is that of the side that wins more often, and is greyer the more fights are drawn. Pick a cell to open that fight. ", methodOf(...pairings)),
    element("div", "wide", table),
  ];
}

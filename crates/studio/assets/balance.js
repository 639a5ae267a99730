// "Balance this": finds the value of one cell that gives a side a target chance.
import { trials, tryValue } from "./address.js";
import { Panel, inBackground } from "./panel.js";
import { aboutSign, button, fill, make, methodOf, remarks } from "./parts.js";
import { element, percent, percentText } from "./views.js";

/** @import { Cell, Fight, Method } from "./types.js" */
/** @typedef {Method & {value: number, win: number}} Tried */
/**
 * @typedef {object} Balance
 * @property {Tried | null} below
 * @property {Tried | null} above
 * @property {Tried} nearest
 * @property {number} target
 * @property {string} for
 * @property {number[]} range
 * @property {unknown[]} crossings
 * @property {number[] | null} uncertain
 * @property {string[]} warnings
 */

export class Balancer {
  #title = element("span", "");
  #side = make("select", {});
  #target = make("input", { type: "number", min: "0", max: "100", step: "any", value: "50", required: "" });
  #play = make("select", {});
  #range = make("input", { type: "text" });
  #panel = new Panel("balance", "Result");
  /** @type {() => void} */
  #find = () => {};
  #server;

  /** @param {import("./server.js").Server} server */
  constructor(server) {
    this.#server = server;
    const fields = { Side: this.#side, "Chance to win, %": this.#target, Play: this.#play, "Values to try": this.#range };
    const labels = Object.entries(fields).map(([text, field]) => element("label", "", text, field));
    const close = button("Close", () => this.element.close());
    const actions = element("div", "toolbar", make("button", { class: "primary" }, "Find the value"), close);
    const form = element("form", "", ...labels, actions);
    const heading = make("h2", { id: "balance-title" }, "Balance ", this.#title);
    this.element = make("dialog", { "aria-labelledby": "balance-title" }, heading, form, this.#panel.element);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#find();
    });
    this.element.addEventListener("close", () => this.element.open || server.cancel("balance"));
  }

  /**
   * @param {Cell} cell
   * @param {string[]} sides
   * @param {import("./types.js").Playing} bestPlay How the sides play under "best play".
   * @param {() => Fight} fight
   */
  open(cell, sides, bestPlay, fight) {
    this.#title.textContent = cell.name;
    fill(this.#side, sides.map((name) => [name, name]), sides.includes(this.#side.value) ? this.#side.value : sides[0]);
    fill(this.#play, [["script", "By script"], ["best", "By best play"]], this.#play.value || "script");
    this.#range.value = "";
    this.#range.required = cell.number === null;
    this.#range.placeholder = cell.number === null ? "1..20" : "any, or 10..60";
    this.#find = () => {
      const question = {
        kind: "balance",
        cell: cell.name,
        range: this.#range.value.trim() || null,
        side: this.#side.value,
        target: Number(this.#target.value) / 100,
        ...(this.#play.value === "best" ? bestPlay : { play: ["scripted", "scripted"] }),
      };
      // The answer has bare numbers, in the unit of what was varied.
      const varied = question.range ?? trials().get(cell.name) ?? cell.text;
      const sign = cell.isChance || varied.includes("%") ? "%" : "";
      const view = (/** @type {Balance} */ found) => this.#view(cell, sign, found);
      inBackground(this.#panel.load((onProgress) => this.#server.ask("balance", fight(), question, { onProgress }), view));
    };
    this.element.showModal();
    this.#panel.show();
    if (cell.number !== null) this.#find();
    else this.#panel.show(element("p", "lead", "This cell holds a formula. Give the plain numbers to try in its place."));
  }

  /** Asks again if it is open, as the fight has changed. */
  refresh() {
    if (this.element.open && this.#range.checkValidity()) this.#find();
  }

  /**
   * @param {Cell} cell
   * @param {string} sign
   * @param {Balance} found
   */
  #view(cell, sign, found) {
    const { below, above, nearest, range, crossings, uncertain } = found;
    const [shown, target] = [below && above ? [below, above] : [nearest], percentText(found.target)];
    const rows = shown.map((tried) => {
      const value = `${tried.value}${sign}`;
      const use = () => {
        this.element.close();
        tryValue(cell.name, value === cell.number ? null : value);
      };
      const control = button(`Try ${value}`, use, { class: tried.value === nearest.value ? "primary" : "" });
      return element("li", "", element("span", "", element("strong", "", value), " gives ", aboutSign(tried), percent(tried.win)), control);
    });
    const words = [
      below ? `${found.for}'s chance crosses ${target} between these values.` : `No value from ${range[0]} to ${range[1]} gives ${found.for} ${target}. This is the nearest.`,
      crossings.length > 1 ? `It crosses ${crossings.length} times in all.` : "",
      uncertain ? `The simulation cannot tell ${uncertain[0]} to ${uncertain[1]} from the target.` : "",
    ];
    return [element("p", "", words.join(" "), methodOf(...shown)), element("ul", "found", ...rows), ...remarks(found.warnings)];
  }
}

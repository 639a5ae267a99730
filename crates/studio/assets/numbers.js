// A slider and a box for each number of the book, to try other values without saving.
import { setTrials, trials, tryValue } from "./address.js";
import { asSettings, copyButton, spelt } from "./command.js";
import { button, counted, make, sideClass } from "./parts.js";
import { Row } from "./row.js";
import { element } from "./views.js";

/** @import { Cell, Group, Outline } from "./types.js" */
/**
 * @typedef {object} Services
 * @property {(cell: Cell) => void} balance
 * @property {() => void} tune
 * @property {() => Promise<string>} command The one that prints the odds by script.
 * @property {(typed: string) => Promise<string>} nameOf The name under which a cell has its row.
 */

export class Numbers {
  /** @type {[string, Row][]} */
  #rows = [];
  /** @type {Map<string, Row>} The rows of trials whose cells have none of their own. */
  #strays = new Map();
  #drawn = "";
  /** @type {Set<string>} The moves whose cells are on show. */
  #unfolded = new Set();
  #groups = element("div", "groups");
  #others = make("section", { hidden: "" }, element("h3", "", "Other cells"));
  #options = make("code", { id: "options" });
  #count = make("strong", { role: "status" });
  #reset = button("Reset all", () => setTrials(new Map()), { id: "reset" });
  #services;
  /** The odds in brief, for a screen too narrow to show them beside the sliders. */
  glance = element("div", "glance");

  /** @param {Services} services */
  constructor(services) {
    this.#services = services;
    const copy = Object.assign(copyButton("Copy command", services.command), { id: "copy" });
    const toolbar = element("div", "toolbar", this.#count, copy, this.#reset);
    const title = element("div", "title", element("h2", "", "Try a number"), element("span", "badge old-mark", "Old"));
    this.element = make(
      "aside",
      { id: "numbers", class: "card", "aria-label": "Try a number" },
      element("header", "", title, this.glance, toolbar, this.#options),
      this.#groups,
      this.#otherCell(),
    );
  }

  /** @param {Outline} outline */
  draw({ knobs, groups }) {
    // Drawing again would take a slider from under the pointer.
    if (JSON.stringify([knobs, groups]) === this.#drawn) return;
    this.#drawn = JSON.stringify([knobs, groups]);
    const focused = this.element.contains(document.activeElement) && document.activeElement?.ariaLabel;
    this.#rows = [];
    const heading = element("div", "title", element("h3", "", "Knobs"), button("Tune", this.#services.tune, { class: "primary" }));
    const ofKnobs = knobs.length > 0 ? make("section", { id: "knobs" }, heading, ...knobs.map((cell) => this.#row(cell))) : "";
    const taken = new Set(knobs.map(({ name }) => name));
    this.#groups.replaceChildren(ofKnobs, ...groups.map((group) => this.#group(group, taken)), this.#others);
    this.showTrials();
    [...this.#groups.querySelectorAll("input")].find((input) => input.ariaLabel === focused)?.focus();
  }

  showTrials() {
    const all = trials();
    this.#listStrays([...all.keys()].filter((cell) => this.#rows.every(([name]) => name !== cell)));
    for (const [name, row] of [...this.#rows, ...this.#strays]) row.show(all.get(name));
    this.#count.textContent = all.size > 0 ? counted(all.size, "trial") : "No trials";
    this.#options.textContent = all.size > 0 ? spelt(asSettings(all)) : "The book itself is never changed.";
    this.element.classList.toggle("trying", all.size > 0);
    this.#reset.ariaDisabled = String(all.size === 0);
  }

  /** @param {string[]} names */
  #listStrays(names) {
    for (const [name, row] of [...this.#strays].filter(([name]) => !names.includes(name))) {
      row.element.remove();
      this.#strays.delete(name);
    }
    for (const name of names.filter((name) => !this.#strays.has(name))) {
      const row = new Row({ name, heading: name, text: "", number: null, isChance: false }, this.#services.balance);
      this.#strays.set(name, row);
      this.#others.append(row.element);
    }
    this.#others.hidden = names.length === 0;
  }

  /** @param {Cell} cell */
  #row(cell) {
    const row = new Row(cell, this.#services.balance);
    this.#rows.push([cell.name, row]);
    return row.element;
  }

  /**
   * @param {Group} group
   * @param {Set<string>} taken The cells that are among the knobs.
   */
  #group({ name, side, cells, moves }, taken) {
    const rows = (/** @type {Cell[]} */ all) => all.filter((cell) => !taken.has(cell.name)).map((cell) => this.#row(cell));
    const own = rows(cells);
    const ofMoves = moves.filter((move) => move.cells.some((cell) => !taken.has(cell.name))).map((move) => {
      const key = JSON.stringify([name, move.name]);
      const note = move.isShared ? element("small", "", "The row is shared, so a trial changes it for all.") : "";
      const fold = element("details", "", element("summary", "", move.name), note, ...rows(move.cells));
      fold.open = this.#unfolded.has(key);
      fold.addEventListener("toggle", () => this.#unfolded[fold.open ? "add" : "delete"](key));
      return fold;
    });
    return element("section", "", element("h3", sideClass(side), name), ...own, ...ofMoves);
  }

  /** For a cell that has no row, being blank or all words. One that has a row is tried there. */
  #otherCell() {
    const box = make("input", { type: "text", required: "", pattern: ".+=.*", placeholder: "Fighter.Move.column=value" });
    const form = make("form", { class: "other" }, element("label", "", "Any other cell", box), make("button", {}, "Try"));
    box.addEventListener("input", () => box.setCustomValidity(""));
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const [typed, ...value] = box.value.split("=");
      try {
        const name = await this.#services.nameOf(typed.trim());
        tryValue(name, value.join("=").trim());
        this.#rows.find(([other]) => other === name)?.[1].element.closest("details")?.setAttribute("open", "");
        form.reset();
      } catch (error) {
        box.setCustomValidity(error instanceof Error ? error.message : String(error));
        box.reportValidity();
      }
    });
    return form;
  }
}

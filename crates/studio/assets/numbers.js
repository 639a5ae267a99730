// A slider and a box for each number of the book, to try other values without saving.
import { setTrials, trials, tryValue } from "./address.js";
import { button, counted, make, sideClass } from "./parts.js";
import { element } from "./views.js";

/** @import { Cell, Group } from "./types.js" */

/** Browsers limit how often the address may change, and a solve needs a moment anyway. */
const SLIDE_EVERY_MS = 110;

/** A number in a formula, which may be a die's count or sides, but is no part of a name. */
const NUMBER = /(?<![\p{L}_\d])\d+(\.\d+)?|(?<=(?<![\p{L}_])d)\d+/giu;

/**
 * The trials as a shell takes them.
 * @param {Map<string, string>} all
 */
export function asOptions(all) {
  /** @param {string} word */
  const quoted = (word) => {
    if (/^[\w.=+%/-]+$/.test(word)) return word;
    // Double quotes also work on Windows, but Unix shells look inside them.
    return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
  };
  return [...all].map(([cell, value]) => `--set${cell.startsWith("-") ? "=" : " "}${quoted(`${cell}=${value}`)}`).join(" ");
}

/**
 * Gives a slider a range with a number near its middle.
 * @param {HTMLInputElement} slider
 * @param {string} digits
 * @param {{least: number, isPercent: boolean}} kind
 */
function setRange(slider, digits, { least, isPercent }) {
  const [value, step] = [Number(digits), 10 ** -(digits.split(".")[1]?.length ?? 0)];
  const reach = Math.max(Math.abs(value), 4 * step);
  slider.step = String(step);
  slider.min = String(value < 0 ? value - reach : least);
  slider.max = String(isPercent && value <= 100 ? 100 : value + reach);
}

/** One cell's controls. In a formula, the slider moves the number at the caret. */
class Row {
  #slider = make("input", { type: "range" });
  #box = make("input", { type: "text", spellcheck: "false", autocomplete: "off" });
  #original;
  #cell;
  /** Which of a formula's numbers the slider moves, counted back from the last. */
  #which = 0;
  #sliding = 0;

  /**
   * @param {Cell} cell
   * @param {(cell: Cell) => void} onBalance
   */
  constructor(cell, onBalance) {
    this.#cell = cell;
    this.#original = cell.number ?? cell.text;
    this.#box.ariaLabel = cell.name;
    this.#slider.ariaLabel = `${cell.name} slider`;
    const balance = button("Balance", () => onBalance(cell), {
      class: "quiet balance",
      title: "Balance this: find the value for a target chance",
      "aria-label": `Balance this: ${cell.name}`,
    });
    const undo = () => {
      this.#box.focus();
      this.#commit(this.#original);
    };
    const back = button(`Back to ${cell.text}`, undo, { class: "quiet back", "aria-label": `Reset ${cell.name}` });
    const controls = cell.number === null ? [this.#box, this.#slider] : [this.#slider, this.#box];
    const kind = cell.number === null ? "row formula" : "row";
    const heading = cell.heading.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ");
    this.element = element("div", kind, element("span", "label", heading), ...controls, balance, back);

    this.#box.addEventListener("change", () => this.#commit(this.#box.value.trim() || this.#original));
    this.#box.addEventListener("focus", () => this.element.classList.add("opened"));
    for (const event of ["click", "keyup"]) this.#box.addEventListener(event, () => this.#followCaret());
    this.#slider.addEventListener("input", () => this.#slide());
  }

  /** @param {string | undefined} trial */
  show(trial) {
    this.element.classList.toggle("tried", trial !== undefined);
    const value = trial ?? this.#original;
    // What is half typed or mid-drag is newer than the trial.
    if (this.#sliding || this.#box.dataset.shown === value) return;
    this.#box.dataset.shown = value;
    if (this.#box.value === value) return;
    this.#box.value = value;
    this.#aim();
  }

  /** @param {string} value */
  #commit(value) {
    this.#box.value = value;
    this.#aim();
    this.#publish();
  }

  #publish() {
    tryValue(this.#cell.name, this.#box.value === this.#original ? null : this.#box.value);
  }

  /** Where in the box the slider's number is. */
  #span() {
    const text = this.#box.value;
    const found = /^-?\d+(\.\d+)?(?=%?$)/.exec(text) ?? [...text.matchAll(NUMBER)].at(-1 - this.#which);
    return found && { digits: found[0], before: text.slice(0, found.index), after: text.slice(found.index + found[0].length) };
  }

  #followCaret() {
    const [all, caret] = [[...this.#box.value.matchAll(NUMBER)], this.#box.selectionStart ?? 0];
    const at = all.findIndex((found) => caret <= found.index + found[0].length);
    this.#which = at < 0 ? 0 : all.length - 1 - at;
    this.#aim();
  }

  #aim() {
    const span = this.#span();
    this.#slider.disabled = !span;
    if (!span) return;
    const { number, isChance, heading } = this.#cell;
    const isPercent = span.after.startsWith("%") || (isChance && !span.before && !span.after);
    const isCount = /^(hp|count|uses|rounds)$/i.test(heading) || /d$/i.test(span.before) || /^d/i.test(span.after);
    const kind = { least: isCount ? 1 : 0, isPercent };
    setRange(this.#slider, number?.replace("%", "") ?? span.digits, kind);
    this.#slider.value = span.digits;
    if (Number(this.#slider.value) === Number(span.digits)) return;
    setRange(this.#slider, span.digits, kind);
    this.#slider.value = span.digits;
  }

  #slide() {
    const span = this.#span();
    if (!span) return;
    // A bare chance of 1 could as well mean all.
    const needsSign = this.#cell.isChance && !span.before && !span.after && Number(this.#slider.value) <= 1;
    this.#box.value = span.before + this.#slider.value + (needsSign ? "%" : span.after);
    this.#sliding ||= setTimeout(() => {
      this.#sliding = 0;
      this.#publish();
    }, SLIDE_EVERY_MS);
  }
}

export class Numbers {
  /** @type {[string, Row][]} */
  #rows = [];
  #drawn = "";
  /** @type {Set<string>} The moves whose cells are on show. */
  #unfolded = new Set();
  #groups = element("div", "groups");
  #options = make("code", { id: "options" });
  #count = make("strong", { role: "status" });
  #onBalance;
  /** The odds in brief, for a screen too narrow to show them beside the sliders. */
  glance = element("div", "glance");

  /** @param {(cell: Cell) => void} onBalance */
  constructor(onBalance) {
    this.#onBalance = onBalance;
    const copy = button("Copy as --set", () => this.#copy(), { id: "copy" });
    const reset = button("Reset all", () => setTrials(new Map()), { id: "reset" });
    const toolbar = element("div", "toolbar", this.#count, copy, reset);
    this.element = make(
      "aside",
      { id: "numbers", class: "card", "aria-label": "Try a number" },
      element("header", "", element("h2", "", "Try a number"), this.glance, toolbar, this.#options),
      this.#groups,
      otherCell(),
    );
  }

  /** @param {Group[]} groups */
  draw(groups) {
    // Drawing again would take a slider from under the pointer.
    if (JSON.stringify(groups) === this.#drawn) return;
    this.#drawn = JSON.stringify(groups);
    const focused = this.element.contains(document.activeElement) && document.activeElement?.ariaLabel;
    this.#rows = [];
    this.#groups.replaceChildren(...groups.map((group) => this.#group(group)));
    this.showTrials();
    [...this.#groups.querySelectorAll("input")].find((input) => input.ariaLabel === focused)?.focus();
  }

  showTrials() {
    const all = trials();
    for (const [name, row] of this.#rows) row.show(all.get(name));
    this.#count.textContent = all.size > 0 ? counted(all.size, "trial") : "No trials";
    this.#options.textContent = all.size > 0 ? asOptions(all) : "The book itself is never changed.";
    this.element.classList.toggle("trying", all.size > 0);
    for (const control of this.element.querySelectorAll(".toolbar button")) control.ariaDisabled = String(all.size === 0);
  }

  /** @param {Group} group */
  #group({ name, side, cells, moves }) {
    /** @param {Cell} cell */
    const row = (cell) => {
      const made = new Row(cell, this.#onBalance);
      this.#rows.push([cell.name, made]);
      return made.element;
    };
    const own = cells.map(row);
    const ofMoves = moves.map((move) => {
      const key = JSON.stringify([name, move.name]);
      const note = move.isShared ? element("small", "", "The row is shared, so a trial changes it for all.") : "";
      const fold = element("details", "", element("summary", "", move.name), note, ...move.cells.map(row));
      fold.open = this.#unfolded.has(key);
      fold.addEventListener("toggle", () => this.#unfolded[fold.open ? "add" : "delete"](key));
      return fold;
    });
    return element("section", "", element("h3", sideClass(side), name), ...own, ...ofMoves);
  }

  async #copy() {
    if (trials().size === 0) return;
    try {
      await navigator.clipboard.writeText(asOptions(trials()));
      this.#count.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(this.#options);
      this.#count.textContent = "Press Ctrl-C";
    }
  }
}

/** For a cell that has no row, being blank or all words. */
function otherCell() {
  const box = make("input", { type: "text", required: "", pattern: ".+=.*", placeholder: "Fighter.Move.column=value" });
  const form = make("form", { class: "other" }, element("label", "", "Any other cell", box), make("button", {}, "Try"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [name, ...value] = box.value.split("=");
    tryValue(name.trim(), value.join("=").trim());
    form.reset();
  });
  return form;
}

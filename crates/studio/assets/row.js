// One cell's slider and box.
import { tryValue } from "./address.js";
import { button, make } from "./parts.js";
import { element } from "./views.js";

/** @import { Cell } from "./types.js" */

/** Browsers limit how often the address may change, and a solve needs a moment anyway. */
const SLIDE_EVERY_MS = 110;

/** A number in a formula, which may be a die's count or sides, but is no part of a name. */
const NUMBER = /(?<![\p{L}_\d])\d+(\.\d+)?|(?<=(?<![\p{L}_])d)\d+/giu;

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

/** In a formula, the slider moves the number at the caret. */
export class Row {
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
    const back = button(cell.text ? `Back to ${cell.text}` : "Drop this trial", undo, { class: "quiet back", "aria-label": `Reset ${cell.name}` });
    const controls = cell.number === null ? [this.#box, this.#slider] : [this.#slider, this.#box];
    const kind = cell.number === null ? "row formula" : "row";
    // A narrow label may break after a dot.
    const heading = cell.heading.replace(/(?<=[a-z])(?=[A-Z][a-z])/g, " ").split(/(?<=\.)/).flatMap((part) => [part, element("wbr", "")]);
    this.element = element("div", kind, element("span", "label", ...heading), ...controls, balance, back);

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
    const { number, isChance, heading, range } = this.#cell;
    if (range && !span.before) {
      const [min, max, step] = range.map((end) => end.replace("%", ""));
      Object.assign(this.#slider, { min, max, step, value: span.digits });
      return;
    }
    const isPercent = span.after.startsWith("%") || (isChance && !span.before && !span.after);
    const isCount = /^(hp|rounds)$/i.test(heading) || /d$/i.test(span.before) || /^d/i.test(span.after);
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

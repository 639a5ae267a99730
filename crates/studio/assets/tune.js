// "Tune": finds values for the knobs under which the book's checks pass.
import { setTrials, trials } from "./address.js";
import { checkValue, checksList } from "./checks.js";
import { asSettings, copyButton, spelt } from "./command.js";
import { Panel, inBackground } from "./panel.js";
import { button, counted, make, remarks } from "./parts.js";
import { changeList } from "./saves.js";
import { element } from "./views.js";

/** @import { Fight } from "./types.js" */
/**
 * @typedef {object} Tuned
 * @property {boolean} passed
 * @property {{cell: string, before: number | string, after: number | string}[]} changes
 * @property {(import("./checks.js").Check & {before: number | null, passed_before: boolean})[]} checks
 * @property {string[][]} conflicts
 * @property {{cell: string, limit: string}[]} at_limits
 * @property {string[]} warnings
 */

const CONFLICTS_SHOWN = 8;

export class Tuner {
  #panel = new Panel("tune", "Proposal");
  #server;

  /** @param {import("./server.js").Server} server */
  constructor(server) {
    this.#server = server;
    const close = button("Close", () => this.element.close());
    const heading = element("div", "title", make("h2", { id: "tune-title" }, "Tune the knobs"), close);
    this.element = make("dialog", { class: "roomy", "aria-labelledby": "tune-title" }, heading, this.#panel.element);
    this.element.addEventListener("close", () => this.element.open || server.cancel("tune"));
  }

  /** @param {Fight} fight */
  open(fight) {
    this.element.showModal();
    this.#panel.show();
    this.refresh(fight);
  }

  /**
   * Asks again if it is open, as the book has changed.
   * @param {Fight} fight
   */
  refresh(fight) {
    if (!this.element.open) return;
    const view = (/** @type {Tuned} */ tuned) => this.#view(tuned);
    inBackground(this.#panel.load((onProgress) => this.#server.ask("tune", fight, { kind: "tune" }, { onProgress }), view));
  }

  /** @param {Tuned} tuned */
  #view({ passed, changes, checks, conflicts, at_limits: atLimits, warnings }) {
    // The search began from the trials, so its changes hold only together with them.
    const all = new Map([...trials(), ...changes.map(({ cell, after }) => /** @type {const} */ ([cell, String(after)]))]);
    const tryAll = () => {
      this.element.close();
      setTrials(all);
    };
    const [before, after] = [checks.filter((one) => one.passed_before).length, checks.filter((one) => one.passed).length];
    const verdict = !passed ? "This is the nearest that was found. There may still be an answer." : changes.length === 0 ? "Nothing needs to change." : "";
    const actions = [button("Try these", tryAll, { class: "primary" }), copyButton("Copy as --set", () => spelt(asSettings(all)))];
    const obstacles = [
      ...conflicts.slice(0, CONFLICTS_SHOWN).map(([a, b]) => `${a} pulls against ${b}.`),
      ...atLimits.map(({ cell, limit }) => `${cell} is at its ${limit === "max" ? "Max" : "Min"}.`),
    ];
    return [
      element("p", "", element("strong", passed ? "up" : "down", `${after} of ${counted(checks.length, "check")} passed`), `, and ${before} did before. ${verdict}`),
      changeList(changes.map(({ cell, before, after }) => ({ name: cell, before: `${before}`, after: `${after}`, isRow: false })), Infinity),
      element("div", "toolbar", ...(changes.length > 0 ? actions : [])),
      element("ul", "problems", ...obstacles.map((words) => element("li", "", words))),
      checksList(checks, (check) => [element("small", "", checkValue(check.measure, check.before), " → ")]),
      ...remarks(warnings),
    ];
  }
}

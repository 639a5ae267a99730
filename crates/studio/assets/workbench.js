// One book's panels, and the order in which their questions are asked.
import { choose, chooseLineup, chosen, chosenLineup, trials } from "./address.js";
import { Balancer } from "./balance.js";
import { Builder } from "./builder.js";
import { checksView } from "./checks.js";
import { Column } from "./column.js";
import { copyButton, oddsCommand, spelt } from "./command.js";
import { Numbers } from "./numbers.js";
import { Panel, inBackground } from "./panel.js";
import { aboutSign, button, fill, make, points, sideClass } from "./parts.js";
import { rosterView } from "./roster.js";
import { beforeAndAfter, changeList, methodIn, warningList } from "./saves.js";
import { sensitivityView } from "./sensitivity.js";
import { Refusal } from "./server.js";
import { strategyView } from "./strategy.js";
import { Tabs } from "./tabs.js";
import { Tuner } from "./tune.js";
import { element, explorer, mixesChart, percent, splitBar } from "./views.js";

/** @import { Fight, Lineup, OddsView, Option, Outline, Playing, Question, Saved } from "./types.js" */

/** @type {Playing} */
const BY_SCRIPT = { play: ["scripted", "scripted"] };

/** @type {Record<string, string[]>} */
const BEST_PLAYS = {
  first: ["optimal", "scripted"],
  second: ["scripted", "optimal"],
  both: ["optimal", "optimal"],
  "smart-first": ["smart", "scripted"],
  "smart-second": ["scripted", "smart"],
  "smart-both": ["smart", "smart"],
};

/** The steps of work for learning smart play. The command's own default is too slow for a slider. */
const EFFORTS = [["5e8", "learnt at a glance"], ["5e9", "learnt in seconds"], ["5e10", "learnt in full"]];

const effortKey = () => (Number(chosen("effort")) >= 1e6 ? String(chosen("effort")) : EFFORTS[1][0]);

const isPicked = () => Object.values(chosenLineup()).some(Boolean);

/**
 * A menu whose choice is kept in the address.
 * @param {string} key
 * @param {string} label
 */
function menu(key, label) {
  const made = make("select", { id: `menu-${key}`, "aria-label": label });
  made.addEventListener("change", () => choose({ [key]: made.value }));
  return made;
}

/**
 * The fight on show by name, since its rows may be elsewhere in another version of the book.
 * @param {Outline} outline
 */
const lineupByName = ({ lineup, sides }) => (lineup.fighters || lineup.encounters ? lineup : { fighters: sides, encounters: null });

export class Workbench {
  #server;
  #book;
  /** @type {Saved | null} */
  #saved = null;
  /** @type {Outline | null} */
  #outline = null;
  /** What each part was last asked about, so that it is not asked again. */
  #asked = new Map();
  /** Whether the odds by script are in, which all slower work waits for. */
  #hasOdds = false;
  /** @type {ReturnType<typeof explorer> | null} */
  #explorer = null;
  #steps = 0;

  #title = make("h1", { tabindex: "-1" });
  #pickers = ["First side", "Second side"].map((label) => make("select", { "aria-label": label }));
  #picking = make("div", { class: "toolbar", hidden: "" }, this.#pickers[0], "vs", this.#pickers[1]);
  #warnings = element("div", "");
  #changes = new Panel("changes", "What the last save changed");
  #bestMenu = menu("best", "Who plays at their best");
  #rulesMenu = menu("rules", "Whose rules");
  #aheadMenu = menu("ahead", "How the sides play from here");
  #effortMenu = menu("effort", "How long smart play is learnt for");
  #given = make("p", { id: "given" });
  #builder = new Builder();
  #script = new Column("script", "script");
  #best = new Column("best", "best play", this.#bestMenu, this.#effortMenu);
  #mixes = new Panel("mixes", "The best mix at the opening");
  #sensitivity = new Panel("sensitivity", "What matters most");
  #strategy = new Panel("strategy", "Rules to play by", this.#rulesMenu);
  #checks = new Panel("checks", "Checks");
  #tally = make("span", { id: "tally" });
  #roster = new Panel("roster", "Every match-up");
  #exploring = make("div", { id: "exploring" });
  #balancer;
  #tuner;
  #numbers;
  #tabs;

  /**
   * @param {import("./server.js").Server} server
   * @param {Fight["book"]} book
   */
  constructor(server, book) {
    this.#server = server;
    this.#book = book;
    this.#balancer = new Balancer(server);
    this.#tuner = new Tuner(server);
    this.#numbers = new Numbers({
      balance: (cell) => this.#balancer.open(cell, this.#outline?.sides ?? [], this.#bestPlay(), () => this.#fight()),
      tune: () => this.#tuner.open(this.#fight()),
      command: () => this.#command(BY_SCRIPT),
      nameOf: (cell) => server.ask("name", { ...this.#fight(), trials: [] }, { kind: "name", cell }),
    });
    const [odds, ...details] = this.#script.panels.map((panel, at) => element("div", "pair", panel.element, this.#best.panels[at].element));
    const ahead = element("div", "toolbar", element("label", "", "Odds from here ", this.#aheadMenu), element("span", "badge old-mark", "Old"));
    this.#tabs = new Tabs({
      fight: ["The fight", this.#mixes.element, ...details],
      sensitivity: ["Sensitivity", this.#sensitivity.element],
      strategy: ["Strategy", this.#strategy.element],
      checks: [element("span", "", "Checks ", this.#tally), this.#checks.element],
      roster: ["Roster", this.#roster.element],
      explorer: ["Explorer", ahead, this.#exploring],
    });
    this.#changes.element.hidden = this.#mixes.element.hidden = true;
    this.#pickers.forEach((picker, side) => picker.addEventListener("change", () => this.#pick(side)));
    const heading = element("div", "title", this.#title, this.#picking);
    const results = element("div", "results", heading, this.#given, this.#warnings, this.#builder.element, odds, this.#changes.element, this.#tabs.element);
    this.element = element("div", "workbench", results, this.#numbers.element, this.#balancer.element, this.#tuner.element);
  }

  close() {
    this.#server.cancelAll();
    this.#explorer?.destroy();
  }

  /**
   * Asks whatever a save or a choice has put out of date.
   * @param {Saved | null} saved
   */
  update(saved) {
    this.#saved = saved;
    this.#numbers.showTrials();
    if (saved?.changedIn && this.#isNew("change list", saved.changedIn)) {
      this.#changes.element.hidden = false;
      this.#changes.preface.replaceChildren(changeList(saved.changes));
      this.#changes.show();
    }
    if (this.#isNew("lineup", chosenLineup())) {
      this.#explorer?.destroy();
      this.#explorer = null;
    }
    if (this.#isNew("outline", saved?.revision, chosenLineup())) inBackground(this.#loadOutline());
    if (this.#isNew("script", saved?.revision, this.#fight())) inBackground(this.#loadOdds());
    const { roster = [], sides = ["", ""] } = this.#outline ?? {};
    const tab = this.#tabs.show(chosen("tab"), roster.length > 2 ? [] : ["roster"]);
    const [best, rules, ahead] = [this.#bestKey(), chosen("rules") === "1" ? 1 : 0, chosen("ahead") === "best"];
    const solved = [["first", `from ${sides[0]}`], ["second", `from ${sides[1]}`], ["both", "from both sides"]];
    fill(this.#bestMenu, [...solved, ...solved.map(([key, label]) => [`smart-${key}`, `smart, ${label}`])], best);
    const effort = effortKey();
    fill(this.#effortMenu, EFFORTS.some(([key]) => key === effort) ? EFFORTS : [...EFFORTS, [effort, `learnt in ${effort} steps`]], effort);
    this.#effortMenu.hidden = !this.#bestPlay().effort;
    fill(this.#rulesMenu, sides.map((name, side) => [String(side), `for ${name}`]), String(rules));
    fill(this.#aheadMenu, [["script", "by script"], ["best", "by best play"]], ahead ? "best" : "script");
    if (!this.#hasOdds || !this.#outline) return;

    if (this.#isNew("best", this.#bestPlay())) inBackground(this.#loadBest());
    if (this.#isNew("mixes")) inBackground(this.#loadMixes());
    if (this.#isNew("checks")) inBackground(this.#loadChecks());
    if (saved?.changedIn && this.#isNew("changes")) inBackground(this.#loadChanges(saved.isOneFight ? chosenLineup() : lineupByName(this.#outline)));
    if (tab === "explorer" && this.#isNew("explorer", ahead && best)) this.#explore();
    if (!this.#isNew("tab", tab, rules, tab === "strategy" && effort)) return;
    this.#server.cancel("tab");
    if (tab === "sensitivity") this.#loadTab(this.#sensitivity, { kind: "sensitivity" }, sensitivityView);
    if (tab === "strategy") this.#loadTab(this.#strategy, { kind: "strategy", side: sides[rules], effort: Number(effort) }, strategyView);
    if (tab === "roster") this.#loadTab(this.#roster, { kind: "matrix" }, (matrix) => rosterView(matrix, sides));
  }

  /**
   * @param {string} part
   * @param {unknown[]} about
   */
  #isNew(part, ...about) {
    const [before, now] = [this.#asked.get(part), JSON.stringify(about)];
    this.#asked.set(part, now);
    return before !== now;
  }

  /** @returns {Fight} */
  #fight() {
    return { book: this.#book, ...chosenLineup(), trials: [...trials()] };
  }

  #bestKey() {
    return Object.keys(BEST_PLAYS).find((key) => key === chosen("best")) ?? "first";
  }

  /** @returns {Playing} */
  #bestPlay() {
    const play = BEST_PLAYS[this.#bestKey()];
    return play.includes("smart") ? { play, effort: Math.round(Number(effortKey())) } : { play };
  }

  /** @param {Playing} playing */
  async #command({ play, effort }) {
    /** @type {Option[]} */
    const options = await this.#server.ask("options", this.#fight(), { kind: "options" });
    if (play !== BY_SCRIPT.play) options.push(["--play", play.join()]);
    if (effort) options.push(["--effort", effortKey()]);
    return oddsCommand(this.#book, this.#saved, options);
  }

  /** @param {number} side */
  #pick(side) {
    const [was, now] = [this.#outline?.sides ?? [], this.#pickers.map((picker) => picker.value)];
    if (now[0] === now[1]) now[1 - side] = was[side];
    chooseLineup(now);
  }

  async #loadOutline() {
    this.#outline = null;
    /** @type {Outline} */
    let outline;
    try {
      outline = await this.#server.ask("outline", { ...this.#fight(), trials: [] }, { kind: "outline" });
    } catch (error) {
      // A save has renamed or removed one of the two.
      if (error instanceof Refusal && isPicked()) return chooseLineup(null);
      throw error;
    }
    // A save has left only one fight.
    if (outline.roster.length <= 2 && outline.encounters.length === 0 && isPicked()) return chooseLineup(null);
    this.#outline = outline;
    const [first, second] = outline.sides.map((name, side) => element("bdi", sideClass(side), name));
    this.#title.replaceChildren(first, element("small", "", " vs "), second);
    document.title = `${outline.sides.join(" vs ")} · Studio`;
    // Lists and runs are the builder's to change.
    this.#picking.hidden = outline.roster.length <= 2 || outline.lineup.fighters?.join().toLowerCase() !== outline.sides.join().toLowerCase();
    this.#builder.draw(outline);
    this.#given.replaceChildren(...(outline.given.length > 0 ? ["Started with ", element("code", "", spelt(outline.given))] : []));
    this.#pickers.forEach((picker, side) => fill(picker, outline.roster.map((name) => [name, name]), outline.sides[side]));
    const warnings = [...(this.#saved?.warnings ?? []), ...outline.warnings];
    this.#warnings.replaceChildren(...(warnings.length > 0 ? [warningList(warnings)] : []));
    this.#numbers.draw(outline);
    this.update(this.#saved);
  }

  /** Stops all slower work, so that the odds have the machine to themselves. */
  async #loadOdds() {
    this.#hasOdds = false;
    for (const part of ["best", "mixes", "checks", "changes", "tab", "explorer"]) {
      this.#asked.delete(part);
      this.#server.cancel(part);
    }
    this.#explorer?.expire();
    const waiting = [...this.#best.panels, this.#mixes, this.#checks, this.#sensitivity, this.#strategy, this.#roster];
    waiting.forEach((panel) => panel.expire());
    for (const part of [this.#tally, this.#numbers.glance, this.#exploring]) part.classList.add("old");
    this.#balancer.refresh();
    this.#tuner.refresh(this.#fight());

    const found = await this.#loadColumn(this.#script, BY_SCRIPT);
    if (!found) {
      [...waiting, this.#changes].forEach((panel) => panel.rest());
      return this.#numbers.glance.replaceChildren(element("span", "down", "No answer: see the error above"));
    }
    const chances = found.sides.map((name, side) => element("span", sideClass(side), name, " ", aboutSign(methodIn(found)), percent(found.chances[side])));
    this.#numbers.glance.replaceChildren(...chances, splitBar(found.chances));
    this.#numbers.glance.classList.remove("old");
    this.#hasOdds = true;
    this.update(this.#saved);
  }

  async #loadBest() {
    const [playing, { preface }] = [this.#bestPlay(), this.#best.odds];
    preface.replaceChildren();
    if (await this.#loadColumn(this.#best, playing)) {
      this.#best.odds.append(copyButton("Copy command", () => this.#command(playing)));
    } else if (!playing.effort) {
      preface.append(button("Play smart", () => choose({ best: `smart-${this.#bestKey()}` }), { class: "primary" }));
    }
  }

  async #loadMixes() {
    /** @type {Parameters<typeof mixesChart>[0] | null | Refusal} */
    const view = await this.#mixes.load(() => this.#server.ask("mixes", this.#fight(), { kind: "mixes" }), (view) => (view ? [mixesChart(view)] : []));
    this.#mixes.element.hidden = !view;
  }

  /**
   * @param {Column} column
   * @param {Playing} playing
   */
  async #loadColumn(column, playing) {
    const [fight, question] = [this.#fight(), { kind: "odds", ...playing }];
    const odds = await column.load((onProgress) => this.#server.ask(column.id, fight, question, { onProgress }));
    if (odds && fight.trials.length > 0) {
      const note = element("p", "untried");
      column.odds.append(note);
      /** @param {OddsView} plain */
      const compare = (plain) => {
        // A trial of a Side can make it another fight.
        if (plain.sides.some((name, side) => name !== odds.sides[side])) return;
        const [before, now] = [plain.chances[0], odds.chances[0]];
        note.append(points(now.value - before.value), ` for ${odds.sides[0]}, from `, aboutSign(methodIn(plain)), percent(before), " in the book");
      };
      // Only the trials may make the fight solvable, and then there is nothing to compare it with.
      this.#server.ask(column.id, { ...fight, trials: [] }, question).then(compare, () => {});
    }
    return odds;
  }

  /** @param {Lineup} lineup */
  async #loadChanges(lineup) {
    const odds = (/** @type {"before" | "saved"} */ book) => this.#server.ask("changes", { book, ...lineup, trials: [] }, { kind: "odds", ...BY_SCRIPT });
    const compare = async () => {
      try {
        return beforeAndAfter(await odds("before"), await odds("saved"));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return element("p", "lead", "This fight has no odds from before the save.");
      }
    };
    await this.#changes.load(compare, (table) => [table]);
  }

  async #loadChecks() {
    const fight = this.#fight();
    /** @type {import("./checks.js").Review | Refusal} */
    const review = await this.#checks.load((onProgress) => this.#server.ask("checks", fight, { kind: "checks" }, { onProgress }), checksView);
    const checks = review instanceof Refusal ? null : review.checks;
    const failed = checks?.filter((check) => !check.passed).length;
    this.#tally.className = failed === 0 ? "up" : "down";
    this.#tally.textContent = !checks ? "error" : failed ? `✗ ${failed}` : checks.length > 0 ? `✓ ${checks.length}` : "";
  }

  /**
   * @param {Panel} panel
   * @param {Question} question
   * @param {(answer: any) => (Node | string)[]} view
   */
  #loadTab(panel, question, view) {
    inBackground(panel.load((onProgress) => this.#server.ask("tab", this.#fight(), question, { onProgress }), view));
  }

  #explore() {
    this.#exploring.classList.remove("old");
    if (this.#explorer) return void this.#explorer.refresh();
    this.#explorer = explorer({
      // The explorer may want several positions at once, so each has a lane of its own.
      node: (path, signal) => this.#server.ask(`node ${++this.#steps}`, this.#fight(), { kind: "node", path }, { signal }),
      canRoll: true,
      mixes: (path, signal) => this.#server.ask("mixes here", this.#fight(), { kind: "mixes", path }, { signal }),
      outlook: (path, signal) => {
        const { play } = chosen("ahead") === "best" ? this.#bestPlay() : BY_SCRIPT;
        return this.#server.ask("outlook", this.#fight(), { kind: "outlook", path, play }, { signal });
      },
    });
    this.#exploring.replaceChildren(this.#explorer.element);
  }
}

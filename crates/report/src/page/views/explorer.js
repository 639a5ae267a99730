// Steps through a fight. It knows no rules: each position comes ready from a source.
import { SIDE_CLASSES, actionButton, element } from "./elements.js";
import { Journey, linkTo, linkedSteps } from "./journey.js";
import { mixesChart } from "./mixes.js";
import { moveGroups, rollOutcome, showAdvice } from "./moves.js";
import { gauges, otherStats, prospects } from "./position.js";
import { pathChance, trailRows } from "./trail.js";

/**
 * @param {import("./types.js").Source} source
 * @param {{hashKey?: string}} [options] The key of the path in the address.
 */
export function explorer(source, { hashKey = "at" } = {}) {
  const view = new Explorer(source, hashKey);
  return { element: view.root, expire: () => view.expire(), refresh: () => view.refresh(), destroy: () => view.destroy() };
}

class Explorer {
  journey = new Journey();
  /** @type {import("./types.js").Outlook | undefined} */
  outlook;
  /** Ends the requests for the position that has been left. */
  requests = new AbortController();
  lifetime = new AbortController();
  /** The fight has changed since the journey was loaded. */
  isStale = false;
  /** @type {(() => void)[]} What was asked for while a position was on its way. */
  pending = [];

  status = element("h3", "status");
  teams = element("div", "teams");
  odds = element("div", "from-here");
  stats = element("div", "stats");
  chance = element("p", "path-chance");
  mixes = element("div", "mixing");
  moves = element("div", "moves");
  notice = element("p", "notice");
  trail = element("ol", "trail");
  told = element("div", "card told", element("h3", "", "The story of this fight"), this.trail);
  buttons = {
    restart: this.control("restart", "Start", () => this.goAlong(0)),
    back: this.control("back", "← Back", () => this.goAlong(this.journey.taken - 1)),
    forward: this.control("forward", "Next →", () => this.goAlong(this.journey.taken + 1)),
    finish: this.control("finish", "End", () => this.goAlong(this.journey.line.length)),
    roll: this.control("roll", "Roll the dice", () => this.roll(this.node.moves.map((move) => move.share[0]))),
    best: this.control("play-best", "Play the best move", () => this.roll(this.outlook?.best?.map(({ share }) => share) ?? [])),
    link: actionButton("link", () => this.copyLink(), "Copy link"),
  };

  /**
   * @param {import("./types.js").Source} source
   * @param {string} hashKey
   */
  constructor(source, hashKey) {
    this.source = source;
    this.hashKey = hashKey;
    this.stories = (source.stories ?? []).map((story) => ({ story, button: this.storyButton(story) }));
    const { restart, back, forward, finish, roll, best, link } = this.buttons;
    const toolbar = element("div", "toolbar", element("span", "joined", restart, back, forward, finish), roll, best);
    const keys = element("p", "keys");
    for (const [key, does] of [["↑ ↓", "choose"], ["Enter", "step"], ["←", "back"], ["Esc", "leave"]]) {
      keys.append(element("kbd", "", key), ` ${does} `);
    }
    const details = element("div", "card details", this.stats, element("div", "path", this.chance, link));
    this.position = element("div", "card position", this.status, this.teams, this.odds);
    this.root = element(
      "div",
      "explorer",
      element("div", "stories", ...this.stories.map(({ button }) => button)),
      element(
        "div",
        "board",
        element("div", "aside", this.position, details),
        element("div", "card next", toolbar, this.notice, this.mixes, this.moves, keys),
        this.told,
      ),
    );
    // It appears once the source has shown that it knows best moves.
    best.hidden = true;
    this.status.ariaLive = "polite";
    this.notice.tabIndex = -1;
    this.notice.role = "status";
    this.moves.addEventListener("focusin", ({ target }) => this.makeTabStop(target));
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("hashchange", () => this.goToLink(), { signal: this.lifetime.signal });
    this.goToLink().then(() => this.journey.line.length > 0 && this.root.scrollIntoView());
  }

  get node() {
    return this.journey.nodes[this.journey.taken];
  }

  /** The buttons of the outcomes that are in view. */
  get outcomes() {
    return [...this.moves.querySelectorAll("button")].filter((it) => it.dataset.outcome && !it.hidden);
  }

  /** @param {import("./types.js").Story} story */
  storyButton({ title, caption, side, path }) {
    const words = [element("b", SIDE_CLASSES[side ?? -1] ?? "", title), element("small", "", caption)];
    const button = actionButton("story", () => this.go(path ?? [], 0), ...words);
    button.ariaDisabled = String(!path);
    return button;
  }

  /**
   * @param {string} className
   * @param {string} label
   * @param {() => void} act
   */
  control(className, label, act) {
    return actionButton(className, () => this.inTurn(act), label);
  }

  /**
   * Does something from wherever all that was asked for before it leads.
   * @param {() => void} act
   */
  inTurn(act) {
    const isBusy = this.root.ariaBusy === "true";
    if (!isBusy && !this.isStale) return act();
    this.pending.push(act);
    if (!isBusy) this.refresh();
  }

  /** Says that the fight has changed, so that nothing builds on the old one's positions. */
  expire() {
    this.requests.abort();
    [this.isStale, this.pending, this.root.ariaBusy] = [true, [], "false"];
  }

  refresh() {
    const { journey } = this;
    if (journey.nodes.length === 0) return this.goToLink();
    return this.isStale ? this.load((signal) => journey.retold(this.source, signal), false) : this.go(journey.line, journey.taken, false);
  }

  destroy() {
    this.requests.abort();
    this.lifetime.abort();
    this.root.remove();
  }

  goToLink() {
    const [path, rest] = linkedSteps(this.hashKey);
    const line = rest.length > 0 || this.isStale ? [...path, ...rest] : this.journey.lineThrough(path);
    return this.go(line, path.length, false);
  }

  /** @param {number} taken */
  goAlong(taken) {
    if (taken >= 0 && taken <= this.journey.line.length) this.go(this.journey.line, taken);
  }

  /** @param {number} outcome */
  step(outcome) {
    // Its number may be that of another outcome by now.
    if (this.isStale) return void this.refresh();
    const path = [...this.journey.path, outcome];
    this.go(this.journey.lineThrough(path), path.length);
  }

  /** @param {number[]} shares */
  roll(shares) {
    const outcome = rollOutcome(this.node, shares, this.source.canRoll);
    if (outcome !== undefined) this.step(outcome);
  }

  /**
   * @param {number[]} line
   * @param {number} taken
   */
  go(line, taken, isNew = true) {
    return this.load((signal) => (this.isStale ? new Journey() : this.journey).along(this.source, line, taken, signal), isNew);
  }

  /**
   * @param {(signal: AbortSignal) => Promise<Journey>} find
   * @param {boolean} isNew Whether it is a new entry in the browser's history.
   */
  async load(find, isNew) {
    this.requests.abort();
    const { signal } = (this.requests = new AbortController());
    this.root.ariaBusy = "true";
    const journey = await find(signal);
    if (signal.aborted) return;
    [this.journey, this.outlook, this.isStale, this.root.ariaBusy] = [journey, undefined, false, "false"];
    this.render();
    if (!this.node) return void (this.pending = []);
    try {
      const link = linkTo(this.hashKey, journey);
      if (link !== location.href) history[isNew ? "pushState" : "replaceState"](null, "", link);
    } catch {
      // Some browsers refuse to change the address this often. The next step mends it.
    }
    while (this.pending.length > 0 && !signal.aborted) this.pending.shift()?.();
    if (!signal.aborted) await Promise.all([this.askOutlook(signal), this.askMixes(signal)]);
  }

  /** @param {AbortSignal} signal */
  async askMixes(signal) {
    const { actor, moves } = this.node;
    if (actor !== null || moves.length < 2) return;
    const view = await this.source.mixes(this.journey.path, signal).catch((error) => ({ mixes: null, note: String(error?.message ?? error) }));
    if (view && !signal.aborted) this.mixes.replaceChildren(element("h4", "", "The best mix here"), mixesChart(view));
  }

  /** @param {AbortSignal} signal */
  async askOutlook(signal) {
    this.odds.ariaBusy = "true";
    const outlook = await this.source.outlook(this.journey.path, signal).catch((error) => {
      return { chances: null, runs: null, best: null, note: String(error?.message ?? error) };
    });
    if (signal.aborted) return;
    this.outlook = outlook;
    this.odds.ariaBusy = "false";
    const note = this.node.isUnderWay ? "The odds come once these dice are all rolled." : outlook.note;
    this.odds.replaceChildren(...prospects({ ...outlook, note }));
    if (outlook.chances && outlook.note) this.moves.after(element("p", "lead outlook-note", outlook.note));
    if (outlook.chances?.[2].value === 1 && !outlook.runs && !this.node.isOver) {
      this.notice.prepend("Neither side can win from here. ");
      this.notice.hidden = false;
    }
    if (outlook.best) showAdvice(this.moves, outlook.best);
    this.buttons.best.hidden &&= !outlook.best;
    this.buttons.best.ariaDisabled = String(!outlook.best);
    this.keepClearOfPosition();
  }

  render() {
    const { node, journey } = this;
    const { line, nodes, taken, trouble } = journey;
    const focused = document.activeElement;
    const [wasInMoves, wasInTrail] = [this.moves.contains(focused) || focused === this.notice, this.trail.contains(focused)];

    const isAtEdge = node && !node.isOver && node.moves.length === 0;
    const ending = node?.isOver ? `The fight is over. ${node.status}.` : "";
    this.notice.textContent = [trouble, isAtEdge ? this.source.edge : ending].filter(Boolean).join(" ");
    this.notice.hidden = !this.notice.textContent;
    const can = {
      restart: taken > 0,
      back: taken > 0,
      forward: taken < line.length,
      finish: taken < line.length,
      roll: node?.moves.length > 0,
      best: false,
      link: Boolean(node),
    };
    for (const [name, button] of Object.entries(this.buttons)) {
      button.ariaDisabled = String(!can[/** @type {keyof typeof can} */ (name)]);
    }
    this.buttons.forward.classList.toggle("primary", can.forward);
    this.buttons.link.textContent = "Copy link";
    this.root.querySelector(".outlook-note")?.remove();
    this.mixes.replaceChildren();
    this.moves.replaceChildren(...(node ? moveGroups(node, line[taken], (outcome) => this.step(outcome)) : []));
    if (!node) return;

    const [{ steps }, before] = [journey, nodes[Math.max(taken - 1, 0)]];
    const level = steps[taken - 1]?.level ?? node.firstLevel;
    const when = [node.encounter && `${node.encounter}:`, node.round ? `Round ${node.round}, level` : "Level", `${level}`].filter(Boolean).join(" ");
    this.status.replaceChildren(element("bdi", "", node.status), element("small", "", level < 0 ? "" : when));
    this.teams.replaceChildren(...gauges(node, before));
    this.stats.replaceChildren(...otherStats(node, before));
    this.chance.replaceChildren(element("small", "", "Chance of this path "), ...pathChance(steps.slice(0, taken)));
    this.odds.replaceChildren(element("small", "working", "Working out the odds…"));
    this.trail.replaceChildren(...trailRows(steps, taken, (to) => this.inTurn(() => this.goAlong(to))));
    this.told.hidden = steps.length === 0;
    for (const { story, button } of this.stories) button.ariaPressed = String(story.path?.join() === line.join());

    const open = this.outcomes.filter((button) => button.ariaDisabled !== "true");
    const first = open.find((button) => button.classList.contains("ahead")) ?? open[0];
    this.makeTabStop(first);
    this.keepClearOfPosition();
    // Where nothing follows, the focus rests on words, so that one more Enter does nothing.
    if (wasInMoves) (first ?? this.notice).focus();
    if (wasInTrail) this.trail.querySelectorAll("button")[Math.max(taken - 1, 0)]?.focus();
  }

  /** Tells the styles how much of a narrow screen the HP covers, so that the focus is never under it. */
  keepClearOfPosition() {
    this.root.style.setProperty("--covered", `${this.position.offsetHeight}px`);
  }

  /**
   * Leaves one outcome for the Tab key to stop at.
   * @param {EventTarget | null | undefined} stop
   */
  makeTabStop(stop) {
    const { outcomes } = this;
    if (outcomes.some((button) => button === stop)) {
      for (const button of outcomes) button.tabIndex = button === stop ? 0 : -1;
    }
  }

  /**
   * ↑ and ↓ are taken only inside a list and short of its end, so that they can still scroll.
   * @param {KeyboardEvent} event
   */
  onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || !this.node) return;
    const { outcomes, journey } = this;
    const at = outcomes.findIndex((button) => button === document.activeElement);
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const go = (/** @type {number} */ steps) => this.inTurn(() => this.goAlong(this.journey.taken + steps));
    if (by && this.trail.contains(document.activeElement) && journey.nodes[journey.taken + by]) go(by);
    else if (by && at >= 0 && outcomes[at + by]) outcomes[at + by].focus();
    else if (event.key === "ArrowRight" && at >= 0) outcomes[at].click();
    else if (event.key === "ArrowRight") go(1);
    else if (event.key === "ArrowLeft" || event.key === "Backspace") go(-1);
    else if (event.key === "Escape") this.buttons.roll.focus();
    else return;
    event.preventDefault();
  }

  async copyLink() {
    try {
      await navigator.clipboard.writeText(linkTo(this.hashKey, this.journey));
      this.buttons.link.textContent = "Copied";
    } catch {
      this.buttons.link.textContent = "Copy it from the address bar";
    }
  }
}

// Makes up a fight: a party against any monsters of the book, or through a run of its encounters.
import { chooseLineup } from "./address.js";
import { button, fill, make } from "./parts.js";
import { element } from "./views.js";

/** @import { Member, Outline } from "./types.js" */

const MATCHES_SHOWN = 12;

/** @param {Member[]} members */
const asList = (members) => members.map(({ name, count }) => `${count} ${name}`).join(" + ");

export class Builder {
  /** @type {Outline | null} */
  #outline = null;
  /** @type {Member[]} */
  #foes = [];
  #summary = element("small", "");
  #party = make("select", {});
  #run = make("fieldset", {});
  #list = element("ul", "foes");
  #search = make("input", { type: "search", placeholder: "A name, or cr 2", autocomplete: "off" });
  #matches = make("div", { class: "matches" });

  constructor() {
    const left = element("div", "", element("label", "", "Party", this.#party), this.#run, this.#list);
    const right = element("div", "", element("label", "", "Add a foe", this.#search), this.#matches);
    const title = element("summary", "", element("b", "", "Make up a fight "), this.#summary);
    this.element = make("details", { id: "builder", class: "card", hidden: "" }, title, element("div", "pair", left, right));
    this.#party.addEventListener("change", () => this.#publish());
    this.#run.addEventListener("change", () => this.#publish());
    this.#search.addEventListener("input", () => this.#drawMatches());
    this.#search.addEventListener("keydown", ({ key }) => key === "Enter" && this.#matches.querySelector("button")?.click());
  }

  /** @param {Outline} outline */
  draw(outline) {
    const { roster, sides, teams, encounters, lineup } = outline;
    const isSameBook = JSON.stringify(outline.bestiary) === JSON.stringify(this.#outline?.bestiary);
    this.#outline = outline;
    this.element.hidden = roster.length <= 2 && encounters.length === 0;
    const isWholeSide = roster.includes(sides[0]) && (lineup.fighters?.[0] ?? sides[0]).toLowerCase().startsWith(sides[0].toLowerCase());
    const party = isWholeSide ? sides[0] : asList(teams[0]);
    fill(this.#party, [...new Set([party, ...roster])].map((name) => [name, name]), party);
    this.#drawRun(outline);
    const foes = outline.legs.length > 0 ? [] : teams[1];
    // Drawing again would take the focus from a count that is being typed.
    if (asList(foes) !== asList(this.#foes) || !this.#list.hasChildNodes()) this.#drawFoes(foes);
    if (!isSameBook) this.#drawMatches();
    this.#summary.textContent = outline.legs.length > 0 ? `${party} through ${outline.legs.join(", ")}` : `${party} against ${asList(foes)}`;
  }

  get #boxes() {
    return [...this.#run.querySelectorAll("input")];
  }

  /** @param {Outline} outline */
  #drawRun({ encounters, legs }) {
    if (JSON.stringify(this.#boxes.map((box) => box.value)) !== JSON.stringify(encounters)) {
      const boxes = encounters.map((name) => element("label", "", make("input", { type: "checkbox", value: name }), name));
      this.#run.replaceChildren(element("legend", "", "Play a run of encounters"), ...boxes);
    }
    this.#run.hidden = encounters.length === 0;
    for (const box of this.#boxes) box.checked = legs.includes(box.value);
  }

  /** @param {Member[]} foes */
  #drawFoes(foes) {
    this.#foes = foes.map((foe) => ({ ...foe }));
    const rows = this.#foes.map((foe) => {
      const count = make("input", { type: "number", min: "1", max: "255", required: "", value: `${foe.count}`, "aria-label": `How many ${foe.name}` });
      count.addEventListener("change", () => {
        if (!count.reportValidity()) return;
        foe.count = count.valueAsNumber;
        this.#publish();
      });
      const remove = () => {
        this.#drawFoes(this.#foes.filter((other) => other !== foe));
        this.#search.focus();
        this.#publish();
      };
      return element("li", "", count, element("bdi", "b", foe.name), button("Remove", remove, { class: "quiet", "aria-label": `Remove ${foe.name}` }));
    });
    this.#list.replaceChildren(...(rows.length > 0 ? rows : [element("li", "lead", "Add a foe to make up a single fight.")]));
  }

  #drawMatches() {
    const wanted = this.#search.value.trim().toLowerCase();
    const rank = (/** @type {string} */ name) => Number(name.toLowerCase() !== wanted) + Number(!name.toLowerCase().startsWith(wanted));
    const found = (this.#outline?.bestiary ?? [])
      .filter(({ name, cr }) => name.toLowerCase().includes(wanted) || wanted.replace(/^cr ?/, "cr ") === `cr ${cr}`)
      .sort((a, b) => rank(a.name) - rank(b.name) || Number(this.#isInParty(a.name)) - Number(this.#isInParty(b.name)));
    const buttons = found.slice(0, MATCHES_SHOWN).map(({ name, hp, cr }) => {
      const about = [cr && `CR ${cr}`, hp && `${hp} HP`].filter(Boolean).join(", ");
      return button(element("span", "", element("bdi", "", name), " ", element("small", "", about)), () => this.#add(name), { "aria-label": `Add ${name}` });
    });
    const rest = found.length === 0 ? "Nobody matches." : found.length > MATCHES_SHOWN ? `and ${found.length - MATCHES_SHOWN} more` : "";
    this.#matches.replaceChildren(...buttons, make("small", { role: "status" }, rest));
  }

  /** @param {string} name */
  #isInParty(name) {
    return this.#outline?.teams[0].some((member) => member.name === name);
  }

  /** @param {string} name */
  #add(name) {
    const foes = this.#foes.some((foe) => foe.name === name) ? this.#foes : [...this.#foes, { name, count: 0 }];
    this.#drawFoes(foes.map((foe) => ({ ...foe, count: foe.count + Number(foe.name === name) })));
    for (const box of this.#boxes) box.checked = false;
    this.#publish();
  }

  /** With no foes and no encounters, the last fight stays on show. */
  #publish() {
    const run = this.#boxes.filter((box) => box.checked).map((box) => box.value);
    if (run.length > 0) chooseLineup([this.#party.value], run.length === this.#boxes.length ? "all" : run.join(","));
    else if (this.#foes.length > 0) chooseLineup([this.#party.value, asList(this.#foes)]);
  }
}

// A row of tabs that the arrow keys move along.
import { choose } from "./address.js";
import { button, make } from "./parts.js";

export class Tabs {
  #tabs;

  /** @param {Record<string, [label: Node | string, ...content: Node[]]>} pages */
  constructor(pages) {
    this.#tabs = Object.entries(pages).map(([key, [label, ...content]]) => ({
      key,
      tab: button(label, () => choose({ tab: key }), { role: "tab", id: `tab-${key}`, "aria-controls": `page-${key}` }),
      page: make("div", { role: "tabpanel", id: `page-${key}`, "aria-labelledby": `tab-${key}` }, ...content),
    }));
    const list = make("div", { role: "tablist" }, ...this.#tabs.map(({ tab }) => tab));
    list.addEventListener("keydown", (event) => {
      const shown = this.#tabs.map(({ tab }) => tab).filter((tab) => !tab.hidden);
      const at = shown.findIndex((tab) => tab === event.target);
      const next = { ArrowLeft: at - 1, ArrowRight: (at + 1) % shown.length, Home: 0, End: -1 }[event.key];
      if (next === undefined || event.altKey) return;
      event.preventDefault();
      shown.at(next)?.focus();
      shown.at(next)?.click();
    });
    this.element = make("div", { class: "tabs" }, list, ...this.#tabs.map(({ page }) => page));
  }

  /**
   * Shows the tab that is wanted, or else the first, and returns its key.
   * @param {string | null} wanted
   * @param {string[]} absent Tabs that do not apply.
   */
  show(wanted, absent) {
    const open = this.#tabs.find(({ key }) => key === wanted && !absent.includes(key)) ?? this.#tabs[0];
    for (const { key, tab, page } of this.#tabs) {
      tab.hidden = absent.includes(key);
      tab.ariaSelected = String(key === open.key);
      tab.tabIndex = key === open.key ? 0 : -1;
      page.hidden = key !== open.key;
    }
    return open.key;
  }
}

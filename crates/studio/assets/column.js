// All the figures of a fight under one way of playing.
import { Panel } from "./panel.js";
import { Refusal } from "./server.js";
import { accountsChart, fatesTable, lengthChart, measureCharts, methodBadge, oddsBar, runTable } from "./views.js";

/** @import { OddsView, Progress } from "./types.js" */

/** @type {Record<string, [title: string, view: (odds: OddsView) => Node | null]>} */
const DETAILS = {
  run: ["Where the run is lost", runTable],
  measures: ["Measures", measureCharts],
  length: ["Length", lengthChart],
  fates: ["Who falls", fatesTable],
  accounts: ["What each move does", accountsChart],
};

export class Column {
  /**
   * @param {string} id
   * @param {string} play
   * @param {Node[]} controls
   */
  constructor(id, play, ...controls) {
    this.id = id;
    this.odds = new Panel(id, `By ${play}`, ...controls);
    this.details = Object.entries(DETAILS).map(([key, [title, view]]) => {
      const panel = new Panel(`${id}-${key}`, `${title}, by ${play}`);
      panel.element.hidden = true;
      return { panel, view };
    });
    this.panels = [this.odds, ...this.details.map(({ panel }) => panel)];
  }

  /** @param {(onProgress: (progress: Progress) => void) => Promise<OddsView>} ask */
  async load(ask) {
    for (const panel of this.panels) panel.expire();
    const odds = await this.odds.load(ask, (odds) => [oddsBar(odds)]);
    if (odds instanceof Refusal) {
      for (const { panel } of this.details) panel.rest();
      return null;
    }
    for (const { panel, view } of this.details) {
      const shown = view(odds);
      panel.element.hidden = !shown;
      panel.show(...(shown ? [shown, methodBadge(odds)] : []));
    }
    return odds;
  }
}

// What the server sends. `src/protocol.rs` has the other direction.

/** @typedef {Parameters<typeof import("./views.js").oddsBar>[0]} OddsView */

/**
 * @typedef {object} Problem An error or a warning.
 * @property {string | null} file
 * @property {string | null} sheet
 * @property {string | null} cell
 * @property {number | null} line
 * @property {string} text
 * @property {string | null} excerpt The cell's text, with carets under the mistake.
 */

/**
 * @typedef {object} Change
 * @property {string} name
 * @property {string | null} before
 * @property {string | null} after
 * @property {boolean} isRow
 */

/**
 * @typedef {object} Saved The book on disk.
 * @property {string} path
 * @property {string} flag The option that the command names that path with.
 * @property {number} revision Counts the good versions, so it is 0 until there is one.
 * @property {number} changedIn The last revision in which a cell changed, or 0.
 * @property {Change[]} changes Those cells.
 * @property {boolean} isOneFight The book had two sides both before and after they changed.
 * @property {Problem[]} warnings Those of attack files, which an outline lacks.
 * @property {Problem[]} problems With any, the file is broken and answers are for the last good one.
 */

/** @typedef {{name: string, shows: string}} Sample */
/** @typedef {{saved: Saved | null, samples: Sample[]}} News */
/** @typedef {{done: number, total: number | null}} Progress */

/**
 * @typedef {object} Cell
 * @property {string} name As `--set` takes it.
 * @property {string} heading
 * @property {string} text
 * @property {string | null} number Its plain spelling, if it is one number.
 * @property {boolean} isChance
 * @property {string[]} [range] A knob's Min, Max and Step.
 */

/**
 * @typedef {object} Group A fighter's cells, a grid's with its rows as moves, or the rules.
 * @property {string} name
 * @property {number | null} side
 * @property {Cell[]} cells
 * @property {{name: string, isShared: boolean, cells: Cell[]}[]} moves
 */

/** @typedef {{fighters: string[] | null, encounters: string | null}} Lineup */
/** @typedef {{name: string, count: number}} Member */
/** @typedef {[flag: string, value: string]} Option */
/** @typedef {{play: string[], effort?: number}} Playing */

/**
 * @typedef {object} Outline
 * @property {string[]} roster Every side of the book.
 * @property {string[]} sides The two that fight.
 * @property {Lineup} lineup What picks them.
 * @property {Member[][]} teams Each side's rows.
 * @property {{name: string, hp: string | null, cr: string | null}[]} bestiary Every fighter of the book.
 * @property {string[]} encounters Every encounter of the book.
 * @property {string[]} legs Those that are played, if it is a run.
 * @property {Option[]} given The options that the studio was started with.
 * @property {Cell[]} knobs
 * @property {Group[]} groups
 * @property {Problem[]} warnings
 */

/**
 * Which fight a question is about.
 * @typedef {Lineup & {book: "saved" | "before" | {sample: string}, trials: [string, string][]}} Fight
 */

/** @typedef {{kind: string} & Record<string, unknown>} Question */

/** @typedef {{method: string, runs?: number, settled?: boolean}} Method */

export {};

// The data that the views show. The Rust beside this folder makes it.

/**
 * A chance with its percentage and its full figure.
 * @typedef {{value: number, text: string, full: string}} Figure
 */

/**
 * The odds of a whole fight. Lists of three are for each side's win and then for a draw.
 * @typedef {object} OddsView
 * @property {string[]} sides
 * @property {Figure[]} chances
 * @property {(number | null)[]} hpLeft What each side has on average when it wins.
 * @property {number | null} runs How many fights were played, if the figures are simulated.
 * @property {string} note How far to trust them.
 * @property {Draw[]} draws
 * @property {{summary: string, bars: {label: string, wins: number[], chance: Figure}[]}} length
 * @property {Fate[]} fates
 */

/**
 * @typedef {{label: string, chance: Figure, why: string,
 *   stuck: {level: number, fighters: string[]} | null}} Draw
 * @typedef {{name: string, side: number, maxHp: number, falls: Figure,
 *   left: {mean: number, low: number, median: number, high: number} | null}} Fate
 */

/**
 * @typedef {{name: string, side: number, maxHp: number, stats: string[]}} Fighter HP is its first stat.
 * @typedef {{sides: string[], fighters: Fighter[], firstLevel: number}} Cast
 * @typedef {{status: string, isOver: boolean, actor: number | null, round: number | null}} Status
 * @typedef {[value: number, fraction: string | null]} Chance
 * @typedef {{text: string, chance: Chance, marks: ("crit" | "miss" | "knockout")[]}} Outcome
 */

/**
 * @typedef {object} Move
 * @property {string} told What was done, as the start of a sentence.
 * @property {string} label
 * @property {number | null} side
 * @property {Chance} share How often it is picked.
 * @property {boolean} isBest
 * @property {boolean} isSampled Its outcomes are a few of very many.
 * @property {Outcome[]} outcomes Each has its chance once the move is picked.
 */

/**
 * One position. `values` are the fighters' stats in order. Outcomes are numbered straight through
 * all the moves, and `closed` says of each whether the source cannot follow it.
 * @typedef {Cast & Status & {values: (number | string)[], moves: Move[], closed?: boolean[]}} FightNode
 */

/**
 * What solving says of a position. `best` goes move by move.
 * @typedef {{chances: Figure[] | null, runs: number | null, note: string,
 *   best: {share: number, win: Figure | null}[] | null}} Outlook
 */

/** @typedef {{title: string, caption: string, side: number | null, path: number[] | null}} Story */

/**
 * Where the explorer gets a fight. A path lists the outcomes taken from the start.
 * @typedef {object} Source
 * @property {(path: number[], signal: AbortSignal) => Promise<FightNode>} node
 * @property {(path: number[], signal: AbortSignal) => Promise<Outlook>} outlook
 * @property {Story[]} [stories] Whole fights to offer.
 * @property {string} [edge] What to say where a fight goes on but the source has no moves for it.
 */

export {};

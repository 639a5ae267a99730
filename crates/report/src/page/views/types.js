// The data that the views show. The Rust beside this folder makes it.

/**
 * A chance with its percentage and its full figure.
 * @typedef {{value: number, text: string, full: string}} Figure
 */

/**
 * The odds of a whole fight. Lists of three are for each side's win and then for a draw.
 * @typedef {object} OddsView
 * @property {string[]} sides
 * @property {string[]} verbs `wins` or `win`, to follow each side's name.
 * @property {Figure[]} chances
 * @property {(number | null)[]} hpLeft What each side has on average when it wins.
 * @property {number | null} runs How many fights were played, if the figures are simulated.
 * @property {string} note How far to trust them.
 * @property {Draw[]} draws
 * @property {{summary: string, bars: {label: string, wins: number[], chance: Figure}[]}} length
 * @property {Fate[]} fates
 * @property {Measure[]} measures
 * @property {{name: string, mean: string} | null} goal
 * @property {Leg[]} legs The encounters, if it is a run.
 * @property {Account[]} accounts The breakdown by move, if it is known.
 * @property {string[]} untranslated What the fighters are played without.
 * @property {string | null} learnt What the figures mean, if smart play was learnt.
 */

/**
 * @typedef {{name: string, mean: string, chance: Figure | null, percentiles: (string | null)[],
 *   bars: {label: string, chance: Figure}[]}} Measure One that is true or false has a `chance`.
 * @typedef {{name: string, foes: string, reached: Figure, won: Figure, lost: Figure,
 *   cost: number | null}} Leg
 * @typedef {{fighter: string, side: number, name: string, uses: number, damage: number,
 *   healing: number}} Account
 */

/**
 * Each side's best mix where both pick at once, or why there is none.
 * @typedef {{side: string, picks: {label: string, share: number}[]}[]} Mixes
 * @typedef {{mixes: Mixes | null, note: string}} MixesView
 */

/**
 * @typedef {{label: string, chance: Figure, why: string,
 *   stuck: {level: number, fighters: string[]} | null}} Draw
 * @typedef {{name: string, side: number, maxHp: number, falls: Figure,
 *   left: {mean: number, low: number, median: number, high: number} | null}} Fate
 */

/**
 * @typedef {"plain" | "uses" | "hand" | "deck" | "discard" | "reserve" | "wait" | null} StatKind
 *   A stat of no kind means nothing in this fight.
 * @typedef {{name: string, side: number, maxHp: number, stats: string[], kinds: StatKind[]}} Fighter
 *   HP is its first stat.
 * @typedef {{sides: string[], fighters: Fighter[], firstLevel: number}} Cast
 * @typedef {{status: string, isOver: boolean, actor: number | null, round: number | null,
 *   isUnderWay: boolean, encounter: string | null, absent: number[]}} Status
 *   A level with very many outcomes takes several steps, and is under way between them.
 * @typedef {[value: number, fraction: string | null]} Chance
 * @typedef {{side: number | null, text: string}} Line
 * @typedef {{text: string, lines?: Line[], chance: Chance, marks: ("crit" | "miss" | "knockout")[]}} Outcome
 *   `text` is what the move itself does, and `lines` are all else that happens.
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
 * `arrival` is the step that led here, if that was rolled and not listed.
 * @typedef {Cast & Status & {values: (number | string)[], moves: Move[], closed?: boolean[],
 *   arrival?: {move: number, outcome: Outcome} | null}} FightNode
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
 * @property {(path: number[], signal: AbortSignal) => Promise<MixesView | null>} mixes
 * @property {boolean} [canRoll] It can play a move whose outcomes are too many to list.
 * @property {Story[]} [stories] Whole fights to offer.
 * @property {string} [edge] What to say where a fight goes on but the source has no moves for it.
 */

export {};

//! Best play for a win by some level.
//!
//! Here the level matters and nothing loops, so each level is one table, worked out from the next.
//! A far deadline is first brought nearer: if all but a negligible share of fights are over by
//! then however they are counted, the levels after it cannot matter.

use battle_core::budget::Budget;
use battle_core::stamina::{Harmlessness, Stamina};
use battle_core::{Battle, Error, Job, Limits, Pair, Side};
use battle_solve::cost;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::ample::{Ample, Risk};
use super::question::Question;
use crate::chances::Chances;
use crate::duel::advice::{Weighed, ranked};
use crate::duel::ledger::stop_for;
use crate::duel::preference::{PROSPECT_TIE, Prospect};
use crate::odds::Stop;
use crate::options::Play;

/// The levels to look ahead at first.
const FIRST_HORIZON: u32 = 32;

/// Stands for any amount of PP that will not run short.
const AMPLE: u64 = u64::MAX;

/// The lanes of a [`Cell`]: the advised fighter's chance to win and to lose in time, the levels to
/// go in those fights, and the most that it could win if every unfinished fight were a win.
const WIN: usize = 0;
const LOSE: usize = 1;
const LEVELS: usize = 2;
const HOPE: usize = 3;

type Cell = [f64; 4];

/// One move: its attack, its chance of a knock-out, and its other outcomes by their next nodes.
struct Move {
    attack: Option<usize>,
    knockout: f64,
    steps: Vec<(usize, f64)>,
}

/// The moves from each node of whoever acts on one level.
type Turn = Vec<Vec<Move>>;

pub(crate) fn advice(
    battle: &Battle,
    question: Question,
    deadline: u32,
    limits: &Limits,
) -> Result<Vec<Weighed>, Error> {
    let budget = &mut Budget::new(Job::OptimalPlay, limits);
    let (mut horizon, mut bounds) = (FIRST_HORIZON, None::<Vec<Weighed>>);
    loop {
        let end = deadline.min(question.level + horizon);
        let moves = match (look_ahead(battle, question, end, deadline, budget), bounds) {
            (Ok(moves), _) => moves,
            (Err(error), Some(mut moves)) if widest_error(&moves) < 0.5 => {
                let stop = stop_for(error)?;
                moves.iter_mut().for_each(|advice| advice.stop = stop);
                return Ok(moves);
            }
            (Err(error), _) => return Err(error),
        };
        if end == deadline || widest_error(&moves) <= question.tolerance {
            return Ok(moves);
        }
        (horizon, bounds) = (horizon + horizon / 2, Some(moves));
    }
}

fn widest_error(moves: &[Weighed]) -> f64 {
    moves.iter().map(|advice| advice.chances.past_limit().error).fold(0.0, f64::max)
}

/// The advice from playing to level `end`, with bounds that hold for `deadline`.
fn look_ahead(
    battle: &Battle,
    question: Question,
    end: u32,
    deadline: u32,
    budget: &mut Budget,
) -> Result<Vec<Weighed>, Error> {
    let me = battle.actor(question.level);
    let Layout { turns, sizes, risk, bytes } = Layout::new(battle, question, end, budget)?;
    let (mut work, mut cells) = (0_u64, 0);
    for (at, turn) in turns.iter().enumerate() {
        let waiting = sizes[at][battle.actor(question.level + at as u32).foe()] as u64;
        let each = |one: &Move| cost::EDGE + cost::ARITHMETIC * one.steps.len() as u64;
        work = work.saturating_add(waiting * turn.iter().flatten().map(each).sum::<u64>());
        cells = cells.max(sizes[at + 1].iter().product::<usize>() as u64);
    }
    budget.fit(bytes + 2 * cells * size_of::<Cell>() as u64)?;
    budget.afford(work)?;
    budget.spend(work)?;

    // Each table has a row for each node of the side that has just moved.
    let mut later = vec![[0.0, 0.0, 0.0, 1.0]; sizes[turns.len()].iter().product()];
    for (at, turn) in turns.iter().enumerate().skip(1).rev() {
        let side = battle.actor(question.level + at as u32);
        let width = sizes[at][side.foe()];
        let mut table = vec![Cell::default(); width * turn.len()];
        let (mut best, mut offered) = (vec![Cell::default(); width], vec![Cell::default(); width]);
        for (node, moves) in turn.iter().enumerate() {
            for (index, one) in moves.iter().enumerate() {
                weigh(one, side == me, &later, &mut offered);
                let pairs = best.iter_mut().zip(&offered);
                if index == 0 {
                    pairs.for_each(|(best, new)| *best = *new);
                } else if question.play[side] == Play::Optimal {
                    let sign = if side == me { 1.0 } else { -1.0 };
                    pairs.for_each(|(best, new)| choose(best, new, sign));
                } else {
                    pairs.for_each(|(sum, new)| (0..4).for_each(|lane| sum[lane] += new[lane]));
                }
            }
            let count = if question.play[side] == Play::Optimal { 1 } else { moves.len() };
            for (other, cell) in best.iter().enumerate() {
                table[other * turn.len() + node] = cell.map(|sum| sum / count as f64);
            }
        }
        later = table;
    }

    let open = Side::BOTH.map(|side| !Harmlessness::new(battle, side).is_unarmed());
    let moves = turns[0][0].iter().map(|one| {
        let mut cell = [Cell::default()];
        weigh(one, true, &later, &mut cell);
        let [[win, lose, levels, hope]] = cell;
        let (ends, going) = (win + lose, (1.0 - win - lose).max(0.0));
        // The chances of a sure ending can sum to a hair under 1.
        let going = if going < 4.0 * f64::EPSILON { 0.0 } else { going };
        let (cut_off, unknown) =
            if end == deadline { (going, 0.0) } else { (0.0, going.max(hope - win)) };
        let wins = if me == Side::A { [win, lose] } else { [lose, win] };
        let advice = Weighed {
            attack: one.attack,
            chances: Chances::within(wins, cut_off, unknown + risk, open),
            mean_levels: (ends > 0.0).then(|| levels / ends),
            stop: Stop::Settled,
        };
        // A prospect is better the likelier it ends, and here the less likely it is lost.
        (win, Prospect { ends: 2.0 - lose, levels }, advice)
    });
    let moves: Vec<_> = moves.collect();
    let best = moves.iter().map(|(win, ..)| *win).fold(0.0, f64::max);
    Ok(ranked(moves, best * WIN_TIE))
}

/// Chances to win whose ratio is this close to 1 count as equal. A slim hope is still worth having.
const WIN_TIE: f64 = 1e-12;

/// What a move is worth against each of the other side's nodes.
fn weigh(one: &Move, is_mine: bool, later: &[Cell], worths: &mut [Cell]) {
    let knockout = one.knockout;
    worths.fill(if is_mine { [knockout, 0.0, 0.0, knockout] } else { [0.0, knockout, 0.0, 0.0] });
    for &(target, chance) in &one.steps {
        let row = &later[target * worths.len()..];
        for (worth, cell) in worths.iter_mut().zip(row) {
            (0..4).for_each(|lane| worth[lane] += chance * cell[lane]);
        }
    }
    worths.iter_mut().for_each(|worth| worth[LEVELS] += worth[WIN] + worth[LOSE]);
}

/// Keeps the better of two cells, for the advised fighter if `sign` is 1 and else for its foe.
#[inline]
fn choose(best: &mut Cell, new: &Cell, sign: f64) {
    let hope = if sign * new[HOPE] > sign * best[HOPE] { new[HOPE] } else { best[HOPE] };
    let (gain, safety) = (sign * (new[WIN] - best[WIN]), sign * (best[LOSE] - new[LOSE]));
    let is_better = if gain.abs() > WIN_TIE * best[WIN] {
        gain > 0.0
    } else if safety.abs() > PROSPECT_TIE {
        safety > 0.0
    } else {
        new[LEVELS] * (1.0 + PROSPECT_TIE) < best[LEVELS]
    };
    if is_better {
        *best = *new;
    }
    best[HOPE] = hope;
}

/// Both fighters' nodes on each level up to an end.
struct Layout {
    turns: Vec<Turn>,
    /// How many nodes each side has before each level, and after the last.
    sizes: Vec<Pair<usize>>,
    /// The chance that a fighter counted as having ample PP does run short.
    risk: f64,
    bytes: u64,
}

impl Layout {
    fn new(
        battle: &Battle,
        question: Question,
        end: u32,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let is_near = end - question.level <= FIRST_HORIZON;
        let risk = if is_near { Risk::NONE } else { Risk::chance(question.tolerance / 10.0) };
        let [a, b] = Side::BOTH.map(|s| Ample::new(battle, s, question.play[s], risk, budget));
        let (amples, start) = ([a?, b?], battle.start());
        let mut nodes = Side::BOTH.map(|side| vec![(start.hp[side.foe()], start.pp[side])]);
        let risk = amples.iter().map(|ample| ample.risk).sum();
        let mut layout = Self { turns: Vec::new(), sizes: vec![[1; 2]], risk, bytes: 0 };
        for level in question.level..end {
            let side = battle.actor(level);
            let stamina = Stamina::new(battle, side);
            let until_late = stamina.ample_pp(level + 1, stamina.late_level);
            let spendable = stamina.ample_pp(level + 1, end);
            let (mut next, mut turn) = (IndexSet::with_hasher(FxBuildHasher), Turn::new());
            for &(foe_hp, pp) in &nodes[side] {
                let mut moves = Vec::new();
                for choice in battle.choices(level, if pp == AMPLE { stamina.max_cost } else { pp })
                {
                    let mut one = Move { attack: choice.attack, knockout: 0.0, steps: Vec::new() };
                    for outcome in choice.outcomes {
                        let left = foe_hp.saturating_sub(outcome.damage);
                        let ample = amples[side].threshold(left).saturating_add(until_late);
                        let is_ample = pp == AMPLE || choice.pp_after >= ample.min(spendable);
                        let node = (left, if is_ample { AMPLE } else { choice.pp_after });
                        match left {
                            0 => one.knockout += outcome.chance_f64,
                            _ => one.steps.push((next.insert_full(node).0, outcome.chance_f64)),
                        }
                    }
                    let steps = one.steps.len() as u64;
                    budget.spend(cost::SETUP + cost::ALLOCATION + cost::INSERT * steps)?;
                    layout.bytes += 3 * cost::HEAP_BYTES + 3 * cost::WORD_BYTES * steps;
                    moves.push(one);
                }
                budget.fit(layout.bytes)?;
                turn.push(moves);
            }
            nodes[side] = next.into_iter().collect();
            layout.turns.push(turn);
            layout.sizes.push(nodes.each_ref().map(Vec::len));
        }
        Ok(layout)
    }
}

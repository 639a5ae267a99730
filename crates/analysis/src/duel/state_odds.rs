//! The odds from many states of a duel, in one shared pass.

use battle_core::budget::Budget;
use battle_core::stamina::{Harmlessness, Stamina};
use battle_core::{Battle, Error, Job, Limits, Pair, Side, State};
use battle_solve::cost;

use crate::chances::{Chances, Ending};
use crate::duel::joint::ample::Risk;
use crate::duel::joint::track::{KNOCKOUT, MAX_NODES, Scope, Track};
use crate::duel::ledger::stop_for;
use crate::duel::race::work_of_odds;
use crate::options::{Effort, Play};

/// A [brief](Effort::Brief) pass may take twice the work of the odds with and without each attack,
/// and always this much. One that needs more memory than this is far too slow as well.
const BRIEF_WORK: u64 = 50_000_000;
const BRIEF_MEMORY: u64 = 256 << 20;

/// What a fighter will have done some number of turns after a node.
#[derive(Clone, Copy, Default)]
struct Future {
    /// The chance of a knock-out on exactly that turn.
    knockout: f64,
    /// The chance of none so far, with damage still possible.
    live: f64,
    /// The chance of none so far, and none to come.
    spent: f64,
}

/// The chances under random play from each of some states, each with its level, to within
/// `tolerance` unless the work runs out first.
///
/// Each fighter's future is worked out once for all of its own states, turn by turn, and every
/// state combines the two that it needs.
pub(crate) fn state_odds(
    battle: &Battle,
    states: &[(u32, State)],
    tolerance: f64,
    effort: Effort,
    limits: &Limits,
) -> Result<Vec<Chances>, Error> {
    let limits = &if effort == Effort::Brief { brief(battle, tolerance, limits) } else { *limits };
    let budget = &mut Budget::new(Job::VertexOdds, limits);
    let open: Vec<_> = states.iter().filter(|(_, state)| state.winner().is_none()).collect();

    let scope = Scope::new(battle, 0, Risk::chance(tolerance / 10.0), MAX_NODES);
    let mut track = |side: Side| {
        let stamina = Stamina::new(battle, side);
        let root = |&&(level, state): &&(u32, State)| {
            (stamina.next_turn(level), state.hp[side.foe()], state.pp[side])
        };
        Track::new(
            battle,
            side,
            Play::Random,
            scope,
            &open.iter().map(root).collect::<Vec<_>>(),
            budget,
        )
    };
    let tracks = [track(Side::A)?, track(Side::B)?];
    let at_first = tracks.each_ref().map(present);
    let mut futures = at_first.clone();
    let of = |futures: &Pair<Vec<Vec<Future>>>, index: usize, side: Side| {
        futures[side][tracks[side].turn_index(open[index].0)][tracks[side].roots[index] as usize]
    };
    let undecided = |[a, b]: Pair<Future>| a.live * (b.live + b.spent) + a.spent * b.live;
    let both = |futures: &_, index| Side::BOTH.map(|side| of(futures, index, side));

    let edges: usize = tracks.iter().flat_map(|track| &track.turns).map(|s| s.edge_count()).sum();
    // New tables, three sums along each edge, and both fighters' futures found for each vertex.
    let per_turn = 4 * cost::ALLOCATION
        + 3 * cost::ARITHMETIC * edges as u64
        + 2 * cost::LOOKUP * open.len() as u64;
    let mut wins = vec![[0.0; 2]; open.len()];
    let mut is_first_turn = true;
    while (0..open.len()).any(|index| undecided(both(&futures, index)) > tolerance / 2.0) {
        if let Err(refusal) = budget.spend(per_turn) {
            stop_for(refusal)?;
            break;
        }
        let next = Side::BOTH.map(|side| one_turn_on(&tracks[side], &futures[side], is_first_turn));
        for (index, wins) in wins.iter_mut().enumerate() {
            let first = battle.actor(open[index].0);
            let (acts, waits) = (of(&next, index, first), of(&futures, index, first.foe()));
            wins[first] += acts.knockout * (waits.live + waits.spent);
            wins[first.foe()] += of(&next, index, first.foe()).knockout * (acts.live + acts.spent);
        }
        (futures, is_first_turn) = (next, false);
    }

    let budget = &mut Budget::new(Job::VertexOdds, limits);
    let may_draw = Side::BOTH.iter().all(|&s| !Harmlessness::new(battle, s).never_runs_dry(budget));
    let risk = tracks[0].risk + tracks[1].risk;
    let mut index = 0;
    let chances = states.iter().map(|(_, state)| {
        if let Some(winner) = state.winner() {
            return Chances::new(
                [0.0; 3],
                1.0,
                Ending::ALL.map(|ending| ending == Ending::Win(winner)),
            );
        }
        let ([a, b], [wins_a, wins_b]) = (both(&futures, index), wins[index]);
        let was_armed = both(&at_first, index).map(|future| future.live > 0.0);
        index += 1;
        let is_open = |side: Side| [a, b][side].live > 0.0 || (risk > 0.0 && was_armed[side]);
        let open = [is_open(Side::A), is_open(Side::B), may_draw];
        Chances::new([wins_a, wins_b, a.spent * b.spent], undecided([a, b]) + risk, open)
    });
    Ok(chances.collect())
}

fn brief(battle: &Battle, tolerance: f64, limits: &Limits) -> Limits {
    let attacks: usize = Side::BOTH.iter().map(|&side| battle.fighter(side).attacks().len()).sum();
    let work = work_of_odds(battle, tolerance, limits).saturating_mul(2 * (attacks as u64 + 1));
    let mut brief = *limits;
    brief.max_work = limits.max_work.min(work.max(BRIEF_WORK));
    brief.max_memory = limits.max_memory.min(BRIEF_MEMORY);
    brief
}

/// Each node's future after no turns, turn by turn.
fn present(track: &Track<'_>) -> Vec<Vec<Future>> {
    let future = |is_harmless: bool| Future {
        knockout: 0.0,
        live: f64::from(!is_harmless),
        spent: f64::from(is_harmless),
    };
    let turns = track.turns.iter();
    turns.map(|turn| turn.nodes.iter().map(|node| future(node.is_harmless)).collect()).collect()
}

/// Each node's future one turn further off: the mean of its successors' present ones.
fn one_turn_on(
    track: &Track<'_>,
    futures: &[Vec<Future>],
    is_first_turn: bool,
) -> Vec<Vec<Future>> {
    let won = Future { knockout: f64::from(is_first_turn), ..Future::default() };
    let turns = track.turns.iter().enumerate().map(|(index, turn)| {
        let later = &futures[(index + 1).min(futures.len() - 1)];
        let future = |node| {
            let moves = turn.moves(node);
            let share = 1.0 / moves.len() as f64;
            turn.edges(moves).iter().fold(Future::default(), |sum, edge| {
                let next = if edge.target == KNOCKOUT { won } else { later[edge.target as usize] };
                let chance = share * edge.chance;
                Future {
                    knockout: sum.knockout + chance * next.knockout,
                    live: sum.live + chance * next.live,
                    spent: sum.spent + chance * next.spent,
                }
            })
        };
        (0..turn.nodes.len()).map(future).collect()
    });
    turns.collect()
}

//! Best play on a [`Game`]'s whole graph, at a few dozen bytes a position.
//!
//! It needs a finite game in which players pick in turns, and in which any play soon leaves each
//! loop. The [lattice](crate::lattice) solves all others, but takes many times as much for a key.

mod explore;
mod values;

use self::explore::explore;
use self::values::{Figure, Loops};
use crate::graph::{Graph, Role};
use crate::lattice::{Halt, Ledger, negligible};
use crate::options::LEVEL_TIE;
use crate::sparse::{Atom, Sparse};
use crate::{Chances, End, Exceeded, Game, Late, Meter, Odds, Options, cost};

/// The share of the work that may go on finding that a game has too many positions.
const EXPLORING_DIVISOR: u64 = 8;

/// The share of it that may go on finding on which level each game ends, and about what each state
/// takes for each level of the mean length.
const FOLLOWING_DIVISOR: u64 = 16;
const FOLLOWING_WORK: u64 = 8 * cost::EDGE;

/// [`crate::best_odds`], or `None` if the game is not of that kind or is too large.
pub(crate) fn best_odds<G: Game>(game: &G, optimal: [bool; 2], options: &Options) -> Option<Odds> {
    let mut meter = Meter::new(options);
    meter.set_limit(options.max_work / EXPLORING_DIVISOR);
    let graph = &mut explore(game, optimal, &meter)?;
    meter.set_limit(options.max_work);

    let (mut loops, meter) = (Loops::find(graph, &meter)?, &meter);
    let [value, error] = loops.solve(graph, Figure::Margin, meter)?;
    // Every play ends, so among equals both players want a winner, and then a quick end.
    let mut has_ties = loops.narrow(graph, (Figure::Margin, options.tie()), meter)?;
    if has_ties {
        loops.solve(graph, Figure::Winner, meter)?;
        has_ties = loops.narrow(graph, (Figure::Winner, options.tie()), meter)?;
    }
    let [levels, _] = loops.solve(graph, Figure::Levels, meter)?;
    if has_ties {
        loops.narrow(graph, (Figure::Levels, LEVEL_TIE), meter)?;
    }

    if options.within.is_some() {
        return Some(follow(graph, options, meter));
    }
    let following = levels * (graph.len() as u64 * FOLLOWING_WORK) as f64;
    let is_quick = following < (options.max_work / FOLLOWING_DIVISOR) as f64;
    let followed = is_quick.then(|| follow(graph, options, meter));
    let mut odds = match followed.filter(|odds| odds.limit.is_none()) {
        Some(odds) => odds,
        None => all_late(graph, loops, levels, &Meter::new(options))?,
    };
    let Chances { wins: [first, second], undecided, .. } = &mut odds.chances;
    *undecided = undecided.max((*first - *second - value).abs() + error).min(1.0);
    Some(odds)
}

/// The odds of a graph that has no picks left to make, but for when each game ends.
fn all_late(graph: &Graph, mut loops: Loops, levels: f64, meter: &Meter) -> Option<Odds> {
    let mut ends = [0.0; End::COUNT];
    let roles = (0..graph.len() as u32).map(|state| graph.row(state).0.role);
    let mut met = [None; End::COUNT];
    for role in roles {
        if let Role::End(end) = role {
            met[end.index()] = Some(end);
        }
    }
    for end in met.into_iter().flatten() {
        let [chance, error] = loops.solve(graph, Figure::Chance(end), meter)?;
        ends[end.index()] = (chance - error).max(0.0);
    }
    Some(Odds {
        chances: Chances::new(ends, 0.0, false, (1.0 - ends.iter().sum::<f64>()).max(0.0)),
        wins_by_level: vec![[0.0; 2]],
        draws_by_level: vec![0.0],
        late: Late { wins: [ends[0], ends[1]], draws: ends[2] + ends[3], levels },
        limit: None,
        sample: None,
    })
}

/// The same in full.
fn follow(graph: &mut Graph, asked: &Options, meter: &Meter) -> Odds {
    let options = &asked.for_following();
    let (mut sparse, mut ledger, mut level, mut turn) =
        (Sparse::new(false), Ledger::default(), 0, 0);
    sparse.add(Atom { state: 0, chance: 1.0, laps: 0.0 }, graph);
    ledger.reach_level(0);
    let halt = loop {
        ledger.live = sparse.chance();
        let starts_level = sparse.is_between_levels(graph);
        if let Some(halt) = ledger.halt(starts_level.then_some(level), options) {
            break halt;
        }
        let negligible = negligible(options, turn);
        let outflow = match sparse.advance(graph, negligible, meter, |_, _| Ok::<_, Exceeded>(true))
        {
            Ok(outflow) => outflow,
            Err(limit) => break Halt::Limit(limit),
        };
        (level, turn) = (level + u32::from(starts_level), turn + 1);
        ledger.reach_level(level);
        ledger.dropped += outflow.dropped;
        outflow.ended.into_iter().for_each(|(end, atom)| ledger.end(end, atom.chance));
    };
    ledger.close((halt, options), None, meter.spent(), |_| ()).odds
}

#[cfg(test)]
mod tests;

//! Weighs the moves of any fight's position.

use battle_core::{Encounter, Error, Job, Position, Setup, Side, Trouble};
use battle_solve::Failure;
use battle_solve::lattice::{Contest, Deadline, Goal, Lattice, Opening, Policy};

use super::best::{attempt, goal, solve};
use super::{may_win, question};
use crate::advice::{Advice, Ranking, Teammate};
use crate::chances::Chances;
use crate::measures::Mean;
use crate::odds::Stop;
use crate::options::OddsOptions;

/// Worths this close are equal, as they are to the solver.
const TIE: f64 = 1e-12;

/// The moves of a fighter whose side is optimal.
pub(crate) fn advice(
    encounter: &Encounter,
    (position, fighter): (&Position, usize),
    options: &OddsOptions,
) -> Result<Ranking, Error> {
    let (side, question) = (encounter.side_of(fighter), question(options)?);
    let goal = Goal {
        wins_only: options.within.is_some(),
        every_opening: true,
        ..goal(encounter, side.into())
    };
    let setup = Setup::new(position, options.optimal());
    let (job, asked) = ((Job::OptimalPlay, &options.limits), (goal, &question));
    let (deeds, stake, (openings, exploitability)) = solve(encounter, setup, job, |dense| {
        let found = match options.within {
            None => attempt((dense, dense), |key| key, asked, |it| weigh(encounter, it, side)),
            Some(level) => {
                let timed = Deadline { contest: dense, level };
                attempt((dense, &timed), |key| &key.0, asked, |it| weigh(encounter, it, side))
            }
        }?;
        let deeds = dense.deeds(&dense.start().0, side)?;
        Ok(found.map(|found| (deeds, dense.stake(), found)))
    })?;

    let limit = openings.iter().find_map(|opening| opening.odds.limit);
    let may_win = may_win(encounter);
    let moves =
        ranked(openings, side).into_iter().map(|Opening { option, share, odds, worth }| Advice {
            goal: encounter.goal().map(|_| Mean {
                value: Some(worth * stake * [1.0, -1.0][side] + 0.0),
                interval: None,
            }),
            name: encounter.move_name(&deeds[option][0]).map(str::to_owned),
            targets: deeds[option][0].targets().collect(),
            along_with: Teammate::after_first(encounter, &deeds[option]),
            sample: None,
            is_too_close: false,
            share,
            chances: Chances::solved(&odds.chances, may_win),
            mean_levels: odds.mean_levels(),
        });
    let stop = Stop::of_solver(limit, &options.limits);
    Ok(Ranking {
        moves: moves.collect(),
        exploitability: exploitability.map(|gain| gain * stake),
        learnt: None,
        stop,
    })
}

/// What follows from each of a side's options, and how exploitable best play is.
fn weigh<L: Contest<Error = Trouble>>(
    encounter: &Encounter,
    policy: &Policy<'_, L>,
    side: Side,
) -> Result<(Vec<Opening>, Option<f64>), Failure<Trouble>> {
    let openings = policy.openings(side.into())?;
    let picked = openings.iter().max_by(|a, b| a.share.total_cmp(&b.share));
    let picked = picked.filter(|_| encounter.is_simultaneous());
    let exploitability = picked.map(|picked| policy.exploitability(&picked.odds));
    Ok((openings, exploitability))
}

/// What best play picks comes first, and then the rest in the order that it would prefer them.
fn ranked(mut left: Vec<Opening>, side: Side) -> Vec<Opening> {
    let mut ranked = Vec::new();
    while !left.is_empty() {
        let error = left.iter().map(|one| one.odds.chances.undecided).fold(TIE, f64::max);
        let mut best: Vec<_> = (0..left.len()).collect();
        let mut keep = |tie: f64, figure: &dyn Fn(&Opening) -> f64| {
            let most = best.iter().map(|&at| figure(&left[at])).fold(f64::MIN, f64::max);
            best.retain(|&at| figure(&left[at]) >= most - tie);
        };
        keep(TIE, &|one| one.share);
        keep(TIE, &|one| one.worth);
        keep(error, &|one| one.odds.chances.wins[side]);
        keep(1e-6, &|one| one.odds.mean_levels().map_or(f64::MIN, |levels| -levels));
        ranked.push(left.remove(best.first().copied().unwrap_or(0)));
    }
    ranked
}

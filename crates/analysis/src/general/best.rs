//! Finds best play in any fight.

use battle_core::{Dense, Encounter, Error, Job, Limits, Position, Setup, Trouble};
use battle_solve::lattice::{Contest, Goal, Policy, best_policy, has_few_keys};
use battle_solve::{Failure, Options, Player, cost};

use super::setup;
use crate::options::OddsOptions;

/// Fewer combinations of HP than this are all valued before anyone would notice.
const MANY_COMBINATIONS: u64 = 1_000_000;

/// An answer, or the refusal of best play and whether all the fight's keys were found.
pub(crate) type Attempt<T> = Result<Result<T, (Error, bool)>, Failure<Trouble>>;

/// The fight's own goal, or else wins minus losses.
pub(crate) fn goal(encounter: &Encounter, player: Player) -> Goal {
    Goal { is_scored: encounter.goal().is_some(), ..Goal::new(player) }
}

/// Solves a fight from its opening for the sides that are optimal, and asks `ask` of their picks.
pub(crate) fn with_policy<T>(
    encounter: &Encounter,
    options: &OddsOptions,
    (job, question): (Job, &Options),
    ask: impl Fn(&Dense<'_>, &Policy<'_, Dense<'_>>) -> Result<T, Failure<Trouble>>,
) -> Result<T, Error> {
    let optimal = options.optimal();
    let player = if optimal[0] { Player::First } else { Player::Second };
    let goal = goal(encounter, player);
    solve(encounter, setup(encounter, options), (job, &options.limits), |dense| {
        attempt((dense, dense), |key| key, (goal, question), |policy| ask(dense, policy))
    })
}

/// Makes an attempt with HP as counters, which values every combination of them. But HP may be
/// large and yet take few values, and then it is better to go position by position.
pub(crate) fn solve<T>(
    encounter: &Encounter,
    setup: Setup<'_>,
    (job, limits): (Job, &Limits),
    attempt: impl Fn(&Dense<'_>) -> Attempt<T>,
) -> Result<T, Error> {
    let one_by_one = Setup { has_counters: false, ..setup };
    let hps = (0..encounter.fighters().len()).map(|fighter| encounter.max_hp(fighter).into());
    let combinations = hps.fold(1, u64::saturating_mul);
    let work = combinations.saturating_mul(cost::COMPARISON).min(limits.max_work / 64);
    let is_few = |dense: &Dense<'_>| Ok(has_few_keys(dense, work, &limits.for_solver()));
    if combinations > MANY_COMBINATIONS && encounter.solve_from(one_by_one, job, limits, is_few)? {
        return encounter.solve_from(one_by_one, job, limits, &attempt)?.map_err(|(why, _)| why);
    }
    match encounter.solve_from(setup, job, limits, &attempt)? {
        Ok(answer) => Ok(answer),
        Err((refusal, false)) => Err(refusal),
        Err((refusal, true)) => {
            encounter.solve_from(one_by_one, job, limits, &attempt)?.or(Err(refusal))
        }
    }
}

/// Solves a contest that is `dense` or is made from it, where `position` finds the one in a key.
pub(crate) fn attempt<L: Contest<Error = Trouble>, T>(
    (dense, contest): (&Dense<'_>, &L),
    position: impl Fn(&L::Key) -> &Position,
    (goal, question): (Goal, &Options),
    ask: impl FnOnce(&Policy<'_, L>) -> Result<T, Failure<Trouble>>,
) -> Attempt<T> {
    match best_policy(contest, goal, question)? {
        Ok(policy) => ask(&policy).map(Ok),
        Err(sprawl) => Ok(Err((dense.refusal(&sprawl, position), sprawl.is_whole))),
    }
}

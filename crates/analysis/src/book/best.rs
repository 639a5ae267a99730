//! Finds best play in a book's fight.

use battle_core::{Dense, Encounter, Error, Job, Limits, Position, Setup, Trouble};
use battle_solve::lattice::{Contest, Goal, Policy, best_policy};
use battle_solve::{Failure, Options, Player};

use crate::options::OddsOptions;

/// An answer, or the refusal of best play and whether all the fight's keys were found.
pub(super) type Attempt<T> = Result<Result<T, (Error, bool)>, Failure<Trouble>>;

/// Solves a fight from its opening for the sides that are optimal, and asks `ask` of their picks.
pub(super) fn with_policy<T>(
    encounter: &Encounter,
    options: &OddsOptions,
    (job, question): (Job, &Options),
    ask: impl Fn(&Dense<'_>, &Policy<'_, Dense<'_>>) -> Result<T, Failure<Trouble>>,
) -> Result<T, Error> {
    let optimal = options.optimal();
    let player = if optimal[0] { Player::First } else { Player::Second };
    let goal = Goal { player, wins_only: false, every_opening: false };
    let setup = Setup { start: encounter.opening(), optimal, has_counters: true };
    solve(encounter, setup, (job, &options.limits), |dense| {
        attempt((dense, dense), |key| key, (goal, question), |policy| ask(dense, policy))
    })
}

/// Makes an attempt with HP as counters. If it is those that are too many, HP may be large and yet
/// take few values, so it makes another position by position.
pub(super) fn solve<T>(
    encounter: &Encounter,
    setup: Setup<'_>,
    (job, limits): (Job, &Limits),
    attempt: impl Fn(&Dense<'_>) -> Attempt<T>,
) -> Result<T, Error> {
    match encounter.solve_from(setup, job, limits, &attempt)? {
        Ok(answer) => Ok(answer),
        Err((refusal, false)) => Err(refusal),
        Err((refusal, true)) => {
            let setup = Setup { has_counters: false, ..setup };
            encounter.solve_from(setup, job, limits, &attempt)?.or(Err(refusal))
        }
    }
}

/// Solves a contest that is `dense` or is made from it, where `position` finds the one in a key.
pub(super) fn attempt<L: Contest<Error = Trouble>, T>(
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

//! Tries the ways of running a race in turn, leaving each as soon as it is seen not to fit.

use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{Battle, Error, Job, Limit, Limits, Side};

use super::run::{Attempt, run};
use super::spectral::FINEST_TOLERANCE;
use super::storage::suits_waves;
use crate::duel::loosen::{limit_of, tolerances};
use crate::odds::{Detail, Odds, Stop};
use crate::options::OddsOptions;

/// Totals keep the digits of tiny chances and waves do not, so totals get this much work first.
const WORK_BEFORE_WAVES: u64 = 500_000_000;

pub(crate) fn odds(
    battle: &Battle,
    options: &OddsOptions,
    tolerance: f64,
    detail: Detail,
) -> Result<Odds, Error> {
    charged(battle, options, (tolerance, detail), &mut Budget::new(Job::Odds, &options.limits))
}

/// The work of one answer under random play, as a yardstick for jobs that go with it.
pub(crate) fn work_of_odds(battle: &Battle, tolerance: f64, limits: &Limits) -> u64 {
    let options = OddsOptions { limits: *limits, ..OddsOptions::default() };
    let budget = &mut Budget::new(Job::Odds, limits);
    _ = charged(battle, &options, (tolerance, Detail::Summary), budget);
    limits.max_work - budget.left()
}

fn charged(
    battle: &Battle,
    options: &OddsOptions,
    (tolerance, detail): (f64, Detail),
    budget: &mut Budget,
) -> Result<Odds, Error> {
    let finest = options.negligible(tolerance);
    let totals = |tolerance| Attempt { tolerance, waves: [false; 2], patience: u64::MAX };
    let mut attempts = vec![totals(finest)];
    let waves = Side::BOTH.map(|side| suits_waves(battle, side, &mut budget.clone()));
    if waves.contains(&true) {
        attempts.push(Attempt { waves, ..totals(tolerance.max(FINEST_TOLERANCE)) });
        if finest >= FINEST_TOLERANCE {
            attempts[0].patience = WORK_BEFORE_WAVES;
            attempts.push(totals(finest));
        }
    }
    attempts.extend(tolerances(tolerance).filter(|&looser| looser > finest).map(totals));

    let (mut best, mut met) = (None::<Odds>, Limit::Work(options.limits.max_work));
    for attempt in attempts {
        // The cost of waves cannot be foreseen, so they must leave some work for what follows.
        let share = budget.left() / if attempt.waves.contains(&true) { 2 } else { 1 };
        let result = budget.with_at_most(share, |b| run(battle, options, attempt, detail, b));
        let mut odds = match result {
            Ok(odds) => odds,
            Err(error) => {
                met = limit_of(&error).ok_or(error)?;
                continue;
            }
        };
        match odds.stop {
            Stop::Limit(limit @ (Limit::Work(_) | Limit::Memory(_))) => met = limit,
            Stop::Settled if attempt.tolerance > tolerance => {
                odds.stop = Stop::Limit(met);
                return Ok(odds);
            }
            _ => return Ok(odds),
        }
        // A finer attempt is kept unless this one is clearly better.
        if best.as_ref().is_none_or(|best| odds.chances.undecided < 0.9 * best.chances.undecided) {
            best = Some(odds);
        }
    }
    // Running out of memory before any fight has ended is a refusal.
    let says_nothing = |odds: &Odds| {
        matches!(odds.stop, Stop::Limit(Limit::Memory(_))) && odds.chances.wins == [0.0; 2]
    };
    best.filter(|odds| !says_nothing(odds)).ok_or_else(|| budget.refuse(met))
}

/// The odds with waves wherever they can be used, whether or not they pay.
pub(crate) fn odds_as_waves(
    battle: &Battle,
    options: &OddsOptions,
    tolerance: f64,
) -> Result<Option<Odds>, Error> {
    let budget = &mut Budget::new(Job::Odds, &options.limits);
    let waves = Side::BOTH.map(|side| Harmlessness::new(battle, side).never_runs_dry(budget));
    let attempt = Attempt { tolerance, waves, patience: u64::MAX };
    waves.contains(&true).then(|| run(battle, options, attempt, Detail::Full, budget)).transpose()
}

//! Chooses how a book's odds are found. Nothing else knows that there is more than one way.
//!
//! | The fight | The method |
//! |---|---|
//! | Has the odds of a plain duel | The duel's solvers |
//! | Is solved in about two seconds, or sooner than it is simulated | The general solver |
//! | Any other, under scripted play and [`Method::Auto`] | Simulation |

use battle_core::{Encounter, Error, Limit, Limits};

use super::{duels, general};
use crate::exact::ExactOdds;
use crate::odds::{Detail, Odds, Stop, Summary};
use crate::options::{Method, OddsOptions};
use crate::simulation;
use crate::tuning::batch::unless_cramped;

/// The share of the limit of work that is spent on solving without being asked to.
const QUICK_DIVISOR: u64 = 10;

/// About how many fights a simulation plays.
const USUAL_RUNS: u64 = 400_000;

/// Exact bounds that are no further apart than the ends of a default interval are good enough.
const MUCH_UNDECIDED: f64 = 0.004;

/// A solver that got this far before its work ran out met a long fight, and not a large one.
const LONG_FIGHT_LEVELS: usize = 2_000;

/// The work that the exact solver gets for meeting a fault that a simulated fight has met.
const FAULT_WORK: u64 = 100_000_000;

/// Odds, and the work that they took if that is known.
type Answer = Result<(Odds, u64), Error>;

/// Each side's chance to win, how long the fight lasts, and what is left of each fighter.
///
/// Time is in proportion to the levels times the positions that are at all likely on each. A fight
/// that is too large for that is simulated, unless [`OddsOptions::method`] says otherwise.
pub fn odds(encounter: &Encounter, options: &OddsOptions) -> Result<Odds, Error> {
    Ok(answer(encounter, options, &options.limits, Detail::Full)?.0)
}

/// The headline figures of [`odds`], and the work that they took if that is known. `whole` are the
/// limits of the job that this fight is one of.
pub(super) fn summary(
    encounter: &Encounter,
    options: &OddsOptions,
    whole: &Limits,
) -> Result<(Summary, u64), Error> {
    let (odds, work) = answer(encounter, options, whole, Detail::Summary)?;
    Ok((unless_cramped(odds.summary(), options, whole)?, work))
}

/// `whole` are the limits of the whole job. A fight that has only a share of its memory is refused
/// and not simulated if that runs out, since the method must not depend on the number of cores.
fn answer(encounter: &Encounter, options: &OddsOptions, whole: &Limits, detail: Detail) -> Answer {
    options.check()?;
    if let Some(battle) = encounter.as_duel().filter(|_| !options.has_no_shortcuts) {
        return Ok((crate::dispatch::solve(battle, options, detail)?, 0));
    } else if options.method == Method::Simulate {
        return simulate(encounter, options);
    }
    let by_duels = duels::of(encounter, options).map(|duels| duels::odds(&duels, options, detail));
    let bounds = match by_duels {
        Some(Ok(Some(odds))) if doubt(&odds) < MUCH_UNDECIDED => return Ok((odds, 0)),
        Some(Ok(bounds)) => bounds,
        Some(Err(Error::TooLarge { .. })) | None => None,
        Some(Err(error)) => return Err(error),
    };
    let answer = match options.method {
        Method::Auto if options.is_uniform() => solve_or_simulate(encounter, options, whole),
        _ => general::odds(encounter, options, None),
    };
    match (answer, bounds) {
        (Ok((odds, work)), Some(bounds)) => Ok((better(odds, bounds), work)),
        (Err(Error::TooLarge { .. }), Some(bounds)) => Ok((bounds, 0)),
        (answer, _) => answer,
    }
}

/// [`odds`] as fractions. Under best play they are the exact odds of the moves that it picks.
///
/// Without `options.within`, the fight must have at most
/// [`MAX_EXACT_STATES`](crate::MAX_EXACT_STATES) positions, so no stat that matters may grow for
/// ever.
pub fn exact_odds(encounter: &Encounter, options: &OddsOptions) -> Result<ExactOdds, Error> {
    if let Some(battle) = encounter.as_duel().filter(|_| !options.has_no_shortcuts) {
        return crate::exact::exact_odds(battle, options);
    }
    match duels::of(encounter, options).filter(|duels| duels.last_level.is_none()) {
        Some(duels) => duels::exact_odds(&duels, options),
        None => general::exact_odds(encounter, options),
    }
}

fn solve_or_simulate(encounter: &Encounter, options: &OddsOptions, whole: &Limits) -> Answer {
    let quick = whole.max_work / QUICK_DIVISOR;
    let forecast = encounter.forecast(options.within, quick / 2, whole);
    let simulating = forecast.work_per_fight.saturating_mul(options.runs.unwrap_or(USUAL_RUNS));
    let trial_work = (simulating / 4).clamp(quick, whole.max_work);
    let fits = |work: u64| forecast.work <= work && forecast.bytes <= whole.max_memory;
    let has_more = trial_work < whole.max_work;
    let instead = |may_be_solvable| -> Answer {
        let (odds, work) = simulate(encounter, options)?;
        Ok((Odds { may_be_solvable, ..odds }, work))
    };
    // Fights that are too long to simulate get all the work for solving.
    let instead_for_now = |may_be_solvable| -> Answer {
        let (sampled, work) = instead(may_be_solvable)?;
        if sampled.chances.unfollowed() <= MUCH_UNDECIDED {
            return Ok((sampled, work));
        }
        match general::odds(encounter, options, None) {
            Ok((bounds, more)) => Ok((better(sampled, bounds), work.saturating_add(more))),
            Err(Error::TooLarge { .. }) if options.limits == *whole => Ok((sampled, work)),
            Err(error) => Err(error),
        }
    };
    // The forecast errs low, and seldom by less than this.
    if !fits(if has_more { trial_work / 5 * 2 } else { trial_work }) {
        return instead_for_now(fits(whole.max_work));
    }
    match general::odds(encounter, options, Some(trial_work).filter(|_| has_more)) {
        Err(Error::TooLarge { limit: Limit::Memory(_), .. }) if options.limits == *whole => {
            instead(false)
        }
        Ok((bounds, work)) if work < whole.max_work && is_out_of_work(&bounds) => {
            instead_for_now(true).map(|(odds, more)| (odds, work.saturating_add(more)))
        }
        Ok((bounds, work)) if is_too_large_to_settle(&bounds) => {
            instead(false).map(|(odds, more)| (better(odds, bounds), work.saturating_add(more)))
        }
        answer => answer,
    }
}

fn simulate(encounter: &Encounter, options: &OddsOptions) -> Answer {
    simulation::odds(encounter, options).map_err(|fault| {
        // The solver names the earliest position with a fault, which does not turn on the seed.
        let mut brief = *options;
        brief.limits.max_work = FAULT_WORK;
        let earliest = general::odds(encounter, &brief, None).err();
        earliest.filter(|error| matches!(error, Error::File(_))).unwrap_or(fault)
    })
}

fn is_out_of_work(odds: &Odds) -> bool {
    matches!(odds.stop, Stop::Limit(Limit::Work(_)))
}

fn is_too_large_to_settle(odds: &Odds) -> bool {
    matches!(odds.stop, Stop::Limit(Limit::Work(_) | Limit::Memory(_)))
        && doubt(odds) > MUCH_UNDECIDED
        && odds.knockouts.len() < LONG_FIGHT_LEVELS
}

fn better(one: Odds, other: Odds) -> Odds {
    if doubt(&one) < doubt(&other) { one } else { other }
}

/// The width of the widest bounds or interval of a side's chance.
fn doubt(odds: &Odds) -> f64 {
    match odds.sample {
        Some(sample) => sample.wins.iter().map(|[low, high]| high - low).fold(0.0, f64::max),
        None => odds.chances.past_limit().error,
    }
}

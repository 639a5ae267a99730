//! Chooses between solving a book's fight and simulating it.

use battle_core::{Encounter, Error, Limit, Limits};

use super::odds::general;
use super::toss;
use crate::odds::{Odds, Stop};
use crate::options::{Method, OddsOptions};
use crate::simulation;

/// Exact bounds that are no further apart than the ends of a default interval are good enough.
const MUCH_UNDECIDED: f64 = 0.004;

/// A solver that got this far before its work ran out met a long fight, and not a large one.
const LONG_FIGHT_LEVELS: usize = 2_000;

/// The work that the exact solver gets for meeting a fault that a simulated fight has met.
const FAULT_WORK: u64 = 100_000_000;

/// Odds, and the work that they took.
type Answer = Result<(Odds, u64), Error>;

/// The odds by the method that `options` ask for.
///
/// `whole` are the limits of the whole job. A fight that has only a share of its memory is refused
/// and not simulated if that runs out, since the method must not depend on the number of cores.
pub(super) fn by_method(encounter: &Encounter, options: &OddsOptions, whole: &Limits) -> Answer {
    options.check()?;
    let simulate = || {
        simulation::odds(encounter, options).map_err(|fault| {
            // The solver names the earliest position with a fault, which does not turn on the seed.
            let mut brief = *options;
            brief.limits.max_work = FAULT_WORK;
            let earliest = general(encounter, &brief).err();
            earliest.filter(|error| matches!(error, Error::File(_))).unwrap_or(fault)
        })
    };
    let duels = toss::duels(encounter, options);
    match options.method {
        Method::Simulate => return simulate(),
        Method::Auto if options.is_uniform() && duels.is_none() => {}
        _ => {
            let of_duels = |duels| Ok((toss::odds(&duels, options)?, 0));
            return duels.map_or_else(|| general(encounter, options), of_duels);
        }
    }
    if encounter.is_too_large(options.within, whole) {
        return simulate();
    }
    match general(encounter, options) {
        Err(Error::TooLarge { limit: Limit::Memory(_), .. }) if options.limits == *whole => {
            simulate()
        }
        Ok((bounds, work)) if is_too_large_to_settle(&bounds) => {
            let (sampled, more_work) = simulate()?;
            let is_better = doubt(&sampled) < doubt(&bounds);
            Ok((if is_better { sampled } else { bounds }, work.saturating_add(more_work)))
        }
        answer => answer,
    }
}

fn is_too_large_to_settle(odds: &Odds) -> bool {
    matches!(odds.stop, Stop::Limit(Limit::Work(_) | Limit::Memory(_)))
        && doubt(odds) > MUCH_UNDECIDED
        && odds.knockouts.len() < LONG_FIGHT_LEVELS
}

/// The width of the widest bounds or interval of a side's chance.
fn doubt(odds: &Odds) -> f64 {
    match odds.sample {
        Some(sample) => sample.wins.iter().map(|[low, high]| high - low).fold(0.0, f64::max),
        None => odds.chances.past_limit().error,
    }
}

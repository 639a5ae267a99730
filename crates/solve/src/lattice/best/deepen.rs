//! Solves ever larger tables, until the bounds meet or it is plain that they will not.

use std::sync::OnceLock;

use super::policy::Policy;
use super::solution::{Goal, Solution};
use super::survey::Survey;
use super::table::{FRONTIER, Table, affordable};
use crate::Meter;
use crate::lattice::model::{AXES, Contest, Lattice};
use crate::{Exceeded, Failure, Options};

/// The work of the first survey, which is enough for the whole of most games.
const FIRST_BUDGET: u64 = 30_000_000;

/// The first table that has a frontier gets this share of its budget, to show what loops cost.
const PROBE_SHARE: u64 = 32;

/// Bounds this far apart say nothing of either player's chance.
const USELESS_GAP: f64 = 1.0;

/// A game that is too large for best play.
pub struct Sprawl<K> {
    /// The limit that it met.
    pub limit: Exceeded,
    /// Some of its keys, from all that were met.
    pub keys: Vec<K>,
    /// Whether all its keys were found, so that it is the counters that are too many.
    pub is_whole: bool,
    /// The most values that each counter was seen to take.
    pub counters: [u32; AXES],
}

/// Best play, or why it cannot be found.
pub type Verdict<'g, L> = Result<Policy<'g, L>, Sprawl<<L as Lattice>::Key>>;

/// The best picks of the players that are free in a contest.
///
/// Keys past those that are solved are a frontier, which may be worth anything. A game whose bounds
/// say nothing after a small share of the work is given up there and then.
pub fn best_policy<'g, L: Contest>(
    lattice: &'g L,
    goal: Goal,
    options: &Options,
) -> Result<Verdict<'g, L>, Failure<L::Error>> {
    let (mut survey, meter) = (Survey::new(lattice), Meter::new(options));
    let mut best = None;
    let limit = match deepen(&mut survey, &mut best, (goal, options), &meter) {
        Ok(()) => None,
        Err(Failure::Exceeded(limit)) => Some(limit),
        Err(error) => return Err(error),
    };
    let Some(mut solution) = best.filter(|best| limit.is_none() || best.gap() < USELESS_GAP) else {
        return Ok(Err(sprawl(&survey, limit.unwrap_or(Exceeded::Work))));
    };
    let mut rest = *options;
    rest.max_work = meter.work_left().max(options.max_work / 4);
    let meter = &Meter::new(&rest);
    let limit = limit.or(solution.break_ties(&survey, meter).err());
    let work = options.max_work - rest.max_work + meter.spent();
    rest.max_work = meter.work_left().max(options.max_work / 4);
    Ok(Ok(Policy { survey, solution, options: rest, limit, work, backwards: OnceLock::new() }))
}

/// Whether all the keys that any play can reach are found with about this much work.
pub fn has_few_keys<L: Contest>(lattice: &L, work: u64, options: &Options) -> bool {
    let options = Options { max_work: work.saturating_mul(2), ..*options };
    let mut survey = Survey::new(lattice);
    survey.extend(work, &Meter::new(&options)).is_ok() && survey.is_whole()
}

fn deepen<L: Contest>(
    survey: &mut Survey<'_, L>,
    best: &mut Option<Solution>,
    (goal, options): (Goal, &Options),
    meter: &Meter,
) -> Result<(), Failure<L::Error>> {
    let [trial, most] = [16, 4].map(|share| options.max_work / share);
    let (mut budget, mut solved, mut gap) = (FIRST_BUDGET.min(trial), None, f64::MAX);
    // How many times their estimate tables take. Slow loops can make it a hundred.
    let mut overrun = None::<f64>;
    loop {
        survey.extend(budget, meter)?;
        let (all, room) = (survey.charted.len(), options.max_memory.saturating_sub(survey.bytes()));
        let spare = meter.work_left() / 2;
        let is_whole = survey.is_whole() && affordable(survey, spare, room) == all;
        let is_probe = overrun.is_none();
        let estimate = match overrun {
            None => budget / PROBE_SHARE,
            Some(overrun) => budget.min(spare).min((1.5 * spare as f64 / overrun) as u64),
        };
        let size = if is_whole { all } else { affordable(survey, estimate, room) };
        let before = meter.spent();
        let earlier_gap = gap;
        if is_whole || Some(size) > solved {
            let included = &survey.charted[..size];
            let table = Table::new(survey, included);
            // With no other way out than the frontier, there is nothing to learn.
            if is_whole || table.has_exit.iter().enumerate().any(|(at, &has)| has && at != FRONTIER)
            {
                survey.check_faults(included, meter)?;
                let solution = Solution::new(survey, table, (goal, options.tie()), meter)?;
                (solved, gap) = (Some(size), solution.gap());
                *best = Some(solution);
            }
        }
        if is_whole || gap <= options.tolerance / 2.0 {
            return Ok(());
        }
        // An empty table shows nothing of what loops cost, so the probe waits for a larger budget.
        if size > 0 {
            // A table that the survey cut short seems cheaper than it is, so the most is kept.
            let seen = (meter.spent() - before) as f64 / estimate.max(1) as f64;
            overrun = Some(overrun.map_or(seen.max(1.0), |known| known.max(seen)));
            if is_probe {
                gap = f64::MAX;
                continue;
            }
        }
        let is_closing = gap < USELESS_GAP && gap < 0.9 * earlier_gap;
        if budget >= if is_closing { most } else { trial } {
            let lacks_room = affordable(survey, u64::MAX, room) < all;
            return Err(if lacks_room { Exceeded::Memory } else { Exceeded::Work }.into());
        }
        // A step that fell just short of a bound would have the same table solved twice.
        let bound = if budget < trial { trial } else { most };
        budget = if budget > bound / 6 { bound } else { (4 * budget).max(1) };
    }
}

fn sprawl<L: Contest>(survey: &Survey<'_, L>, limit: Exceeded) -> Sprawl<L::Key> {
    const MOST_KEYS: usize = 20_000;
    let sample = survey.charted.iter().step_by(survey.charted.len() / MOST_KEYS + 1);
    let grids = || survey.charted.iter().filter_map(|&key| survey.grid(key));
    Sprawl {
        limit,
        keys: sample.map(|&key| survey.keys.key(key).clone()).collect(),
        is_whole: survey.is_whole() && !survey.charted.is_empty(),
        counters: std::array::from_fn(|axis| grids().map(|g| g.0[axis].count).max().unwrap_or(1)),
    }
}

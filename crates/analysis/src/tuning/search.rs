//! Tries values in search of a crossing, allowing for the noise of simulation.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use battle_core::Error;

use super::crossing::{Balance, Crossing, Goal, Reading, Trial, bisect};
use crate::odds::Summary;
use crate::options::{Method, OddsOptions};

/// The runs of the rough looks at a value. Most values are so far from the target that one will do.
const ROUGH_RUNS: [u64; 2] = [2_000, 20_000];

/// A rough look settles a value only if the target is this many times as far as its interval
/// reaches, so that looking more than once adds next to no mistakes.
const CLEARANCE: f64 = 1.5;

/// `solve` gives the odds with a value, and the work that they took. `progress` hears of each
/// value.
pub(crate) struct Search<'a, S, P> {
    goal: Goal,
    options: &'a OddsOptions,
    solve: S,
    progress: P,
    notes: Mutex<Notes>,
}

#[derive(Default)]
struct Notes {
    /// The odds with each value tried, and whether they are from a rough look.
    tried: BTreeMap<i64, (Summary, bool)>,
    work: u64,
}

impl<'a, S, P> Search<'a, S, P>
where
    S: Fn(i64, &OddsOptions) -> Result<(Summary, u64), Error>,
    P: Fn(),
{
    pub fn new(goal: Goal, options: &'a OddsOptions, solve: S, progress: P) -> Self {
        Self { goal, options, solve, progress, notes: Mutex::default() }
    }

    fn notes(&self) -> std::sync::MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The work of all values so far.
    pub fn work(&self) -> u64 {
        self.notes().work
    }

    /// Whether any value so far was simulated.
    pub fn has_simulated(&self) -> bool {
        self.notes().tried.values().any(|(odds, _)| odds.sample.is_some())
    }

    /// The odds with a value, as finely as it takes to tell them from the target.
    pub fn try_value(&self, value: i64, options: &OddsOptions) -> Result<Trial<i64>, Error> {
        if let Some(&(odds, _)) = self.notes().tried.get(&value) {
            return Ok(Trial { value, odds });
        }
        let rough = ROUGH_RUNS.into_iter().filter(|&runs| options.runs.is_none_or(|n| runs < n));
        let (mut looks, mut look, mut work) = (rough.map(Some), *options, 0);
        let (odds, is_rough) = loop {
            let rough_runs = looks.next().flatten();
            look.runs = rough_runs.or(options.runs);
            let (odds, spent) = (self.solve)(value, &look)?;
            work += spent;
            if odds.sample.is_none() || rough_runs.is_none() || self.is_far(&odds) {
                break (odds, odds.sample.is_some() && rough_runs.is_some());
            }
            look.method = Method::Simulate;
        };
        (self.progress)();
        let mut notes = self.notes();
        notes.tried.insert(value, (odds, is_rough));
        notes.work = notes.work.saturating_add(work);
        Ok(Trial { value, odds })
    }

    fn is_far(&self, odds: &Summary) -> bool {
        let [low, chance, high] = Reading::ALL.map(|reading| self.goal.read(odds, reading));
        let reach = chance - CLEARANCE * (chance - low)..=chance + CLEARANCE * (high - chance);
        !reach.contains(&self.goal.target())
    }

    /// Finds the crossing of a chance that only rises or only falls, and then the nearest values on
    /// each side of it that noise leaves in no doubt.
    pub fn bisect(
        &self,
        range: &RangeInclusive<i64>,
        present: i64,
        chance_rises: bool,
        options: &OddsOptions,
    ) -> Result<(), Error> {
        let try_value = |value| self.try_value(value, options);
        let trials = bisect(range, present, &self.goal, chance_rises, try_value)?;
        if self.has_simulated() {
            let last = trials.last().map_or(present, |trial| trial.value);
            for reading in [Reading::Low, Reading::High] {
                bisect(range, last, &self.goal.by(reading), chance_rises, try_value)?;
            }
        }
        Ok(())
    }

    /// What the values tried so far show.
    pub fn findings(
        &self,
        range: RangeInclusive<i64>,
        present: i64,
        rises: Option<bool>,
    ) -> Result<Balance<i64>, Error> {
        let trial = |(&value, &(odds, _)): (&i64, &(Summary, bool))| Trial { value, odds };
        let trials: Vec<_> = self.notes().tried.iter().map(trial).collect();
        let mut found = self.goal.crossings(trials.clone(), range, present, rises)?;
        if self.has_simulated() {
            self.allow_for_noise(&mut found, &trials, present);
        }
        Ok(found)
    }

    /// The [findings](Self::findings), with no rough look among the trials that they show.
    pub fn finish(
        &self,
        range: RangeInclusive<i64>,
        present: i64,
        rises: Option<bool>,
    ) -> Result<Balance<i64>, Error> {
        let mut found = self.findings(range, present, rises)?;
        let ends = found.crossings.iter_mut().flat_map(|one| [&mut one.below, &mut one.above]);
        for trial in ends.chain([&mut found.nearest]) {
            let (mut odds, is_rough) = self.notes().tried[&trial.value];
            if is_rough {
                let options = OddsOptions { method: Method::Simulate, ..*self.options };
                odds = (self.solve)(trial.value, &options)?.0;
                self.notes().tried.insert(trial.value, (odds, false));
            }
            trial.odds = odds;
        }
        Ok(found)
    }

    /// Keeps at most one crossing in each stretch of values whose intervals hold the target, and
    /// none where the chance is surely on the same side of it before and after.
    fn allow_for_noise(&self, found: &mut Balance<i64>, trials: &[Trial<i64>], present: i64) {
        let surely_reaches = |trial: &Trial<i64>| {
            let [low, _, high] = Reading::ALL.map(|reading| self.goal.read(&trial.odds, reading));
            let target = self.goal.target();
            (low >= target || high < target).then_some(low >= target)
        };
        let last = trials.len() - 1;
        let is_end = |&at: &usize| at == 0 || at == last || surely_reaches(&trials[at]).is_some();
        let ends: Vec<_> = (0..=last).filter(is_end).collect();
        let mut stretches = Vec::new();
        for stretch in ends.windows(2).map(|ends| &trials[ends[0]..=ends[1]]) {
            let [from, to] = [&stretch[0], &stretch[stretch.len() - 1]];
            let values = from.value..=to.value;
            let is_inside = |one: &&Crossing<i64>| {
                values.contains(&one.below.value) && values.contains(&one.above.value)
            };
            let off_centre = |one: &&Crossing<i64>| {
                let centres = one.below.value + one.above.value - from.value - to.value;
                (one.below.value.abs_diff(one.above.value), centres.abs())
            };
            let (before, after) = (surely_reaches(from), surely_reaches(to));
            let crossing = (found.crossings.iter().filter(is_inside).min_by_key(off_centre))
                .filter(|_| before.is_none() || before != after);
            let is_hidden = stretch.iter().any(|trial| surely_reaches(trial).is_none());
            if crossing.is_some() || is_hidden {
                stretches.push((crossing.copied(), is_hidden.then_some(values)));
            }
        }
        stretches.sort_by_key(|(crossing, values)| {
            let ends = crossing.map(|one| one.below.value + one.above.value);
            let ends = ends.or(values.as_ref().map(|values| values.start() + values.end()));
            (crossing.is_none(), ends.map(|ends| (ends - 2 * present).abs()))
        });
        found.crossings = stretches.iter().filter_map(|(crossing, _)| *crossing).collect();
        found.uncertain = stretches.into_iter().next().and_then(|(_, values)| values);
    }
}

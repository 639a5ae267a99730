//! Where a chance crosses a target, among numbered values.

use std::ops::RangeInclusive;

use battle_core::{Error, Job, Side};

use super::axis::Value;
use crate::chances::Ending;
use crate::odds::{Stop, Summary};

/// One value that was tried.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial<V = Value> {
    /// The parameter's value.
    pub value: V,
    /// The odds with it.
    pub odds: Summary,
}

/// Two neighbouring values with the target between their chances.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing<V = Value> {
    /// The one whose chance is below the target.
    pub below: Trial<V>,
    /// The one whose chance reaches it.
    pub above: Trial<V>,
}

/// The result of [`balance`](crate::balance()).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balance<V = Value> {
    /// Every crossing in the range, the nearest to the present value first. There may be none.
    pub crossings: Vec<Crossing<V>>,
    /// The values that the answer covers.
    pub range: RangeInclusive<V>,
    /// Whether a higher value is known only to help the parameter's owner, and so only to hurt its
    /// foe, so that the search could bisect.
    pub is_monotone: bool,
    /// Whether a higher value is known only to help `side`.
    pub rises: bool,
    /// Of the values tried, the one whose chance is nearest the target.
    pub nearest: Trial<V>,
    /// The side whose chance was aimed at.
    pub side: Side,
    /// Where the noise of simulation hides the first crossing, or with none, may hide one. It runs
    /// between the nearest values that are surely off the target, or else to the end of those
    /// tried.
    pub uncertain: Option<RangeInclusive<V>>,
}

impl Balance<i64> {
    /// The same result with each value written another way.
    pub(crate) fn map<V>(self, value: impl Fn(i64) -> V) -> Balance<V> {
        let trial = |trial: Trial<i64>| Trial { value: value(trial.value), odds: trial.odds };
        let crossings = self.crossings.into_iter();
        Balance {
            crossings: crossings
                .map(|c| Crossing { below: trial(c.below), above: trial(c.above) })
                .collect(),
            range: value(*self.range.start())..=value(*self.range.end()),
            is_monotone: self.is_monotone,
            rises: self.rises,
            nearest: trial(self.nearest),
            side: self.side,
            uncertain: self.uncertain.map(|values| value(*values.start())..=value(*values.end())),
        }
    }
}

/// Which figure stands for a simulated chance.
#[derive(Clone, Copy)]
pub(crate) enum Reading {
    Low,
    Estimate,
    High,
}

impl Reading {
    pub const ALL: [Self; 3] = [Self::Low, Self::Estimate, Self::High];
}

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    side: Side,
    target: f64,
    reading: Reading,
}

impl Goal {
    /// The target of a measure may be any number.
    pub fn new(side: Side, target: f64, is_of_measure: bool) -> Result<Self, Error> {
        if !(target > 0.0 && target < 1.0 || is_of_measure && target.is_finite()) {
            let cure = "use a chance between 0 and 1, such as 0.5";
            return Err(Error::invalid(format!("the target cannot be {target}"), cure));
        }
        Ok(Self { side, target, reading: Reading::Estimate })
    }

    pub fn target(&self) -> f64 {
        self.target
    }

    /// The same goal for another reading of each chance.
    pub fn by(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// The chance that is aimed at. An exact one reads the same in every way.
    pub fn read(&self, odds: &Summary, reading: Reading) -> f64 {
        let interval =
            odds.by.map_or(odds.sample.map(|it| it.wins[self.side]), |mean| mean.interval);
        match (interval, reading) {
            (Some([low, _]), Reading::Low) => low,
            (Some([_, high]), Reading::High) => high,
            _ => odds.figure(self.side),
        }
    }

    /// Where neighbouring trials, of which there is at least one, have the target between them.
    /// `rises` is which way the chance is known to go with the value.
    pub fn crossings(
        &self,
        mut trials: Vec<Trial<i64>>,
        range: RangeInclusive<i64>,
        present: i64,
        rises: Option<bool>,
    ) -> Result<Balance<i64>, Error> {
        trials.sort_by_key(|trial| trial.value);
        let mut crossings = Vec::new();
        for pair in trials.windows(2) {
            match (self.is_reached(&pair[0])?, self.is_reached(&pair[1])?) {
                (false, true) => crossings.push(Crossing { below: pair[0], above: pair[1] }),
                (true, false) => crossings.push(Crossing { below: pair[1], above: pair[0] }),
                _ => {}
            }
        }
        crossings.sort_by_key(|found| (found.below.value + found.above.value - 2 * present).abs());
        let miss = |trial: &Trial<i64>| (self.chance(trial) - self.target).abs();
        let nearest =
            trials.iter().fold(trials[0], |best, t| if miss(t) < miss(&best) { *t } else { best });
        let (is_monotone, rises) = (rises.is_some(), rises == Some(true));
        Ok(Balance {
            crossings,
            range,
            is_monotone,
            rises,
            nearest,
            side: self.side,
            uncertain: None,
        })
    }

    fn chance(&self, trial: &Trial<i64>) -> f64 {
        self.read(&trial.odds, self.reading)
    }

    /// A chance that equals the target to within its error counts as reaching it.
    fn is_reached(&self, trial: &Trial<i64>) -> Result<bool, Error> {
        if trial.odds.sample.is_some() {
            return Ok(self.chance(trial) >= self.target);
        } else if trial.odds.by.is_some() {
            return Ok(self.chance(trial) >= self.target - 1e-11 * self.target.abs());
        }
        let chance = trial.odds.chances.of(Ending::Win(self.side));
        let may_reach = chance.value + chance.error + 1e-15 >= self.target;
        match trial.odds.stop {
            Stop::Limit(limit) if may_reach && chance.value < self.target => {
                Err(Error::refused(Job::Balance, limit))
            }
            _ => Ok(may_reach),
        }
    }
}

/// Strides away from the present value until the target is passed, then halves the gap. Starting
/// there keeps the search among battles about as cheap as the present one.
pub(crate) fn bisect(
    range: &RangeInclusive<i64>,
    present: i64,
    goal: &Goal,
    chance_rises: bool,
    solve: impl Fn(i64) -> Result<Trial<i64>, Error>,
) -> Result<Vec<Trial<i64>>, Error> {
    let within = |value: i64| value.clamp(*range.start(), *range.end());
    let mut trials = vec![solve(within(present))?];
    let starts_above = goal.is_reached(&trials[0])?;
    let (mut near, mut far) = (within(present), None);
    let mut stride = (present / 4).max(1) * if starts_above == chance_rises { -1 } else { 1 };
    loop {
        let value = far.map_or(within(near + stride), |far| near + (far - near) / 2);
        if value == near {
            return Ok(trials);
        }
        let trial = solve(value)?;
        if goal.is_reached(&trial)? == starts_above {
            (near, stride) = (value, (2 * stride).clamp(-1 << 40, 1 << 40));
        } else {
            far = Some(value);
        }
        trials.push(trial);
    }
}

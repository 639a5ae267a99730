//! The operators of each key, worked out when it is first reached.

use super::gains::Gains;
use super::keys::Keys;
use super::model::{Lattice, Layer, Point, Region};
use super::operator::{Frame, Operator};
use super::scout::{LayerOf, Scout};
use crate::Meter;
use crate::{Exceeded, Failure, cores, cost};

/// How many keys are worked out between checks of the limits.
const BATCH: usize = 256;

/// The least work that is worth waking other threads for.
const PARALLEL_WORK: u64 = 200_000;

/// Whether this much is worth sharing. A thread of the pool need not sleep while the others work, so
/// that costs it less.
pub(super) fn is_worth_sharing(work: u64) -> bool {
    work > PARALLEL_WORK / if cores::own().is_some() { 16 } else { 1 }
}

/// A step to a position, with its laps and its chance.
pub(super) type Transition = ((u32, Point), u32, f64);

#[derive(Default)]
pub(super) struct Chart {
    pub operators: Box<[Operator]>,
    pub faults: Box<[Region]>,
}

pub(super) struct Atlas<'g, L: Lattice> {
    pub keys: Keys<'g, L>,
    charts: Vec<Option<Chart>>,
    /// By key. It stays empty for a game that keeps no sums.
    gains: Vec<Gains>,
    chart_bytes: u64,
    scout: Scout<L>,
}

impl<'g, L: Lattice> Atlas<'g, L> {
    pub fn new(lattice: &'g L) -> Self {
        Self {
            keys: Keys::new(lattice),
            charts: Vec::new(),
            gains: Vec::new(),
            chart_bytes: 0,
            scout: Scout::new(),
        }
    }

    /// The chart of a key that has been [surveyed](Self::survey).
    #[inline]
    pub fn chart(&self, key: u32) -> &Chart {
        self.charts[key as usize].as_ref().expect("keys are surveyed before they are left")
    }

    #[inline]
    pub fn operator(&self, key: u32, index: u32) -> &Operator {
        &self.chart(key).operators[index as usize]
    }

    pub fn gains(&self, key: u32) -> &Gains {
        static NONE: Gains = Gains::NONE;
        self.gains.get(key as usize).unwrap_or(&NONE)
    }

    pub fn bytes(&self) -> u64 {
        self.keys.bytes() + self.chart_bytes
    }

    /// Each position that one with a surveyed key leads to, with the laps and chance of the step.
    pub fn steps(
        &self,
        (key, point): (u32, Point),
    ) -> Result<impl Iterator<Item = Transition>, Failure<L::Error>> {
        let chart = self.chart(key);
        if chart.faults.iter().any(|region| region.contains(point)) {
            return Err(self.keys.lattice.fault(self.keys.key(key), point));
        }
        let steps = chart.operators.iter().flat_map(move |operator| {
            let Frame { to, laps, .. } = operator.frame;
            let step = move |(next, chance)| ((to, next), laps, chance * self.keys.share(to, next));
            operator.successors(point).map(step)
        });
        Ok(steps.filter(|step: &Transition| step.2 > 0.0))
    }

    fn layers(
        &mut self,
        batch: &[u32],
        meter: &Meter,
    ) -> Vec<Result<LayerOf<L>, Failure<L::Error>>> {
        let (Self { keys, scout, .. }, max_work) = (self, meter.work_left());
        scout.run_ahead(keys, batch, meter);
        let jobs = Vec::from_iter(
            batch.iter().map(|&key| (keys.key(key), scout.take(key, keys.key(key)))),
        );
        let others = jobs.iter().filter(|(_, known)| known.is_none()).skip(1).count() as u64;
        cores::map_if(is_worth_sharing(scout.last_work * others), jobs, |(key, known)| {
            known.map_or_else(|| keys.lattice.layer(key, max_work), Ok)
        })
    }

    /// Works out the charts that these keys still lack.
    pub fn survey(
        &mut self,
        keys: impl Iterator<Item = u32>,
        meter: &Meter,
    ) -> Result<(), Failure<L::Error>> {
        self.survey_unless(keys, meter, |_, _, _| Ok(false))
    }

    /// The same, except for the keys whose layers `uses_up` says are of no more use.
    pub fn survey_unless(
        &mut self,
        keys: impl Iterator<Item = u32>,
        meter: &Meter,
        mut uses_up: impl FnMut(&Keys<'g, L>, u32, &Layer<u32, f64>) -> Result<bool, Exceeded>,
    ) -> Result<(), Failure<L::Error>> {
        self.charts.resize_with(self.keys.len(), || None);
        let mut new: Vec<_> = keys.filter(|&key| self.charts[key as usize].is_none()).collect();
        new.sort_unstable();
        new.dedup();
        let mut rest = &new[..];
        while !rest.is_empty() {
            // Costly keys go a few at a time, so that the limit is not passed by far.
            let size = (50 * PARALLEL_WORK).checked_div(self.scout.last_work).unwrap_or(0);
            let batch;
            (batch, rest) = rest.split_at((size as usize).clamp(2, BATCH).min(rest.len()));
            let layers = self.layers(batch, meter);
            for (&key, layer) in batch.iter().zip(layers) {
                let mut layer = layer?.map(|flows| self.keys.numbered(flows));
                self.scout.note(layer.work);
                meter.spend(layer.work + layer.flows.len() as u64 * 2 * cost::INSERT)?;
                if !layer.gains.is_empty() {
                    self.chart_bytes += size_of_val(&*layer.gains) as u64;
                    self.gains.resize_with(self.keys.len(), || Gains::NONE);
                    self.gains[key as usize] = Gains::new(std::mem::take(&mut layer.gains));
                }
                if !uses_up(&self.keys, key, &layer)? {
                    meter.spend(layer.flows.len() as u64 * 2 * cost::INSERT)?;
                    let operators = Operator::group(&layer.flows);
                    self.chart_bytes += operators.iter().map(Operator::bytes).sum::<u64>();
                    self.charts[key as usize] =
                        Some(Chart { operators: operators.into(), faults: layer.faults.into() });
                }
                meter.fit(self.bytes())?;
            }
        }
        Ok(())
    }
}

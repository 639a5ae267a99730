//! Sums along the way, such as damage dealt. They are rewards, so they add no positions.

use smallvec::SmallVec;

use super::block::{Block, Margins, Shape};
use super::model::{AXES, Point, Region};
use super::scale::Scale;

/// What leaving a position of a region adds, on average, to one of the game's own sums.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gain {
    /// Where it holds.
    pub region: Region,
    /// Which sum it adds to.
    pub account: u32,
    /// It adds `base + slope * counter`, with the counter on this axis.
    pub axis: usize,
    /// See `axis`.
    pub base: f64,
    /// See `axis`.
    pub slope: f64,
    /// As in a [`Flow`](super::Flow).
    pub option: u32,
}

impl Gain {
    /// Its axis, and its region without the bounds on that. One pass over a block serves all
    /// neighbours in a list that have the same, so a layer should be sorted by this.
    pub fn band(&self) -> (usize, [Point; 2]) {
        let Region { mut low, mut high } = self.region;
        (low[self.axis], high[self.axis]) = (0, u32::MAX);
        (self.axis, [low, high])
    }
}

/// Each sum, by its account.
#[derive(Default)]
pub(super) struct Sums(pub Vec<f64>);

impl Sums {
    fn add(&mut self, account: u32, amount: f64) {
        let account = account as usize;
        self.0.resize(self.0.len().max(account + 1), 0.0);
        self.0[account] += amount;
    }

    /// Counts `mass` as having left one position.
    pub fn leave_point(&mut self, gains: &[Gain], point: Point, mass: f64) {
        for gain in gains.iter().filter(|gain| gain.region.contains(point)) {
            self.add(gain.account, mass * (gain.base + gain.slope * f64::from(point[gain.axis])));
        }
    }

    /// Counts a whole block as having been left. It is not charged for, so that asking for sums
    /// changes no other figure.
    pub fn leave_block(&mut self, gains: &[Gain], block: &mut Block) {
        let amounts = block
            .amounts
            .take()
            .unwrap_or_else(|| amounts(gains, &block.shape, &block.cells, None));
        gains.iter().zip(amounts).for_each(|(gain, amount)| self.add(gain.account, amount));
    }
}

/// What leaving a plane adds by each gain. Its `margins` save most of the work, if they are known.
pub(super) fn amounts(
    gains: &[Gain],
    shape: &Shape,
    plane: &[f64],
    margins: Option<&Margins>,
) -> Vec<f64> {
    let (mut amounts, mut own, ends) =
        (Vec::with_capacity(gains.len()), Vec::new(), shape.scales.each_ref().map(Scale::ends));
    // For a margin of the whole plane on each axis, and last for that of a part.
    let mut tables: [Below; AXES + 1] = Default::default();
    for band in gains.chunk_by(|a, b| a.band() == b.band()) {
        let (axis, [low, high]) = band[0].band();
        let holds = (0..AXES).all(|at| low[at] <= ends[at][0] && ends[at][1] <= high[at]);
        let misses = (0..AXES).any(|at| ends[at][1] < low[at] || high[at] < ends[at][0]);
        let (scale, below) = (&shape.scales[axis], &mut tables[if holds { axis } else { AXES }]);
        match margins.filter(|_| holds) {
            _ if misses => {
                amounts.resize(amounts.len() + band.len(), 0.0);
                continue;
            }
            _ if holds && !below.0.is_empty() => {}
            Some(margins) => below.fill(scale, &margins[axis]),
            None => {
                crate::vectorised(
                    #[inline(always)]
                    || margin_in(shape, plane, (axis, Region { low, high }), &mut own),
                );
                below.fill(scale, &own);
            }
        }
        for Gain { region, base, slope, .. } in band {
            let [mass, moment] = below.within(scale, region.low[axis], region.high[axis]);
            amounts.push(base * mass + slope * moment);
        }
    }
    amounts
}

/// Before each place on an axis: the mass, and the mass times the counter.
#[derive(Default)]
struct Below(Vec<[f64; 2]>);

impl Below {
    fn fill(&mut self, scale: &Scale, margin: &[f64]) {
        self.0.clear();
        self.0.reserve(margin.len() + 1);
        let mut sums = [0.0; 2];
        for run in &scale.runs {
            self.0.resize(run.place as usize + 1, sums);
            let values = (0..run.count).map(|at| f64::from(run.low + at * scale.step));
            self.0.extend(values.zip(&margin[run.place as usize..]).map(|(value, mass)| {
                sums = [sums[0] + mass, sums[1] + mass * value];
                sums
            }));
        }
    }

    fn within(&self, scale: &Scale, low: u32, high: u32) -> [f64; 2] {
        scale.within(low, high).fold([0.0; 2], |sums, run| {
            let [before, after] = [run.place, run.place + run.count].map(|at| self.0[at as usize]);
            [0, 1].map(|at| sums[at] + (after[at] - before[at]))
        })
    }
}

/// Sums the cells of a region for each place on an axis.
#[inline(always)]
fn margin_in(shape: &Shape, plane: &[f64], (axis, region): (usize, Region), margin: &mut Vec<f64>) {
    const LAST: usize = AXES - 1;
    let along =
        |axis: usize| shape.scales[axis].values(region.low[axis], region.high[axis]).map(|it| it.1);
    let places = shape.scales[axis].runs.last().map_or(0, |run| run.place + run.count);
    margin.clear();
    margin.resize(places as usize, 0.0);
    let thirds: SmallVec<[_; 2]> = shape.scales[2].within(region.low[2], region.high[2]).collect();

    for run in shape.scales[LAST].within(region.low[LAST], region.high[LAST]) {
        for (a, b) in along(0).flat_map(|a| along(1).map(move |b| (a, b))) {
            let first =
                shape.origin + a * shape.scales[0].stride + b * shape.scales[1].stride + run.place;
            for c in thirds.iter().flat_map(|run| run.place..run.place + run.count) {
                let row =
                    &plane[(first + c * shape.scales[2].stride) as usize..][..run.count as usize];
                let sums = &mut margin[[a, b, c, run.place][axis] as usize..];
                match axis {
                    LAST => sums.iter_mut().zip(row).for_each(|(sum, cell)| *sum += cell),
                    _ => sums[0] += crate::sparse::sum(row),
                }
            }
        }
    }
}

//! Sums along the way, such as damage dealt. They are rewards, so they add no positions.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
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

/// One key's gains, in bands.
pub(super) struct Gains(Vec<Band>);

/// Gains whose regions differ only along their axis, so that one pass over a block serves them all.
struct Band {
    axis: usize,
    /// Theirs, without the bounds on that axis.
    region: Region,
    /// Account by account.
    gains: Box<[Gain]>,
}

/// What is added to each of some accounts.
pub(super) type Amounts = SmallVec<[(u32, f64); 4]>;

impl Gains {
    pub const NONE: Self = Self(Vec::new());

    pub fn new(gains: Vec<Gain>) -> Self {
        let mut bands = IndexMap::<_, Vec<Gain>, FxBuildHasher>::default();
        for gain in gains {
            let Gain { mut region, axis, account, .. } = gain;
            (region.low[axis], region.high[axis]) = (0, u32::MAX);
            let band = bands.entry((axis, region)).or_default();
            band.insert(band.partition_point(|other| other.account <= account), gain);
        }
        let band =
            |((axis, region), gains): (_, Vec<_>)| Band { axis, region, gains: gains.into() };
        Self(bands.into_iter().map(band).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What leaving a block adds. Its `margins` save most of the work, if they are known.
    pub fn amounts(
        &self,
        Block { shape, cells, product, .. }: &Block,
        margins: Option<&Margins>,
    ) -> Amounts {
        let (mut amounts, mut own, mut below) = (Amounts::new(), Vec::new(), Below::default());
        let bounds = shape.bounds();
        for &Band { axis, region, ref gains } in
            self.0.iter().filter(|band| band.region.meets(&bounds))
        {
            let holds = region.contains(bounds.low) && region.contains(bounds.high);
            let (weight, margin) = match (product, margins.filter(|_| holds)) {
                (Some(product), _) => {
                    (product.within(shape, region, Some(axis)), &product.shares[axis][..])
                }
                (None, Some(margins)) => (1.0, &margins[axis][..]),
                (None, None) => {
                    crate::vectorised(
                        #[inline(always)]
                        || margin_in(shape, cells, (axis, region), &mut own),
                    );
                    (1.0, &own[..])
                }
            };
            let scale = &shape.scales[axis];
            below.fill(scale, margin);
            for account in gains.chunk_by(|a, b| a.account == b.account) {
                let each = account.iter().map(|Gain { region, base, slope, .. }| {
                    let [mass, moment] = below.within(scale, region.low[axis], region.high[axis]);
                    base * mass + slope * moment
                });
                amounts.push((account[0].account, weight * each.sum::<f64>()));
            }
        }
        amounts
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
    pub fn leave_point(&mut self, Gains(bands): &Gains, point: Point, mass: f64) {
        let gains = bands.iter().flat_map(|band| &band.gains);
        for gain in gains.filter(|gain| gain.region.contains(point)) {
            self.add(gain.account, mass * (gain.base + gain.slope * f64::from(point[gain.axis])));
        }
    }

    /// Counts a whole block as having been left. It is not charged for, so that asking for sums
    /// changes no other figure.
    pub fn leave_block(&mut self, gains: &Gains, block: &mut Block) {
        let known = block.amounts.take();
        let amounts = known.unwrap_or_else(|| gains.amounts(block, None));
        amounts.into_iter().for_each(|(account, amount)| self.add(account, amount));
    }
}

/// Before each place on an axis: the mass, and the mass times the counter.
#[derive(Default)]
struct Below(Vec<[f64; 2]>);

impl Below {
    fn fill(&mut self, scale: &Scale, margin: &[f64]) {
        self.0.clear();
        self.0.reserve(margin.len() + 1);
        self.0.push([0.0; 2]);
        for run in &scale.runs {
            let mut sums = self.0[self.0.len() - 1];
            self.0.resize(run.place as usize + 1, sums);
            let values = (0..run.count).map(|at| f64::from(run.low + at * scale.step));
            self.0.extend(values.zip(&margin[run.place as usize..]).map(move |(value, mass)| {
                sums = [sums[0] + mass, sums[1] + mass * value];
                sums
            }));
        }
    }

    #[inline]
    fn within(&self, scale: &Scale, low: u32, high: u32) -> [f64; 2] {
        let [before, after] = [u64::from(low), u64::from(high) + 1]
            .map(|edge| self.0[scale.first_place_from(edge) as usize]);
        [after[0] - before[0], after[1] - before[1]]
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
                    _ => sums[0] += crate::vectors::sum(row),
                }
            }
        }
    }
}

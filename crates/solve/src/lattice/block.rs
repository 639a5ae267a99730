//! Numbers for many positions with one key: a cell for every combination of its counters' values.

use std::ops::Range;

use smallvec::SmallVec;

use super::gains::Amounts;
use super::model::{AXES, Point, Region};
use super::product::Product;
use super::scale::Scale;
use crate::vectors::{LANES, sum};

/// A plane's spare cells: a vector may hang over either end, and the rest is for aligning it.
pub(super) const SPARE: usize = 3 * LANES;

/// The probability at one key on one level.
pub(super) struct Block {
    /// Its place among all the blocks of its propagation.
    pub id: usize,
    pub key: u32,
    pub shape: Shape,
    /// There are none if it is a `product`.
    pub cells: Vec<f64>,
    pub product: Option<Product>,
    pub chance: f64,
    /// What leaving it adds to the game's sums, if that was worked out while it was in the cache.
    pub amounts: Option<Amounts>,
}

/// Where a block's positions are among its cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    pub scales: [Scale; AXES],
    /// The cells in one plane, used or not.
    pub size: usize,
    /// The index of the first that is not spare.
    pub origin: u32,
}

/// For each axis, the sum of a plane at each of its places.
pub(super) type Margins = [Margin; AXES];
pub(super) type Margin = SmallVec<[f64; 2]>;

impl Block {
    /// The chance of a position, whose cell has this index.
    pub fn at(&self, (point, index): (Point, usize)) -> f64 {
        self.product
            .as_ref()
            .map_or_else(|| self.cells[index], |product| product.at(&self.shape, point))
    }

    /// How many numbers it holds.
    pub fn numbers(&self) -> usize {
        self.product
            .as_ref()
            .map_or(self.cells.len(), |product| product.shares.iter().map(Margin::len).sum())
    }

    /// Becomes a product, if its one plane is one.
    pub fn factorise(&mut self) {
        self.product = Product::of(&self.shape, &self.cells);
        self.product.is_some().then(|| self.cells = Vec::new());
    }

    /// Gives each position a cell, if it has none.
    pub fn multiply_out(&mut self) {
        if let Some(product) = self.product.take() {
            self.cells = vec![0.0; self.shape.size];
            product.add_to(&self.shape, &mut self.cells);
        }
    }
}

impl Shape {
    /// How many positions it holds.
    pub fn len(&self) -> usize {
        self.scales.iter().map(Scale::len).product()
    }

    /// Moves the origin to the start of a cache line in a plane that is yet to be filled.
    pub fn align(&mut self, plane: &[f64]) {
        self.origin = (LANES + plane.as_ptr().align_offset(64) % LANES) as u32;
    }

    /// The least region that holds its positions.
    pub fn bounds(&self) -> Region {
        let ends = self.scales.each_ref().map(Scale::ends);
        Region { low: ends.map(|[low, _]| low), high: ends.map(|[_, high]| high) }
    }

    pub fn runs(&self) -> usize {
        self.scales.iter().map(|scale| scale.runs.len()).sum()
    }

    /// The index of a position's cell.
    pub fn index(&self, point: Point) -> Option<usize> {
        let mut axes = self.scales.iter().zip(point);
        axes.try_fold(self.origin as usize, |at, (scale, value)| {
            Some(at + (scale.place(value)? * scale.stride) as usize)
        })
    }

    /// Each position in `region`, with the index of its cell.
    pub fn points(&self, region: Region) -> impl Iterator<Item = (Point, usize)> {
        let along = move |axis: usize, (mut point, at): (Point, usize)| {
            let scale = &self.scales[axis];
            scale.values(region.low[axis], region.high[axis]).map(move |(value, place)| {
                point[axis] = value;
                (point, at + (place * scale.stride) as usize)
            })
        };
        let planes =
            along(0, (Point::default(), self.origin as usize)).flat_map(move |it| along(1, it));
        planes.flat_map(move |it| along(2, it)).flat_map(move |it| along(3, it))
    }

    /// Calls `visit` with each row's first point and its cells. Each run of the last scale makes
    /// rows of its own.
    pub fn rows(&self, mut visit: impl FnMut(Point, Range<usize>)) {
        let [a, b, c] = [0, 1, 2].map(|axis| -> Vec<_> {
            let scale = &self.scales[axis];
            scale.values(0, u32::MAX).map(|(value, place)| (value, place * scale.stride)).collect()
        });
        for run in &self.scales[AXES - 1].runs {
            for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
                for c in &c {
                    let first = (self.origin + a.1 + b.1 + c.1 + run.place) as usize;
                    visit([a.0, b.0, c.0, run.low], first..first + run.count as usize);
                }
            }
        }
    }

    /// Calls `visit` with each row's first point, last counters and part of `plane`.
    pub fn for_each_row(
        &self,
        plane: &mut [f64],
        mut visit: impl FnMut(Point, &[u32], &mut [f64]),
    ) {
        let (mut lasts, step) = (Vec::new(), self.scales[AXES - 1].step);
        self.rows(|first, cells| {
            if lasts.first() != first.last() {
                lasts = (0..cells.len() as u32).map(|at| first[AXES - 1] + at * step).collect();
            }
            visit(first, &lasts, &mut plane[cells]);
        });
    }

    /// The sum of a plane's cells at its positions.
    pub fn total(&self, plane: &[f64]) -> f64 {
        let mut total = 0.0;
        self.rows(|_, cells| total += plane[cells].iter().sum::<f64>());
        total
    }

    /// No value may have been dropped.
    pub fn margins(&self, plane: &[f64]) -> Margins {
        let cells = &plane[self.origin as usize..][..self.size - SPARE];
        crate::vectorised(
            #[inline(always)]
            || {
                // Each axis in turn is summed away, so only the first reads the whole plane.
                let (mut margins, mut rest) = (Margins::default(), std::borrow::Cow::from(cells));
                for (margin, scale) in margins.iter_mut().zip(&self.scales) {
                    if scale.stride == 1 && rest.len() > 1 {
                        margin.extend_from_slice(&rest[..scale.len()]);
                        rest = vec![sum(&rest)].into();
                    } else if rest.len() > scale.stride as usize {
                        let mut sums = vec![0.0; scale.stride as usize];
                        for slice in rest.chunks_exact(sums.len()) {
                            margin.push(add_to(&mut sums, slice));
                        }
                        rest = sums.into();
                    }
                }
                margins.iter_mut().filter(|it| it.is_empty()).for_each(|it| it.push(rest[0]));
                margins
            },
        )
    }

    /// Drops the values whose cells hold least, as long as they hold at most `allowance` in all.
    /// Returns what is left and what was dropped. `held` gives what a part of the shape holds.
    pub fn trim(
        &mut self,
        margins: &Margins,
        allowance: f64,
        held: impl Fn(&Self) -> f64,
    ) -> (f64, f64) {
        let all = sum(&margins[0]);
        if all <= allowance {
            *self = Self::default();
            return (0.0, all);
        }
        // The values that go first are those that hold least for each cell.
        let each =
            margins.iter().flat_map(|own| own.iter().map(|&sum| (sum, sum * own.len() as f64)));
        let mut small: Vec<_> = each.filter(|&(sum, _)| sum <= allowance).collect();
        small.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
        let mut total = 0.0;
        let first_kept = small.into_iter().find(|(sum, _)| {
            total += sum;
            total > allowance
        });
        let (least, mut dropped) = (first_kept.map_or(f64::MAX, |kept| kept.1), 0.0);
        for (axis, margin) in margins.iter().enumerate() {
            let goes =
                |at: usize| margin[at] <= allowance && margin[at] * (margin.len() as f64) < least;
            if (0..margin.len()).any(goes) {
                // A cell may be dropped by two axes, so the margins would count it twice.
                let scale = std::mem::take(&mut self.scales[axis]);
                self.scales[axis] = scale.filtered(|at| goes(at) && margin[at] > 0.0);
                dropped += held(self);
                self.scales[axis] = scale.filtered(|at| !goes(at));
            }
        }
        ((all - dropped).max(0.0), dropped)
    }
}

/// Adds cells to as many sums, and returns their own sum.
#[inline(always)]
fn add_to(sums: &mut [f64], cells: &[f64]) -> f64 {
    sums.iter_mut().zip(cells).for_each(|(sum, cell)| *sum += cell);
    sum(cells)
}

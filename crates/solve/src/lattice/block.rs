//! Numbers for many positions with one key.
//!
//! A block lists the values that each counter takes, and has a cell for every combination. So it
//! needs no telling that a counter moves in tens, or lies in two distant clumps.

use std::ops::Range;

use smallvec::SmallVec;

use super::model::{AXES, Change, Point, Region};
use super::operator::Operator;
use crate::sparse::sum;

/// A value of one counter, and what it adds to the index of a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub value: u32,
    pub offset: u32,
}

/// The values of one counter, ascending. Many blocks are tiny, and those stay off the heap.
pub(super) type Scale = SmallVec<[Mark; 2]>;

/// Where a block's positions are among its cells.
#[derive(Clone, Debug, Default)]
pub(super) struct Shape {
    pub scales: [Scale; AXES],
    /// The cells in one plane. Dropping a value from a scale leaves its cells unused.
    pub size: usize,
}

/// Runs of whole numbers on each axis, both ends included, in any order.
#[derive(Default)]
pub(super) struct Outline([Vec<(u32, u32)>; AXES]);

/// The marks of a scale from `low` to `high`.
#[inline]
pub(super) fn between(scale: &[Mark], low: u32, high: u32) -> Range<usize> {
    let (Some(first), Some(last)) = (scale.first(), scale.last()) else { return 0..0 };
    if (last.value - first.value) as usize == scale.len() - 1 {
        let place =
            |value: u64| (value.saturating_sub(first.value.into()) as usize).min(scale.len());
        return place(low.into())..place(u64::from(high) + 1);
    }
    scale.partition_point(|mark| mark.value < low)..scale.partition_point(|mark| mark.value <= high)
}

/// The place of a value in a scale.
#[inline]
pub(super) fn find(scale: &[Mark], value: u32) -> Option<usize> {
    let guess = value.wrapping_sub(scale.first()?.value) as usize;
    match scale.get(guess) {
        Some(mark) if mark.value == value => Some(guess),
        _ => scale.binary_search_by_key(&value, |mark| mark.value).ok(),
    }
}

impl Outline {
    pub fn add_point(&mut self, point: Point) {
        self.0.iter_mut().zip(point).for_each(|(runs, value)| runs.push((value, value)));
    }

    /// Adds where an operator takes the positions of a shape.
    pub fn add_image(&mut self, from: &Shape, Operator { frame, pieces }: &Operator) {
        for (axis, (runs, scale)) in self.0.iter_mut().zip(&from.scales).enumerate() {
            let mut add =
                |low, high, change| add_runs(runs, &scale[between(scale, low, high)], change);
            if axis == frame.axis {
                pieces.iter().for_each(|piece| add(piece.low, piece.high, piece.change));
            } else {
                add(frame.region.low[axis], frame.region.high[axis], frame.changes[axis]);
            }
        }
    }

    /// The shape that covers all that was added, which leaves the outline empty. If its size passes
    /// `u32::MAX` its offsets mean nothing, and it must be refused.
    pub fn take_shape(&mut self) -> Shape {
        let mut shape = Shape { scales: Default::default(), size: 1 };
        for (runs, scale) in self.0.iter_mut().zip(&mut shape.scales).rev() {
            runs.sort_unstable();
            let (stride, mut next) = (shape.size as u32, 0);
            for (low, high) in runs.drain(..) {
                for value in low.max(next)..=high {
                    scale.push(Mark { value, offset: stride.wrapping_mul(scale.len() as u32) });
                }
                next = next.max(high + 1);
            }
            shape.size = shape.size.saturating_mul(scale.len());
        }
        shape
    }
}

fn add_runs(runs: &mut Vec<(u32, u32)>, marks: &[Mark], change: Change) {
    let (Some(first), Some(last)) = (marks.first(), marks.last()) else { return };
    let is_one_run = (last.value - first.value) as usize == marks.len() - 1;
    let moved = |run: &[Mark]| (change.apply(run[0].value), change.apply(run[run.len() - 1].value));
    if is_one_run || matches!(change, Change::To(_)) {
        runs.push(moved(marks));
    } else {
        runs.extend(marks.chunk_by(|a, b| a.value + 1 == b.value).map(moved));
    }
}

impl Shape {
    pub fn is_empty(&self) -> bool {
        self.scales.iter().any(|scale| scale.is_empty())
    }

    /// The index of a position's cell.
    pub fn index(&self, point: Point) -> Option<usize> {
        let offset =
            |axis: usize| Some(self.scales[axis][find(&self.scales[axis], point[axis])?].offset);
        (0..AXES).map(|axis| offset(axis).map(|offset| offset as usize)).sum()
    }

    /// Each position in `region`, with the index of its cell.
    pub fn points(&self, region: Region) -> impl Iterator<Item = (Point, usize)> {
        let marks = move |axis: usize| {
            &self.scales[axis][between(&self.scales[axis], region.low[axis], region.high[axis])]
        };
        let [a, b, c, d] = std::array::from_fn(marks);
        let rows = a
            .iter()
            .flat_map(move |a| b.iter().flat_map(move |b| c.iter().map(move |c| [a, b, c])));
        rows.flat_map(move |[a, b, c]| {
            d.iter().map(move |d| {
                let marks = [a, b, c, d];
                (marks.map(|mark| mark.value), marks.iter().map(|mark| mark.offset as usize).sum())
            })
        })
    }

    /// How many cells an operator reads, and about how many products it takes.
    pub fn load(&self, Operator { frame, pieces }: &Operator) -> (u64, u64) {
        let count = |axis: usize, low, high| between(&self.scales[axis], low, high).len() as u64;
        let across = (0..AXES).filter(|&axis| axis != frame.axis);
        let lines: u64 = across
            .map(|axis| count(axis, frame.region.low[axis], frame.region.high[axis]))
            .product();
        if lines == 0 {
            return (0, 0);
        }
        let each = pieces.iter().map(|piece| count(frame.axis, piece.low, piece.high));
        let (widest, all) =
            each.fold((0, 0), |(widest, all), count| (count.max(widest), all + count));
        (lines * widest, lines * all)
    }

    pub fn marks(&self) -> usize {
        self.scales.iter().map(|scale| scale.len()).sum()
    }

    /// Calls `visit` with each row's first point, last counters and part of `plane`. Values that
    /// were dropped cut a row into several.
    pub fn for_each_row(
        &self,
        plane: &mut [f64],
        mut visit: impl FnMut(Point, &[u32], &mut [f64]),
    ) {
        let [a, b, c, d] = &self.scales;
        let lasts: SmallVec<[u32; 4]> = d.iter().map(|mark| mark.value).collect();
        let mut rest = &lasts[..];
        for run in d.chunk_by(|one, next| one.offset + 1 == next.offset) {
            let lasts;
            (lasts, rest) = rest.split_at(run.len());
            for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
                for c in c {
                    let first = (a.offset + b.offset + c.offset + run[0].offset) as usize;
                    let row = &mut plane[first..][..run.len()];
                    visit([a.value, b.value, c.value, lasts[0]], lasts, row);
                }
            }
        }
    }

    /// For each axis, the sum of `plane` at each of its values. No value may have been dropped.
    pub fn margins(&self, plane: &[f64]) -> [SmallVec<[f64; 2]>; AXES] {
        let mut margins = self.scales.each_ref().map(|scale| SmallVec::from_elem(0.0, scale.len()));
        let [a, b, c, d] = &mut margins;
        let mut rows = plane.chunks_exact(d.len().max(1));
        for a in a.iter_mut() {
            for b in b.iter_mut() {
                for (c, row) in c.iter_mut().zip(&mut rows) {
                    d.iter_mut().zip(row).for_each(|(sum, cell)| *sum += cell);
                    let sum = sum(row);
                    (*a, *b, *c) = (*a + sum, *b + sum, *c + sum);
                }
            }
        }
        margins
    }

    /// Drops the values whose cells hold least, as long as they hold at most `allowance` on each
    /// axis. Returns what is left in `plane`, and what was dropped.
    pub fn trim(&mut self, plane: &[f64], allowance: f64) -> (f64, f64) {
        let margins = self.margins(plane);
        let all: f64 = margins[0].iter().sum();
        if all <= allowance {
            *self = Self::default();
            return (0.0, all);
        }
        let mut dropped = 0.0;
        for (axis, margin) in margins.iter().enumerate() {
            let mut small: Vec<_> =
                margin.iter().copied().filter(|&sum| sum <= allowance).collect();
            if small.is_empty() {
                continue;
            }
            small.sort_unstable_by(f64::total_cmp);
            let mut total = 0.0;
            let first_kept = small.into_iter().find(|sum| {
                total += sum;
                total > allowance
            });
            let mut sums = margin.iter();
            let (kept, gone) = std::mem::take(&mut self.scales[axis]).into_iter().partition(|_| {
                sums.next()
                    .is_some_and(|&sum| first_kept.map_or(sum > allowance, |kept| sum >= kept))
            });
            // A cell may be dropped by two axes, so the margins would count it twice.
            self.scales[axis] = gone;
            dropped += self.sum(plane);
            self.scales[axis] = kept;
        }
        ((all - dropped).max(0.0), dropped)
    }

    /// The sum of the cells in use.
    fn sum(&self, plane: &[f64]) -> f64 {
        let [a, b, c, d] = &self.scales;
        let mut sum = 0.0;
        for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
            for c in c {
                let row = &plane[(a.offset + b.offset + c.offset) as usize..];
                sum += d.iter().map(|d| row[d.offset as usize]).sum::<f64>();
            }
        }
        sum
    }
}

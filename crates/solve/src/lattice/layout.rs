//! Lays an operator out between two shapes, as the offsets and weights that the kernel reads.
//!
//! Along its axis an operator is a small banded matrix, the same for every line of cells. Vectors
//! always lie along the *rows*, in which cells are next to each other. If the operator's axis is
//! theirs, it is applied a diagonal at a time, and otherwise as weighted sums of whole rows.

use std::ops::Range;

use super::block::Shape;
use super::model::{AXES, Change};
use super::operator::Operator;

use crate::vectors::{LANES, mask};

pub(super) type Lanes = [f64; LANES];

/// Which way numbers move along an operator.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    /// Probability goes where the flows lead.
    Forward,
    /// Values come back from there.
    Backward,
}

/// It is reused, so that its buffers are too.
#[derive(Default)]
pub(super) struct Layout {
    /// Where each line starts in what is read and in what is written, less a vector.
    pub lines: Vec<[u32; 2]>,
    spare_lines: Vec<[u32; 2]>,
    /// Along the rows: for each vector that is written, those that are read, with their weights.
    pub diagonals: Buckets<(u32, Lanes)>,
    /// The same for each single cell that many are set to.
    pub folds: Buckets<(u32, Lanes)>,
    /// Across the rows: each that is written, as an offset in what is read and in what is written,
    /// and its stretch of `terms`.
    pub rows: Vec<([u32; 2], Range<u32>)>,
    /// What to add to such an offset, wrapping, for a row to read, and its weight.
    pub terms: Vec<(u32, f64)>,
    segments: Vec<Segment>,
    bands: Buckets<Segment>,
    /// Where each part of such a row starts in what is read and written, and its length.
    pub parts: Vec<[u32; 3]>,
}

/// Part of a diagonal: each place from `first` up to `end` gets `weight` times another.
#[derive(Clone, Copy, Default)]
struct Segment {
    first: u32,
    end: u32,
    /// The place that is read for the first.
    read: u32,
    weight: f64,
}

/// A list for each of some small numbers.
#[derive(Default)]
pub(super) struct Buckets<T> {
    lists: Vec<Vec<T>>,
    used: Vec<u32>,
}

impl<T> Buckets<T> {
    fn clear(&mut self) {
        self.used.drain(..).for_each(|number| self.lists[number as usize].clear());
    }

    /// The list of a number, which must not be left empty.
    #[inline]
    fn list(&mut self, number: u32) -> &mut Vec<T> {
        if self.lists.len() <= number as usize {
            self.lists.resize_with(number as usize + 1, Vec::new);
        }
        let list = &mut self.lists[number as usize];
        if list.is_empty() {
            self.used.push(number);
        }
        list
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[T])> {
        self.used.iter().map(|&number| (number as usize, &self.lists[number as usize][..]))
    }
}

/// Adds a weight to the lanes of each vector that `count` cells from `first` lie in. `slot` is
/// given where such a vector starts, and says which list it goes in and what it reads.
#[inline]
fn weigh(
    buckets: &mut Buckets<(u32, Lanes)>,
    (first, count, weight): (u32, u32, f64),
    slot: impl Fn(u32) -> (u32, u32),
) {
    const WIDTH: u32 = LANES as u32;
    for start in (first / WIDTH..(first + count).div_ceil(WIDTH)).map(|vector| vector * WIDTH) {
        let (from, to) = (first.saturating_sub(start), (first + count - start).min(WIDTH));
        let mut weights = [weight; LANES];
        if to - from < WIDTH {
            let (before, through) = (mask::<LANES>(from as usize), mask::<LANES>(to as usize));
            (0..LANES).for_each(|lane| weights[lane] *= through[lane] - before[lane]);
        }
        let (number, read) = slot(start);
        let list = buckets.list(number);
        match list.last_mut() {
            Some(last) if last.0 == read => (0..LANES).for_each(|at| last.1[at] += weights[at]),
            _ => list.push((read, weights)),
        }
    }
}

impl Layout {
    /// Prepares for an operator that leads from one shape to another. Whatever it leads to that the
    /// second lacks is left out.
    pub fn prepare(&mut self, operator: &Operator, [from, to]: [&Shape; 2], direction: Direction) {
        let order = |from: u32, to: u32| match direction {
            Direction::Forward => [from, to],
            Direction::Backward => [to, from],
        };
        let strides = |axis: usize| order(from.scales[axis].stride, to.scales[axis].stride);
        let rows = (0..AXES).find(|&axis| strides(axis) == [1, 1]).unwrap_or(AXES - 1);
        let Self { lines, spare_lines, diagonals, folds, segments, parts, .. } = self;
        lines.clear();
        lines.push(order(from.origin, to.origin).map(|origin| origin - LANES as u32));
        diagonals.clear();
        folds.clear();
        segments.clear();
        parts.clear();
        for axis in (0..AXES).rev() {
            let (scales, [read_stride, write_stride]) =
                ([&from.scales[axis], &to.scales[axis]], strides(axis));
            for piece in operator.along(axis) {
                let (range, weight) = ((piece.low, piece.high, piece.change), piece.chance);
                match (axis == operator.frame.axis, axis == rows, piece.change) {
                    (true, true, Change::To(value)) if direction == Direction::Forward => {
                        let Some(place) = scales[1].place(value) else { continue };
                        for run in scales[0].within(piece.low, piece.high) {
                            let slot = |start| (place, start + LANES as u32);
                            weigh(folds, (run.place, run.count, weight), slot);
                        }
                    }
                    (true, true, _) => scales[0].pair(range, scales[1], |from, to, count| {
                        let [read, write] = order(from, to);
                        let slot = |at| (at / LANES as u32, at + LANES as u32 + read - write);
                        weigh(diagonals, (write, count, weight), slot);
                    }),
                    (true, false, _) => scales[0].pair(range, scales[1], |from, to, count| {
                        let [read, write] = order(from, to);
                        segments.push(Segment { first: write, end: write + count, read, weight });
                    }),
                    (false, true, _) => scales[0].pair(range, scales[1], |from, to, count| {
                        let [read, write] = order(from, to).map(|place| place + LANES as u32);
                        parts.push([read, write, count]);
                    }),
                    (false, false, _) => {
                        spare_lines.clear();
                        scales[0].pair(range, scales[1], |from, to, count| {
                            for [read, write] in (0..count).map(|at| order(from + at, to + at)) {
                                let (read, write) = (read * read_stride, write * write_stride);
                                spare_lines
                                    .extend(lines.iter().map(|[a, b]| [a + read, b + write]));
                            }
                        });
                        std::mem::swap(lines, spare_lines);
                    }
                }
            }
        }
        self.lay_rows(strides(operator.frame.axis));
    }

    /// Sorts the segments into bands, in which they both start and end in order. Those that hold
    /// at a place are then a stretch of their band, so rows can share their terms.
    fn lay_rows(&mut self, strides: [u32; 2]) {
        let Self { rows, terms, segments, bands, .. } = self;
        rows.clear();
        terms.clear();
        bands.clear();
        segments.sort_unstable_by_key(|one| (one.first, one.end, one.read));
        for &segment in &*segments {
            let fits = |(_, band): (_, &[Segment])| band[band.len() - 1].end <= segment.end;
            let number = bands.iter().position(fits).unwrap_or(bands.used.len());
            bands.list(number as u32).push(segment);
        }
        for (_, band) in bands.iter() {
            let (base, mut from, mut to, mut place) = (terms.len() as u32, 0, 0, 0);
            let offset = |one: &Segment| one.read.wrapping_sub(one.first).wrapping_mul(strides[0]);
            terms.extend(band.iter().map(|one| (offset(one), one.weight)));
            while let Some(oldest) = band.get(from) {
                place = place.max(oldest.first);
                to += band[to..].iter().take_while(|one| one.first <= place).count();
                let offsets = strides.map(|stride| place.wrapping_mul(stride));
                rows.push((offsets, base + from as u32..base + to as u32));
                place += 1;
                from += band[from..].iter().take_while(|one| one.end <= place).count();
            }
        }
    }
}

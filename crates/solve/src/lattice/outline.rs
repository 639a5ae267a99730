//! Finds the shape of a new block, from where its inflows lead.

use super::block::{Block, SPARE, Shape};
use super::model::{AXES, Change, Point};
use super::operator::Operator;
use super::scale::{Scale, Stretch};
use crate::cost;
use crate::vectors::LANES;

/// Laying out one operator between two blocks, however small.
pub(super) const LAYOUT_WORK: u64 = 10 * cost::SETUP;

/// Values on each axis, in any order.
#[derive(Default)]
pub(super) struct Outline([Vec<Stretch>; AXES]);

impl Outline {
    pub fn add_point(&mut self, point: Point) {
        self.0.iter_mut().zip(point).for_each(|(all, value)| all.push((value, value, 1)));
    }

    /// Adds where an operator takes the positions of a block, and returns about the work of applying it.
    /// That is 0 if it holds nowhere there.
    pub fn add_image(&mut self, source: &Block, operator: &Operator) -> u64 {
        let from = &source.shape;
        let rows = from.scales.iter().position(|scale| scale.stride == 1);
        let (before, mut reads, mut products, mut layout) =
            (self.0.each_ref().map(Vec::len), 1, 1, 0);
        for (axis, scale) in from.scales.iter().enumerate() {
            let (mut widest, mut all, mut runs, mut open) = (0, 0, 0, None::<Stretch>);
            for piece in operator.along(axis) {
                let (mut own, first_run) = (0, runs);
                for run in scale.within(piece.low, piece.high) {
                    (own, runs) = (own + u64::from(run.count), runs + 1);
                    let [low, high] = [run.low, scale.high(run)].map(|end| piece.change.apply(end));
                    match &mut open {
                        Some((first, last, step))
                            if low == *first || (*step == 1 && low <= *last && *first <= high) =>
                        {
                            (*first, *last) = (low.min(*first), high.max(*last));
                        }
                        _ => self.0[axis].extend(open.replace((low, high, scale.step))),
                    }
                }
                if rows == Some(axis) {
                    // Runs that are not shifted mostly stay next to each other.
                    let breaks =
                        (runs - first_run) / if piece.change == Change::By(0) { 4 } else { 2 };
                    own = own.div_ceil(LANES as u64) + breaks;
                }
                (widest, all) = (own.max(widest), all + own);
            }
            let Some(open) = open else {
                self.0.iter_mut().zip(before).for_each(|(all, before)| all.truncate(before));
                return 0;
            };
            if self.0[axis].last() != Some(&open) {
                self.0[axis].push(open);
            }
            (reads, products) = match source.product {
                Some(_) => (1, products + all),
                None => (reads * widest, products * all),
            };
            layout +=
                runs * 2 * cost::SETUP + if rows == Some(axis) { all } else { widest } * cost::EDGE;
        }
        LAYOUT_WORK + layout + reads * cost::EDGE + products * cost::ARITHMETIC
    }

    /// The shape that covers all that was added, which leaves the outline empty. If its size passes
    /// `u32::MAX` its strides mean nothing, and it must be refused.
    pub fn take_shape(&mut self) -> Shape {
        let (mut scales, mut cells) = (<[Scale; AXES]>::default(), 1_usize);
        for (stretches, scale) in self.0.iter_mut().zip(&mut scales).rev() {
            *scale = Scale::covering(stretches, cells as u32);
            // Long rows are whole vectors, so that each can start a cache line.
            let unit = if cells == 1 && scale.len() > 2 * LANES { LANES } else { 1 };
            cells = cells.saturating_mul(scale.len().next_multiple_of(unit));
        }
        Shape { scales, size: cells.saturating_add(SPARE), origin: LANES as u32 }
    }
}

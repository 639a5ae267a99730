//! A block whose counters are independent, held as one distribution for each.
//!
//! An operator works on each axis alone, so it takes a product to a product. Where blows on one fighter do not
//! turn on another's HP, their sum is one too, and a level then costs the sum of the ranges, not their product.

use super::block::{Margin, Margins, Shape};
use super::model::{AXES, Point, Region};
use super::operator::Operator;
use crate::vectors::sum;

/// Distributions that are this close differ only by rounding.
const ROUNDING: f64 = 1e-14;

/// The most probability that one merger may misplace besides. Thousands add up to less than rounding does.
const MOST_SLACK: f64 = 1e-19;

/// How many of the latest terms another is tried against.
const LATEST: usize = 4;

/// A position's chance is `mass` times its share on each axis.
pub(super) struct Product {
    pub mass: f64,
    /// By place. Each sums to 1, with the places that have been trimmed away.
    pub shares: Margins,
}

/// What a merger may misplace on a level that may drop `negligible` probability.
pub(super) fn slack(negligible: f64) -> f64 {
    (negligible / 1e4).min(MOST_SLACK)
}

impl Product {
    /// A plane as a product, if it is one.
    pub fn of(shape: &Shape, plane: &[f64]) -> Option<Self> {
        let product = Self::normal(1.0, shape.margins(plane))?;
        let product = Self { mass: sum(plane), ..product };
        let mut own = vec![0.0; plane.len()];
        product.add_to(shape, &mut own);
        let distance: f64 = plane.iter().zip(own).map(|(cell, own)| (cell - own).abs()).sum();
        (distance <= ROUNDING * product.mass).then_some(product)
    }

    #[inline(always)]
    fn normal(mut mass: f64, mut shares: Margins) -> Option<Self> {
        for own in &mut shares {
            let all = sum(own);
            let each = Some(all.recip()).filter(|each| each.is_finite())?;
            own.iter_mut().for_each(|share| *share *= each);
            mass *= all;
        }
        (mass > 0.0).then_some(Self { mass, shares })
    }

    /// Where an operator takes it, from one shape to another, unless that is nowhere.
    pub fn image(&self, operator: &Operator, [from, to]: [&Shape; 2]) -> Option<Self> {
        crate::vectorised(
            #[inline(always)]
            || {
                let mut images = Margins::default();
                for (axis, (image, shares)) in images.iter_mut().zip(&self.shares).enumerate() {
                    image.resize(to.scales[axis].len(), 0.0);
                    for piece in operator.along(axis) {
                        from.scales[axis].pair(
                            (piece.low, piece.high, piece.change),
                            &to.scales[axis],
                            #[inline(always)]
                            |from, to, count| {
                                let shares = &shares[from as usize..][..count as usize];
                                image[to as usize..]
                                    .iter_mut()
                                    .zip(shares)
                                    .for_each(|(sum, share)| *sum += piece.chance * share);
                            },
                        );
                    }
                }
                Self::normal(self.mass, images)
            },
        )
    }

    /// Adds it to a sum of products of one shape, as part of another term if it can.
    pub fn join(mut self, terms: &mut Vec<Self>, slack: f64) {
        while let Some(back) =
            terms.iter().rev().take(LATEST).position(|term| term.is_parallel(&self, slack))
        {
            let other = terms.remove(terms.len() - 1 - back);
            let mass = self.mass + other.mass;
            let [own_part, other_part] = [self.mass / mass, other.mass / mass];
            for (own, other) in self.shares.iter_mut().zip(&other.shares) {
                own.iter_mut()
                    .zip(other)
                    .for_each(|(own, other)| *own = *own * own_part + other * other_part);
            }
            self.mass = mass;
        }
        terms.push(self);
    }

    /// Whether their sum is a product, as it is if they differ on one axis at most.
    fn is_parallel(&self, other: &Self, slack: f64) -> bool {
        let allowed = ROUNDING + slack / self.mass.min(other.mass);
        let differs = |(own, other): &(&Margin, &Margin)| {
            let mut distance = 0.0;
            own.iter().zip(*other).any(|(own, other)| {
                distance += (own - other).abs();
                distance > allowed
            })
        };
        self.shares.iter().zip(&other.shares).filter(differs).nth(1).is_none()
    }

    /// Its mass times its share within a region on each axis, but for any that is `left_out`.
    pub fn within(&self, shape: &Shape, region: Region, left_out: Option<usize>) -> f64 {
        let share = |axis: usize| {
            let runs = shape.scales[axis].within(region.low[axis], region.high[axis]);
            runs.map(|run| sum(&self.shares[axis][run.place as usize..][..run.count as usize]))
                .sum::<f64>()
        };
        self.mass * (0..AXES).filter(|&axis| Some(axis) != left_out).map(share).product::<f64>()
    }

    /// The chance of one position.
    pub fn at(&self, shape: &Shape, point: Point) -> f64 {
        self.within(shape, Region { low: point, high: point }, None)
    }

    /// Adds it to a plane of that shape.
    pub fn add_to(&self, shape: &Shape, plane: &mut [f64]) {
        let (lasts, shares) = (&shape.scales[AXES - 1], &self.shares[AXES - 1]);
        shape.rows(|first, cells| {
            let weight = self.within(shape, Region { low: first, high: first }, Some(AXES - 1));
            let shares = &shares[lasts.place(first[AXES - 1]).unwrap_or(0) as usize..];
            plane[cells].iter_mut().zip(shares).for_each(|(cell, share)| *cell += weight * share);
        });
    }

    /// As [`Shape::trim`]. Dropping more than a fraction of the `slack` would keep products from merging.
    pub fn trim(&self, shape: &mut Shape, negligible: f64, slack: f64) -> (f64, f64) {
        let is_line = self.shares.iter().filter(|own| own.len() > 1).count() < 2;
        let allowance =
            if is_line { negligible } else { negligible.min(slack / 100.0) } / self.mass;
        let (left, dropped) = shape.trim(&self.shares, allowance, |part| {
            self.within(part, Region::EVERYWHERE, None) / self.mass
        });
        (self.mass * left, self.mass * dropped)
    }
}

//! The two kinds of probability: floats, and exact fractions.

use dashu_ratio::RBig;

use crate::cost;

/// A probability, as an `f64` or as an exact [`RBig`]. A [`Game`](crate::Game) is written once for
/// both. No other type can implement it.
pub trait Chance: Clone + PartialEq + Send + Sync + sealed::Sealed + 'static {
    /// Whether this is the fraction.
    const IS_EXACT: bool;

    /// `part / whole`. A `whole` of 0 counts as 1.
    fn share(part: u128, whole: u128) -> Self;

    /// The fraction, or the nearest float to it.
    fn from_ratio(ratio: &RBig) -> Self;

    /// The float, or the fraction that it is.
    fn from_float(float: f64) -> Self;

    /// The nearest float.
    fn approximate(&self) -> f64;

    /// The product.
    #[must_use]
    fn times(&self, other: &Self) -> Self;

    /// Adds `other` to this.
    fn add(&mut self, other: &Self);

    /// Impossible.
    fn zero() -> Self {
        Self::share(0, 1)
    }

    /// Certain.
    fn one() -> Self {
        Self::share(1, 1)
    }

    /// The steps of work in one operation on it.
    fn work(&self) -> u64;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f64 {}
    impl Sealed for super::RBig {}
}

impl Chance for f64 {
    const IS_EXACT: bool = false;

    #[inline]
    fn approximate(&self) -> f64 {
        *self
    }

    #[inline]
    fn share(part: u128, whole: u128) -> Self {
        part as f64 / whole.max(1) as f64
    }

    fn from_ratio(ratio: &RBig) -> Self {
        ratio.to_f64().value()
    }

    fn from_float(float: f64) -> Self {
        float
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        *self += other;
    }

    #[inline]
    fn work(&self) -> u64 {
        cost::ARITHMETIC
    }
}

impl Chance for RBig {
    const IS_EXACT: bool = true;

    fn approximate(&self) -> f64 {
        self.to_f64().value()
    }

    fn share(part: u128, whole: u128) -> Self {
        Self::from_parts(part.into(), whole.max(1).into())
    }

    fn from_ratio(ratio: &RBig) -> Self {
        ratio.clone()
    }

    fn from_float(float: f64) -> Self {
        Self::try_from(float).unwrap_or_default()
    }

    fn times(&self, other: &Self) -> Self {
        if other.is_one() { self.clone() } else { self * other }
    }

    fn add(&mut self, other: &Self) {
        if self.is_zero() { self.clone_from(other) } else { *self += other }
    }

    fn zero() -> Self {
        Self::ZERO
    }

    fn one() -> Self {
        Self::ONE
    }

    fn work(&self) -> u64 {
        cost::FRACTION / 3 + cost::reduction(cost::bytes_of(self.denominator()))
    }
}

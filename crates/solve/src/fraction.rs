//! Fractions that are not reduced until the end.
//!
//! Reducing takes a gcd of two unrelated huge numbers. The denominators met in one game share
//! nearly all their factors, so their gcd is quick, and that is all that adding needs.

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::cost::bytes_of;

/// A fraction of 0 or more, which need not be in lowest terms. The default is 0.
#[derive(Clone, Debug)]
pub struct Fraction {
    /// The top.
    pub numerator: UBig,
    /// The bottom, which is never 0.
    pub denominator: UBig,
}

impl Default for Fraction {
    fn default() -> Self {
        Self { numerator: UBig::ZERO, denominator: UBig::ONE }
    }
}

impl Fraction {
    /// Certainty.
    pub const ONE: Self = Self { numerator: UBig::ONE, denominator: UBig::ONE };

    /// `ratio / scale`, for a `ratio` of 0 or more.
    pub fn over(ratio: RBig, scale: &UBig) -> Self {
        let (numerator, denominator) = ratio.into_parts();
        Self { numerator: numerator.unsigned_abs(), denominator: denominator * scale }
    }

    /// `self * chance / out_of`, for a `chance` of 0 or more.
    pub fn part(&self, chance: &RBig, out_of: usize) -> Self {
        Self {
            numerator: &self.numerator * chance.numerator().unsigned_abs(),
            denominator: &self.denominator * (chance.denominator() * out_of),
        }
    }

    /// Adds without reducing.
    pub fn add(&mut self, other: Self) {
        if self.numerator.is_zero() {
            *self = other;
        } else if self.denominator == other.denominator {
            self.numerator += other.numerator;
        } else {
            let shared = (&self.denominator).gcd(&other.denominator);
            let (mine, theirs) = (&self.denominator / &shared, other.denominator / shared);
            self.numerator = &self.numerator * &theirs + other.numerator * mine;
            self.denominator *= theirs;
        }
    }

    /// The memory that it takes, if it is at most 1.
    pub fn bytes(&self) -> u64 {
        2 * bytes_of(&self.denominator)
    }

    /// The same value in lowest terms.
    pub fn reduce(self) -> RBig {
        RBig::from_parts(self.numerator.into(), self.denominator)
    }
}

/// The greatest common divisor, where that of 0 and `n` is `n`.
pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple of two positive numbers.
pub fn lcm(a: UBig, b: &UBig) -> UBig {
    b / (&a).gcd(b) * a
}

/// The same for small numbers, unless it overflows.
pub fn checked_lcm(a: u64, b: u64) -> Option<u64> {
    a.checked_mul(b / gcd(a, b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_stay_unreduced_until_asked() {
        let ratio = |n: u8, d: u8| RBig::from(n) / RBig::from(d);
        let mut sum = Fraction::ONE.part(&ratio(1, 3), 2);
        sum.add(Fraction::over(ratio(2, 3), &UBig::from(2_u8)));
        assert_eq!(sum.denominator, UBig::from(6_u8));
        assert_eq!(sum.reduce(), ratio(1, 2));
    }
}

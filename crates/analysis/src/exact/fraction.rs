//! Fractions that are not reduced until the end.
//!
//! Reducing takes a gcd of two unrelated huge numbers. The denominators met in one battle share
//! nearly all their factors, so their gcd is quick, and that is all that adding needs.

use battle_core::internal::bytes_of;
use battle_core::{Probability, UBig};
use dashu_base::Gcd;

#[derive(Clone, Debug)]
pub(super) struct Fraction {
    pub numerator: UBig,
    pub denominator: UBig,
}

impl Default for Fraction {
    fn default() -> Self {
        Self { numerator: UBig::ZERO, denominator: UBig::ONE }
    }
}

impl Fraction {
    pub const ONE: Self = Self { numerator: UBig::ONE, denominator: UBig::ONE };

    /// `self * chance / out_of`.
    pub fn part(&self, chance: &Probability, out_of: usize) -> Self {
        Self {
            numerator: &self.numerator * chance.numerator(),
            denominator: &self.denominator * (chance.denominator() * out_of),
        }
    }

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

    pub fn bytes(&self) -> u64 {
        2 * bytes_of(&self.denominator)
    }

    pub fn reduce(self) -> Probability {
        Probability::share(self.numerator, self.denominator)
    }
}

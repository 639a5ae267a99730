//! Exact probabilities, and how they are rounded for display.

use std::fmt;
use std::iter::{Product, Sum};
use std::ops::Mul;

use dashu_base::{BitTest, DivRem, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

/// An exact fraction from 0 to 1.
///
/// It displays as the reduced fraction, or with a precision as a decimal: that many places from
/// 0.01 up, and that many significant digits below. Halves round to even, and digits are added
/// rather than show 0 or 1 for a value that is neither.
///
/// ```
/// use battle_core::Probability;
///
/// let chance = |n, d| Probability::new(n, d).unwrap();
/// assert_eq!(format!("{0} {0:.4}", chance(2, 18)), "1/9 0.1111");
/// assert_eq!(format!("{:.4}", chance(1, 16_200_000)), "6.173e-08");
/// assert_eq!(format!("{:.4}", chance(999_999, 1_000_000)), "0.999999");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Probability(RBig);

impl Probability {
    /// Impossible.
    pub const ZERO: Self = Self(RBig::ZERO);
    /// Certain.
    pub const ONE: Self = Self(RBig::ONE);

    /// `numerator / denominator`, if that is from 0 to 1.
    pub fn new(numerator: u64, denominator: u64) -> Option<Self> {
        (denominator > 0 && numerator <= denominator)
            .then(|| Self::share(numerator.into(), denominator.into()))
    }

    /// The same fraction, if it is from 0 to 1.
    pub fn from_ratio(ratio: RBig) -> Option<Self> {
        (RBig::ZERO..=RBig::ONE).contains(&ratio).then_some(Self(ratio))
    }

    /// The exact value of a float, if it is from 0 to 1.
    pub fn from_f64(value: f64) -> Option<Self> {
        Self::from_ratio(RBig::try_from(value).ok()?)
    }

    /// `part / whole`, for the solvers, whose `part` is never more than their `whole`.
    pub fn share(part: UBig, whole: UBig) -> Self {
        debug_assert!(part <= whole);
        Self(RBig::from_parts(part.into(), whole))
    }

    /// The fraction, for arithmetic of your own.
    pub fn as_ratio(&self) -> &RBig {
        &self.0
    }

    /// The numerator in lowest terms.
    pub fn numerator(&self) -> UBig {
        self.0.numerator().unsigned_abs()
    }

    /// The denominator in lowest terms.
    pub fn denominator(&self) -> &UBig {
        self.0.denominator()
    }

    /// The nearest `f64`, which is 0 for a probability below about 5e-324.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// Whether this is exactly 0.
    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    /// The chance of the opposite.
    #[must_use]
    pub fn complement(&self) -> Self {
        Self(RBig::ONE - &self.0)
    }

    /// The value to exactly so many decimals, even if it then shows as 0 or 1. Halves round to even.
    pub fn to_decimals(&self, places: usize) -> String {
        let digits = self.scaled(places).to_string();
        let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
        format!("{}{}{}", &digits[..1], if places > 0 { "." } else { "" }, &digits[1..])
    }

    /// The value times `10^places`, rounded half to even.
    fn scaled(&self, places: usize) -> UBig {
        self.rounded(self.numerator() * ten_to(places))
    }

    /// The whole number nearest to something over the denominator.
    fn rounded(&self, top: UBig) -> UBig {
        let (whole, rest) = top.div_rem(self.denominator());
        let twice = rest << 1;
        let round_up =
            twice > *self.denominator() || (twice == *self.denominator() && whole.bit(0));
        whole + u8::from(round_up)
    }

    /// The least `n` for which the value times `10^n` is at least 1, and the numerator times that. The value
    /// must not be 0.
    fn leading_place(&self) -> (usize, UBig) {
        let numerator = self.numerator();
        let bits = self.denominator().bit_len().saturating_sub(numerator.bit_len() + 1);
        let mut place = (bits as f64 * std::f64::consts::LOG10_2) as usize;
        let mut top = numerator * ten_to(place);
        while top < *self.denominator() {
            place += 1;
            top *= 10_u8;
        }
        (place, top)
    }

    fn fixed(&self, mut places: usize) -> String {
        if !self.0.is_int() {
            // Fewer places than this are sure to round to 1, and there may be thousands of them.
            places = places.max(self.complement().leading_place().0 - 1);
            while [UBig::ZERO, ten_to(places)].contains(&self.scaled(places)) {
                places += 1;
            }
        }
        self.to_decimals(places)
    }

    fn scientific(&self, significant: usize) -> String {
        let (mut exponent, top) = self.leading_place();
        let mut digits = self.rounded(top * ten_to(significant - 1)).to_string();
        if digits.len() > significant {
            // 9.9996 rounded up to 10.000.
            digits.pop();
            exponent -= 1;
        }
        let point = if significant > 1 { "." } else { "" };
        format!("{}{point}{}e-{exponent:02}", &digits[..1], &digits[1..])
    }
}

fn ten_to(power: usize) -> UBig {
    let small = u32::try_from(power).ok().and_then(|power| 10_u128.checked_pow(power));
    small.map_or_else(|| UBig::from(10_u8).pow(power), UBig::from)
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(digits) = f.precision().map(|digits| digits.max(1)) else {
            return f.pad(&self.0.to_string());
        };
        let is_small = !self.is_zero() && self.numerator() * 100_u8 < *self.denominator();
        let text = if is_small { self.scientific(digits) } else { self.fixed(digits) };
        // Unlike `pad`, this honours the width without cutting the text to the precision.
        f.pad_integral(true, "", &text)
    }
}

impl Mul for &Probability {
    type Output = Probability;

    fn mul(self, other: Self) -> Probability {
        Probability(&self.0 * &other.0)
    }
}

impl Product for Probability {
    fn product<I: Iterator<Item = Self>>(factors: I) -> Self {
        factors.fold(Self::ONE, |product, factor| &product * &factor)
    }
}

/// Adds the chances of events that exclude each other. A sum over 1 is cut to 1.
impl Sum for Probability {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        Self(terms.fold(RBig::ZERO, |sum, term| sum + term.0).min(RBig::ONE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_follow_the_display_rules() {
        for (numerator, denominator, digits, expected) in [
            (0, 1, 4, "0.0000"),
            (1, 1, 4, "1.0000"),
            (1, 100, 4, "0.0100"),
            (1, 32, 4, "0.0312"),
            (3, 32, 4, "0.0938"),
            (1, 200, 4, "5.000e-03"),
            (1, 1000, 4, "1.000e-03"),
            (99_996, 10_000_000, 4, "1.000e-02"),
            (12_345, 100_000_000, 4, "1.234e-04"),
            (99_995, 100_000, 4, "0.99995"),
            (99_994, 100_000, 4, "0.9999"),
            (9_999_996, 10_000_000, 4, "0.9999996"),
            (1, 50, 1, "0.02"),
            (1, 500, 1, "2e-03"),
            (1, 3, 8, "0.33333333"),
        ] {
            let chance = Probability::new(numerator, denominator).unwrap();
            assert_eq!(format!("{chance:.digits$}"), expected);
        }
    }

    #[test]
    fn values_beyond_a_float_keep_their_digits() {
        let tiny = Probability::share(3_u8.into(), ten_to(500));
        assert_eq!(format!("{tiny:.4}"), "3.000e-500");
        assert_eq!(format!("{:.4}", tiny.complement()), format!("0.{}7", "9".repeat(499)));
    }
}

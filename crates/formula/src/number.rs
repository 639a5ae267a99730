//! Exact numbers.

use std::cmp::Ordering;
use std::fmt;

use dashu_ratio::RBig;
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul};

/// A fraction in lowest terms. Arithmetic gives `None` where a term would pass about 10^36.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    numerator: i128,
    denominator: i128,
}

/// Terms stay this far inside an `i128`, so that negating and rounding cannot overflow.
const LARGEST: u128 = 1 << 120;

impl Number {
    /// 0.
    pub const ZERO: Self = Self::whole(0);
    /// 1.
    pub const ONE: Self = Self::whole(1);

    /// A whole number.
    #[inline]
    pub const fn whole(value: i64) -> Self {
        Self { numerator: value as i128, denominator: 1 }
    }

    /// `numerator / denominator`, unless that divides by zero or overflows.
    pub fn fraction(numerator: i128, denominator: i128) -> Option<Self> {
        Self::integer(numerator)?.checked_div(Self::integer(denominator)?)
    }

    #[inline]
    fn integer(numerator: i128) -> Option<Self> {
        (numerator.unsigned_abs() < LARGEST).then_some(Self { numerator, denominator: 1 })
    }

    fn from_ratio(ratio: Ratio<i128>) -> Option<Self> {
        let (numerator, denominator) = ratio.into_raw();
        (numerator.unsigned_abs().max(denominator.unsigned_abs()) < LARGEST)
            .then_some(Self { numerator, denominator })
    }

    fn ratio(self) -> Ratio<i128> {
        Ratio::new_raw(self.numerator, self.denominator)
    }

    /// The numerator and the positive denominator.
    #[inline]
    pub fn parts(self) -> (i128, i128) {
        (self.numerator, self.denominator)
    }

    /// Whether it has no fractional part.
    #[inline]
    pub fn is_whole(self) -> bool {
        self.denominator == 1
    }

    /// The sum. Nearly all numbers are whole, and those skip the search for common factors.
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        if self.is_whole() && other.is_whole() {
            return Self::integer(self.numerator + other.numerator);
        }
        Self::from_ratio(self.ratio().checked_add(&other.ratio())?)
    }

    /// The product.
    #[inline]
    pub fn checked_mul(self, other: Self) -> Option<Self> {
        if self.is_whole() && other.is_whole() {
            return Self::integer(self.numerator.checked_mul(other.numerator)?);
        }
        Self::from_ratio(self.ratio().checked_mul(&other.ratio())?)
    }

    /// The quotient.
    pub fn checked_div(self, other: Self) -> Option<Self> {
        Self::from_ratio(self.ratio().checked_div(&other.ratio())?)
    }

    /// The number with its sign turned.
    #[inline]
    #[must_use]
    pub fn negated(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }

    /// Rounded down.
    #[inline]
    #[must_use]
    pub fn floor(self) -> Self {
        if self.is_whole() {
            return self;
        }
        Self { numerator: self.numerator.div_euclid(self.denominator), denominator: 1 }
    }

    /// Rounded to the nearest, halves away from zero.
    #[must_use]
    pub fn round(self) -> Self {
        let size = (2 * self.numerator.abs() + self.denominator) / (2 * self.denominator);
        Self { numerator: size * self.numerator.signum(), denominator: 1 }
    }

    /// Rounded down, if that fits an `i64`.
    #[inline]
    pub fn to_i64(self) -> Option<i64> {
        self.floor().numerator.try_into().ok()
    }

    /// The nearest float.
    pub fn to_f64(self) -> f64 {
        if self.is_whole() { self.numerator as f64 } else { self.to_big().to_f64().value() }
    }

    /// A float within a few roundings of it, which is far quicker to find than the nearest.
    #[inline]
    pub fn approximate(self) -> f64 {
        match (i64::try_from(self.numerator), i64::try_from(self.denominator)) {
            (Ok(numerator), Ok(denominator)) => numerator as f64 / denominator as f64,
            _ => self.to_f64(),
        }
    }

    /// The text that it stands for in a column of text. A blank cell is 0, and so 0 is no text.
    pub fn as_text(self) -> String {
        if self == Self::ZERO { String::new() } else { self.to_string() }
    }

    /// The same value with no limit on its terms.
    pub fn to_big(self) -> RBig {
        RBig::from_parts_signed(self.numerator.into(), self.denominator.into())
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if self.denominator == other.denominator {
            return self.numerator.cmp(&other.numerator);
        }
        self.ratio().cmp(&other.ratio())
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A decimal where one is exact, and else a fraction.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { numerator, denominator } = *self;
        let decimal = (1..=18_u32).find_map(|places| {
            let scale = Some(10_i128.pow(places)).filter(|scale| scale % denominator == 0)?;
            let digits = numerator.abs().checked_mul(scale / denominator)?;
            let (sign, places) = (if numerator < 0 { "-" } else { "" }, places as usize);
            Some(format!("{sign}{}.{:0places$}", digits / scale, digits % scale))
        });
        f.pad(&match decimal {
            _ if self.is_whole() => numerator.to_string(),
            Some(decimal) => decimal,
            None => format!("{numerator}/{denominator}"),
        })
    }
}

//! The integers that lanes can hold. All here is written so that a loop of it can be vectorised, and
//! so that no value makes it panic, since it is also worked out in lanes that are not running.

use num_traits::{PrimInt, WrappingAdd, WrappingShl, WrappingSub};

/// A machine integer.
pub trait Word:
    PrimInt + WrappingAdd + WrappingSub + WrappingShl + Into<i64> + Default + Send + 'static
{
    /// The low bits of a number.
    fn cut(value: i64) -> Self;

    /// The product, and whether it has overflowed.
    fn product(self, other: Self) -> (Self, bool);

    /// The quotient by a number above 0, rounded down.
    fn quotient(self, other: Self) -> Self;

    /// The number below this that a random word gives.
    fn share(self, word: u32) -> Self;

    /// The sum of those that are in a mask, which are a few thousand at most.
    fn total<const N: usize>(all: &[Self; N], mask: &[u8; N]) -> i128;

    /// The nearest to a number.
    #[inline(always)]
    fn nearest(value: i64) -> Self {
        Self::cut(value.clamp(Self::min_value().into(), Self::max_value().into()))
    }

    /// The sum, and whether it has overflowed.
    #[inline(always)]
    fn sum(self, other: Self) -> (Self, bool) {
        let sum = self.wrapping_add(&other);
        (sum, (self ^ sum) & (other ^ sum) < Self::zero())
    }

    /// The same for the difference.
    #[inline(always)]
    fn difference(self, other: Self) -> (Self, bool) {
        let difference = self.wrapping_sub(&other);
        (difference, (self ^ other) & (self ^ difference) < Self::zero())
    }
}

/// For an integer that a float holds exactly.
macro_rules! short_word {
    ($word:ty, $double:ty, $float:ty, |$count:ident, $random:ident| $share:expr) => {
        impl Word for $word {
            #[inline(always)]
            fn cut(value: i64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn product(self, other: Self) -> (Self, bool) {
                let product = (self as $double).wrapping_mul(other as $double);
                (product as Self, product as Self as $double != product)
            }

            #[inline(always)]
            fn quotient(self, other: Self) -> Self {
                // Adding this leaves a whole number in a float's low bits. A cast would not vectorise.
                const SHIFT: $float = (3_u64 << (<$float>::MANTISSA_DIGITS - 2)) as $float;
                ((self as $float / other as $float).floor() + SHIFT).to_bits() as Self
            }

            #[inline(always)]
            fn share(self, $random: u32) -> Self {
                let $count = self;
                ($share) as Self
            }

            #[inline(always)]
            fn total<const N: usize>(all: &[Self; N], mask: &[u8; N]) -> i128 {
                let mut sum: $double = 0;
                for at in 0..N {
                    sum = sum.wrapping_add((all[at] & Self::from(mask[at].cast_signed())).into());
                }
                sum.into()
            }
        }
    };
}

short_word!(i16, i32, f32, |count, word| {
    let times = |half: u32| half.wrapping_mul((count as u16).into());
    times(word >> 16).wrapping_add(times(word & 0xffff) >> 16) >> 16
});
short_word!(i32, i64, f64, |count, word| u64::from(word).wrapping_mul((count as u32).into()) >> 32);

impl Word for i64 {
    #[inline(always)]
    fn cut(value: i64) -> Self {
        value
    }

    #[inline(always)]
    fn product(self, other: Self) -> (Self, bool) {
        self.overflowing_mul(other)
    }

    #[inline(always)]
    fn quotient(self, other: Self) -> Self {
        self.div_euclid(other.max(1))
    }

    #[inline(always)]
    fn share(self, word: u32) -> Self {
        ((u128::from(word) * u128::from(self as u64)) >> 32) as Self
    }

    #[inline(always)]
    fn total<const N: usize>(all: &[Self; N], mask: &[u8; N]) -> i128 {
        all.iter()
            .zip(mask)
            .map(|(one, mark)| i128::from(one & Self::from(mark.cast_signed())))
            .sum()
    }
}

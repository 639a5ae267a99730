//! Sets of fighters.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, Sub};

/// The most fighters in a fight.
pub const MAX_FIGHTERS: usize = 256;

pub const WORD: usize = u64::BITS as usize;
pub const WORDS: usize = MAX_FIGHTERS / WORD;

/// A set of fighters by their indices, or of any numbers below [`MAX_FIGHTERS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Group(pub [u64; WORDS]);

impl Group {
    pub const NONE: Self = Self([0; WORDS]);
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    #[inline]
    pub fn one(fighter: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == fighter / WORD) << (fighter % WORD)))
    }

    #[inline]
    pub fn has(&self, fighter: usize) -> bool {
        self.0[fighter / WORD] >> (fighter % WORD) & 1 == 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Self::NONE
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * WORD + self.0[word].trailing_zeros() as usize)
    }

    /// The members in table order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let fighter = word * WORD + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(fighter)
        })
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| join(self.0[word], other.0[word])))
    }
}

impl BitAnd for Group {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Group {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl Sub for Group {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }
}

impl Ord for Group {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter().cmp(other.iter())
    }
}

impl PartialOrd for Group {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromIterator<usize> for Group {
    fn from_iter<I: IntoIterator<Item = usize>>(fighters: I) -> Self {
        fighters.into_iter().fold(Self::NONE, |set, fighter| set | Self::one(fighter))
    }
}

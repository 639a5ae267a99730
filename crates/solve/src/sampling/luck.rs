//! The random numbers of one run.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Random numbers that depend only on a seed and the index of a run.
///
/// Each draw takes one word and rises with it. So two games that differ a little mostly go the same
/// way, and the difference between their odds is far less noisy than either.
pub struct Luck {
    run: u64,
    stream: SplitMix64,
}

/// The word at `index` in a scrambled copy of the sequence that `key` names.
#[inline]
fn derived(key: u64, index: u64) -> u64 {
    let scrambled = |word| SplitMix64::seed_from_u64(word).next_u64();
    scrambled(key ^ scrambled(index))
}

impl Luck {
    /// The numbers for one run of a simulation.
    pub fn new(seed: u64, run: u64) -> Self {
        // Scrambling the seed twice keeps it from being interchangeable with the run.
        let run = derived(derived(0, seed), run);
        Self { run, stream: SplitMix64::seed_from_u64(run) }
    }

    /// Goes on with the numbers kept for one event of this run, however many were drawn before it.
    /// No event may come twice.
    #[inline]
    pub fn turn_to(&mut self, event: u64) {
        self.stream = SplitMix64::seed_from_u64(derived(self.run, event));
    }

    /// The next 64 random bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.stream.next_u64()
    }

    /// A whole number from 0 to below `count`. Each chance is right to within 2^-64.
    #[inline]
    pub fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.word()) * u128::from(count)) >> 64) as u64
    }

    /// A number from 0 to below 1.
    #[inline]
    pub fn share(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// An index in proportion to its weight, if any is above 0.
    pub fn weighted(&mut self, weights: impl Iterator<Item = f64> + Clone) -> Option<usize> {
        let (mut left, mut chosen) = (self.share() * weights.clone().sum::<f64>(), None);
        for (index, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
            (left, chosen) = (left - weight, Some(index));
            if left < 0.0 {
                break;
            }
        }
        chosen
    }
}

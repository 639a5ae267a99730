//! The one source of chance.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) const LOWEST_ROLL: f64 = 0.85;
pub(crate) const HIGHEST_ROLL: f64 = 1.15;

/// A seeded generator that gives the same numbers on every machine.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The dice for a `seed`. Each `stream` is independent of the others, so that one user's draws
    /// never shift another's.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    /// One of `items`, each as likely as the next, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        let last = items.len().checked_sub(1)?;
        items.get(self.0.random_range(0..=last))
    }

    /// The random factor of one hit.
    pub(crate) fn roll(&mut self) -> f64 {
        self.0.random_range(LOWEST_ROLL..=HIGHEST_ROLL)
    }
}

//! The seeded generator.
//!
//! Only the ChaCha8 stream comes from a dependency. Seeding and sampling are spelled out here,
//! because `rand` may change its own between releases and old recordings must still play.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dice {
    seed: u64,
    draws: u64,
    stream: ChaCha8Rng,
}

impl Dice {
    /// The generator for `seed` as it stands after `draws` draws.
    pub fn at(seed: u64, draws: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut stream = ChaCha8Rng::from_seed(key);
        stream.set_word_pos(draws.into());
        Self { seed, draws, stream }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// A number in `0..bound`, from exactly one draw. The bias is below `bound / 2^32`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.draws = self.draws.saturating_add(1);
        ((u64::from(self.stream.next_u32()) * bound as u64) >> 32) as usize
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeking_equals_drawing() {
        let mut drawn = Dice::at(9, 0);
        for draws in 0..200 {
            assert_eq!(Dice::at(9, draws).below(1 << 30), drawn.below(1 << 30));
        }
    }

    #[test]
    fn every_face_comes_up_about_as_often() {
        let mut dice = Dice::at(1, 0);
        let mut counts = [0; 6];
        for _ in 0..6000 {
            counts[dice.below(6)] += 1;
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}

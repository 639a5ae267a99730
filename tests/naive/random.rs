//! Seeded random battles, rich in corner cases.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Duel, Move, Spot};

#[derive(Clone, Copy)]
pub struct Size {
    pub attacks: usize,
    pub hp: u32,
    /// Whether every battle has a PP ceiling, and so finitely many states.
    pub capped: bool,
}

/// `count` battles. `CASES=10` in the environment runs ten times as many.
pub fn duels(seed: u64, count: usize, size: Size) -> impl Iterator<Item = Duel> {
    let factor: usize = std::env::var("CASES").map_or(1, |cases| cases.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || duel(&mut rng, size)).take(count * factor)
}

fn duel(rng: &mut ChaCha8Rng, size: Size) -> Duel {
    // Steps of 1 and of more, so that dividing by the gcd is sometimes right and sometimes not.
    let (pp_unit, hp_unit) =
        (*[1, 1, 5].choose(rng).unwrap(), *[1, 1, 3, 997].choose(rng).unwrap());
    let moves = [0, 1].map(|_| {
        (0..rng.random_range(1..=size.attacks)).map(|_| a_move(rng, pp_unit, hp_unit)).collect()
    });
    let pp = [0, 1].map(|_| rng.random_range(0..=5 * pp_unit));
    let hp = [0, 1].map(|_| rng.random_range(1..=size.hp * hp_unit));
    let max_pp =
        (size.capped || rng.random_bool(0.25)).then(|| pp[0].max(pp[1]) + rng.random_range(0..3));
    Duel {
        start: Spot { hp, pp },
        moves,
        first: rng.random_range(0..2),
        when_forced: rng.random_bool(0.3),
        max_pp,
    }
}

fn a_move(rng: &mut ChaCha8Rng, pp_unit: i64, hp_unit: u32) -> Move {
    let first_usage = *[0, 0, 0, 0, 1, 2, 3, 6].choose(rng).unwrap();
    if rng.random_bool(0.25) {
        let pp = pp_unit * [-1, 0, 1, 2, 4].choose(rng).unwrap();
        return Move { pp, accuracy: 1000, damage: (0, 0), first_usage, crit: 0 };
    }
    let low = hp_unit * rng.random_range(1..=4) - u32::from(rng.random_bool(0.15));
    Move {
        pp: pp_unit * [-3, -2, -2, -1, -1, 0, 1].choose(rng).unwrap(),
        accuracy: *[0, 335, 500, 700, 800, 1000, 1000, 1000].choose(rng).unwrap(),
        damage: (low, low + [0, 0, 0, 0, 1, 2].choose(rng).unwrap()),
        first_usage,
        crit: *[0, 0, 0, 0, 0, 25].choose(rng).unwrap(),
    }
}

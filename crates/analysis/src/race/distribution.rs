//! One fighter's chances over (own PP, damage dealt), stored densely or sparsely.

use std::ops::Add;

use battle_core::budget::Budget;
use battle_core::{Battle, Error};

/// A set of states: their chance, and their damage dealt weighted by it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub chance: f64,
    pub dealt: f64,
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { chance: self.chance + other.chance, dealt: self.dealt + other.dealt }
    }
}

impl Moments {
    pub fn of(cells: impl Iterator<Item = (u32, f64)>) -> Self {
        let cells = cells.map(|(dealt, chance)| Self { chance, dealt: chance * f64::from(dealt) });
        cells.fold(Self::default(), Add::add)
    }
}

pub(super) trait Distribution {
    /// Plays a turn, and removes and returns the chance of a knock-out. `file_under` says which
    /// amounts of PP are treated as one.
    fn advance(
        &mut self,
        battle: &Battle,
        level: u32,
        file_under: &dyn Fn(u64) -> u64,
        budget: &mut Budget,
    ) -> Result<f64, Error>;
    fn pp_values(&self) -> Vec<u64>;
    fn take_row(&mut self, pp: u64) -> Moments;
    /// May drop unlikely states worth up to `allowance` in all, and returns their chance.
    fn trim(&mut self, allowance: f64) -> f64;
    fn total(&self) -> Moments;
}

//! The damage formula.

use std::ops::RangeInclusive;

use crate::Species;
use crate::dice::{HIGHEST_ROLL, LOWEST_ROLL};

const POWER: f64 = 15.0;

/// What one species does to another, before the roll.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub effectiveness: f64,
    base: f64,
}

impl Hit {
    pub fn new(attacker: &Species, defender: &Species, effectiveness: f64) -> Self {
        let base = POWER * f64::from(attacker.attack()) / f64::from(defender.defense());
        Self { effectiveness, base: base * effectiveness }
    }

    /// The damage for a random factor of `roll`.
    pub fn damage(self, roll: f64) -> u32 {
        // The cast truncates, which rounds a positive number to the nearest after adding a half.
        ((self.base * roll + 0.5) as u32).max(1)
    }

    pub fn range(self) -> RangeInclusive<u32> {
        self.damage(LOWEST_ROLL)..=self.damage(HIGHEST_ROLL)
    }

    /// The damage of an average roll, unrounded.
    pub fn typical(self) -> f64 {
        self.base.max(1.0)
    }

    /// The roll from which a defender with `hp` faints, kept within the rolls there are.
    pub fn knockout_roll(self, hp: u16) -> f64 {
        if hp <= 1 {
            return LOWEST_ROLL;
        }
        ((f64::from(hp) - 0.5) / self.base).clamp(LOWEST_ROLL, HIGHEST_ROLL)
    }
}

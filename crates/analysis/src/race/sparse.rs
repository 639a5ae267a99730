//! A distribution as hash tables, for when few damage totals can occur.

use battle_core::budget::Budget;
use battle_core::tally::{Landing, Tally};
use battle_core::{Battle, Error};

use super::distribution::{Distribution, Moments};

impl Distribution for Tally<f64> {
    fn advance(
        &mut self,
        battle: &Battle,
        level: u32,
        file_under: &dyn Fn(u64) -> u64,
        budget: &mut Budget,
    ) -> Result<f64, Error> {
        let land = |pp| Landing::anywhere(file_under(pp));
        Tally::advance(self, battle, level, budget, |branch| branch.chance_f64(), land)?;
        Ok(self.take_knockouts())
    }

    fn pp_values(&self) -> Vec<u64> {
        Tally::pp_values(self).collect()
    }

    fn take_row(&mut self, pp: u64) -> Moments {
        Moments::of(Tally::take_row(self, pp))
    }

    fn trim(&mut self, allowance: f64) -> f64 {
        self.drop_below(allowance / self.states() as f64)
    }

    fn total(&self) -> Moments {
        Moments::of(self.cells().map(|(dealt, &chance)| (dealt, chance)))
    }
}

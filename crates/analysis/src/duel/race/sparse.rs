//! A distribution as hash tables, for when few damage totals can occur.

use battle_core::budget::Budget;
use battle_core::tally::{Landing, Tally};
use battle_core::{Battle, Error, Side};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::distribution::{Bins, Distribution, Moments};

pub(super) struct Sparse {
    tally: Tally<f64>,
    /// The damage total of each bin, in the order met.
    totals: IndexSet<u32, FxBuildHasher>,
}

impl Sparse {
    pub fn new(battle: &Battle, side: Side) -> Self {
        Self { tally: Tally::new(battle, side, 1.0), totals: IndexSet::default() }
    }
}

/// Nearly every total has been met before, and finding one is much quicker than inserting it.
#[inline]
fn bin_of(totals: &mut IndexSet<u32, FxBuildHasher>, dealt: u32) -> usize {
    totals.get_index_of(&dealt).unwrap_or_else(|| totals.insert_full(dealt).0)
}

impl Distribution for Sparse {
    fn advance(
        &mut self,
        battle: &Battle,
        level: u32,
        file_under: &dyn Fn(u64) -> u64,
        budget: &mut Budget,
    ) -> Result<f64, Error> {
        let land = |pp| Landing::anywhere(file_under(pp));
        self.tally.advance(battle, level, budget, |branch| branch.chance_f64(), land)?;
        Ok(self.tally.take_knockouts())
    }

    fn pp_values(&self) -> Vec<u64> {
        self.tally.pp_values().collect()
    }

    fn take_row(&mut self, pp: u64, mut bins: Option<&mut Bins>) -> Moments {
        Moments::of(self.tally.take_row(pp).inspect(|&(dealt, chance)| {
            if let Some(bins) = &mut bins {
                bins.add_one(bin_of(&mut self.totals, dealt), chance);
            }
        }))
    }

    fn trim(&mut self, allowance: f64) -> f64 {
        self.tally.drop_below(allowance / self.tally.states() as f64)
    }

    fn total(&self) -> Moments {
        Moments::of(self.tally.cells().map(|(dealt, &chance)| (dealt, chance)))
    }

    fn add_to(&mut self, bins: &mut Bins, weight: f64) {
        for (dealt, &chance) in self.tally.cells() {
            bins.add_one(bin_of(&mut self.totals, dealt), weight * chance);
        }
    }

    fn totals(&self, bins: Bins, _: &mut Budget) -> Vec<(u32, f64)> {
        bins.filled(|bin| self.totals[bin])
    }
}

//! How much damage a fighter had dealt when it fell, which says how much HP the winner kept.

use std::mem::take;

use battle_core::budget::Budget;

use super::distribution::{Bins, Distribution, Moments};

/// The fighter's states, each weighted by the foe's chance of a knock-out while it was in them.
///
/// The weights wait until those states are about to change, so a fighter that has stopped costs
/// nothing however long its foe takes.
#[derive(Default)]
pub(super) struct Defeats {
    fallen: Bins,
    /// The states that have left the distribution, as they will deal no more damage.
    spent: Bins,
    /// The weight that is still owed to the distribution, and to `spent`.
    owed_to_live: f64,
    owed_to_spent: f64,
}

impl Defeats {
    /// Records the foe's chance of a knock-out on one turn.
    pub fn record(&mut self, knockout: f64) {
        self.owed_to_live += knockout;
        self.owed_to_spent += knockout;
    }

    /// Must be called before `live` changes.
    pub fn settle_live(&mut self, live: &mut dyn Distribution) {
        if self.owed_to_live > 0.0 {
            live.add_to(&mut self.fallen, take(&mut self.owed_to_live));
        }
    }

    /// [`Distribution::take_row`], keeping track of the states that leave.
    pub fn take_row(&mut self, live: &mut dyn Distribution, pp: u64) -> Moments {
        self.settle_spent();
        live.take_row(pp, Some(&mut self.spent))
    }

    fn settle_spent(&mut self) {
        if self.owed_to_spent > 0.0 {
            self.fallen.add(0, &self.spent.0, take(&mut self.owed_to_spent));
        }
    }

    /// The chance that the foe, starting on `foe_hp`, wins with each amount left, ascending.
    pub fn winners_hp(
        mut self,
        live: &mut dyn Distribution,
        foe_hp: u32,
        budget: &mut Budget,
    ) -> Vec<(u32, f64)> {
        self.settle_live(live);
        self.settle_spent();
        let totals = live.totals(self.fallen, budget).into_iter();
        let mut chances: Vec<_> = totals.map(|(dealt, chance)| (foe_hp - dealt, chance)).collect();
        chances.sort_unstable_by_key(|&(hp, _)| hp);
        chances
    }
}

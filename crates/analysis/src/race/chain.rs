//! One fighter's chances over (own PP, damage dealt), stored densely or sparsely.

use std::ops::Add;

use battle_core::budget::Budget;
use battle_core::tally::{Landing, Tally};
use battle_core::{Battle, Error, Side};
use battle_solve::fraction::gcd;

use super::dense::Dense;

/// A set of states: their chance, and their damage dealt weighted by it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mass {
    pub chance: f64,
    pub dealt: f64,
}

impl Add for Mass {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { chance: self.chance + other.chance, dealt: self.dealt + other.dealt }
    }
}

impl Mass {
    fn of(cells: impl Iterator<Item = (u32, f64)>) -> Self {
        let cells = cells.map(|(dealt, chance)| Self { chance, dealt: chance * f64::from(dealt) });
        cells.fold(Self::default(), Add::add)
    }
}

pub(super) trait Chain {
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
    fn take_row(&mut self, pp: u64) -> Mass;
    /// May drop unlikely states worth up to `allowance` in all, and returns their chance.
    fn trim(&mut self, allowance: f64) -> f64;
    fn total(&self) -> Mass;
}

/// Arrays, unless few of their cells could ever be used, as with hits of 70,001 and 99,991.
pub(super) fn new(battle: &Battle, side: Side) -> Box<dyn Chain> {
    /// About how many array cells cost as much as one entry of a hash table.
    const SPARSE_COST: usize = 24;

    let foe_hp = battle.fighter(side.foe()).hp();
    let outcomes = battle.fighter(side).attacks().iter().flat_map(|attack| attack.outcomes());
    let mut damages: Vec<_> =
        outcomes.map(|o| o.damage).filter(|d| (1..foe_hp).contains(d)).collect();
    damages.sort_unstable();
    damages.dedup();
    let unit = damages.iter().fold(0, |unit, &damage| gcd(unit, damage.into())) as u32;
    let unit = if unit == 0 { foe_hp } else { unit };
    let width = foe_hp.div_ceil(unit) as usize;

    let mut is_reachable = vec![false; width];
    let (mut pending, mut reachable) = (vec![0], 1);
    while let Some(total) = pending.pop().filter(|_| reachable * SPARSE_COST < width) {
        for next in damages.iter().map(|damage| total + (damage / unit) as usize) {
            if next < width && !std::mem::replace(&mut is_reachable[next], true) {
                reachable += 1;
                pending.push(next);
            }
        }
    }
    if reachable * SPARSE_COST < width {
        Box::new(Tally::new(battle, side, 1.0))
    } else {
        Box::new(Dense::new(battle.start().pp[side], foe_hp, unit))
    }
}

impl Chain for Tally<f64> {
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

    fn take_row(&mut self, pp: u64) -> Mass {
        Mass::of(Tally::take_row(self, pp))
    }

    fn trim(&mut self, allowance: f64) -> f64 {
        self.drop_below(allowance / self.states() as f64)
    }

    fn total(&self) -> Mass {
        Mass::of(self.cells().map(|(dealt, &chance)| (dealt, chance)))
    }
}

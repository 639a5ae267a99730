//! Says what makes a fight too large for best play.

use std::hash::Hash;

use battle_solve::lattice::Sprawl;
use rustc_hash::FxHashSet;

use super::dense::Dense;
use super::position::Position;
use super::register;
use crate::budget::Budget;
use crate::error::Multiplier;
use crate::{Error, Job};

impl Dense<'_> {
    /// The refusal of a fight that sprawls, where `position` finds the one in a key.
    pub fn refusal<K>(&self, sprawl: &Sprawl<K>, position: impl Fn(&K) -> &Position) -> Error {
        let (encounter, keys) = (self.encounter, || sprawl.keys.iter().map(&position));
        let seen = |index: usize| distinct(keys().map(|key| key.registers[index]));
        let stats = encounter.shown().map(|(fighter, index, name)| {
            let counted = self.relays.0.iter().position(|relay| relay.contains(&(index as u32)));
            let values = counted.map_or_else(|| seen(index), |axis| sprawl.counters[axis].into());
            Multiplier { fighter: Some(encounter.name(fighter).into()), name: name.into(), values }
        });
        let longest = keys().map(|key| key.order.len()).max();
        let orders = keys().map(|key| &key.order).filter(|order| Some(order.len()) == longest);
        let shared = [("round", seen(register::ROUND)), ("turn order", distinct(orders))]
            .map(|(name, values)| Multiplier { fighter: None, name: name.into(), values });
        let mut found: Vec<_> = stats.chain(shared).filter(|one| one.values > 1).collect();
        found.sort_by_key(|one| std::cmp::Reverse(one.values));

        let mut error = Budget::new(Job::OptimalPlay, &self.limits).exceeded(sprawl.limit);
        if let Error::TooLarge { multipliers, .. } = &mut error {
            *multipliers = found;
        }
        error
    }
}

fn distinct<T: Eq + Hash>(values: impl Iterator<Item = T>) -> u64 {
    values.collect::<FxHashSet<_>>().len() as u64
}

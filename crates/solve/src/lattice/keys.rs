//! Numbers a lattice's keys as they are met.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::model::{Flow, Kind, Lattice};
use crate::cost;

pub(super) struct Keys<'g, L: Lattice> {
    pub lattice: &'g L,
    keys: IndexSet<L::Key, FxBuildHasher>,
    kinds: Vec<Kind>,
}

impl<'g, L: Lattice> Keys<'g, L> {
    pub fn new(lattice: &'g L) -> Self {
        Self { lattice, keys: IndexSet::default(), kinds: Vec::new() }
    }

    pub fn number(&mut self, key: L::Key) -> u32 {
        let (number, is_new) = self.keys.insert_full(key);
        if is_new {
            self.kinds.push(self.lattice.kind(&self.keys[number]));
        }
        number as u32
    }

    /// The same flows, leading to keys by their numbers.
    pub fn numbered<C>(&mut self, flows: Vec<Flow<L::Key, C>>) -> Vec<Flow<u32, C>> {
        let numbered = flows.into_iter().map(|flow| {
            let Flow { region, changes, chance, to, laps, option } = flow;
            Flow { region, changes, chance, to: self.number(to), laps, option }
        });
        numbered.collect()
    }

    pub fn key(&self, number: u32) -> &L::Key {
        &self.keys[number as usize]
    }

    #[inline]
    pub fn kind(&self, number: u32) -> Kind {
        self.kinds[number as usize]
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn bytes(&self) -> u64 {
        self.len() as u64 * (self.lattice.key_bytes() + 2 * cost::ENTRY_BYTES)
    }
}

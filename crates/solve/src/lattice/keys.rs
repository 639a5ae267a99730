//! Numbers a lattice's keys as they are met.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::model::{AXES, Flow, Kind, Lattice, Point};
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
        // Neighbours mostly lead to the same key, and comparing is quicker than hashing.
        let mut last = 0;
        let mut number = |to| {
            if self.keys.get_index(last as usize) != Some(&to) {
                last = self.number(to);
            }
            last
        };
        flows.into_iter().map(|flow| flow.map(&mut number, |chance| chance)).collect()
    }

    pub fn find(&self, key: &L::Key) -> Option<u32> {
        self.keys.get_index_of(key).map(|number| number as u32)
    }

    /// The share of what flows to a position that arrives, which at a gate may be less than all.
    pub fn share(&self, number: u32, point: Point) -> f64 {
        let (key, mut chance) = (self.key(number), [1.0]);
        self.lattice.admit(key, point, &point[AXES - 1..], &mut chance);
        chance[0]
    }

    pub fn admits(&self, number: u32, point: Point) -> bool {
        self.share(number, point) > 0.0
    }

    pub fn part(&self, number: u32) -> usize {
        self.lattice.part(self.key(number))
    }

    pub fn is_end(&self, number: u32) -> bool {
        matches!(self.kind(number), Kind::End(_))
    }

    pub fn is_lost(&self, number: u32) -> bool {
        self.lattice.is_lost(self.key(number))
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

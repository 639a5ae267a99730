//! Numbers small values as they are met, in a third of the memory of an `IndexSet`.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

pub(crate) struct Numbering<T> {
    pub values: Vec<T>,
    /// A hash table with linear probing, at most half full. An entry is a number plus 1 in its low
    /// bits, and in the rest more of the hash, which spares most looks at `values`.
    slots: Vec<u32>,
}

impl<T: Eq + Hash> Numbering<T> {
    pub fn new() -> Self {
        Self { values: Vec::new(), slots: vec![0; 64] }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&*self.values) + size_of_val(&*self.slots)) as u64
    }

    /// There may be at most 2^31 values.
    #[inline]
    pub fn number(&mut self, value: T) -> u32 {
        let (mut at, tag) = self.home(&value);
        let mask = self.slots.len() - 1;
        while self.slots[at] != 0 {
            let number = (self.slots[at] ^ tag) as usize;
            if number <= mask && self.values[number - 1] == value {
                return number as u32 - 1;
            }
            at = (at + 1) & mask;
        }
        self.values.push(value);
        self.slots[at] = tag | self.values.len() as u32;
        if 2 * self.values.len() > self.slots.len() {
            self.grow();
        }
        self.values.len() as u32 - 1
    }

    /// Where the search for a value starts, and the high bits of its entry.
    #[inline]
    fn home(&self, value: &T) -> (usize, u32) {
        let hash = FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = self.slots.len().ilog2();
        ((hash >> (64 - bits)) as usize, (hash << bits) as u32)
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![0; 2 * self.slots.len()];
        for (value, number) in self.values.iter().zip(1..) {
            let (mut at, tag) = self.home(value);
            while self.slots[at] != 0 {
                at = (at + 1) & (self.slots.len() - 1);
            }
            self.slots[at] = tag | number;
        }
    }
}

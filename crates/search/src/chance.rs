//! Exact path probabilities at the price of a table look-up.
//!
//! Millions of paths share a few hundred probabilities, so each product is worked out once.

use std::cmp::Ordering;
use std::ops::Deref;
use std::rc::Rc;

use battle_core::{Branch, Outcome, Probability};
use battle_solve::cost::{self, bytes_of};
use rustc_hash::FxHashMap;

/// The tables are emptied at this size, so that memory does not grow with the paths seen.
const MAX_TABLE_BYTES: u64 = 8 << 20;

/// An exact probability that many nodes share. It dereferences to a [`Probability`].
#[derive(Clone, Debug)]
pub struct SharedChance(Rc<Entry>);

#[derive(Debug)]
struct Entry {
    exact: Probability,
    /// The natural logarithm, which cannot underflow.
    ln: f64,
    id: u64,
}

impl SharedChance {
    /// Within one query, equal ids mean equal values: a key for caching a formatted value.
    #[inline]
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// A value that is never multiplied again. Its `id` must be unique within the query.
    pub(crate) fn alone(exact: Probability, id: u64) -> Self {
        Self(Rc::new(Entry { exact, ln: 0.0, id }))
    }

    pub(crate) fn ln(&self) -> f64 {
        self.0.ln
    }

    pub(crate) fn bytes(&self) -> u64 {
        2 * bytes_of(self.denominator()) + cost::HEAP_BYTES + 2 * cost::WORD_BYTES
    }

    /// The exact order of two products; floats decide only where rounding cannot matter.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let (a, b) = (self.0.ln, other.0.ln);
        if self.id() == other.id() {
            Ordering::Equal
        } else if (a - b).abs() > 1e-9 * (1.0 + a.abs()) {
            a.total_cmp(&b)
        } else {
            self.0.exact.cmp(&other.0.exact)
        }
    }
}

impl Deref for SharedChance {
    type Target = Probability;

    fn deref(&self) -> &Probability {
        &self.0.exact
    }
}

/// Remembers the products of probabilities and the branches of one battle.
#[derive(Default)]
pub(crate) struct Products {
    by_factors: FxHashMap<(u64, *const Outcome, u32), SharedChance>,
    by_value: FxHashMap<Probability, SharedChance>,
    table_bytes: u64,
    last_id: u64,
    /// Steps of work spent on products that had to be worked out.
    pub work: u64,
}

impl Products {
    pub fn one() -> SharedChance {
        SharedChance::alone(Probability::ONE, 0)
    }

    #[inline(always)]
    pub fn times(&mut self, path: &SharedChance, branch: &Branch<'_>) -> SharedChance {
        let factors = (path.id(), std::ptr::from_ref(branch.outcome), branch.choice.out_of);
        if let Some(product) = self.by_factors.get(&factors) {
            return product.clone();
        }
        let product = self.work_out(path, branch);
        self.by_factors.insert(factors, product.clone());
        product
    }

    #[cold]
    fn work_out(&mut self, path: &SharedChance, branch: &Branch<'_>) -> SharedChance {
        if self.table_bytes > MAX_TABLE_BYTES {
            *self = Self { last_id: self.last_id, work: self.work, ..Self::default() };
        }
        // The other factor is small, so this is a pass to multiply and a pass to hash.
        self.work += cost::FRACTION + 2 * cost::ARITHMETIC * path.bytes();
        self.table_bytes += 2 * cost::ENTRY_BYTES;
        let product = self.by_value.entry(&**path * &branch.chance()).or_insert_with_key(|exact| {
            self.last_id += 1;
            self.table_bytes += 2 * path.bytes();
            let ln = path.0.ln + branch.chance_f64().ln();
            SharedChance(Rc::new(Entry { exact: exact.clone(), ln, id: self.last_id }))
        });
        product.clone()
    }
}

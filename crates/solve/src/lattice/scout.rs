//! Works out layers on all cores before they are asked for.
//!
//! A propagation meets few new keys at a time, so on its own it would leave the other cores idle. Nothing is
//! charged for until it is taken, and so no figure depends on how far the scout got.

use std::sync::{Mutex, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::keys::Keys;
use super::model::{Kind, Lattice, Layer};
use crate::{Meter, cores, cost};

/// The most work that may lie unused. Many games name keys that they never come to, so nor may it be
/// more than was put to use.
const MOST_UNUSED: u64 = 20_000_000;

/// A key that takes less than this is not worth a guess.
const COSTLY: u64 = 400 * cost::ALLOCATION;

/// A game that has taken less than this may be solved before other threads would have started.
const WARM_WORK: u64 = 200_000;

pub(super) type LayerOf<L> = Layer<<L as Lattice>::Key, f64>;

pub(super) struct Scout<L: Lattice> {
    found: IndexMap<L::Key, Option<LayerOf<L>>, FxBuildHasher>,
    /// By number, whether a key has been asked for.
    is_taken: Vec<bool>,
    unused_work: u64,
    used_work: u64,
    /// The work of the last key, which is the best guess at that of the next.
    pub last_work: u64,
}

impl<L: Lattice> Scout<L> {
    pub fn new() -> Self {
        Self {
            found: IndexMap::default(),
            is_taken: Vec::new(),
            unused_work: 0,
            used_work: 0,
            last_work: 0,
        }
    }

    /// If it is worth it, works out the keys that are `due`, and some that they lead to. Any that fails is
    /// left for its own turn.
    pub fn run_ahead(&mut self, keys: &Keys<'_, L>, due: &[u32], meter: &Meter) {
        let Self { found, is_taken, unused_work, used_work, last_work } = self;
        let (allowed, first) = (MOST_UNUSED.min(*used_work), found.len());
        if *last_work < COSTLY || *used_work < WARM_WORK || *unused_work > allowed / 2 {
            return;
        }
        due.iter().for_each(|&key| _ = found.entry(keys.key(key).clone()).or_default());
        let (due, max_work) = (first..found.len(), meter.work_left().min(MOST_UNUSED));
        let is_open = |key: &&L::Key| {
            let is_taken =
                keys.find(key).is_some_and(|at| is_taken.get(at as usize) == Some(&true));
            !is_taken && !matches!(keys.lattice.kind(key), Kind::End(_))
        };
        let shared = Mutex::new((&mut *found, unused_work));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        cores::cascade(due.clone(), &|at| {
            let key = match &*lock() {
                (_, unused) if at >= due.end && **unused > allowed => return 0..0,
                (found, _) => found.keys()[at].clone(),
            };
            let max_work = if at < due.end { max_work } else { max_work.min(allowed) };
            let Ok(layer) = keys.lattice.layer(&key, max_work) else {
                *lock().1 += max_work;
                return 0..0;
            };
            let mut next = Vec::from_iter(layer.flows.iter().map(|flow| &flow.to));
            next.dedup();
            next.retain(is_open);
            let (found, unused) = &mut *lock();
            let known = found.len();
            next.into_iter().for_each(|key| _ = found.entry(key.clone()).or_default());
            **unused += layer.work;
            found[at] = Some(layer);
            known..found.len()
        });
        found.retain(|_, layer| layer.is_some());
    }

    /// The layer of a key, if it has been worked out.
    pub fn take(&mut self, number: u32, key: &L::Key) -> Option<LayerOf<L>> {
        self.is_taken.resize(self.is_taken.len().max(number as usize + 1), false);
        self.is_taken[number as usize] = true;
        let layer = self.found.swap_remove(key)??;
        self.unused_work -= layer.work;
        Some(layer)
    }

    /// Notes the work of a key that is now in use, whoever worked it out.
    pub fn note(&mut self, work: u64) {
        (self.last_work, self.used_work) = (work.max(1), self.used_work.saturating_add(work));
    }
}

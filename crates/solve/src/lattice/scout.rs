//! Works out keys on all cores before they are asked for.
//!
//! A solver meets few new keys at a time, so on its own it would leave the other cores idle. Nothing is
//! charged for until it is taken, and so no figure depends on how far the scout got.

use std::sync::{Mutex, PoisonError};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::keys::Keys;
use super::model::{Kind, Lattice, Menu};
use crate::{Meter, cores, cost};

/// The most work that may lie unused, beside that of keys which are due.
pub(super) const AHEAD_WORK: u64 = 20_000_000;

/// A key that takes less than this is not worth handing to another thread by itself.
const COSTLY: u64 = 100 * cost::ALLOCATION;

/// A game that has taken less than this may be solved before other threads would have started.
const WARM_WORK: u64 = 300_000;

/// Works out a key within so much work. One that fails is left for its own turn.
pub(super) type Explore<'a, K> = &'a (dyn Fn(&K, u64) -> Option<Menu<K, f64>> + Sync);

pub(super) struct Scout<K> {
    found: IndexMap<K, Option<Menu<K, f64>>, FxBuildHasher>,
    /// By number, whether a key has been asked for.
    is_taken: Vec<bool>,
    unused_work: u64,
    used_work: u64,
    /// The work of the last key, which is the best guess at that of the next.
    pub last_work: u64,
}

impl<K: Clone + Eq + std::hash::Hash + Send + Sync> Scout<K> {
    pub fn new() -> Self {
        Self {
            found: IndexMap::default(),
            is_taken: Vec::new(),
            unused_work: 0,
            used_work: 0,
            last_work: 0,
        }
    }

    pub fn has(&self, key: &K) -> bool {
        self.found.contains_key(key)
    }

    /// Whether keys cost enough for [`Self::run_ahead`].
    pub fn is_ready(&self) -> bool {
        self.last_work >= COSTLY && self.used_work >= WARM_WORK
    }

    /// Works out the keys that are `due`, and while little lies unused, those that they lead to.
    pub fn run_ahead<L: Lattice<Key = K>>(
        &mut self,
        keys: &Keys<'_, L>,
        due: &[u32],
        meter: &Meter,
        explore: Explore<'_, K>,
    ) {
        let first = self.found.len();
        due.iter().for_each(|&key| _ = self.found.entry(keys.key(key).clone()).or_default());
        let (due, max_work) = (first..self.found.len(), meter.work_left().min(AHEAD_WORK));
        if due.is_empty() {
            return;
        }
        let Self { found, is_taken, unused_work, .. } = self;
        let is_open = |key: &K| {
            let is_taken =
                keys.find(key).is_some_and(|at| is_taken.get(at as usize) == Some(&true));
            !is_taken && !matches!(keys.lattice.kind(key), Kind::End(_))
        };
        let shared = Mutex::new((&mut *found, unused_work));
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        cores::cascade(due.clone(), &|at| {
            let key = match &*lock() {
                (_, unused) if at >= due.end && **unused > AHEAD_WORK => return 0..0,
                (found, _) => found.keys()[at].clone(),
            };
            let Some(menu) = explore(&key, max_work) else {
                *lock().1 += max_work;
                return 0..0;
            };
            let mut next = Vec::from_iter(menu.layer.flows.iter().map(|flow| &flow.to));
            next.dedup();
            next.retain(|key| is_open(key));
            let (found, unused) = &mut *lock();
            let known = found.len();
            **unused += menu.layer.work;
            for key in next.into_iter().filter(|_| **unused <= AHEAD_WORK) {
                if !found.contains_key(key) {
                    found.insert(key.clone(), None);
                }
            }
            found[at] = Some(menu);
            known..found.len()
        });
        found.retain(|_, menu| menu.is_some());
    }

    /// The menu of a key, if it has been worked out.
    pub fn take(&mut self, number: u32, key: &K) -> Option<Menu<K, f64>> {
        self.is_taken.resize(self.is_taken.len().max(number as usize + 1), false);
        self.is_taken[number as usize] = true;
        let menu = self.found.swap_remove(key)??;
        self.unused_work -= menu.layer.work;
        Some(menu)
    }

    /// Notes the work of a key that is now in use, whoever worked it out.
    pub fn note(&mut self, work: u64) {
        (self.last_work, self.used_work) = (work.max(1), self.used_work.saturating_add(work));
    }
}

//! Makes the blocks of one wave, on all cores if there is enough to do, and within the limits.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::atlas::is_worth_sharing;
use super::fill::{Filled, Order, Recipe, Workshop};
use super::model::Lattice;
use crate::{Exceeded, Meter, cores};

/// One for each thread.
#[derive(Default)]
pub(super) struct Workshops(Vec<Mutex<Workshop>>);

impl Workshops {
    /// Makes the block of each order that anything flows into, beside so many `bytes` of other things.
    pub fn fill<L: Lattice>(
        &mut self,
        orders: Vec<Order>,
        (weight, bytes): (u64, u64),
        recipe: &Recipe<'_, '_, L>,
        meter: &Meter,
    ) -> Result<impl Iterator<Item = Filled> + use<L>, Exceeded> {
        let is_shared = orders.len() > 1 && is_worth_sharing(weight);
        let count = if is_shared { cores::count() } else { 1 };
        self.0.resize_with(count.max(self.0.len()), Mutex::default);
        let bill = Bill {
            totals: [0, bytes].map(AtomicU64::new),
            limits: [meter.work_left(), recipe.max_bytes],
        };
        let filled = cores::map_if(is_shared, orders, |order| {
            let own = &self.0[cores::own().unwrap_or(0) % self.0.len()];
            own.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .make(order, recipe, |amounts| bill.allows(amounts))
        });
        let [work, bytes] = bill.totals.map(AtomicU64::into_inner);
        meter.fit(bytes)?;
        meter.spend(work)?;
        Ok(filled.into_iter().flatten())
    }
}

/// What some blocks that are made at once have come to, beside what they may.
struct Bill {
    /// Work, and then memory.
    totals: [AtomicU64; 2],
    limits: [u64; 2],
}

impl Bill {
    /// Adds a block, and gives `None` if that passes a limit.
    fn allows(&self, amounts: [u64; 2]) -> Option<()> {
        let within = [0, 1].map(|at| {
            let add = |total: u64| Some(total.saturating_add(amounts[at]));
            let before = self.totals[at].fetch_update(Relaxed, Relaxed, add);
            before.ok().and_then(add).is_some_and(|total| total <= self.limits[at])
        });
        (within == [true; 2]).then_some(())
    }
}

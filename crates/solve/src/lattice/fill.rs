//! Fills new blocks from those that flow into them, on all cores if there is enough to do.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use smallvec::SmallVec;

use super::atlas::{Atlas, is_worth_sharing};
use super::block::{Block, LAYOUT_WORK, Outline, Shape};
use super::layout::{Direction, Layout};
use super::model::Lattice;
use crate::{Exceeded, Meter, cores, cost};

/// How many buffers of spent blocks a thread keeps.
const SPARE_BUFFERS: usize = 4;

/// The allocator reuses buffers of fewer cells than this, but gives larger ones back to the system.
const LARGE: usize = 4096;

/// Making a block: its scales, its place in the tables of a level, and trimming it.
pub(super) const BLOCK_WORK: u64 = 6 * cost::ALLOCATION;

/// What a block's cells hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Load {
    /// The chance of each position.
    Chance,
    /// That, and in a second plane, that times the mean laps on the way there.
    ChanceAndLaps,
    /// 1 for a position that can be reached, which cannot underflow as a chance could.
    Presence,
}

impl Load {
    pub fn planes(self) -> usize {
        if self == Self::ChanceAndLaps { 2 } else { 1 }
    }
}

/// A block that is yet to be made.
#[derive(Default)]
pub(super) struct Order {
    pub key: u32,
    /// Each block that may flow into it, with the index of the operator.
    pub inflows: SmallVec<[(Arc<Block>, u32); 4]>,
    /// A rough guess at its work, made before its shape is known.
    pub weight: u64,
    /// How much may be trimmed away, if it is to be trimmed.
    pub negligible: Option<f64>,
}

impl Order {
    pub fn add(&mut self, source: &Arc<Block>, operator: u32) {
        self.weight += LAYOUT_WORK + source.shape.size as u64 * cost::ARITHMETIC;
        self.inflows.push((Arc::clone(source), operator));
    }
}

pub(super) struct Filled {
    pub block: Block,
    /// What trimming dropped.
    pub dropped: f64,
    /// The laps that began on the way to it.
    pub laps: f64,
    /// The id of each block that flowed into it, with the index of the operator.
    pub inflows: Inflows,
}

pub(super) type Inflows = SmallVec<[(usize, u32); 4]>;

/// The memory of a block of this shape. Past `u32::MAX` cells it can have none.
pub(super) fn bytes_of(shape: &Shape, load: Load) -> u64 {
    let Ok(size) = u32::try_from(shape.size) else { return u64::MAX };
    let words = u64::from(size) * load.planes() as u64 + 2 * shape.runs() as u64;
    words * cost::WORD_BYTES + (size_of::<Block>() + size_of::<Order>()) as u64
}

/// What some blocks that are made at once have come to, beside what they may.
struct Bill {
    /// Work, and then memory.
    totals: [AtomicU64; 2],
    limits: [u64; 2],
}

impl Bill {
    /// Adds a block, and says whether all are still within the limits.
    fn allows(&self, amounts: [u64; 2]) -> bool {
        let within = [0, 1].map(|at| {
            let add = |total: u64| Some(total.saturating_add(amounts[at]));
            let before = self.totals[at].fetch_update(Relaxed, Relaxed, add);
            before
                .ok()
                .and_then(add)
                .is_some_and(|total| total <= self.limits[at] && total < u64::MAX)
        });
        within == [true; 2]
    }
}

/// What each thread reuses.
#[derive(Default)]
pub(super) struct Workshops(Vec<Mutex<Workshop>>);

#[derive(Default)]
#[repr(align(128))]
struct Workshop {
    outline: Outline,
    layout: Layout,
    /// The cells of the sources that were last spent, which are still in the cache.
    spare: Vec<Vec<f64>>,
}

impl Workshops {
    /// Makes the block of each order that anything flows into, beside so many `bytes` of other things.
    pub fn fill<L: Lattice>(
        &mut self,
        orders: Vec<Order>,
        (weight, bytes): (u64, u64),
        rules: (&Atlas<'_, L>, Load),
        meter: &Meter,
    ) -> Result<impl Iterator<Item = Filled> + use<L>, Exceeded> {
        let is_shared = orders.len() > 1 && is_worth_sharing(weight);
        let count = if is_shared { cores::count() } else { 1 };
        self.0.resize_with(count.max(self.0.len()), Mutex::default);
        let bill = Bill {
            totals: [0, bytes].map(AtomicU64::new),
            limits: [meter.work_left(), meter.max_memory()],
        };
        let filled = cores::map_if(is_shared, orders, |mut order| {
            let own = &self.0[cores::own().unwrap_or(0) % self.0.len()];
            let mut own = own.lock().unwrap_or_else(PoisonError::into_inner);
            let (shape, work) = own.outline(&mut order, rules)?;
            bill.allows([work, bytes_of(&shape, rules.1)]).then(|| own.fill(order, shape, rules))
        });
        let [work, bytes] = bill.totals.map(AtomicU64::into_inner);
        meter.fit(bytes)?;
        meter.spend(work)?;
        Ok(filled.into_iter().flatten())
    }
}

impl Workshop {
    /// The shape of an order's block and the work of filling it, if anything flows there.
    fn outline<L: Lattice>(
        &mut self,
        order: &mut Order,
        (atlas, load): (&Atlas<'_, L>, Load),
    ) -> Option<(Shape, u64)> {
        let mut work = 0;
        order.inflows.retain(|(source, at)| {
            let operator = &atlas.chart(source.key).operators[*at as usize];
            let own = self.outline.add_image(&source.shape, operator);
            work += own;
            own > 0
        });
        let shape = (work > 0).then(|| self.outline.take_shape())?;
        let work = work + BLOCK_WORK + (shape.size as u64 / 2).saturating_mul(cost::ARITHMETIC);
        Some((shape, work.saturating_mul(load.planes() as u64)))
    }

    fn fill<L: Lattice>(
        &mut self,
        order: Order,
        mut shape: Shape,
        (atlas, load): (&Atlas<'_, L>, Load),
    ) -> Filled {
        let Order { key, inflows, negligible, .. } = order;
        let ids = inflows.iter().map(|(source, at)| (source.id, *at)).collect();
        let mut cells = self.zeros(shape.size * load.planes());
        shape.align(&cells);
        let (chances, with_laps) = cells.split_at_mut(shape.size);
        let (mut chance, mut dropped, mut laps) = (0.0, 0.0, 0.0);
        for (source, at) in inflows {
            let operator = &atlas.chart(source.key).operators[at as usize];
            let (before, before_with_laps) = source.cells.split_at(source.shape.size);
            self.layout.prepare(operator, [&source.shape, &shape], Direction::Forward);
            let (moved, new_laps) =
                (self.layout.apply(before, chances, 1.0), f64::from(operator.frame.laps));
            (chance, laps) = (chance + moved, laps + moved * new_laps);
            if load == Load::ChanceAndLaps {
                self.layout.apply(before_with_laps, with_laps, 1.0);
                if new_laps > 0.0 {
                    self.layout.apply(before, with_laps, new_laps);
                }
            }
            Arc::into_inner(source).into_iter().for_each(|spent| self.keep(spent.cells));
        }
        if load == Load::Presence {
            chances.iter_mut().for_each(|cell| *cell = f64::from(*cell > 0.0));
        }
        let (lattice, own_key) = (atlas.keys.lattice, atlas.keys.key(key));
        let is_gate = lattice.is_gate(own_key);
        if is_gate {
            for plane in [&mut *chances, with_laps].into_iter().filter(|it| !it.is_empty()) {
                shape.for_each_row(plane, |first, lasts, row| {
                    lattice.admit(own_key, first, lasts, row)
                });
            }
        }
        let (gains, negligible) = (atlas.gains(key), negligible.or(is_gate.then_some(0.0)));
        let mut amounts = None;
        if negligible.is_some() || !gains.is_empty() {
            let margins = shape.margins(chances);
            amounts = (!gains.is_empty()).then(|| gains.amounts(&shape, chances, Some(&margins)));
            if let Some(negligible) = negligible {
                (chance, dropped) = shape.trim((chances, &margins), negligible);
            }
        }
        Filled {
            block: Block { id: 0, key, shape, cells, chance, amounts },
            dropped,
            laps,
            inflows: ids,
        }
    }

    fn zeros(&mut self, count: usize) -> Vec<f64> {
        let fits = |cells: &Vec<f64>| (count..=count + count / 2).contains(&cells.capacity());
        let mut cells = match self.spare.iter().rposition(fits) {
            Some(at) => self.spare.remove(at),
            None => {
                // Spare buffers are not counted against the limit, so they must not pile up.
                self.spare.retain(|cells| cells.capacity() > count);
                // With a little room, it will do for the next level's block too.
                Vec::with_capacity(count + count / 8)
            }
        };
        cells.clear();
        cells.resize(count, 0.0);
        cells
    }

    fn keep(&mut self, cells: Vec<f64>) {
        if cells.capacity() >= LARGE {
            if self.spare.len() == SPARE_BUFFERS {
                self.spare.remove(0);
            }
            self.spare.push(cells);
        }
    }
}

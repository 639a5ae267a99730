//! Fills new blocks from those that flow into them, on all cores if there is enough to do.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use smallvec::SmallVec;

use super::atlas::{Atlas, is_worth_sharing};
use super::block::{Block, Outline, Shape};
use super::layout::{Direction, Layout};
use super::model::Lattice;

/// How many buffers of spent blocks a thread keeps.
const SPARE_BUFFERS: usize = 4;

/// The allocator reuses buffers of fewer cells than this, but gives larger ones back to the system.
const LARGE: usize = 4096;

/// About the work of finding where one operator takes a shape.
const OUTLINE_WORK: u64 = 4 * crate::cost::ALLOCATION;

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

/// A block that is yet to be filled.
#[derive(Default)]
pub(super) struct Order {
    pub key: u32,
    pub shape: Shape,
    /// Each block that flows into it, with the index of the operator.
    pub inflows: SmallVec<[(Arc<Block>, u32); 4]>,
    pub work: u64,
    /// How much may be trimmed away, if it is to be trimmed.
    pub negligible: Option<f64>,
}

pub(super) struct Filled {
    pub block: Block,
    /// What trimming dropped.
    pub dropped: f64,
    /// The laps that began on the way to it.
    pub laps: f64,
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
    /// Gives each order its shape.
    pub fn outline<L: Lattice>(&mut self, orders: &mut [Order], atlas: &Atlas<'_, L>) {
        let work = orders.iter().map(|order| order.inflows.len() as u64 * OUTLINE_WORK).sum();
        self.share(
            orders.iter_mut().collect(),
            work,
            |Workshop { outline, .. }, order: &mut Order| {
                for (source, at) in &order.inflows {
                    outline
                        .add_image(&source.shape, &atlas.chart(source.key).operators[*at as usize]);
                }
                order.shape = outline.take_shape();
            },
        );
    }

    pub fn fill<L: Lattice>(
        &mut self,
        orders: Vec<Order>,
        rules: (&Atlas<'_, L>, Load),
    ) -> Vec<Filled> {
        let work = orders.iter().map(|order| order.work).sum();
        self.share(orders, work, |workshop, order| workshop.fill(order, rules))
    }

    fn share<J: Send, T: Send>(
        &mut self,
        jobs: Vec<J>,
        work: u64,
        run: impl Fn(&mut Workshop, J) -> T + Sync,
    ) -> Vec<T> {
        let is_shared = jobs.len() > 1 && is_worth_sharing(work);
        let count = if is_shared { rayon::current_num_threads() } else { 1 };
        self.0.resize_with(count.max(self.0.len()), Mutex::default);
        let run = |job| {
            let own = &self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()];
            run(&mut own.lock().unwrap_or_else(PoisonError::into_inner), job)
        };
        match is_shared {
            true => {
                let most = jobs.len().div_ceil(16 * count);
                jobs.into_par_iter().with_max_len(most).map(run).collect()
            }
            false => jobs.into_iter().map(run).collect(),
        }
    }
}

impl Workshop {
    fn fill<L: Lattice>(&mut self, order: Order, (atlas, load): (&Atlas<'_, L>, Load)) -> Filled {
        let Order { key, mut shape, inflows, negligible, .. } = order;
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
        Filled { block: Block { id: 0, key, shape, cells, chance, amounts }, dropped, laps }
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

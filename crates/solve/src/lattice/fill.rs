//! Makes a new block from those that flow into it.

use std::sync::Arc;

use smallvec::SmallVec;

use super::atlas::Atlas;
use super::block::{Block, Shape};
use super::gains::Gains;
use super::layout::{Direction, Layout};
use super::model::Lattice;
use super::operator::Operator;
use super::outline::{LAYOUT_WORK, Outline};
use super::product::Product;
use super::scale::Scale;
use crate::cost;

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
    pub inflows: Sources,
    /// A rough guess at its work, made before its shape is known.
    pub weight: u64,
    /// How much may be trimmed away, if it is to be trimmed.
    pub negligible: Option<f64>,
}

impl Order {
    pub fn add(&mut self, source: &Arc<Block>, operator: u32) {
        self.weight += LAYOUT_WORK + source.numbers() as u64 * cost::ARITHMETIC;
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

impl Filled {
    fn count(&mut self, moved: f64, operator: &Operator) {
        self.block.chance += moved;
        self.laps += moved * f64::from(operator.frame.laps);
    }

    /// Works out its gains while it is in the cache, and trims it if it is to be.
    fn finish(&mut self, gains: &Gains, negligible: Option<f64>, slack: f64) {
        let block = &mut self.block;
        let needs_margins = block.product.is_none() && (negligible.is_some() || !gains.is_empty());
        let margins = needs_margins.then(|| block.shape.margins(&block.cells));
        block.amounts = (!gains.is_empty()).then(|| gains.amounts(block, margins.as_ref()));
        let Block { shape, cells, product, chance, .. } = block;
        (*chance, self.dropped) = match (negligible, product, margins) {
            (Some(negligible), Some(product), _) => product.trim(shape, negligible, slack),
            (Some(negligible), _, Some(margins)) => {
                shape.trim(&margins, negligible, |part| part.total(cells))
            }
            _ => (*chance, 0.0),
        };
    }
}

type Sources = SmallVec<[(Arc<Block>, u32); 4]>;
pub(super) type Inflows = SmallVec<[(usize, u32); 4]>;

/// The memory of a block of this shape, with so many numbers. Past `u32::MAX` cells it can have none.
pub(super) fn bytes_of(shape: &Shape, numbers: usize) -> u64 {
    if u32::try_from(shape.size).is_err() {
        return u64::MAX;
    }
    (numbers + 2 * shape.runs()) as u64 * cost::WORD_BYTES
        + (size_of::<Block>() + size_of::<Order>()) as u64
}

/// What all the blocks of a wave are made by.
pub(super) struct Recipe<'a, 'g, L: Lattice> {
    pub atlas: &'a Atlas<'g, L>,
    pub load: Load,
    /// The [slack](super::product::slack) of products.
    pub slack: f64,
    /// The most memory that they may take in all.
    pub max_bytes: u64,
}

/// What a thread reuses from block to block.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Workshop {
    outline: Outline,
    layout: Layout,
    /// Products whose sum is to flow into the block at hand.
    terms: Vec<Product>,
    /// The cells of the sources that were last spent, which are still in the cache.
    spare: Vec<Vec<f64>>,
}

impl Workshop {
    /// An order's block, if anything flows there and `charge` allows its work and its memory. It is
    /// charged the same whether others have been allowed or not.
    pub fn make<L: Lattice>(
        &mut self,
        order: Order,
        recipe: &Recipe<'_, '_, L>,
        charge: impl FnOnce([u64; 2]) -> Option<()>,
    ) -> Option<Filled> {
        let (Order { key, mut inflows, negligible, .. }, &Recipe { atlas, load, slack, max_bytes }) =
            (order, recipe);
        let mut work = 0;
        inflows.retain(|(source, at)| {
            let own = self.outline.add_image(source, atlas.operator(source.key, *at));
            work += own;
            own > 0
        });
        let shape = (work > 0).then(|| self.outline.take_shape())?;
        let places = shape.scales.iter().map(Scale::len).sum();
        let (work, least_bytes) =
            ((work + BLOCK_WORK) * load.planes() as u64, bytes_of(&shape, places));
        if least_bytes > max_bytes {
            return charge([work, least_bytes]).and(None);
        }
        let block = Block {
            id: 0,
            key,
            shape,
            cells: Vec::new(),
            product: None,
            chance: 0.0,
            amounts: None,
        };
        let ids = inflows.iter().map(|(source, at)| (source.id, *at)).collect();
        let mut filled = Filled { block, dropped: 0.0, laps: 0.0, inflows: ids };

        self.terms.clear();
        inflows.retain(|(source, at)| {
            let (Some(product), operator) = (&source.product, atlas.operator(source.key, *at))
            else {
                return true;
            };
            if let Some(image) = product.image(operator, [&source.shape, &filled.block.shape]) {
                filled.count(image.mass, operator);
                image.join(&mut self.terms, slack);
            }
            false
        });
        let is_gate = atlas.keys.lattice.is_gate(atlas.keys.key(key));
        if inflows.is_empty() && self.terms.len() == 1 && !is_gate && !atlas.keys.is_end(key) {
            charge([work, least_bytes])?;
            filled.block.product = self.terms.pop();
        } else {
            let cells = filled.block.shape.size * load.planes();
            let passes = (1 + 2 * self.terms.len() as u64) * cost::ARITHMETIC;
            charge([work + cells as u64 * passes / 2, bytes_of(&filled.block.shape, cells)])?;
            self.fill(&mut filled, inflows, recipe);
        }
        filled.finish(atlas.gains(key), negligible.or(is_gate.then_some(0.0)), slack);
        Some(filled)
    }

    /// Gives a block its cells: the sum of the terms at hand, and of what flows from blocks that have cells.
    fn fill<L: Lattice>(
        &mut self,
        filled: &mut Filled,
        inflows: Sources,
        &Recipe { atlas, load, .. }: &Recipe<'_, '_, L>,
    ) {
        let mut cells = self.zeros(filled.block.shape.size * load.planes());
        filled.block.shape.align(&cells);
        let (chances, with_laps) = cells.split_at_mut(filled.block.shape.size);
        self.terms.iter().for_each(|term| term.add_to(&filled.block.shape, chances));
        for (source, at) in inflows {
            let operator = atlas.operator(source.key, at);
            let (before, before_with_laps) = source.cells.split_at(source.shape.size);
            self.layout.prepare(operator, [&source.shape, &filled.block.shape], Direction::Forward);
            filled.count(self.layout.apply(before, chances, 1.0), operator);
            if load == Load::ChanceAndLaps {
                self.layout.apply(before_with_laps, with_laps, 1.0);
                if operator.frame.laps > 0 {
                    self.layout.apply(before, with_laps, operator.frame.laps.into());
                }
            }
            Arc::into_inner(source).into_iter().for_each(|spent| self.keep(spent.cells));
        }
        if load == Load::Presence {
            chances.iter_mut().for_each(|cell| *cell = f64::from(*cell > 0.0));
        }
        let (lattice, key) = (atlas.keys.lattice, atlas.keys.key(filled.block.key));
        for plane in
            [chances, with_laps].into_iter().filter(|it| !it.is_empty() && lattice.is_gate(key))
        {
            filled
                .block
                .shape
                .for_each_row(plane, |first, lasts, row| lattice.admit(key, first, lasts, row));
        }
        filled.block.cells = cells;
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

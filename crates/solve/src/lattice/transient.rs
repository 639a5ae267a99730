//! Transient propagation: moves probability forwards, a level at a time.
//!
//! It is held as blocks, or while keys have only a few positions each, as a sparse vector.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::atlas::Atlas;
use super::block::{Block, Shape};
use super::fill::{BLOCK_WORK, Filled, Inflows, Load, Order, Recipe, bytes_of};
use super::gains::Sums;
use super::model::{Kind, Lattice, Point, Region};
use super::outline::Outline;
use super::product::slack;
use super::states::{FEW_POSITIONS, States};
use super::wave::Workshops;
use crate::graph::Graph;
use crate::sparse::{Atom, MAX_WAVES, Sparse};
use crate::{Exceeded, Failure, Meter, Options, cost};

/// A block as it is remembered for going backwards.
pub(super) struct Record {
    pub key: u32,
    pub level: u32,
    pub shape: Shape,
    pub inflows: Inflows,
}

/// By key.
type Orders = IndexMap<u32, Order, FxBuildHasher>;

pub(super) struct Propagation<'g, L: Lattice> {
    pub atlas: Atlas<'g, L>,
    pub meter: Meter,
    pub level: u32,
    /// The blocks at which the game goes on. There are none while `sparse` holds anything.
    pub live: Vec<Block>,
    sparse: Sparse,
    graph: Graph,
    states: States,
    /// The chance of all that was trimmed away.
    pub dropped: f64,
    /// The part of that which came to keys that are [lost](Lattice::is_lost).
    pub lost: f64,
    /// The laps that have begun, weighted by their chances.
    pub laps: f64,
    /// The game's own sums, but for what has left the states of `sparse`, which is in `visits`.
    pub sums: Sums,
    visits: Vec<f64>,
    pub history: Option<Vec<Record>>,
    /// While this is set, it stops as if out of work rather than move blocks, and clears it.
    pub keeps_sparse: bool,
    pub load: Load,
    blocks_made: usize,
    history_bytes: u64,
    workshops: Workshops,
    outline: Outline,
}

impl<'g, L: Lattice> Propagation<'g, L> {
    pub fn new(lattice: &'g L, options: &Options, load: Load) -> Self {
        Self {
            atlas: Atlas::new(lattice),
            meter: Meter::new(options),
            level: 0,
            live: Vec::new(),
            sparse: Sparse::new(load == Load::ChanceAndLaps),
            graph: Graph::default(),
            states: States::default(),
            dropped: 0.0,
            lost: 0.0,
            laps: 0.0,
            sums: Sums::default(),
            visits: Vec::new(),
            history: None,
            keeps_sparse: false,
            load,
            blocks_made: 0,
            history_bytes: 0,
            workshops: Workshops::default(),
            outline: Outline::default(),
        }
    }

    /// Begins again with another load, keeping what is known of the game and the work spent.
    pub fn restart(&mut self, load: Load) {
        (self.level, self.dropped, self.laps, self.load) = (0, 0.0, 0.0, load);
        (self.lost, self.sums, self.visits) = (0.0, Sums::default(), Vec::new());
        self.blocks_made = 0;
        self.live.clear();
        self.sparse = Sparse::new(load == Load::ChanceAndLaps);
    }

    /// Spreads all probability evenly over some positions, and returns the id of each one's block.
    pub fn seed(&mut self, positions: &[(L::Key, Point)]) -> Result<Vec<usize>, Exceeded> {
        let share = 1.0 / positions.len() as f64;
        let number = |(key, point): &(L::Key, _)| (self.atlas.keys.number(key.clone()), *point);
        let positions: Vec<_> = positions.iter().map(number).collect();
        self.live =
            self.blocks_of(positions.iter().map(|&position| (position, [share, 0.0])).collect())?;
        let ids: FxHashMap<_, _> = self.live.iter().map(|block| (block.key, block.id)).collect();
        Ok(positions.iter().map(|(key, _)| ids[key]).collect())
    }

    /// The blocks that hold some positions, each of which comes with its number in each plane.
    fn blocks_of(
        &mut self,
        mut positions: Vec<((u32, Point), [f64; 2])>,
    ) -> Result<Vec<Block>, Exceeded> {
        positions.sort_by_key(|((key, _), _)| *key);
        let (mut blocks, mut bytes) = (Vec::new(), self.bytes());
        for own in positions.chunk_by(|a, b| a.0.0 == b.0.0) {
            own.iter().for_each(|&((_, point), _)| self.outline.add_point(point));
            let shape = self.outline.take_shape();
            bytes = bytes
                .saturating_add(bytes_of(&shape, shape.size.saturating_mul(self.load.planes())));
            self.meter.fit(bytes)?;
            self.meter.charge(BLOCK_WORK + own.len() as u64 * cost::INSERT + shape.size as u64);
            let mut cells = vec![0.0; shape.size * self.load.planes()];
            for &((_, point), numbers) in own {
                let at = shape.index(point).expect("the shape was made for these points");
                cells.chunks_mut(shape.size).zip(numbers).for_each(|(plane, it)| plane[at] += it);
            }
            let chance = own.iter().map(|(_, [chance, _])| chance).sum();
            let mut block = Block {
                id: 0,
                key: own[0].0.0,
                shape,
                cells,
                product: None,
                chance,
                amounts: None,
            };
            self.enrol(&mut block, Inflows::new());
            blocks.push(block);
        }
        Ok(blocks)
    }

    /// The same for states, less those that are lost.
    fn blocks_of_atoms(
        &mut self,
        atoms: impl Iterator<Item = Atom>,
    ) -> Result<Vec<Block>, Exceeded> {
        let mut positions = Vec::new();
        for Atom { state, chance, laps } in atoms {
            match self.states.position(state) {
                (key, _) if self.atlas.keys.is_lost(key) => self.lose(chance),
                position => positions.push((position, [chance, laps])),
            }
        }
        self.blocks_of(positions)
    }

    pub fn lose(&mut self, chance: f64) {
        (self.dropped, self.lost) = (self.dropped + chance, self.lost + chance);
    }

    /// Puts all that is live into blocks.
    pub fn gather(&mut self) -> Result<(), Exceeded> {
        let atoms = self.sparse.take();
        let mut blocks = self.blocks_of_atoms(atoms.into_iter())?;
        if self.load == Load::Chance && self.history.is_none() {
            let goes_on = |block: &&mut Block| !self.atlas.keys.is_end(block.key);
            blocks.iter_mut().filter(goes_on).for_each(Block::factorise);
        }
        self.live.extend(blocks);
        Ok(())
    }

    /// Puts all the live blocks into the sparse vector.
    fn scatter(&mut self) -> Result<(), Exceeded> {
        for mut block in std::mem::take(&mut self.live) {
            block.multiply_out();
            let Block { key, shape, cells, .. } = block;
            for (point, at) in shape.points(Region::EVERYWHERE).filter(|&(_, at)| cells[at] > 0.0) {
                let state =
                    self.states.number((&mut self.graph, &self.atlas.keys), (key, point))?;
                let laps = cells.get(shape.size + at).copied().unwrap_or(0.0);
                self.sparse.add(Atom { state, chance: cells[at], laps }, &self.graph);
            }
        }
        Ok(())
    }

    /// The game's own sums over all that has been followed.
    pub fn take_sums(&mut self) -> Vec<f64> {
        for (state, mass) in (0..).zip(std::mem::take(&mut self.visits)) {
            let (key, point) = self.states.position(state);
            self.sums.leave_point(self.atlas.gains(key), point, mass);
        }
        std::mem::take(&mut self.sums).0
    }

    /// Each player's chance to win from some positions, by what the sparse vector has met. Each loop gets
    /// at most so many sweeps.
    pub fn sparse_wins(
        &mut self,
        positions: &[(L::Key, Point)],
        sweeps: u64,
    ) -> Result<Vec<[f64; 2]>, Exceeded> {
        let Self { atlas, graph, states, meter, .. } = self;
        let roots = positions.iter().map(|(key, point)| {
            let position = (atlas.keys.number(key.clone()), *point);
            states.number((graph, &atlas.keys), position)
        });
        let roots = roots.collect::<Result<Vec<_>, _>>()?;
        let wins = graph.wins(&roots, sweeps, meter)?;
        Ok(roots.iter().map(|&root| wins[root as usize]).collect())
    }

    /// The chance that the game goes on.
    pub fn live_chance(&self) -> f64 {
        self.sparse.chance() + self.live.iter().map(|block| block.chance).sum::<f64>()
    }

    pub fn has_products(&self) -> bool {
        self.live.iter().any(|block| block.product.is_some())
    }

    /// How many positions may hold that chance.
    pub fn live_cells(&self) -> usize {
        self.sparse.len() + self.live.iter().map(|block| block.shape.len()).sum::<usize>()
    }

    /// The memory of all but the blocks.
    pub fn bytes(&self) -> u64 {
        let sparse = self.sparse.bytes() + self.graph.bytes() + self.states.bytes();
        self.atlas.bytes() + self.history_bytes + sparse
    }

    /// Whether all that is live waits for a choice, so that the level is complete.
    pub fn is_between_levels(&self) -> bool {
        self.sparse.is_between_levels(&self.graph)
            && self.live.iter().all(|block| self.atlas.keys.kind(block.key) == Kind::Choice)
    }

    /// Plays the next level, or if this one is not complete, more of it. It may drop `negligible`
    /// probability, and returns the blocks at which the game has ended.
    pub fn advance(&mut self, negligible: f64) -> Result<Vec<Block>, Failure<L::Error>> {
        let starts_level = self.is_between_levels();
        self.level += u32::from(starts_level);
        // A history is one of blocks.
        if self.history.is_some() || !self.states.are_few(&self.atlas.keys) {
            self.gather()?;
        } else if !self.live.is_empty() && self.live_cells() <= FEW_POSITIONS * self.live.len() {
            self.scatter()?;
        }
        match self.live.is_empty() {
            true => self.advance_sparse(negligible),
            false if std::mem::take(&mut self.keeps_sparse) => Err(Exceeded::Work.into()),
            false => self.advance_blocks(starts_level, negligible),
        }
    }

    fn advance_sparse(&mut self, negligible: f64) -> Result<Vec<Block>, Failure<L::Error>> {
        let Self { atlas, meter, sparse, graph, states, .. } = self;
        sparse.notes_visits = atlas.keys.lattice.keeps_sums();
        let expand = |graph: &mut Graph, atoms: &[Atom]| {
            states.expand((graph, atlas), atoms, meter)?;
            meter.fit(atlas.bytes() + graph.bytes() + states.bytes())?;
            Ok::<_, Failure<L::Error>>(states.are_few(&atlas.keys))
        };
        let outflow = sparse.advance(graph, negligible, meter, expand)?;
        self.meter.fit(self.bytes())?;
        (self.dropped, self.laps) = (self.dropped + outflow.dropped, self.laps + outflow.laps);
        for Atom { state, chance, .. } in outflow.left.into_iter().flatten() {
            self.visits.resize(self.graph.len(), 0.0);
            self.visits[state as usize] += chance;
        }
        Ok(self.blocks_of_atoms(outflow.ended.into_iter().map(|(_, atom)| atom))?)
    }

    fn advance_blocks(
        &mut self,
        starts_level: bool,
        negligible: f64,
    ) -> Result<Vec<Block>, Failure<L::Error>> {
        let kind = |propagation: &Self, key: u32| propagation.atlas.keys.kind(key);
        let (mut sources, mut ended) = (Vec::new(), Vec::new());
        for block in std::mem::take(&mut self.live) {
            match kind(self, block.key) {
                Kind::End(_) => ended.push(block),
                Kind::Choice if !starts_level => self.live.push(block),
                _ => sources.push(block),
            }
        }

        // A choice or an ending waits for the level to finish, so all that flows into it can make one block.
        let (mut waiting, mut awaited) = (Orders::default(), 0);
        for wave in 1..=MAX_WAVES {
            self.atlas.survey(sources.iter().map(|block| block.key), &self.meter)?;
            let (mut now, mut held) = (Orders::default(), awaited);
            for mut block in sources.drain(..) {
                self.check_faults(&block)?;
                self.sums.leave_block(self.atlas.gains(block.key), &mut block);
                let (bounds, block) = (block.shape.bounds(), Arc::new(block));
                let mut is_awaited = false;
                let operators = self.atlas.chart(block.key).operators.iter().zip(0..);
                for (operator, at) in
                    operators.filter(|(operator, _)| operator.bounds.meets(&bounds))
                {
                    let key = operator.frame.to;
                    let waits = kind(self, key) != Kind::Chance || wave == MAX_WAVES;
                    is_awaited |= waits;
                    let orders = if waits { &mut waiting } else { &mut now };
                    orders
                        .entry(key)
                        .or_insert_with(|| Order { key, ..Order::default() })
                        .add(&block, at);
                }
                held += block.numbers() as u64;
                awaited += if is_awaited { block.numbers() as u64 } else { 0 };
            }
            sources = self.fill(now, held, (negligible, false))?;
            if sources.is_empty() {
                break;
            }
        }
        for block in self.fill(waiting, awaited, (negligible, true))? {
            let is_over = self.atlas.keys.is_end(block.key);
            (if is_over { &mut ended } else { &mut self.live }).push(block);
        }
        Ok(ended)
    }

    fn check_faults(&self, block: &Block) -> Result<(), Failure<L::Error>> {
        let faults = self.atlas.chart(block.key).faults.iter();
        let mut points = faults.flat_map(|&region| block.shape.points(region));
        match points.find(|&position| block.at(position) > 0.0) {
            Some((point, _)) => {
                Err(self.atlas.keys.lattice.fault(self.atlas.keys.key(block.key), point))
            }
            None => Ok(()),
        }
    }

    /// Makes the block of each order beside `cells` others, leaving out any that is empty. Those
    /// of a level's last wave are trimmed by `negligible` in all.
    fn fill(
        &mut self,
        mut orders: Orders,
        cells: u64,
        (negligible, is_last): (f64, bool),
    ) -> Result<Vec<Block>, Exceeded> {
        let weight = orders.values().map(|order| order.weight).sum();
        // Trimming saves most where there is most to do.
        for order in orders.values_mut().filter(|order| !self.atlas.keys.is_end(order.key)) {
            order.negligible = is_last.then(|| negligible * order.weight as f64 / weight as f64);
        }
        let (mut blocks, bytes) =
            (Vec::with_capacity(orders.len()), self.bytes() + cells * cost::WORD_BYTES);
        let recipe = &Recipe {
            atlas: &self.atlas,
            load: self.load,
            slack: slack(negligible),
            max_bytes: self.meter.max_memory(),
        };
        for Filled { mut block, dropped, laps, inflows } in self.workshops.fill(
            orders.into_values().collect(),
            (weight, bytes),
            recipe,
            &self.meter,
        )? {
            (self.dropped, self.laps) = (self.dropped + dropped, self.laps + laps);

            if self.atlas.keys.is_lost(block.key) {
                self.lose(block.chance);
            } else if block.chance > 0.0 {
                self.enrol(&mut block, inflows);
                blocks.push(block);
            }
        }
        Ok(blocks)
    }

    fn enrol(&mut self, block: &mut Block, inflows: Inflows) {
        block.id = self.blocks_made;
        self.blocks_made += 1;
        if let Some(history) = &mut self.history {
            let words = 2 * (block.shape.runs() + inflows.len()) as u64;
            self.history_bytes += size_of::<Record>() as u64 + words * cost::WORD_BYTES;
            history.push(Record {
                key: block.key,
                level: self.level,
                shape: block.shape.clone(),
                inflows,
            });
        }
    }
}

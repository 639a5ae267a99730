//! The positions that can be reached, listed with their edges.

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::{Error, Limit};
use battle_solve::cost;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::arena::{Arena, Position};
use super::track::Move;
use crate::Play;

/// A position's entry, and room for the figures that solvers keep for it.
const POSITION_BYTES: u64 = cost::ENTRY_BYTES + 16 * cost::WORD_BYTES;

/// The target of an edge on which whoever acts wins.
pub(crate) const KNOCKOUT: u32 = u32::MAX;

/// The most nodes or positions that can be numbered without meeting [`KNOCKOUT`].
pub(crate) const MAX_NODES: u32 = KNOCKOUT - 1;

/// Positions by number, the root being 0. Each has options: a random fighter's only option is all
/// its moves at once, and an optimal fighter has one for each move that it may pick.
pub(crate) struct Chain {
    positions: IndexSet<Position, FxBuildHasher>,
    /// Where each position's options start, and one past the last.
    option_starts: Vec<u32>,
    /// Which of its position's moves each option covers.
    option_moves: Vec<Range<u16>>,
    /// Where each option's edges start, and one past the last.
    edge_starts: Vec<usize>,
    targets: Vec<u32>,
    chances: Vec<f64>,
}

impl Chain {
    /// Follows every move of a random fighter, and the `candidates` of an optimal one.
    pub fn explore(
        arena: &Arena<'_>,
        candidates: impl Fn(Position) -> Vec<usize>,
        other_bytes: u64,
        max_positions: u32,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let mut chain = Self {
            positions: IndexSet::from_iter([arena.root()]),
            option_starts: vec![0],
            option_moves: Vec::new(),
            edge_starts: vec![0],
            targets: Vec::new(),
            chances: Vec::new(),
        };
        let other_bytes = other_bytes + arena.bytes();
        while let Some(&position) = chain.positions.get_index(chain.option_starts.len() - 1) {
            let (moves, edges_before) = (arena.moves(position), chain.targets.len());
            if arena.play[arena.actor(position)] == Play::Random {
                chain.add_option(arena, position, 0..moves.len());
            } else {
                for index in candidates(position) {
                    chain.add_option(arena, position, index..index + 1);
                }
            }
            chain.option_starts.push(chain.option_moves.len() as u32);

            let (looked_at, added) =
                (arena.edges(position, moves).len(), chain.targets.len() - edges_before);
            let edges = cost::COMPARISON * looked_at as u64 + cost::INSERT * added as u64;
            budget.spend(cost::SETUP + cost::INSERT + edges)?;
            budget.fit(other_bytes + chain.bytes())?;
            if chain.len() > max_positions as usize {
                return Err(budget.refuse(Limit::States(max_positions.into())));
            }
        }
        Ok(chain)
    }

    fn add_option(&mut self, arena: &Arena<'_>, position: Position, moves: Range<usize>) {
        for edge in arena.edges(position, &arena.moves(position)[moves.clone()]) {
            let next = arena.follow(position, edge);
            self.targets
                .push(next.map_or(KNOCKOUT, |next| self.positions.insert_full(next).0 as u32));
            self.chances.push(edge.chance / moves.len() as f64);
        }
        self.option_moves.push(moves.start as u16..moves.end as u16);
        self.edge_starts.push(self.targets.len());
    }

    /// The chain's memory.
    pub fn bytes(&self) -> u64 {
        let links = (self.option_moves.len() + self.targets.len()) as u64;
        POSITION_BYTES * self.len() as u64 + 2 * cost::WORD_BYTES * links
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn position(&self, number: usize) -> Position {
        self.positions[number]
    }

    /// The numbers of a position's options, in file order.
    #[inline]
    pub fn options(&self, position: usize) -> Range<usize> {
        self.option_starts[position] as usize..self.option_starts[position + 1] as usize
    }

    /// The moves that one of a position's options picks among.
    pub fn moves<'a>(&self, arena: &'a Arena<'_>, position: usize, option: usize) -> &'a [Move] {
        let Range { start, end } = self.option_moves[option];
        &arena.moves(self.position(position))[start.into()..end.into()]
    }

    pub fn has_every_move(&self, arena: &Arena<'_>, position: usize) -> bool {
        let covered: usize = self.option_moves[self.options(position)].iter().map(Range::len).sum();
        covered == arena.moves(self.position(position)).len()
    }

    #[inline]
    pub fn targets(&self, option: usize) -> &[u32] {
        &self.targets[self.edge_starts[option]..self.edge_starts[option + 1]]
    }

    /// The targets of all a position's options.
    pub fn all_targets(&self, position: usize) -> &[u32] {
        let options = self.options(position);
        &self.targets[self.edge_starts[options.start]..self.edge_starts[options.end]]
    }

    /// An option's targets with their chances.
    #[inline]
    pub fn edges(&self, option: usize) -> impl Iterator<Item = (u32, f64)> {
        let chances = &self.chances[self.edge_starts[option]..];
        self.targets(option).iter().copied().zip(chances.iter().copied())
    }
}

//! The squares that can be reached, listed with their edges.

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::{Error, Limit};
use battle_solve::cost;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::board::{Board, Square};
use super::track::{KNOCKOUT, Move};
use crate::options::Play;

/// A square's entry, and room for the figures that solvers keep for it.
const SQUARE_BYTES: u64 = cost::ENTRY_BYTES + 16 * cost::WORD_BYTES;

/// Squares by number, the root being 0. Each has options: a random fighter's only option is all
/// its moves at once, and an optimal fighter has one for each move that it may pick.
pub(crate) struct Chain {
    squares: IndexSet<Square, FxBuildHasher>,
    /// Where each square's options start, and one past the last.
    option_starts: Vec<u32>,
    /// Which of its square's moves each option covers.
    option_moves: Vec<Range<u16>>,
    /// Where each option's edges start, and one past the last.
    edge_starts: Vec<usize>,
    targets: Vec<u32>,
    chances: Vec<f64>,
}

impl Chain {
    /// Follows every move of a random fighter, and the `candidates` of an optimal one.
    pub fn explore(
        board: &Board<'_>,
        candidates: impl Fn(Square) -> Vec<usize>,
        other_bytes: u64,
        max_squares: u32,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let mut chain = Self {
            squares: IndexSet::from_iter([board.root()]),
            option_starts: vec![0],
            option_moves: Vec::new(),
            edge_starts: vec![0],
            targets: Vec::new(),
            chances: Vec::new(),
        };
        let other_bytes = other_bytes + board.bytes();
        while let Some(&square) = chain.squares.get_index(chain.option_starts.len() - 1) {
            let (moves, edges_before) = (board.moves(square), chain.targets.len());
            if board.play[board.actor(square)] == Play::Random {
                chain.add_option(board, square, 0..moves.len());
            } else {
                for index in candidates(square) {
                    chain.add_option(board, square, index..index + 1);
                }
            }
            chain.option_starts.push(chain.option_moves.len() as u32);

            let (looked_at, added) =
                (board.edges(square, moves).len(), chain.targets.len() - edges_before);
            let edges = cost::COMPARISON * looked_at as u64 + cost::INSERT * added as u64;
            budget.spend(cost::SETUP + cost::INSERT + edges)?;
            budget.fit(other_bytes + chain.bytes())?;
            if chain.len() > max_squares as usize {
                return Err(budget.refuse(Limit::States(max_squares.into())));
            }
        }
        Ok(chain)
    }

    fn add_option(&mut self, board: &Board<'_>, square: Square, moves: Range<usize>) {
        for edge in board.edges(square, &board.moves(square)[moves.clone()]) {
            let next = board.follow(square, edge);
            self.targets
                .push(next.map_or(KNOCKOUT, |next| self.squares.insert_full(next).0 as u32));
            self.chances.push(edge.chance / moves.len() as f64);
        }
        self.option_moves.push(moves.start as u16..moves.end as u16);
        self.edge_starts.push(self.targets.len());
    }

    /// The chain's memory.
    pub fn bytes(&self) -> u64 {
        let links = (self.option_moves.len() + self.targets.len()) as u64;
        SQUARE_BYTES * self.len() as u64 + 2 * cost::WORD_BYTES * links
    }

    pub fn len(&self) -> usize {
        self.squares.len()
    }

    pub fn square(&self, number: usize) -> Square {
        self.squares[number]
    }

    /// The numbers of a square's options, in file order.
    #[inline]
    pub fn options(&self, square: usize) -> Range<usize> {
        self.option_starts[square] as usize..self.option_starts[square + 1] as usize
    }

    /// The moves that one of a square's options picks among.
    pub fn moves<'a>(&self, board: &'a Board<'_>, square: usize, option: usize) -> &'a [Move] {
        let Range { start, end } = self.option_moves[option];
        &board.moves(self.square(square))[start.into()..end.into()]
    }

    pub fn has_every_move(&self, board: &Board<'_>, square: usize) -> bool {
        let covered: usize = self.option_moves[self.options(square)].iter().map(Range::len).sum();
        covered == board.moves(self.square(square)).len()
    }

    #[inline]
    pub fn targets(&self, option: usize) -> &[u32] {
        &self.targets[self.edge_starts[option]..self.edge_starts[option + 1]]
    }

    /// The targets of all a square's options.
    pub fn all_targets(&self, square: usize) -> &[u32] {
        let options = self.options(square);
        &self.targets[self.edge_starts[options.start]..self.edge_starts[options.end]]
    }

    /// An option's targets with their chances.
    #[inline]
    pub fn edges(&self, option: usize) -> impl Iterator<Item = (u32, f64)> {
        let chances = &self.chances[self.edge_starts[option]..];
        self.targets(option).iter().copied().zip(chances.iter().copied())
    }
}

//! Propagates probability through a chain of squares, exactly.

use battle_core::budget::Budget;
use battle_core::{Error, Pair};
use battle_solve::cascade::{Edge, Pools, Target};
use battle_solve::fraction::Fraction;

use crate::duel::joint::board::Board;
use crate::duel::joint::chain::Chain;
use crate::duel::joint::track::KNOCKOUT;

/// A chain with the option that is taken at each square.
pub(super) struct Cascade<'a> {
    pub board: &'a Board<'a>,
    pub chain: &'a Chain,
    pub option: &'a dyn Fn(usize) -> usize,
}

impl Cascade<'_> {
    /// Each side's chance to win by `last_level`.
    pub fn within(&self, last_level: u32, budget: &Budget) -> Result<Pair<Fraction>, Error> {
        let mut pools = Pools::new(self.chain.bytes());
        for _ in 0..last_level {
            for (square, mass) in std::mem::take(&mut pools.waiting) {
                budget.metered(|meter| pools.propagate(&mass, self.edges(square), meter))?;
            }
        }
        Ok(pools.exits)
    }

    /// Each side's chance to win.
    pub fn whole(&self, budget: &Budget) -> Result<Pair<Fraction>, Error> {
        let mut pools = Pools::new(self.chain.bytes());
        budget.metered(|meter| pools.drain(self.chain.len(), |at| self.edges(at), meter))?;
        Ok(pools.exits)
    }

    /// A square's edges. A knock-out is the exit of the side that acts.
    fn edges(&self, square: u32) -> impl Iterator<Item = Edge<'_>> {
        let (at, option) = (square as usize, (self.option)(square as usize));
        let moves = self.chain.moves(self.board, at, option);
        let win = Target::Exit(self.board.actor(self.chain.square(at)) as usize);
        let edges = self.board.edges(self.chain.square(at), moves);
        self.chain.targets(option).iter().zip(edges).map(move |(&to, edge)| Edge {
            to: if to == KNOCKOUT { win } else { Target::Position(to) },
            chance: edge.exact.as_ratio(),
            out_of: moves.len(),
        })
    }
}

//! Pours probability through a chain of squares, exactly.

use battle_core::budget::Budget;
use battle_core::{Error, Pair, Probability, RBig, UBig};
use battle_solve::components::Components;
use battle_solve::cost;
use battle_solve::fraction::{Fraction, lcm};
use battle_solve::visits::expected_visits;
use rustc_hash::FxHashMap;

use crate::joint::board::Board;
use crate::joint::chain::Chain;
use crate::joint::track::KNOCKOUT;

/// A chain with the option that is taken at each square.
pub(super) struct Cascade<'a> {
    pub board: &'a Board<'a>,
    pub chain: &'a Chain,
    pub option: &'a dyn Fn(usize) -> usize,
}

/// Probability that has arrived somewhere and not yet moved on.
#[derive(Default)]
struct Pools {
    waiting: FxHashMap<u32, Fraction>,
    wins: Pair<Fraction>,
}

impl Cascade<'_> {
    /// Each side's chance to win by `last_level`.
    pub fn within(&self, last_level: u32, budget: &mut Budget) -> Result<Pair<Fraction>, Error> {
        let mut pools = Pools::default();
        pools.waiting.insert(0, Fraction::ONE);
        for _ in 0..last_level {
            for (square, mass) in std::mem::take(&mut pools.waiting) {
                self.pour(square, &mass, |_| true, &mut pools, budget)?;
            }
        }
        Ok(pools.wins)
    }

    /// Each side's chance to win. Components are taken in order, so each is solved once, with all
    /// its inflow known.
    pub fn whole(&self, budget: &mut Budget) -> Result<Pair<Fraction>, Error> {
        let targets = |at| self.chain.targets((self.option)(at)).iter().copied();
        let mut pools = Pools::default();
        pools.waiting.insert(0, Fraction::ONE);
        for members in Components::find(self.chain.len(), 0..1, targets).iter().rev() {
            let mut inflow: Vec<_> = members
                .iter()
                .map(|member| pools.waiting.remove(member).unwrap_or_default())
                .collect();
            let places: FxHashMap<u32, usize> = members.iter().copied().zip(0..).collect();
            let leaves = |target| !places.contains_key(&target);
            if !members.iter().any(|&member| targets(member as usize).any(leaves)) {
                // Nothing leaves, so whatever came in is a draw.
                continue;
            } else if members.len() > 1 {
                inflow = self.circulate(members, &places, &inflow, budget)?;
            }
            for (&member, visits) in members.iter().zip(&inflow) {
                self.pour(member, visits, leaves, &mut pools, budget)?;
            }
        }
        Ok(pools.wins)
    }

    /// A square's edges: target, chance within the move, and the number of moves.
    fn edges(&self, square: u32) -> impl Iterator<Item = (u32, &Probability, usize)> {
        let (at, option) = (square as usize, (self.option)(square as usize));
        let moves = self.chain.moves(self.board, at, option);
        let edges = self.board.edges(self.chain.square(at), moves);
        self.chain
            .targets(option)
            .iter()
            .zip(edges)
            .map(|(&to, edge)| (to, edge.exact, moves.len()))
    }

    /// Sends `mass` along the edges whose targets are `wanted`.
    fn pour(
        &self,
        square: u32,
        mass: &Fraction,
        wanted: impl Fn(u32) -> bool,
        pools: &mut Pools,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let side = self.board.actor(self.chain.square(square as usize));
        for (target, chance, out_of) in self.edges(square).filter(|edge| wanted(edge.0)) {
            budget.spend(pouring_cost(mass.bytes()))?;
            let pool = match target {
                KNOCKOUT => &mut pools.wins[side],
                _ => pools.waiting.entry(target).or_default(),
            };
            pool.add(mass.part(chance.as_ratio(), out_of));
        }
        let pool_bytes = mass.bytes() + 2 * cost::WORD_BYTES;
        budget.fit(self.chain.bytes() + pools.waiting.len() as u64 * pool_bytes)
    }

    /// The expected visits to each member of a loop, given what flows into each.
    fn circulate(
        &self,
        members: &[u32],
        places: &FxHashMap<u32, usize>,
        inflow: &[Fraction],
        budget: &mut Budget,
    ) -> Result<Vec<Fraction>, Error> {
        // With the huge common denominator set aside, the loop's own fractions stay small.
        let scale = inflow.iter().map(|part| &part.denominator).fold(UBig::ONE, lcm);
        let whole =
            inflow.iter().map(|part| RBig::from(&scale / &part.denominator * &part.numerator));
        let steps = members.iter().enumerate().flat_map(|(from, &member)| {
            self.edges(member).filter_map(move |(target, chance, out_of)| {
                Some((from, *places.get(&target)?, chance.as_ratio() / RBig::from(out_of)))
            })
        });
        let visits = expected_visits(whole.collect(), steps, budget)?;
        Ok(visits.into_iter().map(|visits| Fraction::over(visits, &scale)).collect())
    }
}

/// Scaling a fraction of this size and adding it to another: four new numbers, and a pass over the
/// digits. The denominators share nearly all their factors, so their gcd is a sliver of a product.
fn pouring_cost(bytes: u64) -> u64 {
    4 * cost::ALLOCATION + bytes * cost::ARITHMETIC + cost::product(bytes, bytes) / 128
}

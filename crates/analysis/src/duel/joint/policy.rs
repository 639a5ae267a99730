//! Picks one of the equally valuable moves at each square.
//!
//! Among moves of one value, a higher chance to win is a higher chance that the fight ends, so both
//! fighters want the same: first an ending, then a quick one. That is what stops a fighter who is
//! sure to win from skipping for ever.

use battle_core::budget::Budget;
use battle_core::{Error, Pair, Side};
use battle_solve::components::Components;
use battle_solve::cost;

use super::board::Board;
use super::chain::Chain;
use super::track::KNOCKOUT;
use crate::duel::preference::{Prospect, preferred};

pub(crate) struct Policy {
    options: Vec<u32>,
    prospects: Vec<Prospect>,
    components: Components,
}

impl Policy {
    pub fn choose(chain: &Chain, budget: &mut Budget) -> Result<Self, Error> {
        let components =
            Components::find(chain.len(), 0..1, |at| chain.all_targets(at).iter().copied());
        let (mut options, mut prospects) =
            (vec![0; chain.len()], vec![Prospect::default(); chain.len()]);
        let mut ranked = Vec::new();
        for members in components.iter() {
            if members.len() > 1 {
                settle(chain, members, budget, |at| {
                    let ends =
                        chain.options(at).map(|option| prospect(chain, &prospects, option).ends);
                    let best = ends.fold(0.0, f64::max);
                    raise(&mut prospects[at].ends, best)
                })?;
            }
            settle(chain, members, budget, |at| {
                ranked.clear();
                ranked.extend(chain.options(at).map(|option| prospect(chain, &prospects, option)));
                let best = preferred(&ranked);
                options[at] = (chain.options(at).start + best) as u32;
                prospects[at].ends = prospects[at].ends.max(ranked[best].ends);
                raise(&mut prospects[at].levels, ranked[best].levels)
            })?;
        }
        Ok(Self { options, prospects, components })
    }

    /// The number of the option picked at a square.
    #[inline]
    pub fn option(&self, square: usize) -> usize {
        self.options[square] as usize
    }

    /// Whether the fight is sure never to end from a square.
    pub fn is_draw(&self, square: usize) -> bool {
        self.prospects[square].ends == 0.0
    }

    /// The squares that taking one of `options`, then following the policy, can lead to.
    pub fn reached_after(&self, chain: &Chain, options: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut is_seen = vec![false; chain.len()];
        let (mut pending, mut reached) = (options.collect::<Vec<_>>(), Vec::new());
        while let Some(option) = pending.pop() {
            for &target in chain.targets(option).iter().filter(|&&target| target != KNOCKOUT) {
                if !std::mem::replace(&mut is_seen[target as usize], true) {
                    reached.push(target);
                    pending.push(self.option(target as usize));
                }
            }
        }
        reached
    }

    /// Whether taking an option, then following the policy, can lead to a draw.
    pub fn may_draw_after(&self, chain: &Chain, option: usize) -> bool {
        (0..chain.len()).any(|at| self.is_draw(at))
            && self
                .reached_after(chain, [option].into_iter())
                .into_iter()
                .any(|at| self.is_draw(at as usize))
    }

    pub fn prospect(&self, chain: &Chain, option: usize) -> Prospect {
        prospect(chain, &self.prospects, option)
    }

    /// Each side's chance to win after each of the root's options.
    pub fn wins_by_first_option(
        &self,
        board: &Board<'_>,
        chain: &Chain,
        budget: &mut Budget,
    ) -> Result<Vec<Pair<f64>>, Error> {
        let wins = self.wins(board, chain, budget)?;
        let after =
            |option| Side::BOTH.map(|side| win_after((board, chain), &wins, 0, option, side));
        Ok(chain.options(0).map(after).collect())
    }

    /// Each side's chance to win from each square.
    pub fn wins(
        &self,
        board: &Board<'_>,
        chain: &Chain,
        budget: &mut Budget,
    ) -> Result<Vec<Pair<f64>>, Error> {
        let mut wins = vec![[0.0; 2]; chain.len()];
        for members in self.components.iter() {
            settle(chain, members, budget, |at| {
                Side::BOTH.into_iter().fold(false, |has_moved, side| {
                    let new = win_after((board, chain), &wins, at, self.option(at), side);
                    raise(&mut wins[at][side], new) | has_moved
                })
            })?;
        }
        Ok(wins)
    }
}

/// A side's chance to win after an option of the square `at`.
#[inline]
fn win_after(
    (board, chain): (&Board<'_>, &Chain),
    wins: &[Pair<f64>],
    at: usize,
    option: usize,
    side: Side,
) -> f64 {
    let won = f64::from(board.actor(chain.square(at)) == side);
    let worth = |target| if target == KNOCKOUT { won } else { wins[target as usize][side] };
    chain.edges(option).map(|(target, chance)| chance * worth(target)).sum()
}

#[inline]
fn prospect(chain: &Chain, prospects: &[Prospect], option: usize) -> Prospect {
    chain.edges(option).fold(Prospect::default(), |sum, (target, chance)| {
        let Prospect { ends, levels } = if target == KNOCKOUT {
            Prospect { ends: 1.0, levels: 0.0 }
        } else {
            prospects[target as usize]
        };
        Prospect { ends: sum.ends + chance * ends, levels: sum.levels + chance * (levels + ends) }
    })
}

/// Raises a figure that converges from below, and says whether it moved by more than rounding.
#[inline]
fn raise(figure: &mut f64, new: f64) -> bool {
    let has_moved = new > *figure * (1.0 + 1e-15);
    *figure = figure.max(new);
    has_moved
}

/// Updates the members of a component until none moves. A lone square needs one update.
fn settle(
    chain: &Chain,
    members: &[u32],
    budget: &mut Budget,
    mut update: impl FnMut(usize) -> bool,
) -> Result<(), Error> {
    let edges = |&at: &u32| chain.all_targets(at as usize).len() as u64;
    let work = members.iter().map(|at| cost::LOOKUP + cost::EDGE * edges(at)).sum();
    loop {
        budget.spend(work)?;
        let has_moved =
            members.iter().fold(false, |has_moved, &at| update(at as usize) | has_moved);
        if !has_moved || members.len() == 1 {
            return Ok(());
        }
    }
}

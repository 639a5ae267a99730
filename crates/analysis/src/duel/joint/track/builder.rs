//! Finds a track's nodes by following the rules, folding PP as it goes.

use battle_core::budget::Budget;
use battle_core::stamina::{Harmlessness, Stamina};
use battle_core::{Attack, Battle, Error, Job, Limit, Probability, Refill, Side};
use battle_solve::cost;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::scope::Scope;
use super::turn::{Edge, KNOCKOUT, Move, Node, Turn};
use crate::duel::joint::ample::{Ample, Hoard};
use crate::options::Play;

/// A key is three words, with its hash and index beside it.
const KEY_BYTES: u64 = 2 * cost::ENTRY_BYTES;

/// A fighter's PP, as far as it matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pp {
    Exactly(u64),
    /// It will not run short.
    Ample,
    /// It has passed the limit of [`Hoard::Endless`], and is treated as ample though it is not.
    Hoarded,
    /// The fighter will never deal damage again.
    Harmless,
}

/// A turn's nodes: the foe's HP, and own PP.
pub(super) type Keys = IndexSet<(u32, Pp), FxBuildHasher>;

pub(super) struct Builder<'a> {
    battle: &'a Battle,
    scope: Scope,
    stamina: Stamina,
    ample: Ample,
    harmlessness: Harmlessness<'a>,
    pub risk: f64,
    /// The nodes and bytes of the finished turns.
    nodes: usize,
    bytes: u64,
}

impl<'a> Builder<'a> {
    pub fn new(
        battle: &'a Battle,
        side: Side,
        play: Play,
        scope: Scope,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let builder = Self {
            battle,
            scope,
            stamina: Stamina::new(battle, side),
            ample: Ample::new(battle, side, play, scope.risk, budget)?,
            harmlessness: Harmlessness::new(battle, side),
            risk: 0.0,
            nodes: 0,
            bytes: 0,
        };
        if builder.is_endless(side) {
            let limit = Limit::States(scope.max_nodes.into());
            return Err(Error::refused(Job::EndlessExactOdds, limit));
        }
        Ok(builder)
    }

    /// Whether the fighter can gain PP for ever without harm done, and no amount is surely ample.
    fn is_endless(&self, side: Side) -> bool {
        let (rules, foe_hp) = (self.battle.rules(), self.battle.fighter(side.foe()).hp());
        let idly_gains = |attack: &Attack| {
            attack.spec().pp > 0 && attack.outcomes().iter().any(|o| o.damage == 0)
        };
        self.scope.risk.chance == 0.0
            && (rules.max_pp, rules.refill) == (None, Refill::Always)
            && !self.harmlessness.is_unarmed()
            && self.ample.threshold(foe_hp) == u64::MAX
            && self.battle.fighter(side).attacks().iter().any(idly_gains)
    }

    /// What matters of `pp` before a turn at `level`.
    pub fn fold(
        &mut self,
        level: u32,
        foe_hp: u32,
        pp: u64,
        budget: &mut Budget,
    ) -> Result<Pp, Error> {
        let until_late = self.stamina.ample_pp(level, self.stamina.late_level);
        let is_over = |amount: u64| pp > amount.saturating_add(until_late);
        if level == self.scope.start {
            return Ok(Pp::Exactly(pp));
        } else if self.harmlessness.is_harmless(level, pp, budget)? {
            return Ok(Pp::Harmless);
        } else if pp >= self.ample.threshold(foe_hp).saturating_add(until_late) {
            self.risk = self.risk.max(self.ample.risk);
            return Ok(Pp::Ample);
        }
        Ok(match self.scope.risk.hoard {
            Hoard::Lost(most) if is_over(most) => Pp::Exactly(most + until_late),
            Hoard::Endless(most) if is_over(most) => {
                // The true error is measured elsewhere; this marks the track as inexact.
                self.risk = self.scope.risk.chance;
                Pp::Hoarded
            }
            _ => Pp::Exactly(pp),
        })
    }

    /// Makes the turn whose nodes are `keys`, and leaves the next turn's nodes there.
    pub fn expand(
        &mut self,
        level: u32,
        is_last: bool,
        keys: &mut Keys,
        budget: &mut Budget,
    ) -> Result<Turn<'a>, Error> {
        static CERTAIN: Probability = Probability::ONE;
        let earlier = if is_last { Keys::default() } else { std::mem::take(keys) };
        let mut turn = Turn::default();
        while let Some(&(foe_hp, pp)) =
            if is_last { &*keys } else { &earlier }.get_index(turn.nodes.len())
        {
            let (first_move, first_edge) = (turn.moves.len() as u32, turn.edges.len());
            let mut add_move = |attack: Option<usize>, start: usize, end: usize| {
                let attack = attack.map(|index| index as u16);
                turn.moves.push(Move { attack, edges: (start as u32, end as u32) });
            };
            if pp == Pp::Harmless {
                let target = keys.insert_full((foe_hp, pp)).0 as u32;
                turn.edges.push(Edge { target, chance: 1.0, exact: &CERTAIN });
                add_move(None, first_edge, turn.edges.len());
            } else {
                let amount =
                    if let Pp::Exactly(amount) = pp { amount } else { self.stamina.max_cost };
                for choice in self.battle.choices(level, amount) {
                    let start = turn.edges.len();
                    for outcome in choice.outcomes {
                        let target = match foe_hp.saturating_sub(outcome.damage) {
                            0 => KNOCKOUT,
                            left if matches!(pp, Pp::Ample | Pp::Hoarded) => {
                                keys.insert_full((left, pp)).0 as u32
                            }
                            left => {
                                let pp = self.fold(level + 2, left, choice.pp_after, budget)?;
                                keys.insert_full((left, pp)).0 as u32
                            }
                        };
                        turn.edges.push(Edge {
                            target,
                            chance: outcome.chance_f64,
                            exact: &outcome.chance,
                        });
                    }
                    add_move(choice.attack, start, turn.edges.len());
                }
            }
            let moves = (first_move, turn.moves.len() as u32);
            turn.nodes.push(Node {
                foe_hp,
                pp: match pp {
                    Pp::Exactly(amount) => amount.try_into().unwrap_or(u32::MAX),
                    Pp::Ample | Pp::Hoarded => u32::MAX,
                    Pp::Harmless => 0,
                },
                is_harmless: pp == Pp::Harmless,
                is_ample: pp == Pp::Ample,
                is_hoarded: pp == Pp::Hoarded,
                moves,
            });

            let edges = (turn.edges.len() - first_edge) as u64;
            budget.spend(2 * cost::ALLOCATION + (cost::SETUP + cost::INSERT) * edges)?;
            // Twice over: the other fighter has a track too.
            budget.fit(2 * (self.bytes + turn.bytes() + KEY_BYTES * keys.len() as u64))?;
            let max_nodes = self.scope.max_nodes;
            if self.nodes + keys.len() > max_nodes as usize
                || turn.edges.len() > u32::MAX as usize / 2
            {
                return Err(budget.refuse(Limit::States(max_nodes.into())));
            }
        }
        self.nodes += turn.nodes.len();
        self.bytes += turn.bytes();
        Ok(turn)
    }
}

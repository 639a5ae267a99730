//! One fighter's states, folded into a finite graph.

mod builder;
mod scope;
mod turn;

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::{Battle, Error, Side};
use battle_solve::components::Components;
use battle_solve::cost;

use self::builder::{Builder, Keys};
pub(crate) use self::scope::Scope;
pub(crate) use self::turn::{Edge, KNOCKOUT, MAX_NODES, Move, Node, Turn};
use crate::options::Play;

/// Nodes of the last turn that all lead to each other, or a single node.
pub(crate) struct Group {
    pub nodes: Range<usize>,
    pub is_loop: bool,
}

/// A state to start from: the level of the fighter's next turn, the foe's HP, and own PP.
pub(crate) type Root = (u32, u32, u64);

/// The turns of one fighter, from that of its first root.
pub(crate) struct Track<'a> {
    pub turns: Vec<Turn<'a>>,
    first_level: u32,
    /// Each root's index in its turn.
    pub roots: Vec<u32>,
    /// The last turn in order: a group leads only to itself and to earlier groups.
    pub groups: Vec<Group>,
    /// The chance that a fighter counted as having ample PP does run short.
    pub risk: f64,
}

impl<'a> Track<'a> {
    /// The track from the battle's starting HP and PP at the scope's first level.
    pub fn from_start(
        battle: &'a Battle,
        side: Side,
        play: Play,
        scope: Scope,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let (state, level) = (battle.start(), Stamina::new(battle, side).next_turn(scope.start));
        Self::new(
            battle,
            side,
            play,
            scope,
            &[(level, state.hp[side.foe()], state.pp[side])],
            budget,
        )
    }

    pub fn new(
        battle: &'a Battle,
        side: Side,
        play: Play,
        scope: Scope,
        roots: &[Root],
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let stamina = Stamina::new(battle, side);
        let (first_level, last_level) =
            (stamina.next_turn(scope.start), stamina.next_turn(scope.late));
        let mut builder = Builder::new(battle, side, play, scope, budget)?;
        let mut track = Self {
            turns: Vec::new(),
            first_level,
            roots: vec![0; roots.len()],
            groups: Vec::new(),
            risk: 0.0,
        };
        let mut keys = Keys::default();
        for level in (first_level..=last_level).step_by(2) {
            for (&(at, foe_hp, pp), index) in roots.iter().zip(&mut track.roots) {
                if at.min(last_level) == level {
                    let pp = builder.fold(level, foe_hp, pp, budget)?;
                    *index = keys.insert_full((foe_hp, pp)).0 as u32;
                }
            }
            track.turns.push(builder.expand(level, level == last_level, &mut keys, budget)?);
        }
        track.risk = builder.risk;
        track.sort_last_turn(roots.iter().map(|&(level, ..)| level >= last_level));
        if play == Play::Random && roots.len() == 1 && track.risk > 0.0 {
            // Only the fights that get to ample PP take its risk.
            track.risk *= track.chance_of_ample(budget)?.max(1e-30);
        }
        Ok(track)
    }

    /// The index of the fighter's first turn from `level` on.
    #[inline]
    pub fn turn_index(&self, level: u32) -> usize {
        (level.saturating_sub(self.first_level).div_ceil(2) as usize).min(self.turns.len() - 1)
    }

    #[inline]
    pub fn turn(&self, level: u32) -> &Turn<'a> {
        &self.turns[self.turn_index(level)]
    }

    pub fn bytes(&self) -> u64 {
        self.turns.iter().map(Turn::bytes).sum()
    }

    /// An upper bound on the chance that a random fighter gets from its root to ample PP.
    fn chance_of_ample(&self, budget: &mut Budget) -> Result<f64, Error> {
        /// Every round gives a true bound, so a slow loop can be left loose.
        const MOST_ROUNDS: usize = 200;
        let bound = |turn: &Turn<'_>, node: usize, later: &[f64]| {
            let (Node { is_ample, is_harmless, .. }, moves) = (turn.nodes[node], turn.moves(node));
            let onward = turn.edges(moves).iter().filter(|edge| edge.target != KNOCKOUT);
            let mean = onward.map(|edge| edge.chance * later[edge.target as usize]).sum::<f64>()
                / moves.len() as f64;
            if is_ample || is_harmless { f64::from(is_ample) } else { mean }
        };
        let (early, last) =
            (&self.turns[..self.turns.len() - 1], &self.turns[self.turns.len() - 1]);
        let all_edges = 2 * cost::ARITHMETIC * last.edges.len() as u64;
        let per_node = cost::COMPARISON + all_edges / last.nodes.len().max(1) as u64;
        let mut bounds = vec![1.0; last.nodes.len()];
        for group in &self.groups {
            for _ in 0..if group.is_loop { MOST_ROUNDS } else { 1 } {
                budget.spend(group.nodes.len() as u64 * per_node)?;
                let mut has_fallen = false;
                for node in group.nodes.clone() {
                    let new = bound(last, node, &bounds);
                    has_fallen |= new < 0.999 * std::mem::replace(&mut bounds[node], new);
                }
                if !has_fallen {
                    break;
                }
            }
        }
        for turn in early.iter().rev() {
            bounds = (0..turn.nodes.len()).map(|node| bound(turn, node, &bounds)).collect();
        }
        Ok(bounds[self.roots[0] as usize])
    }

    /// Renumbers the last turn so that each group is a run of nodes, after those it leads to.
    fn sort_last_turn(&mut self, root_is_late: impl Iterator<Item = bool>) {
        let last = self.turns.len() - 1;
        let turn = &self.turns[last];
        let count = turn.nodes.len();
        let targets = |node| turn.edges(turn.moves(node)).iter().map(|edge| edge.target);
        let components = Components::find(count, 0..count as u32, targets);
        let groups = components.ranges().map(|nodes| {
            let first = components.nodes[nodes.start];
            let is_loop = nodes.len() > 1 || targets(first as usize).any(|target| target == first);
            Group { nodes, is_loop }
        });
        self.groups = groups.collect();

        let mut renumbered = vec![0; count];
        (0..).zip(&components.nodes).for_each(|(new, &old)| renumbered[old as usize] = new);
        self.turns[last].nodes = components.nodes.iter().map(|&n| turn.nodes[n as usize]).collect();
        let edges = self.turns[last.saturating_sub(1)..].iter_mut().flat_map(|s| &mut s.edges);
        let roots =
            self.roots.iter_mut().zip(root_is_late).filter_map(|(r, late)| late.then_some(r));
        for target in edges.map(|edge| &mut edge.target).chain(roots).filter(|t| **t != KNOCKOUT) {
            *target = renumbered[*target as usize];
        }
    }
}

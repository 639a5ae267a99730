//! One fighter's states, folded into a finite graph.

mod builder;

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::stamina::Stamina;
use battle_core::{Battle, Error, Probability, Side};
use battle_solve::components::Components;
use battle_solve::cost;

use self::builder::{Builder, Keys};
use super::Risk;
use super::chain::KNOCKOUT;
use crate::Play;

/// A fighter before one of its turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub foe_hp: u32,
    pub is_harmless: bool,
    pub is_hoarded: bool,
    is_ample: bool,
    moves: (u32, u32),
}

/// One choice at a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub attack: Option<u16>,
    edges: (u32, u32),
}

/// One outcome of a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge<'a> {
    /// A node of the next stage, by its index there, or [`KNOCKOUT`].
    pub target: u32,
    pub chance: f64,
    pub exact: &'a Probability,
}

/// The nodes before one turn. The last stage stands for every later turn, and leads to itself.
#[derive(Default)]
pub(crate) struct Stage<'a> {
    pub nodes: Vec<Node>,
    moves: Vec<Move>,
    edges: Vec<Edge<'a>>,
}

impl<'a> Stage<'a> {
    #[inline]
    pub fn moves(&self, node: usize) -> &[Move] {
        let (start, end) = self.nodes[node].moves;
        &self.moves[start as usize..end as usize]
    }

    /// The edges of some neighbouring moves.
    #[inline]
    pub fn edges(&self, moves: &[Move]) -> &[Edge<'a>] {
        &self.edges[moves[0].edges.0 as usize..moves[moves.len() - 1].edges.1 as usize]
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&self.nodes[..]) + size_of_val(&self.moves[..]) + size_of_val(&self.edges[..]))
            as u64
    }
}

/// Nodes of the last stage that all lead to each other, or a single node.
pub(crate) struct Group {
    pub nodes: Range<usize>,
    pub is_loop: bool,
}

/// A state to start from: the level of the fighter's next turn, the foe's HP, and own PP.
pub(crate) type Root = (u32, u32, u64);

/// The stages of one fighter, from the turn of its first root.
pub(crate) struct Track<'a> {
    pub stages: Vec<Stage<'a>>,
    first_level: u32,
    /// Each root's index in its stage.
    pub roots: Vec<u32>,
    /// The last stage in order: a group leads only to itself and to earlier groups.
    pub groups: Vec<Group>,
    /// The chance that a fighter counted as having ample PP does run short.
    pub risk: f64,
}

/// What a track is to cover.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// The first level, whose nodes keep their real PP and so their real moves.
    pub start: u32,
    /// Levels from this one on are alike. It is past `start` and every FirstUsage.
    pub late: u32,
    pub risk: Risk,
    pub max_nodes: u32,
}

impl Scope {
    pub fn new(battle: &Battle, start: u32, risk: Risk, max_nodes: u32) -> Self {
        let [a, b] = Side::BOTH.map(|side| Stamina::new(battle, side).late_level);
        Self { start, late: a.max(b).max(start + 1), risk, max_nodes }
    }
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
            stages: Vec::new(),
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
            track.stages.push(builder.expand(level, level == last_level, &mut keys, budget)?);
        }
        track.risk = builder.risk;
        track.sort_last_stage(roots.iter().map(|&(level, ..)| level >= last_level));
        if play == Play::Random && roots.len() == 1 && track.risk > 0.0 {
            // Only the fights that get to ample PP take its risk.
            track.risk *= track.chance_of_ample(budget)?.max(1e-30);
        }
        Ok(track)
    }

    /// The index of the stage before the fighter's first turn from `level` on.
    #[inline]
    pub fn stage_index(&self, level: u32) -> usize {
        (level.saturating_sub(self.first_level).div_ceil(2) as usize).min(self.stages.len() - 1)
    }

    #[inline]
    pub fn stage(&self, level: u32) -> &Stage<'a> {
        &self.stages[self.stage_index(level)]
    }

    pub fn bytes(&self) -> u64 {
        self.stages.iter().map(Stage::bytes).sum()
    }

    /// An upper bound on the chance that a random fighter gets from its root to ample PP.
    fn chance_of_ample(&self, budget: &mut Budget) -> Result<f64, Error> {
        /// Every round gives a true bound, so a slow loop can be left loose.
        const MOST_ROUNDS: usize = 200;
        let bound = |stage: &Stage<'_>, node: usize, later: &[f64]| {
            let (Node { is_ample, is_harmless, .. }, moves) =
                (stage.nodes[node], stage.moves(node));
            let onward = stage.edges(moves).iter().filter(|edge| edge.target != KNOCKOUT);
            let mean = onward.map(|edge| edge.chance * later[edge.target as usize]).sum::<f64>()
                / moves.len() as f64;
            if is_ample || is_harmless { f64::from(is_ample) } else { mean }
        };
        let (early, last) =
            (&self.stages[..self.stages.len() - 1], &self.stages[self.stages.len() - 1]);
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
        for stage in early.iter().rev() {
            bounds = (0..stage.nodes.len()).map(|node| bound(stage, node, &bounds)).collect();
        }
        Ok(bounds[self.roots[0] as usize])
    }

    /// Renumbers the last stage so that each group is a run of nodes, after those it leads to.
    fn sort_last_stage(&mut self, root_is_late: impl Iterator<Item = bool>) {
        let last = self.stages.len() - 1;
        let stage = &self.stages[last];
        let count = stage.nodes.len();
        let targets = |node| stage.edges(stage.moves(node)).iter().map(|edge| edge.target);
        let components = Components::find(count, 0..count as u32, targets);
        let groups = components.ranges().map(|nodes| {
            let first = components.nodes[nodes.start];
            let is_loop = nodes.len() > 1 || targets(first as usize).any(|target| target == first);
            Group { nodes, is_loop }
        });
        self.groups = groups.collect();

        let mut renumbered = vec![0; count];
        (0..).zip(&components.nodes).for_each(|(new, &old)| renumbered[old as usize] = new);
        self.stages[last].nodes =
            components.nodes.iter().map(|&n| stage.nodes[n as usize]).collect();
        let edges = self.stages[last.saturating_sub(1)..].iter_mut().flat_map(|s| &mut s.edges);
        let roots =
            self.roots.iter_mut().zip(root_is_late).filter_map(|(r, late)| late.then_some(r));
        for target in edges.map(|edge| &mut edge.target).chain(roots).filter(|t| **t != KNOCKOUT) {
            *target = renumbered[*target as usize];
        }
    }
}

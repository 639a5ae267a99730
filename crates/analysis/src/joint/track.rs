//! One fighter's states, folded into a finite graph.

use std::ops::Range;

use battle_core::internal::{Budget, Harmlessness, Stamina};
use battle_core::{Attack, Battle, Error, Limit, Probability, Refill, Side};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::ample::{Ample, Risk};
use super::chain::KNOCKOUT;
use super::components::Components;
use crate::Play;

/// A fighter's PP, as far as it matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Pp {
    Exactly(u64),
    /// It will not run short.
    Ample,
    /// The fighter will never deal damage again.
    Harmless,
}

/// A fighter before one of its turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub foe_hp: u32,
    pub is_harmless: bool,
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

type Keys = IndexSet<(u32, Pp), FxBuildHasher>;

impl<'a> Track<'a> {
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
        let mut builder = Builder {
            battle,
            scope,
            stamina,
            ample: Ample::new(battle, side, play, scope.risk, budget)?,
            harmlessness: Harmlessness::new(battle, side),
            has_ample_node: false,
            nodes: 0,
            bytes: 0,
        };
        if builder.is_endless(side) {
            let job = "the exact answer, where PP can grow for ever,";
            return Err(Error::too_large(job, Limit::States(scope.max_nodes.into())));
        }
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
        track.risk = if builder.has_ample_node { builder.ample.risk } else { 0.0 };
        track.sort_last_stage(roots.iter().map(|&(level, ..)| level >= last_level));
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

struct Builder<'a> {
    battle: &'a Battle,
    scope: Scope,
    stamina: Stamina,
    ample: Ample,
    harmlessness: Harmlessness<'a>,
    has_ample_node: bool,
    /// The nodes and bytes of the finished stages.
    nodes: usize,
    bytes: u64,
}

impl<'a> Builder<'a> {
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

    fn fold(&mut self, level: u32, foe_hp: u32, pp: u64, budget: &mut Budget) -> Result<Pp, Error> {
        let until_late = self.stamina.enough(level, self.stamina.late_level);
        Ok(if level == self.scope.start {
            Pp::Exactly(pp)
        } else if self.harmlessness.is_harmless(level, pp, budget)? {
            Pp::Harmless
        } else if pp >= self.ample.threshold(foe_hp).saturating_add(until_late) {
            self.has_ample_node = true;
            Pp::Ample
        } else {
            Pp::Exactly(pp)
        })
    }

    /// Makes the stage whose nodes are `keys`, and leaves the next stage's nodes there.
    fn expand(
        &mut self,
        level: u32,
        is_last: bool,
        keys: &mut Keys,
        budget: &mut Budget,
    ) -> Result<Stage<'a>, Error> {
        static CERTAIN: Probability = Probability::ONE;
        let earlier = if is_last { Keys::default() } else { std::mem::take(keys) };
        let mut stage = Stage::default();
        while let Some(&(foe_hp, pp)) =
            if is_last { &*keys } else { &earlier }.get_index(stage.nodes.len())
        {
            let (first_move, first_edge) = (stage.moves.len() as u32, stage.edges.len());
            let mut add_move = |attack: Option<usize>, start: usize, end: usize| {
                let attack = attack.map(|index| index as u16);
                stage.moves.push(Move { attack, edges: (start as u32, end as u32) });
            };
            if pp == Pp::Harmless {
                let target = keys.insert_full((foe_hp, pp)).0 as u32;
                stage.edges.push(Edge { target, chance: 1.0, exact: &CERTAIN });
                add_move(None, first_edge, stage.edges.len());
            } else {
                let amount =
                    if let Pp::Exactly(amount) = pp { amount } else { self.stamina.max_cost };
                for choice in self.battle.choices(level, amount) {
                    let start = stage.edges.len();
                    for outcome in choice.outcomes {
                        let target = match foe_hp.saturating_sub(outcome.damage) {
                            0 => KNOCKOUT,
                            left if pp == Pp::Ample => keys.insert_full((left, pp)).0 as u32,
                            left => {
                                let pp = self.fold(level + 2, left, choice.pp_after, budget)?;
                                keys.insert_full((left, pp)).0 as u32
                            }
                        };
                        stage.edges.push(Edge {
                            target,
                            chance: outcome.chance_f64,
                            exact: &outcome.chance,
                        });
                    }
                    add_move(choice.attack, start, stage.edges.len());
                }
            }
            let moves = (first_move, stage.moves.len() as u32);
            stage.nodes.push(Node { foe_hp, is_harmless: pp == Pp::Harmless, moves });

            budget.spend(100 + 60 * (stage.edges.len() - first_edge) as u64)?;
            budget.fit(2 * (self.bytes + stage.bytes() + 64 * keys.len() as u64))?;
            let max_nodes = self.scope.max_nodes;
            if self.nodes + keys.len() > max_nodes as usize
                || stage.edges.len() > u32::MAX as usize / 2
            {
                return Err(budget.refuse(Limit::States(max_nodes.into())));
            }
        }
        self.nodes += stage.nodes.len();
        self.bytes += stage.bytes();
        Ok(stage)
    }
}

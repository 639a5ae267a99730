//! The positions of a battle: a node of each fighter's track, and a level.

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Pair, Side};

use super::Risk;
use super::chain::KNOCKOUT;
use super::track::{Edge, Move, Node, Scope, Stage, Track};
use crate::Play;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Position {
    /// At most `late + 1`: later levels wrap round to the two that they resemble.
    pub level: u32,
    /// Each fighter's node, in its stage for this level.
    pub nodes: Pair<u32>,
}

pub(crate) struct Arena<'a> {
    pub battle: &'a Battle,
    pub play: Pair<Play>,
    pub tracks: Pair<Track<'a>>,
    pub start: u32,
    pub late: u32,
}

impl<'a> Arena<'a> {
    /// The positions that follow from the battle's starting HP and PP at level `start`.
    pub fn new(
        battle: &'a Battle,
        play: Pair<Play>,
        start: u32,
        risks: Pair<Risk>,
        max_nodes: u32,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let scopes = risks.map(|risk| Scope::new(battle, start, risk, max_nodes));
        let mut track =
            |side: Side| Track::from_start(battle, side, play[side], scopes[side], budget);
        Ok(Self {
            battle,
            play,
            tracks: [track(Side::A)?, track(Side::B)?],
            start,
            late: scopes[0].late,
        })
    }

    pub fn root(&self) -> Position {
        Position { level: self.start, nodes: self.tracks.each_ref().map(|track| track.roots[0]) }
    }

    #[inline]
    pub fn actor(&self, position: Position) -> Side {
        self.battle.actor(position.level)
    }

    #[inline]
    pub fn next_level(&self, level: u32) -> u32 {
        if level > self.late { self.late } else { level + 1 }
    }

    #[inline]
    pub fn stage(&self, level: u32, side: Side) -> &Stage<'a> {
        self.tracks[side].stage(level)
    }

    /// The moves of whoever acts.
    #[inline]
    pub fn moves(&self, position: Position) -> &[Move] {
        let side = self.actor(position);
        self.stage(position.level, side).moves(position.nodes[side] as usize)
    }

    /// The edges of some neighbouring [moves](Self::moves).
    #[inline]
    pub fn edges(&self, position: Position, moves: &[Move]) -> &[Edge<'a>] {
        self.stage(position.level, self.actor(position)).edges(moves)
    }

    /// Where an edge leads; `None` is a knock-out.
    #[inline]
    pub fn follow(&self, position: Position, edge: &Edge<'_>) -> Option<Position> {
        let mut nodes = position.nodes;
        nodes[self.actor(position)] = edge.target;
        (edge.target != KNOCKOUT)
            .then_some(Position { level: self.next_level(position.level), nodes })
    }

    pub fn node(&self, position: Position, side: Side) -> Node {
        self.stage(position.level, side).nodes[position.nodes[side] as usize]
    }

    pub fn hp(&self, position: Position, side: Side) -> u32 {
        self.node(position, side.foe()).foe_hp
    }

    /// The most loops that one fight can pass through, and at least 1.
    pub fn loop_depth(&self) -> f64 {
        let groups = self.tracks.iter().flat_map(|track| &track.groups);
        groups.filter(|group| group.is_loop).count().max(1) as f64
    }

    pub fn bytes(&self) -> u64 {
        self.tracks.iter().map(Track::bytes).sum()
    }
}

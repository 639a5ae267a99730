//! The product of the two tracks. A square is a node of each, and a level.

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Pair, Side};

use super::ample::Risk;
use super::track::{Edge, KNOCKOUT, Move, Node, Scope, Track, Turn};
use crate::options::Play;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Square {
    /// At most `late + 1`: later levels wrap round to the two that they resemble.
    pub level: u32,
    /// Each fighter's node, in its turn for this level.
    pub nodes: Pair<u32>,
}

pub(crate) struct Board<'a> {
    pub battle: &'a Battle,
    pub play: Pair<Play>,
    pub tracks: Pair<Track<'a>>,
    pub start: u32,
    pub late: u32,
}

impl<'a> Board<'a> {
    /// The squares that follow from the battle's starting HP and PP at level `start`.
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

    pub fn root(&self) -> Square {
        Square { level: self.start, nodes: self.tracks.each_ref().map(|track| track.roots[0]) }
    }

    #[inline]
    pub fn actor(&self, square: Square) -> Side {
        self.battle.actor(square.level)
    }

    #[inline]
    pub fn next_level(&self, level: u32) -> u32 {
        if level > self.late { self.late } else { level + 1 }
    }

    #[inline]
    pub fn turn(&self, level: u32, side: Side) -> &Turn<'a> {
        self.tracks[side].turn(level)
    }

    /// The moves of whoever acts.
    #[inline]
    pub fn moves(&self, square: Square) -> &[Move] {
        let side = self.actor(square);
        self.turn(square.level, side).moves(square.nodes[side] as usize)
    }

    /// The edges of some neighbouring [moves](Self::moves).
    #[inline]
    pub fn edges(&self, square: Square, moves: &[Move]) -> &[Edge<'a>] {
        self.turn(square.level, self.actor(square)).edges(moves)
    }

    /// Where an edge leads; `None` is a knock-out.
    #[inline]
    pub fn follow(&self, square: Square, edge: &Edge<'_>) -> Option<Square> {
        let mut nodes = square.nodes;
        nodes[self.actor(square)] = edge.target;
        (edge.target != KNOCKOUT).then_some(Square { level: self.next_level(square.level), nodes })
    }

    pub fn node(&self, square: Square, side: Side) -> Node {
        self.turn(square.level, side).nodes[square.nodes[side] as usize]
    }

    pub fn hp(&self, square: Square, side: Side) -> u32 {
        self.node(square, side.foe()).foe_hp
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

//! A fighter's nodes before one turn, with their moves and edges.

use battle_core::Probability;

/// The target of an edge on which whoever acts wins.
pub(crate) const KNOCKOUT: u32 = u32::MAX;

/// The most nodes or squares that can be numbered without meeting [`KNOCKOUT`].
pub(crate) const MAX_NODES: u32 = KNOCKOUT - 1;

/// A fighter before one of its turns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub foe_hp: u32,
    /// For putting nodes in order only: it is cut to fit, and highest where it is endless.
    pub pp: u32,
    pub is_harmless: bool,
    pub is_hoarded: bool,
    pub(super) is_ample: bool,
    pub(super) moves: (u32, u32),
}

impl Node {
    pub fn has_endless_pp(&self) -> bool {
        self.is_ample || self.is_hoarded
    }
}

/// One choice at a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    pub attack: Option<u16>,
    pub(super) edges: (u32, u32),
}

/// One outcome of a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge<'a> {
    /// A node of the next turn, by its index there, or [`KNOCKOUT`].
    pub target: u32,
    pub chance: f64,
    pub exact: &'a Probability,
}

/// The nodes before one turn. A track's last stands for every later one, and leads to itself.
#[derive(Default)]
pub(crate) struct Turn<'a> {
    pub nodes: Vec<Node>,
    pub(super) moves: Vec<Move>,
    pub(super) edges: Vec<Edge<'a>>,
}

impl<'a> Turn<'a> {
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

    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(&self.nodes[..]) + size_of_val(&self.moves[..]) + size_of_val(&self.edges[..]))
            as u64
    }
}

//! What is in a picture of the tree.

use battle_core::{Error, Job, Limit, Pair, Probability, Side};
use serde_json::Value;

/// The most nodes that a picture may show.
pub const MAX_PICTURE_NODES: usize = 2_500;

/// The most edges that a picture of the state graph may show.
pub(super) const MAX_PICTURE_EDGES: u64 = 4 * MAX_PICTURE_NODES as u64;

#[derive(Clone, Debug)]
pub(super) struct Picture<'a> {
    pub sides: Pair<&'a str>,
    pub fighters: Vec<&'a str>,
    pub shape: Shape,
    /// Level by level.
    pub nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    Full,
    Merged,
    Path,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub level: u32,
    /// Each side's fighters and their stats.
    pub sides: Pair<String>,
    /// Whose turn it is, or how the fight has ended.
    pub status: String,
    pub winner: Option<Side>,
    /// The keys that say the same in JSON.
    pub json: Value,
    pub chance: Probability,
    pub edges: Vec<Edge>,
    /// The branches that are not drawn: how many, and the chance of reaching any of them.
    pub collapsed: Option<(usize, Probability)>,
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub text: String,
    /// Who acts, or the first side if both do.
    pub side: Side,
    pub is_hit: bool,
    pub is_pass: bool,
    /// The keys that say the same in JSON.
    pub json: Value,
    /// From the parent.
    pub chance: Probability,
    pub to: usize,
}

impl Node {
    /// Notes the branches, by their chances, that are left out below this node.
    pub fn collapse(&mut self, hidden: Vec<Probability>) {
        self.collapsed =
            (!hidden.is_empty()).then(|| (hidden.len(), &self.chance * &hidden.into_iter().sum()));
    }
}

pub(super) fn too_many(limit: fn(u64) -> Limit) -> Error {
    Error::refused(Job::Picture, limit(MAX_PICTURE_NODES as u64))
}

/// Refuses a path too long to draw. Each of its levels has a node and a collapsed one.
pub(super) fn check_path(levels: usize) -> Result<(), Error> {
    if 2 * levels < MAX_PICTURE_NODES { Ok(()) } else { Err(too_many(Limit::Nodes)) }
}

//! The state graph, whose unfolding is the tree.

use std::ops::Range;

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::plan::Plan;
use crate::{Battle, Branch, Error, Limits, State};

/// A vertex of one [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VertexId(u32);

impl VertexId {
    /// The state at level 0.
    pub const ROOT: Self = Self(0);

    /// A number below [`Graph::vertex_count`], for tables of your own.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A battle expanded to a level, with the equal states of each level merged into one vertex.
///
/// Vertices are numbered level by level, in the order in which the tree first meets them. Building
/// takes time and memory in proportion to the edges, however many nodes the tree has.
///
/// Methods that take a [`VertexId`] may panic if it comes from another graph.
#[derive(Clone, Debug)]
pub struct Graph {
    battle: Battle,
    states: Vec<State>,
    /// Where each level's vertices start, and one past the last.
    level_starts: Vec<u32>,
    /// Where each vertex's children start in `children`, and one past the last.
    child_starts: Vec<u32>,
    children: Vec<VertexId>,
    widths: Vec<UBig>,
}

impl Graph {
    /// Expands `battle` to `max_level` within the default [`Limits`].
    pub fn build(battle: &Battle, max_level: u32) -> Result<Self, Error> {
        Self::build_within(battle, max_level, &Limits::default())
    }

    /// Expands `battle` to `max_level`. A graph too large for `limits` is refused before any of it
    /// is made.
    pub fn build_within(battle: &Battle, max_level: u32, limits: &Limits) -> Result<Self, Error> {
        Plan::new(battle, max_level, limits, None).map(Self::from_plan)
    }

    /// Builds the graph that was measured.
    #[doc(hidden)]
    pub fn from_plan(plan: Plan<'_>) -> Self {
        let mut states = Vec::with_capacity(plan.vertices as usize);
        let mut child_starts = Vec::with_capacity(plan.vertices as usize + 1);
        let mut children = Vec::with_capacity(plan.edges as usize);
        let mut next = IndexSet::with_capacity_and_hasher(plan.widest as usize, FxBuildHasher);
        let mut level_starts = vec![0, 1];
        states.push(plan.battle.start());
        for level in 0..plan.widths.len() - 1 {
            let first_child = states.len();
            for &state in &states[level_starts[level] as usize..] {
                child_starts.push(children.len() as u32);
                plan.battle.children(state, level as u32).for_each(|(_, child)| {
                    children.push(VertexId((first_child + next.insert_full(child).0) as u32));
                });
            }
            states.extend(next.drain(..));
            level_starts.push(states.len() as u32);
        }
        child_starts.resize(states.len() + 1, children.len() as u32);
        debug_assert_eq!((states.len() as u64, children.len() as u64), (plan.vertices, plan.edges));
        let (battle, widths) = (plan.battle.clone(), plan.widths);
        Self { battle, states, level_starts, child_starts, children, widths }
    }

    /// The battle that was expanded.
    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// The deepest level that has nodes. It is below the level asked for if every fight ends first.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.widths.len() as u32 - 1
    }

    /// The number of distinct (level, state) pairs.
    pub fn vertex_count(&self) -> usize {
        self.states.len()
    }

    /// The number of tree nodes, the root included.
    pub fn node_count(&self) -> UBig {
        self.widths.iter().sum()
    }

    /// The number of tree nodes on each level, from 0 to [`Graph::depth`].
    pub fn widths(&self) -> &[UBig] {
        &self.widths
    }

    /// The vertices of one level.
    pub fn vertices(&self, level: u32) -> impl ExactSizeIterator<Item = VertexId> + Clone + use<> {
        let bounds = self.level_starts.get(level as usize..).and_then(<[u32]>::first_chunk);
        bounds.map_or(0..0, |&[start, end]| start..end).map(VertexId)
    }

    /// The level that a vertex is on.
    pub fn level(&self, vertex: VertexId) -> u32 {
        self.level_starts.partition_point(|&start| start <= vertex.0) as u32 - 1
    }

    /// Both fighters' HP and PP at a vertex.
    #[inline]
    pub fn state(&self, vertex: VertexId) -> State {
        self.states[vertex.index()]
    }

    /// A vertex's children in tree order. Two branches that lead to one state list it twice.
    #[inline]
    pub fn children(&self, vertex: VertexId) -> &[VertexId] {
        &self.children[self.child_range(vertex)]
    }

    /// [`Graph::children`], each with the branch that leads to it.
    pub fn edges(&self, vertex: VertexId) -> impl Iterator<Item = (Branch<'_>, VertexId)> {
        let branches = self.battle.children(self.state(vertex), self.level(vertex));
        branches.zip(self.children(vertex)).map(|((branch, _), &child)| (branch, child))
    }

    #[inline]
    fn child_range(&self, vertex: VertexId) -> Range<usize> {
        self.child_starts[vertex.index()] as usize..self.child_starts[vertex.index() + 1] as usize
    }
}

//! The state graph, whose unfolding is the tree.

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::plan::Plan;
use crate::skeleton::{Skeleton, VertexId};
use crate::{Battle, Branch, Error, Limits, State};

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
    skeleton: Skeleton,
}

impl From<Graph> for Skeleton {
    fn from(graph: Graph) -> Self {
        graph.skeleton
    }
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
    pub fn from_plan(plan: Plan<'_>) -> Self {
        let mut states = Vec::with_capacity(plan.vertices as usize);
        let mut skeleton = Skeleton::new(1, plan.vertices as usize, plan.edges as usize);
        let mut next = IndexSet::with_capacity_and_hasher(plan.widest as usize, FxBuildHasher);
        states.push(plan.battle.start());
        for level in 0..plan.widths.len() as u32 - 1 {
            for vertex in skeleton.vertices(level) {
                skeleton.begin_children();
                let children = plan.battle.children(states[vertex.index()], level);
                children.for_each(|(_, child)| skeleton.add_child(next.insert_full(child).0));
            }
            skeleton.end_level(next.len());
            states.extend(next.drain(..));
        }
        debug_assert_eq!(states.len() as u64, plan.vertices);
        debug_assert_eq!(skeleton.edge_count() as u64, plan.edges);
        skeleton.finish(plan.widths);
        Self { battle: plan.battle.clone(), states, skeleton }
    }

    /// The vertices and edges alone.
    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    /// The battle that was expanded.
    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// The deepest level that has nodes. It is below the level asked for if every fight ends first.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.skeleton.depth()
    }

    /// The number of distinct (level, state) pairs.
    pub fn vertex_count(&self) -> usize {
        self.states.len()
    }

    /// The number of tree nodes, the root included.
    pub fn node_count(&self) -> UBig {
        self.skeleton.node_count()
    }

    /// The vertices of one level.
    pub fn vertices(&self, level: u32) -> impl ExactSizeIterator<Item = VertexId> + Clone + use<> {
        self.skeleton.vertices(level)
    }

    /// The level that a vertex is on.
    pub fn level(&self, vertex: VertexId) -> u32 {
        self.skeleton.level(vertex)
    }

    /// Both fighters' HP and PP at a vertex.
    #[inline]
    pub fn state(&self, vertex: VertexId) -> State {
        self.states[vertex.index()]
    }

    /// A vertex's children in tree order. Two branches that lead to one state list it twice.
    #[inline]
    pub fn children(&self, vertex: VertexId) -> &[VertexId] {
        self.skeleton.children(vertex)
    }

    /// [`Graph::children`], each with the branch that leads to it.
    pub fn edges(&self, vertex: VertexId) -> impl Iterator<Item = (Branch<'_>, VertexId)> {
        let branches = self.battle.children(self.state(vertex), self.level(vertex));
        branches.zip(self.children(vertex)).map(|((branch, _), &child)| (branch, child))
    }
}

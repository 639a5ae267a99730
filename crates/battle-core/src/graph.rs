//! The state graph, whose unfolding is the tree.

use std::ops::Range;

use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::census::Census;
use crate::internal::{Budget, check_level};
use crate::{Battle, Branch, Error, Limit, Limits, State};

const JOB: &str = "the state graph";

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
        Ok(Plan::new(battle, max_level, limits, None)?.build())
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

/// The exact size of a graph that has not been built yet.
pub struct Plan<'a> {
    battle: &'a Battle,
    /// Tree nodes on each level.
    pub widths: Vec<UBig>,
    /// Vertices in all.
    pub vertices: u64,
    /// Vertices on the level that has most.
    pub widest: u64,
    /// Edges in all.
    pub edges: u64,
}

impl<'a> Plan<'a> {
    /// Measures the graph, stopping as soon as it passes `limits` or its tree passes `max_nodes`.
    pub fn new(
        battle: &'a Battle,
        max_level: u32,
        limits: &Limits,
        max_nodes: Option<u64>,
    ) -> Result<Self, Error> {
        check_level(max_level)?;
        let mut budget = Budget::new(JOB, limits);
        let mut census = Census::new(battle, None);
        let mut plan = Self { battle, widths: vec![UBig::ONE], vertices: 1, widest: 1, edges: 0 };
        let (mut nodes, mut width_bytes) = (UBig::ONE, 0);
        for _ in 0..max_level {
            let size = census.next_level(&mut budget)?;
            if size.vertices == 0 {
                break;
            }
            nodes += &size.nodes;
            if let Some(most) = max_nodes.filter(|&most| nodes > most.into()) {
                return Err(Error::too_large("the tree", Limit::Nodes(most)));
            }
            width_bytes += crate::internal::bytes_of(&size.nodes);
            plan.widths.push(size.nodes);
            plan.vertices = plan.vertices.saturating_add(size.vertices);
            plan.widest = plan.widest.max(size.vertices);
            plan.edges = plan.edges.saturating_add(size.edges);
            budget.fit(plan.bytes().saturating_add(width_bytes))?;
            if plan.edges >= u32::MAX.into() {
                return Err(Error::too_large(JOB, Limit::States(u32::MAX.into())));
            }
        }
        Ok(plan)
    }

    /// The deepest level, up to `max_level`, at which the graph is within both sizes.
    pub fn deepest_within(
        battle: &Battle,
        max_level: u32,
        max_vertices: u64,
        max_edges: u64,
        limits: &Limits,
    ) -> Result<u32, Error> {
        let (mut census, mut budget) = (Census::new(battle, None), Budget::new(JOB, limits));
        let (mut vertices, mut edges) = (1_u64, 0_u64);
        for level in 0..check_level(max_level)? {
            let size = census.next_level(&mut budget)?;
            vertices = vertices.saturating_add(size.vertices);
            edges = edges.saturating_add(size.edges);
            if vertices > max_vertices || edges > max_edges {
                return Ok(level);
            } else if size.vertices == 0 {
                break;
            }
        }
        Ok(max_level)
    }

    /// The memory that building takes: the flat arrays, and the table that merges one level.
    pub fn bytes(&self) -> u64 {
        let state = size_of::<State>() as u64;
        let parts = [(self.vertices, state + 4), (self.edges, 4), (self.widest, state + 32)];
        parts.iter().fold(0, |sum, (count, each)| sum.saturating_add(count.saturating_mul(*each)))
    }

    /// Builds the graph that was measured.
    pub fn build(self) -> Graph {
        let mut states = Vec::with_capacity(self.vertices as usize);
        let mut child_starts = Vec::with_capacity(self.vertices as usize + 1);
        let mut children = Vec::with_capacity(self.edges as usize);
        let mut next = IndexSet::with_capacity_and_hasher(self.widest as usize, FxBuildHasher);
        let mut level_starts = vec![0, 1];
        states.push(self.battle.start());
        for level in 0..self.widths.len() - 1 {
            let first_child = states.len();
            for &state in &states[level_starts[level] as usize..] {
                child_starts.push(children.len() as u32);
                self.battle.children(state, level as u32).for_each(|(_, child)| {
                    children.push(VertexId((first_child + next.insert_full(child).0) as u32));
                });
            }
            states.extend(next.drain(..));
            level_starts.push(states.len() as u32);
        }
        child_starts.resize(states.len() + 1, children.len() as u32);
        debug_assert_eq!((states.len() as u64, children.len() as u64), (self.vertices, self.edges));
        let (battle, widths) = (self.battle.clone(), self.widths);
        Graph { battle, states, level_starts, child_starts, children, widths }
    }
}

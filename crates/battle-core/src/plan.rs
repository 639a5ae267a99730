//! The size of a state graph, measured before any of it is made.

use battle_solve::cost::{self, bytes_of};
use dashu_int::UBig;

use crate::budget::Budget;
use crate::census::Census;
use crate::range::check_level;
use crate::{Battle, Error, Job, Limit, Limits, State};

/// The exact size of a graph that has not been built yet.
pub struct Plan<'a> {
    pub(crate) battle: &'a Battle,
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
        let mut budget = Budget::new(Job::StateGraph, limits);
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
                return Err(Error::refused(Job::Tree, Limit::Nodes(most)));
            }
            width_bytes += bytes_of(&size.nodes);
            plan.widths.push(size.nodes);
            plan.vertices = plan.vertices.saturating_add(size.vertices);
            plan.widest = plan.widest.max(size.vertices);
            plan.edges = plan.edges.saturating_add(size.edges);
            budget.fit(plan.bytes().saturating_add(width_bytes))?;
            if plan.edges >= u32::MAX.into() {
                return Err(Error::refused(Job::StateGraph, Limit::States(u32::MAX.into())));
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
        let (mut census, mut budget) =
            (Census::new(battle, None), Budget::new(Job::StateGraph, limits));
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
        let (state, id) = (size_of::<State>() as u64, size_of::<u32>() as u64);
        let parts = [
            (self.vertices, state + id),
            (self.edges, id),
            (self.widest, state + cost::ENTRY_BYTES),
        ];
        parts.iter().fold(0, |sum, (count, each)| sum.saturating_add(count.saturating_mul(*each)))
    }
}

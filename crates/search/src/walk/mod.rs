//! A visit to every node of the tree, by following the graph's edges.

mod bfs;
mod dfs;

use battle_core::budget::Budget;
use battle_core::plan::Plan;
use battle_core::skeleton::Skeleton;
use battle_core::{Encounter, Error, Graph, Job, Limits, VertexId};
use serde::{Deserialize, Serialize};

use self::bfs::{Bfs, queue_bytes};
use self::dfs::Dfs;
use crate::general;

/// The order of a [`Walk`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Order {
    /// Level by level. Memory is four bytes for each node on the two levels before the last.
    #[serde(rename = "bfs")]
    BreadthFirst,
    /// Each node, then its subtrees in order. Memory is one stack entry a level.
    #[serde(rename = "dfs")]
    DepthFirst,
}

/// A node of the tree. Many nodes share a vertex, which holds their state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Visit {
    /// The node's vertex in the [`Graph`].
    pub vertex: VertexId,
    /// The node's level; the root is on level 0.
    pub level: u32,
}

/// Siblings that come one after another in a traversal. Handing them over together keeps the
/// traversal's bookkeeping out of the loop that visits them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run<'g> {
    pub vertices: &'g [VertexId],
    pub level: u32,
}

#[derive(Debug)]
enum Frontier<'g> {
    Queue(Bfs<'g>),
    Stack(Dfs<'g>),
}

/// An iterator over every node of the tree. Time is linear in the nodes; none is allocated.
#[derive(Debug)]
pub struct Walk<'g> {
    run: Run<'g>,
    frontier: Frontier<'g>,
}

/// Walks the tree breadth first, unless the queue would pass the default [`Limits`].
pub fn bfs(graph: &Graph) -> Result<Walk<'_>, Error> {
    Walk::new(graph.skeleton(), Order::BreadthFirst, &Limits::default())
}

/// Walks the tree depth first.
pub fn dfs(graph: &Graph) -> Walk<'_> {
    Walk::depth_first(graph.skeleton())
}

/// Builds the graph for a walk to `max_level`, unless its tree has more than `max_nodes`. A plain
/// duel is measured first, together with the walk's queue, and so is refused at once.
pub fn graph_for_walk(
    fight: &Encounter,
    max_level: u32,
    order: Order,
    max_nodes: Option<u64>,
    limits: &Limits,
) -> Result<Skeleton, Error> {
    let Some(battle) = fight.as_duel() else {
        return general::level::skeleton(fight, max_level, max_nodes, limits);
    };
    let plan = Plan::new(battle, max_level, limits, max_nodes)?;
    if order == Order::BreadthFirst {
        Budget::new(Job::BfsQueue, limits)
            .fit(queue_bytes(&plan.widths).saturating_add(plan.bytes()))?;
    }
    Ok(Graph::from_plan(plan).into())
}

impl<'g> Walk<'g> {
    /// Starts a walk, unless its queue would pass `limits`.
    pub fn new(graph: &'g Skeleton, order: Order, limits: &Limits) -> Result<Self, Error> {
        if order == Order::DepthFirst {
            return Ok(Self::depth_first(graph));
        }
        Budget::new(Job::BfsQueue, limits).fit(queue_bytes(&graph.widths))?;
        let queue = Bfs::new(graph).ok_or_else(|| {
            Error::invalid("the BFS queue does not fit this machine's memory", "walk depth first")
        })?;
        Ok(Self {
            run: Run { vertices: graph.roots(), level: 0 },
            frontier: Frontier::Queue(queue),
        })
    }

    fn depth_first(graph: &'g Skeleton) -> Self {
        Self { run: Run { vertices: &[], level: 0 }, frontier: Frontier::Stack(Dfs::new(graph)) }
    }

    /// The most entries that the queue or the stack has held so far.
    pub fn peak(&self) -> usize {
        match &self.frontier {
            Frontier::Queue(queue) => queue.peak(),
            Frontier::Stack(stack) => stack.peak(),
        }
    }

    /// Hands every remaining node to `visitor`, and returns how many there were. Every few million
    /// nodes it tells `progress` the count so far.
    pub fn visit(&mut self, visitor: impl FnMut(Visit), mut progress: impl FnMut(u64)) -> u64 {
        self.visit_while(visitor, |visited| {
            progress(visited);
            true
        })
    }

    /// [`Walk::visit`], which stops early once `progress` returns false.
    pub fn visit_while(
        &mut self,
        visitor: impl FnMut(Visit),
        progress: impl FnMut(u64) -> bool,
    ) -> u64 {
        let run = Run { vertices: std::mem::take(&mut self.run.vertices), ..self.run };
        match &mut self.frontier {
            Frontier::Queue(queue) => visit_runs(run, queue, visitor, progress),
            Frontier::Stack(stack) => visit_runs(run, stack, visitor, progress),
        }
    }
}

#[inline]
fn visit_runs<'g>(
    first: Run<'g>,
    rest: impl Iterator<Item = Run<'g>>,
    mut visitor: impl FnMut(Visit),
    mut progress: impl FnMut(u64) -> bool,
) -> u64 {
    const REPORT_EVERY: u64 = 1 << 23;
    let (mut visited, mut next_report) = (0, REPORT_EVERY);
    for Run { vertices, level } in std::iter::once(first).chain(rest) {
        for &vertex in vertices {
            visitor(Visit { vertex, level });
            visited += 1;
        }
        if visited >= next_report {
            if !progress(visited) {
                break;
            }
            next_report += REPORT_EVERY;
        }
    }
    visited
}

impl Iterator for Walk<'_> {
    type Item = Visit;

    #[inline]
    fn next(&mut self) -> Option<Visit> {
        loop {
            if let Some(&vertex) = self.run.vertices.split_off_first() {
                return Some(Visit { vertex, level: self.run.level });
            }
            self.run = match &mut self.frontier {
                Frontier::Queue(queue) => queue.next()?,
                Frontier::Stack(stack) => stack.next()?,
            };
        }
    }
}

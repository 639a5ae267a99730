//! The graph of positions, whose unfolding is the tree.

use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::skeleton::Skeleton;
use battle_core::{Encounter, Error, Job, Limit, Limits, Position, UBig, VertexId};
use battle_solve::cost;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::{Order, Walk};

/// A fight expanded to a level, with the equal positions of each level merged into one vertex.
#[derive(Clone, Debug)]
pub struct Graph {
    positions: Vec<Position>,
    skeleton: Skeleton,
}

impl Graph {
    /// Expands a fight to `max_level`, unless its tree has more than `max_nodes`.
    pub fn build(
        encounter: &Encounter,
        max_level: u32,
        max_nodes: Option<u64>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let budget = &mut Budget::new(Job::StateGraph, limits);
        let mut positions: Vec<_> =
            encounter.roots(limits)?.into_iter().map(|root| root.position).collect();
        let mut skeleton = Skeleton::new(positions.len() as u32, 0, 0);
        let (mut paths, mut widths) =
            (vec![UBig::ONE; positions.len()], vec![UBig::from(positions.len())]);
        let mut nodes = widths[0].clone();
        for _ in 0..check_level(max_level)? {
            let mut next = IndexMap::<Position, UBig, FxBuildHasher>::default();
            let parents = positions[positions.len() - paths.len()..].iter();
            encounter.expand(parents, budget, |parent, children, budget| {
                skeleton.begin_children();
                nodes += &paths[parent] * children.len();
                for child in children {
                    let entry = next.entry(child.position);
                    skeleton.add_child(entry.index());
                    *entry.or_default() += &paths[parent];
                }
                let (vertices, edges) =
                    ((positions.len() + next.len()) as u64, skeleton.edge_count() as u64);
                if let Some(most) = max_nodes.filter(|&most| nodes > most.into()) {
                    return Err(Error::refused(Job::Tree, Limit::Nodes(most)));
                } else if edges >= u32::MAX.into() {
                    return Err(budget.refuse(Limit::States(u32::MAX.into())));
                }
                budget.fit(vertices * encounter.position_bytes() + edges * cost::WORD_BYTES)
            })?;
            if next.is_empty() {
                break;
            }
            skeleton.end_level(next.len());
            widths.push(next.values().sum());
            paths = next
                .into_iter()
                .map(|(position, paths)| (positions.push(position), paths).1)
                .collect();
        }
        skeleton.finish(widths);
        Ok(Self { positions, skeleton })
    }

    /// Visits every node of the tree, unless the queue would pass `limits`.
    pub fn walk(&self, order: Order, limits: &Limits) -> Result<Walk<'_>, Error> {
        Walk::over(&self.skeleton, order, limits)
    }

    /// The position at a vertex, which must be of this graph.
    pub fn position(&self, vertex: VertexId) -> &Position {
        &self.positions[vertex.index()]
    }

    /// The number of distinct (level, position) pairs.
    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// The number of tree nodes, those of level 0 included.
    pub fn node_count(&self) -> UBig {
        self.skeleton.widths.iter().sum()
    }
}

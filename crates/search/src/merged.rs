//! The total probability of each distinct state.

use std::collections::hash_map::Entry;

use battle_core::budget::Budget;
use battle_core::tally::{common_scale, scaled};
use battle_core::{Battle, Error, Graph, Job, Limits, Probability, UBig, VertexId};
use battle_solve::cost::{self, bytes_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{LayerNode, Leaves, SharedChance};

/// A vertex of the graph, which is held throughout, with a few edges.
const VERTEX_BYTES: u64 = 6 * cost::WORD_BYTES;

/// A wanted vertex as a [`LayerNode`]: its state, its chance, and its entry among the places.
const KEPT_BYTES: u64 = 17 * cost::WORD_BYTES + cost::HEAP_BYTES + cost::ENTRY_BYTES;

/// The distinct states of a [layer](crate::layer()), each with the sum of its nodes' probabilities.
///
/// They come by level, then in the order in which the tree first meets them. A knock-out state that
/// several levels reach is given once, with the first of those levels.
pub fn merged_layer(
    battle: &Battle,
    level: u32,
    leaves: Leaves,
    limits: &Limits,
) -> Result<Vec<LayerNode>, Error> {
    let graph = Graph::build_within(battle, level, limits)?;
    let is_wanted = |vertex| {
        graph.level(vertex) == level
            || (leaves == Leaves::All && graph.state(vertex).winner().is_some())
    };
    let (mut nodes, mut places) = (Vec::<LayerNode>::new(), FxHashMap::default());
    for (vertex, chance) in vertex_chances(&graph, limits, is_wanted)? {
        let (level, state, id) = (graph.level(vertex), graph.state(vertex), vertex.index() as u64);
        match places.entry(state) {
            Entry::Vacant(place) => {
                place.insert(nodes.len());
                nodes.push(LayerNode {
                    level,
                    state,
                    probability: SharedChance::alone(chance, id),
                });
            }
            Entry::Occupied(place) => {
                let earlier = &mut nodes[*place.get()].probability;
                *earlier = SharedChance::alone([(**earlier).clone(), chance].into_iter().sum(), id);
            }
        }
    }
    Ok(nodes)
}

/// The exact chance of reaching each vertex for which `is_wanted` holds, in vertex order.
///
/// Time is linear in the graph's edges.
pub fn vertex_chances(
    graph: &Graph,
    limits: &Limits,
    is_wanted: impl Fn(VertexId) -> bool,
) -> Result<Vec<(VertexId, Probability)>, Error> {
    let (battle, mut budget) = (graph.battle(), Budget::new(Job::MergedStates, limits));
    let (mut wanted, mut held_bytes) = (Vec::new(), VERTEX_BYTES * graph.vertex_count() as u64);
    // One level's chances, as numerators over one denominator.
    let (mut masses, mut denominator) = (vec![UBig::ONE], UBig::ONE);
    for level in 0..=graph.depth() {
        let (vertices, next_level) = (graph.vertices(level), graph.vertices(level + 1));
        let bytes = bytes_of(&denominator);
        let kept = vertices.clone().filter(|&vertex| is_wanted(vertex)).count() as u64;
        // Two terms, here and in the caller's copy.
        held_bytes += kept * (4 * bytes + KEPT_BYTES);
        budget.fit(held_bytes + (vertices.len() + next_level.len()) as u64 * bytes)?;
        budget.spend(kept * (cost::FRACTION + cost::reduction(bytes)))?;

        let pp_at = |vertex| graph.state(vertex).pp[battle.actor(level)];
        let pp_values: FxHashSet<_> = vertices.clone().map(pp_at).collect();
        let scale = common_scale(battle, level, pp_values.into_iter());
        let mut weights = FxHashMap::<u64, Vec<UBig>>::default();
        let mut next = vec![UBig::ZERO; next_level.len()];
        let first_child = next_level.clone().next().map_or(0, VertexId::index);
        for (vertex, mass) in vertices.zip(masses) {
            let weights = weights.entry(pp_at(vertex)).or_insert_with_key(|&pp| {
                battle.branches(level, pp).map(|branch| scaled(&branch.chance(), &scale)).collect()
            });
            budget.spend(graph.children(vertex).len() as u64 * bytes * cost::ARITHMETIC)?;
            for (child, weight) in graph.children(vertex).iter().zip(&*weights) {
                next[child.index() - first_child] += &mass * weight;
            }
            if is_wanted(vertex) {
                wanted.push((vertex, Probability::share(mass, denominator.clone())));
            }
        }
        (masses, denominator) = (next, denominator * scale);
    }
    Ok(wanted)
}

//! The total probability of each distinct state.

use battle_core::budget::Budget;
use battle_core::tally::{common_scale, scaled};
use battle_core::{Battle, Error, Graph, Job, Limits, Node, Probability, UBig, VertexId};
use battle_solve::cost::{self, bytes_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Leaves;

/// A vertex of the graph, which is held throughout, with a few edges.
const VERTEX_BYTES: u64 = 6 * cost::WORD_BYTES;

/// A wanted vertex: its state, its chance, and its entry among the places.
const KEPT_BYTES: u64 = 17 * cost::WORD_BYTES + cost::HEAP_BYTES + cost::ENTRY_BYTES;

/// Each distinct state of a layer, with its level and its chance. Time is linear in the graph's
/// edges.
pub(crate) fn merged(
    battle: &Battle,
    last_level: u32,
    leaves: Leaves,
    limits: &Limits,
) -> Result<Vec<(u32, Node, Probability)>, Error> {
    let graph = Graph::build_within(battle, last_level, limits)?;
    let mut budget = Budget::new(Job::MergedStates, limits);
    let (mut wanted, mut places) = (Vec::<(_, _, Probability)>::new(), FxHashMap::default());
    let mut held_bytes = VERTEX_BYTES * graph.vertex_count() as u64;
    // One level's chances, as numerators over one denominator.
    let (mut masses, mut denominator) = (vec![UBig::ONE], UBig::ONE);
    for level in 0..=graph.depth() {
        let (vertices, next_level) = (graph.vertices(level), graph.vertices(level + 1));
        let is_wanted = |vertex| {
            level == last_level || (leaves == Leaves::All && graph.state(vertex).winner().is_some())
        };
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
                let (state, chance) =
                    (graph.state(vertex), Probability::share(mass, denominator.clone()));
                let place = *places.entry(state).or_insert(wanted.len());
                match wanted.get_mut(place) {
                    Some((.., sum)) => *sum = [std::mem::take(sum), chance].into_iter().sum(),
                    None => wanted.push((level, Node::Duel(level, state), chance)),
                }
            }
        }
        (masses, denominator) = (next, denominator * scale);
    }
    Ok(wanted)
}

//! The merged graph as data for the page's script, which knows no rules of its own.

use battle_analysis::{Ending, vertex_odds};
use battle_core::budget::Budget;
use battle_core::{Error, Graph, Job, Limits, Side};
use battle_solve::cost;
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::Style;
use crate::style::to_json;
use crate::words::names;

/// JSON that is safe inside a `<script>` element. `explorer.js` describes its shape.
pub(super) fn data(graph: &Graph, style: &Style, limits: &Limits) -> Result<String, Error> {
    // A record for each vertex's state and odds, and one for its edges.
    Budget::new(Job::Explorer, limits).fit(2 * cost::RECORD_BYTES * graph.vertex_count() as u64)?;
    let (battle, odds) = (graph.battle(), vertex_odds(graph, limits)?);
    let (mut branches, mut numbers) = (Vec::new(), FxHashMap::default());
    let vertices = (0..=graph.depth()).flat_map(|level| graph.vertices(level)).map(|vertex| {
        let edges = graph.edges(vertex).map(|(branch, target)| {
            let number =
                *numbers.entry((branch.action(), branch.choice.out_of)).or_insert_with(|| {
                    let chance = branch.chance();
                    branches.push(json!({
                    "text": battle.describe(branch.action()),
                    "chance": style.chance(&chance),
                    "fraction": [chance.numerator().to_string(), chance.denominator().to_string()],
                }));
                    branches.len() - 1
                });
            [number, target.index()]
        });
        let (state, chances) = (graph.state(vertex), odds[vertex.index()]);
        to_json(&(
            state.hp,
            state.pp,
            state.winner().map(|side| side as usize),
            Ending::ALL.map(|ending| style.estimate(chances.of(ending))),
            Side::BOTH.map(|side| (1000.0 * chances.wins[side]).round() as u32),
            edges.collect::<Vec<_>>(),
        ))
    });
    // Each vertex becomes text at once: as JSON values they would take twenty times the memory.
    let vertices = vertices.collect::<Vec<_>>().join(",");
    let actors: Vec<_> = (0..=graph.depth()).map(|level| battle.actor(level) as usize).collect();
    let data = format!(
        r#"{{"fighters":{},"actors":{},"precision":{},"branches":{},"vertices":[{vertices}]}}"#,
        to_json(&names(battle)),
        to_json(&actors),
        style.precision,
        to_json(&branches),
    );
    // Without a `<`, no name can close the element or open a comment.
    Ok(data.replace('<', "\\u003c"))
}

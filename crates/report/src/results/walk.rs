//! What a traversal found, and what it took.

use std::time::Duration;

use battle_core::Error;
use battle_search::Order;
use serde_json::json;

use crate::Style;
use crate::sheet::{Cell, Sheet};

/// How long the two halves of a traversal took.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WalkTimes {
    /// Building the graph.
    pub build: Duration,
    /// Visiting the nodes.
    pub walk: Duration,
}

/// A walk that visited `nodes` over a graph of so many `vertices`, with at most `peak` entries in
/// its queue or stack.
pub fn walk(
    vertices: usize,
    order: Order,
    nodes: u64,
    peak: usize,
    times: WalkTimes,
    style: &Style,
) -> Result<String, Error> {
    let (order, frontier) =
        if order == Order::BreadthFirst { ("bfs", "queue") } else { ("dfs", "stack") };
    let (seconds, build) = (times.walk.as_secs_f64(), times.build.as_secs_f64());
    style.render(
        || {
            format!(
                "Node count: {nodes}\nRunning time: {seconds:.6} s\n\
                 Graph build time: {build:.6} s ({vertices} vertices)\n\
                 Peak {frontier} size: {peak}\n"
            )
        },
        || {
            json!({
                "nodes": nodes, "seconds": seconds, "order": order,
                "build_seconds": build, "vertices": vertices, "peak": peak,
            })
        },
        || {
            let row = [
                Cell::number(nodes),
                Cell::float(seconds),
                Cell::text(order),
                Cell::float(build),
                Cell::number(vertices),
                Cell::number(peak),
            ];
            Sheet::new(["nodes", "seconds", "order", "build_seconds", "vertices", "peak"])
                .with_rows([row])
        },
    )
}

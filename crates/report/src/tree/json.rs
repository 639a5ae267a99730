//! The tree as lists of nodes and edges.

use battle_core::Pair;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::picture::Tree;
use crate::number::json_number;
use crate::scene::{node_json, step_json};
use crate::style::to_json;

#[derive(Serialize)]
struct TreeJson<'a> {
    fighters: Vec<&'a str>,
    sides: Pair<&'a str>,
    nodes: Vec<NodeJson>,
    edges: Vec<EdgeJson>,
}

#[derive(Serialize)]
struct NodeJson {
    id: usize,
    level: u32,
    #[serde(flatten)]
    state: Value,
    probability: Box<RawValue>,
    exact: String,
    leaf: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    collapsed: Option<CollapsedJson>,
}

#[derive(Serialize)]
struct CollapsedJson {
    branches: usize,
    probability: Box<RawValue>,
}

#[derive(Serialize)]
struct EdgeJson {
    from: usize,
    to: usize,
    #[serde(flatten)]
    step: Value,
    probability: Box<RawValue>,
}

pub(super) fn render(Tree { fight, nodes, .. }: &Tree<'_>) -> String {
    let (fighters, sides) = (fight.fighters().map(|(name, _)| name).collect(), fight.side_names());
    let mut json = TreeJson { fighters, sides, nodes: Vec::new(), edges: Vec::new() };
    for (id, node) in nodes.iter().enumerate() {
        json.nodes.push(NodeJson {
            id,
            level: node.level,
            state: node_json(fight, &node.node),
            probability: json_number(&node.chance),
            exact: node.chance.to_string(),
            leaf: node.edges.is_empty(),
            collapsed: (node.collapsed.as_ref()).map(|(branches, chance)| CollapsedJson {
                branches: *branches,
                probability: json_number(chance),
            }),
        });
        json.edges.extend(node.edges.iter().map(|edge| {
            let mut step = step_json(fight, &edge.step);
            step["text"] = edge.step.text.as_str().into();
            EdgeJson { from: id, to: edge.to, step, probability: json_number(&edge.step.chance) }
        }));
    }
    to_json(&json) + "\n"
}

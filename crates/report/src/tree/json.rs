//! The tree as lists of nodes and edges.

use battle_core::Pair;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::picture::Picture;
use crate::number::json_number;
use crate::style::to_json;

#[derive(Serialize)]
struct TreeJson<'a> {
    fighters: &'a [&'a str],
    sides: Pair<&'a str>,
    nodes: Vec<NodeJson<'a>>,
    edges: Vec<EdgeJson<'a>>,
}

#[derive(Serialize)]
struct NodeJson<'a> {
    id: usize,
    level: u32,
    #[serde(flatten)]
    state: &'a Value,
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
struct EdgeJson<'a> {
    from: usize,
    to: usize,
    #[serde(flatten)]
    step: &'a Value,
    probability: Box<RawValue>,
}

pub(super) fn render(Picture { sides, fighters, nodes, .. }: &Picture<'_>) -> String {
    let mut json = TreeJson { fighters, sides: *sides, nodes: Vec::new(), edges: Vec::new() };
    for (id, node) in nodes.iter().enumerate() {
        json.nodes.push(NodeJson {
            id,
            level: node.level,
            state: &node.json,
            probability: json_number(&node.chance),
            exact: node.chance.to_string(),
            leaf: node.edges.is_empty(),
            collapsed: (node.collapsed.as_ref()).map(|(branches, chance)| CollapsedJson {
                branches: *branches,
                probability: json_number(chance),
            }),
        });
        json.edges.extend(node.edges.iter().map(|edge| EdgeJson {
            from: id,
            to: edge.to,
            step: &edge.json,
            probability: json_number(&edge.chance),
        }));
    }
    to_json(&json) + "\n"
}

//! The tree as lists of nodes and edges.

use battle_core::Pair;
use serde::Serialize;
use serde_json::value::RawValue;

use super::Tree;
use crate::number::json_number;
use crate::style::to_json;
use crate::words::{attack_name, names};

#[derive(Serialize)]
struct TreeJson<'a> {
    fighters: Pair<&'a str>,
    nodes: Vec<NodeJson<'a>>,
    edges: Vec<EdgeJson<'a>>,
}

#[derive(Serialize)]
struct NodeJson<'a> {
    id: usize,
    level: u32,
    hp: Pair<u32>,
    pp: Pair<u64>,
    turn: Option<&'a str>,
    winner: Option<&'a str>,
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
    fighter: &'a str,
    attack: Option<&'a str>,
    effective: bool,
    damage: u32,
    probability: Box<RawValue>,
    text: String,
}

pub(super) fn render(Tree { battle, nodes, .. }: &Tree<'_>) -> String {
    let fighters = names(battle);
    let mut json = TreeJson { fighters, nodes: Vec::new(), edges: Vec::new() };
    for (id, node) in nodes.iter().enumerate() {
        let winner = node.state.winner().map(|side| fighters[side]);
        json.nodes.push(NodeJson {
            id,
            level: node.level,
            hp: node.state.hp,
            pp: node.state.pp,
            turn: winner.is_none().then(|| fighters[battle.actor(node.level)]),
            winner,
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
            fighter: fighters[edge.action.side],
            attack: attack_name(battle, edge.action.side, edge.action.attack),
            effective: edge.action.effective,
            damage: edge.action.damage,
            probability: json_number(&edge.chance),
            text: battle.describe(edge.action),
        }));
    }
    to_json(&json) + "\n"
}

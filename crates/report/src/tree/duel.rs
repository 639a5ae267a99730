//! A duel's tree as a picture.

use battle_core::plan::Plan;
use battle_core::{Action, Battle, Branch, Error, Graph, Limit, Limits, Probability, Side, State};
use battle_search::{Win, vertex_chances};
use serde_json::json;

use super::picture::{
    Edge, MAX_PICTURE_EDGES, MAX_PICTURE_NODES, Node, Picture, Shape, check_path, too_many,
};
use crate::words::{attack_name, names};

pub(super) fn full<'a>(
    battle: &'a Battle,
    max_level: u32,
    limits: &Limits,
) -> Result<Picture<'a>, Error> {
    Plan::new(battle, max_level, limits, Some(MAX_PICTURE_NODES as u64))?;
    Ok(unfold(battle, Shape::Full, max_level, |_, _| true))
}

pub(super) fn merged<'a>(
    battle: &'a Battle,
    max_level: u32,
    limits: &Limits,
) -> Result<Picture<'a>, Error> {
    let most = MAX_PICTURE_NODES as u64;
    if Plan::deepest_within(battle, max_level, most, MAX_PICTURE_EDGES, limits)? < max_level {
        return Err(too_many(Limit::States));
    }
    let graph = Graph::build_within(battle, max_level, limits)?;
    let nodes =
        vertex_chances(&graph, limits, |_| true)?.into_iter().map(|(vertex, chance)| Node {
            edges: graph
                .edges(vertex)
                .map(|(branch, to)| edge(battle, branch, to.index()))
                .collect(),
            ..node(battle, graph.level(vertex), graph.state(vertex), chance)
        });
    Ok(picture(battle, Shape::Merged, nodes.collect()))
}

pub(super) fn path<'a>(battle: &'a Battle, win: &Win) -> Result<Picture<'a>, Error> {
    check_path(win.steps.len())?;
    Ok(unfold(battle, Shape::Path, win.level(), |level, action| {
        win.steps[level as usize] == action
    }))
}

fn unfold(
    battle: &Battle,
    shape: Shape,
    max_level: u32,
    is_drawn: impl Fn(u32, Action) -> bool,
) -> Picture<'_> {
    let (mut nodes, mut states) =
        (vec![node(battle, 0, battle.start(), Probability::ONE)], vec![battle.start()]);
    let mut next = 0;
    while let Some(level) =
        nodes.get(next).map(|node| node.level).filter(|&level| level < max_level)
    {
        let mut hidden = Vec::new();
        for (branch, child) in battle.children(states[next], level) {
            if is_drawn(level, branch.action()) {
                nodes[next].edges.push(edge(battle, branch, states.len()));
                nodes.push(node(battle, level + 1, child, &nodes[next].chance * &branch.chance()));
                states.push(child);
            } else {
                hidden.push(branch.chance());
            }
        }
        nodes[next].collapse(hidden);
        next += 1;
    }
    picture(battle, shape, nodes)
}

fn picture(battle: &Battle, shape: Shape, nodes: Vec<Node>) -> Picture<'_> {
    Picture { sides: names(battle), fighters: names(battle).into(), shape, nodes }
}

fn node(battle: &Battle, level: u32, state: State, chance: Probability) -> Node {
    let (names, State { hp, pp, .. }) = (names(battle), state);
    let (winner, actor) = (state.winner().map(|side| names[side]), names[battle.actor(level)]);
    let turn = winner.is_none().then_some(actor);
    Node {
        level,
        sides: Side::BOTH.map(|side| format!("{} {} HP, {} PP", names[side], hp[side], pp[side])),
        status: winner.map_or_else(|| format!("{actor}'s turn"), |winner| format!("{winner} wins")),
        winner: state.winner(),
        json: json!({"hp": hp, "pp": pp, "turn": turn, "winner": winner}),
        chance,
        edges: Vec::new(),
        collapsed: None,
    }
}

fn edge(battle: &Battle, branch: Branch<'_>, to: usize) -> Edge {
    let action @ Action { side, attack, effective, damage, .. } = branch.action();
    let (fighter, name, text) =
        (names(battle)[side], attack_name(battle, side, attack), battle.describe(action));
    let json = json!({
        "fighter": fighter, "attack": name, "effective": effective, "damage": damage, "text": text,
    });
    Edge {
        text,
        side,
        is_hit: effective,
        is_pass: attack.is_none(),
        json,
        chance: branch.chance(),
        to,
    }
}

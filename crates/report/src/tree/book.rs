//! A book's tree as a picture.

use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::{Encounter, Error, Job, Limit, Limits, Position, Probability, Side, Transition};
use battle_search::book::Win;
use rustc_hash::FxHashMap;

use super::picture::{
    Edge, MAX_PICTURE_EDGES, MAX_PICTURE_NODES, Node, Picture, Shape, check_path, too_many,
};
use crate::scene;

/// Every node down to `max_level`, or if `is_merged`, one for each position of a level.
pub(super) fn levels<'a>(
    encounter: &'a Encounter,
    max_level: u32,
    is_merged: bool,
    limits: &Limits,
) -> Result<Picture<'a>, Error> {
    let (shape, limit): (_, fn(_) -> _) =
        if is_merged { (Shape::Merged, Limit::States) } else { (Shape::Full, Limit::Nodes) };
    let roots = encounter.roots(limits)?;
    if roots.len() > MAX_PICTURE_NODES {
        return Err(too_many(limit));
    }
    let mut nodes: Vec<_> =
        roots.iter().map(|root| node(encounter, 0, &root.position, root.chance.clone())).collect();
    let mut positions: Vec<_> = roots.into_iter().map(|root| root.position).collect();
    let (budget, mut edges) = (&mut Budget::new(Job::Picture, limits), 0);
    for level in 1..=check_level(max_level)? {
        let (parents, mut places) = (std::mem::take(&mut positions), FxHashMap::default());
        let first = nodes.len() - parents.len();
        encounter.expand(parents.iter(), budget, |parent, children, _| {
            for child in children {
                let new = nodes.len();
                let to = if is_merged {
                    *places.entry(child.position.clone()).or_insert(new)
                } else {
                    new
                };
                if to == new {
                    nodes.push(node(encounter, level, &child.position, Probability::ZERO));
                    positions.push(child.position.clone());
                }
                let arriving = &nodes[first + parent].chance * &child.chance;
                nodes[to].chance =
                    [std::mem::take(&mut nodes[to].chance), arriving].into_iter().sum();
                nodes[first + parent].edges.push(edge(encounter, &parents[parent], &child, to));
                edges += 1;
                if nodes.len() > MAX_PICTURE_NODES || edges > MAX_PICTURE_EDGES {
                    return Err(too_many(limit));
                }
            }
            Ok(())
        })?;
        if positions.is_empty() {
            break;
        }
    }
    Ok(picture(encounter, shape, nodes))
}

pub(super) fn path<'a>(
    encounter: &'a Encounter,
    win: &Win,
    limits: &Limits,
) -> Result<Picture<'a>, Error> {
    check_path(win.steps.len())?;
    let mut position = &win.root.position;
    let mut nodes = vec![node(encounter, 0, position, win.root.chance.clone())];
    for (at, step) in win.steps.iter().enumerate() {
        let others =
            encounter.children(position, limits)?.into_iter().filter(|child| child != step);
        nodes[at].collapse(others.map(|child| child.chance).collect());
        nodes[at].edges.push(edge(encounter, position, step, at + 1));
        position = &step.position;
        nodes.push(node(encounter, at as u32 + 1, position, &nodes[at].chance * &step.chance));
    }
    Ok(picture(encounter, Shape::Path, nodes))
}

fn picture(encounter: &Encounter, shape: Shape, nodes: Vec<Node>) -> Picture<'_> {
    let fighters = encounter.fighters().map(|(name, _)| name).collect();
    Picture { sides: encounter.side_names(), fighters, shape, nodes }
}

fn node(encounter: &Encounter, level: u32, position: &Position, chance: Probability) -> Node {
    let fighters = scene::fighters(encounter, position);
    let sides = Side::BOTH.map(|side| {
        let own = fighters.iter().zip(encounter.fighters()).filter(|(_, (_, of))| *of == side);
        own.map(|(text, _)| text.as_str()).collect::<Vec<_>>().join("; ")
    });
    let mut status = scene::status(encounter, position);
    // Nodes of level 0 may differ in nothing but who comes after the first.
    let later: Vec<_> = encounter.order(position).skip(1).map(|at| encounter.name(at)).collect();
    if level == 0 && encounter.rolls_for_order() && later.len() > 1 {
        status += &format!(", then {}", later.join(", "));
    }
    let json = scene::position_json(encounter, position);
    Node {
        level,
        sides,
        status,
        winner: position.winner(),
        json,
        chance,
        edges: Vec::new(),
        collapsed: None,
    }
}

fn edge(encounter: &Encounter, before: &Position, step: &Transition, to: usize) -> Edge {
    let deeds = || step.deeds.iter().flatten();
    Edge {
        text: encounter.describe(before, step),
        side: if step.deeds[Side::A].is_some() { Side::A } else { Side::B },
        is_hit: deeds().any(|deed| deed.effective),
        is_pass: deeds().all(|deed| encounter.move_name(deed).is_none()),
        json: scene::step_json(encounter, before, step),
        chance: step.chance.clone(),
        to,
    }
}

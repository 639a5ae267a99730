//! Nodes and steps, as every view shows them.

use battle_core::{Encounter, End, Node, Stat, Step};
use serde_json::{Map, Value, json};

use crate::subject::Terms;
use crate::words::{has_pp, to_win};

/// A plain duel has PP whether or not its attacks use any.
pub(crate) fn is_shown(fight: &Encounter, stat: &Stat<'_>) -> bool {
    stat.name != "PP" || fight.as_duel().is_none_or(has_pp)
}

/// Each fighter's stats: `28 HP, 1 use of Potion`.
pub(crate) fn amounts(fight: &Encounter, node: &Node) -> Vec<String> {
    let stats = node.stats(fight);
    let each = stats.chunk_by(|a, b| a.fighter == b.fighter).map(|own| {
        let shown = own.iter().filter(|stat| is_shown(fight, stat));
        let amounts = shown.map(|stat| match (stat.text, stat.name.strip_suffix(" uses")) {
            (Some(text), _) => format!("{} \"{text}\"", stat.name),
            (_, Some(name)) if stat.value == 1 => format!("1 use of {name}"),
            (_, Some(name)) => format!("{} uses of {name}", stat.value),
            _ => format!("{} {}", stat.value, stat.name),
        });
        amounts.collect::<Vec<_>>().join(", ")
    });
    each.collect()
}

pub(crate) fn stat_json(stat: &Stat<'_>) -> Value {
    stat.text.map_or(stat.value.into(), Value::from)
}

/// Whose turn it is, or how the fight has ended.
pub(crate) fn status(fight: &Encounter, node: &Node) -> String {
    match (node.winner(), node.end(), node.actor(fight)) {
        (Some(side), ..) => format!("{} {}", fight.side_names()[side], to_win(fight, side)),
        (_, Some(End::TimeUp), _) => "time is up".into(),
        (_, Some(_), _) => "both sides fall".into(),
        (.., Some(actor)) => format!("{}'s turn", fight.name(actor)),
        _ => "both pick".into(),
    }
}

/// The names of those who stand, in the order in which they act. A plain duel lists none.
pub(crate) fn order<'a>(fight: &'a Encounter, node: &Node) -> Vec<&'a str> {
    let order = node.position().into_iter().flat_map(|position| fight.order(position));
    order.map(|fighter| fight.name(fighter)).collect()
}

/// A node's keys in JSON. `hp`, `pp` and `stats` go fighter by fighter.
pub(crate) fn node_json(fight: &Encounter, node: &Node) -> Value {
    let all = || 0..fight.fighters().len();
    let hp: Value = all().map(|fighter| node.hp(fight, fighter)).collect();
    let pp: Value = all().map(|fighter| node.pp(fight, fighter)).collect();
    let turn = node.actor(fight).map(|actor| fight.name(actor));
    let winner = node.winner().map(|side| fight.side_names()[side]);
    if Terms::of(fight) == Terms::Duel {
        return json!({"hp": hp, "pp": pp, "turn": turn, "winner": winner});
    }
    let mut stats = vec![Map::new(); all().len()];
    for stat in node.stats(fight) {
        stats[stat.fighter].insert(stat.name.into(), stat_json(&stat));
    }
    let ending = node.end().map(|end| match end {
        End::Win(_) => "win",
        End::TimeUp => "time_up",
        _ => "both_fall",
    });
    json!({
        "hp": hp, "pp": pp, "stats": stats, "turn": turn, "order": order(fight, node),
        "winner": winner, "ending": ending,
    })
}

/// A step's keys in JSON. In simultaneous turns they are the first fighter's, and `moves` has all.
pub(crate) fn step_json(fight: &Encounter, step: &Step) -> Value {
    let is_book = Terms::of(fight).is_book();
    let acts = step.acts.iter().map(|act| {
        let mut json = json!({
            "fighter": fight.name(act.fighter), "attack": act.name,
            "effective": act.is_hit, "damage": act.damage,
        });
        if is_book {
            json["targets"] = act.targets.iter().map(|&target| fight.name(target)).collect();
        }
        json
    });
    let acts: Vec<_> = acts.collect();
    let mut json = acts.first().cloned().unwrap_or_else(|| json!({}));
    if acts.len() > 1 {
        json["moves"] = acts.into();
    }
    if is_book {
        json["text"] = step.text.as_str().into();
    }
    json
}

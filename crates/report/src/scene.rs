//! A book's positions and steps, as every view shows them.

use battle_core::{Deed, Encounter, End, Position, Transition};
use serde_json::{Map, Value, json};

/// Each fighter with its stats: `Knight 28 HP, 1 Potion uses`.
pub(crate) fn fighters(encounter: &Encounter, position: &Position) -> Vec<String> {
    let stats: Vec<_> = encounter.stats(position).collect();
    let each = stats.chunk_by(|a, b| a.fighter == b.fighter).map(|own| {
        let amounts: Vec<_> =
            own.iter().map(|stat| format!("{} {}", stat.value, stat.name)).collect();
        format!("{} {}", encounter.name(own[0].fighter), amounts.join(", "))
    });
    each.collect()
}

/// Whose turn it is, or how the fight has ended.
pub(crate) fn status(encounter: &Encounter, position: &Position) -> String {
    match (position.winner(), position.end(), encounter.actor(position)) {
        (Some(side), ..) => format!("{} wins", encounter.side_names()[side]),
        (_, Some(End::TimeUp), _) => "time is up".into(),
        (_, Some(_), _) => "both sides fall".into(),
        (.., Some(actor)) => format!("{}'s turn", encounter.name(actor)),
        _ => "both pick".into(),
    }
}

/// A position's keys in JSON. `hp`, `pp` and `stats` go fighter by fighter.
pub(crate) fn position_json(encounter: &Encounter, position: &Position) -> Value {
    let all = || 0..encounter.fighters().len();
    let mut stats = vec![Map::new(); all().len()];
    encounter
        .stats(position)
        .for_each(|stat| _ = stats[stat.fighter].insert(stat.name.into(), stat.value.into()));
    let ending = position.end().map(|end| match end {
        End::Win(_) => "win",
        End::TimeUp => "time_up",
        _ => "both_fall",
    });
    json!({
        "hp": all().map(|fighter| encounter.hp(position, fighter)).collect::<Value>(),
        "pp": all().map(|fighter| encounter.pp(position, fighter)).collect::<Value>(),
        "stats": stats,
        "turn": encounter.actor(position).map(|actor| encounter.name(actor)),
        "order": encounter.order(position).map(|at| encounter.name(at)).collect::<Value>(),
        "winner": position.winner().map(|side| encounter.side_names()[side]),
        "ending": ending,
    })
}

/// The HP that a deed's enemies lost on its level.
pub(crate) fn damage(
    encounter: &Encounter,
    deed: &Deed,
    before: &Position,
    after: &Position,
) -> u64 {
    let sides: Vec<_> = encounter.fighters().map(|(_, side)| side).collect();
    let enemies = (0..sides.len()).filter(|&fighter| sides[fighter] != sides[deed.fighter]);
    enemies
        .map(|at| u64::from(encounter.hp(before, at).saturating_sub(encounter.hp(after, at))))
        .sum()
}

/// A step's keys in JSON. In simultaneous turns they are the first side's, and `moves` has both.
pub(crate) fn step_json(encounter: &Encounter, before: &Position, step: &Transition) -> Value {
    let deeds = step.deeds.iter().flatten().map(|deed| {
        json!({
            "fighter": encounter.name(deed.fighter),
            "attack": encounter.move_name(deed),
            "effective": deed.effective,
            "damage": damage(encounter, deed, before, &step.position),
            "targets": deed.targets().map(|target| encounter.name(target)).collect::<Value>(),
        })
    });
    let deeds: Vec<_> = deeds.collect();
    let mut json = deeds.first().cloned().unwrap_or_else(|| json!({}));
    if deeds.len() > 1 {
        json["moves"] = deeds.into();
    }
    json["text"] = encounter.describe(before, step).into();
    json
}

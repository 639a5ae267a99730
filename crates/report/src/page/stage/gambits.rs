//! Any other fight's moves in the explorer, which has an outcome for each course of events.

use std::rc::Rc;

use battle_analysis::{Guide, Teammate};
use battle_core::{Deed, Encounter, Error, Gambit, Limits, Node, Position, Side, Turnout};

use super::shown::{Line, Menu, Move, Odds, Outcome, Pick, marks};

pub(super) fn menu(
    encounter: &Encounter,
    position: &Position,
    guide: &dyn Guide,
    limits: &Limits,
) -> Result<Menu<Node>, Error> {
    let mut menu = Menu { moves: Vec::new(), targets: Vec::new() };
    for gambit in encounter.gambits(position, limits)? {
        let deeds: Vec<_> = gambit.deeds.iter().flatten().collect();
        let (share, is_best) = share(guide, position, &gambit);
        let pick = |side: Side| {
            let deed = gambit.deeds[side].first()?;
            let name = encounter.move_name(deed).map(str::to_owned);
            Some(Pick {
                name,
                targets: deed.targets().collect(),
                along_with: Teammate::after_first(encounter, &gambit.deeds[side]),
                share: gambit.shares[side].to_f64(),
            })
        };
        let outcomes = gambit.outcomes.iter().map(|turnout| outcome(encounter, position, turnout));
        let (told, label) = match deeds[..] {
            [] if encounter.is_under_way(position) => (String::new(), "The next roll".into()),
            [] => (String::new(), "How the fight begins".into()),
            [deed] => (tell(encounter, position, deed), label(encounter, &deeds)),
            _ => (String::new(), label(encounter, &deeds)),
        };
        menu.moves.push(Rc::new(Move {
            told,
            label,
            side: gambit.deeds.iter().position(|own| !own.is_empty()).filter(|_| deeds.len() == 1),
            share,
            is_best,
            is_sampled: gambit.is_sampled,
            outcomes: outcomes.collect(),
            picks: Side::BOTH.map(pick),
        }));
        menu.targets.extend(gambit.outcomes.into_iter().map(|it| it.step.position.into()));
    }
    Ok(menu)
}

/// How often a gambit is picked, and whether best play has a part in that.
fn share(guide: &dyn Guide, position: &Position, gambit: &Gambit) -> (Odds, bool) {
    let best = gambit.deeds.each_ref().map(|deeds| guide.share(position, deeds));
    let [a, b] = Side::BOTH.map(|side| match best[side] {
        None => Some(gambit.shares[side].clone()),
        Some(share) => battle_core::Probability::from_f64(share).filter(|_| share.fract() == 0.0),
    });
    let share = match a.zip(b) {
        Some((a, b)) => Odds::from(&(&a * &b)),
        None => {
            let shares = Side::BOTH.map(|side| best[side].unwrap_or(gambit.shares[side].to_f64()));
            Odds(shares[0] * shares[1], None)
        }
    };
    let is_best = share.0 > 0.0 && best.iter().any(Option::is_some);
    (share, is_best)
}

/// One play of the move with this index, with the dice that a seed gives.
pub(super) fn roll(
    encounter: &Encounter,
    position: &Position,
    (index, seed): (usize, u64),
    limits: &Limits,
) -> Result<Option<(Outcome, Node)>, Error> {
    let gambits = encounter.gambits(position, limits)?;
    let rolled =
        gambits.get(index).map(|gambit| encounter.roll(position, gambit, seed)).transpose()?;
    Ok(rolled.map(|turnout| (outcome(encounter, position, &turnout), turnout.step.position.into())))
}

/// What follows `NAME used`, unless it is a pass.
fn what_is_used(encounter: &Encounter, deed: &Deed) -> Option<String> {
    let (told, user) = (encounter.tell(deed), encounter.name(deed.fighter));
    told.strip_prefix(&format!("{user} used ")).map(str::to_owned)
}

fn tell(encounter: &Encounter, position: &Position, deed: &Deed) -> String {
    match what_is_used(encounter, deed).filter(|_| encounter.is_reaction(position)) {
        Some(used) => format!("{} reacted with {used}", encounter.name(deed.fighter)),
        None => encounter.tell(deed),
    }
}

/// The name of a pick: `Cure on Knight`, with each fighter's name if there are several.
pub(in crate::page) fn label(encounter: &Encounter, deeds: &[&Deed]) -> String {
    let own = |deed: &Deed| what_is_used(encounter, deed).unwrap_or("Pass".into());
    match deeds {
        [deed] => own(deed),
        _ => {
            let each =
                deeds.iter().map(|deed| format!("{}: {}", encounter.name(deed.fighter), own(deed)));
            each.collect::<Vec<_>>().join(" · ")
        }
    }
}

fn outcome(encounter: &Encounter, before: &Position, turnout: &Turnout) -> Outcome {
    let (telling, after) = (encounter.tell_turnout(turnout), &turnout.step.position);
    let lines = telling.lines.into_iter();
    let lines =
        lines.map(|line| Line { side: line.side.map(|side| side as usize), text: line.text });
    let (mut lines, mut text): (Vec<_>, _) = (lines.collect(), telling.result);
    let is_miss = text.split("; ").next() == Some("miss");
    // Outcomes that differ only in who goes next must not read alike.
    let place_before = |fighter| encounter.order(before).position(|other| other == fighter);
    let is_new_order = encounter.leg(before) != encounter.leg(after)
        || encounter.order(before).next().is_none()
        || !encounter.order(after).is_sorted_by_key(place_before);
    let order = encounter.order(after).next().map(|_| encounter.tell_order(after));
    let order = order.filter(|_| is_new_order);
    if encounter.is_before_start(before) {
        text = order.unwrap_or_else(|| "The fight begins".into());
    } else {
        lines.extend(order.map(|text| Line { side: None, text }));
    }
    if text.is_empty() && lines.is_empty() {
        text = "nothing happens".into();
    }
    let marks = marks(turnout.is_crit, is_miss, telling.has_fall);
    Outcome { text, lines, chance: (&turnout.step.chance).into(), marks }
}

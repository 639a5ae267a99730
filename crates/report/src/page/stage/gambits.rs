//! Any other fight's moves in the explorer, which has an outcome for each position.

use std::rc::Rc;

use battle_analysis::{Guide, Teammate};
use battle_core::{Deed, Encounter, Error, Gambit, Limits, Node, Position, Side, Transition};

use super::shown::{Menu, Move, Odds, Outcome, Pick, marks};

pub(super) fn menu(
    encounter: &Encounter,
    position: &Position,
    guide: &dyn Guide,
    limits: &Limits,
) -> Result<Menu<Node>, Error> {
    let mut menu = Menu { moves: Vec::new(), targets: Vec::new() };
    for gambit in encounter.gambits(position, limits)? {
        let deeds: Vec<_> = gambit.deeds.iter().flatten().collect();
        let told: Vec<_> = deeds.iter().map(|deed| encounter.tell(deed)).collect();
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
        let outcomes = gambit.outcomes.iter();
        let outcomes = outcomes.map(|(step, crit)| outcome(encounter, position, step, *crit));
        menu.moves.push(Rc::new(Move {
            told: told.join(" and "),
            label: label(encounter, &deeds),
            side: gambit.deeds.iter().position(|own| !own.is_empty()).filter(|_| deeds.len() == 1),
            share,
            is_best,
            is_sampled: gambit.is_sampled,
            outcomes: outcomes.collect(),
            picks: Side::BOTH.map(pick),
        }));
        menu.targets.extend(gambit.outcomes.into_iter().map(|(step, _)| step.position.into()));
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

fn label(encounter: &Encounter, deeds: &[&Deed]) -> String {
    let own = |deed: &Deed| {
        let (told, user) = (encounter.tell(deed), encounter.name(deed.fighter));
        told.strip_prefix(&format!("{user} used ")).unwrap_or("Pass").to_owned()
    };
    match deeds {
        [] => "How the fight begins".into(),
        [deed] => own(deed),
        _ => {
            let each =
                deeds.iter().map(|deed| format!("{}: {}", encounter.name(deed.fighter), own(deed)));
            each.collect::<Vec<_>>().join(" · ")
        }
    }
}

fn outcome(encounter: &Encounter, before: &Position, step: &Transition, is_crit: bool) -> Outcome {
    let results = encounter.tell_results(before, step);
    // Where only one fighter is touched, the mark of a knock-out says who is out.
    let results = match results.strip_suffix(", out").filter(|_| !results.contains("; ")) {
        Some(alone) => alone.to_owned(),
        None => results,
    };
    let is_miss = results.split("; ").next() == Some("miss");
    let is_opening = step.deeds.iter().all(Vec::is_empty);
    let text = match (is_opening, results.is_empty()) {
        (true, true) => encounter.tell_order(&step.position),
        (true, false) => format!("{}: {results}", encounter.tell_order(&step.position)),
        (false, true) => "nothing happens".into(),
        (false, false) => results,
    };
    // Outcomes that differ only in who goes next must not read alike.
    let is_reordered = !is_opening
        && step.position.end().is_none()
        && !encounter
            .order(&step.position)
            .is_sorted_by_key(|fighter| encounter.order(before).position(|other| other == fighter));
    let text = match is_reordered {
        true => format!("{text}. {}", encounter.tell_order(&step.position)),
        false => text,
    };
    let falls = |at| encounter.hp(before, at) > 0 && encounter.hp(&step.position, at) == 0;
    let marks = marks(is_crit, is_miss, (0..encounter.fighters().len()).any(falls));
    Outcome { text, chance: (&step.chance).into(), marks }
}

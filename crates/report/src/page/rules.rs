//! A fight's rules, for a reader who has never met them.

use battle_core::{Battle, Encounter, Refill, Side};

use super::sections::Sections;
use crate::markup::escape;
use crate::words::has_pp;

/// For any fight in which it can change.
const WHAT_PP_IS: &str = "<b>PP</b> (power points) pays for moves: a fighter cannot use one that \
                          costs more PP than it has.";

/// HTML: how a side plays that is not optimal, in words that follow its name, and a sentence or two
/// for each rule.
pub(super) fn rules(page: &Sections<'_>, fight: &Encounter) -> (&'static str, Vec<String>) {
    match fight.as_duel() {
        Some(battle) => {
            ("picks at random among the attacks that it can use", of_duel(page, battle))
        }
        None => ("follows its script", of_book(fight)),
    }
}

fn of_duel(page: &Sections<'_>, battle: &Battle) -> Vec<String> {
    let mut rules = vec![format!(
        "{} moves first, and then they take turns until one has no <b>HP</b> (hit points) left. \
         Each turn is one <b>level</b> of the fight's tree.",
        page.name(battle.actor(0))
    )];
    let attacks = || Side::BOTH.iter().flat_map(|&side| battle.fighter(side).attacks());
    let mut pp = WHAT_PP_IS.to_owned();
    if attacks().all(|attack| attack.spec().pp <= 0) {
        pp += " Nothing here gives PP back, and a fighter with no attack to use passes.";
    } else if let Some(most) = battle.rules().max_pp {
        pp += &format!(" Nobody can hold more than {most}.");
    }
    rules.extend(has_pp(battle).then_some(pp));
    if let Some(refill) = attacks().find(|attack| attack.is_refill()) {
        let when = match battle.rules().refill {
            Refill::WhenForced => "only when no other attack can be used",
            _ => "like any other, even with plenty of PP in hand",
        };
        let name = escape(refill.name());
        rules.push(format!(
            "An attack that only gains PP, such as <bdi>{name}</bdi>, can be picked {when}."
        ));
    }
    rules
}

fn of_book(encounter: &Encounter) -> Vec<String> {
    let turns = match encounter.is_simultaneous() {
        true => "All who stand pick a move at once, and each such round is one <b>level</b>",
        false => "Each move or pass is one <b>level</b>",
    };
    let in_force = encounter.describe_rules().replace(
        "refill only when forced",
        "a move that only gains PP is used only when no other can be",
    );
    let mut rules = vec![
        format!(
            "A fighter with no <b>HP</b> (hit points) left is out, and a side with nobody standing \
             loses. {turns} of the fight's tree."
        ),
        "A <b>script</b> picks among the moves that can be used: those with the highest Prefer, \
         in proportion to their Weight, and otherwise at random."
            .into(),
        format!("In this fight: {}.", escape(&in_force)),
    ];
    let has_pp = encounter.stats(encounter.opening()).any(|stat| stat.name == "PP");
    rules.extend(has_pp.then(|| WHAT_PP_IS.into()));
    rules
}

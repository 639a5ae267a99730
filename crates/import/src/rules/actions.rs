//! The actions of a monster that deal damage.

use super::multiattack::is_multiattack;
use crate::name;
use crate::prose::{self, Reading};
use crate::source::{Action, Limit, Monster};
use crate::strike::Strike;

#[derive(Clone)]
pub struct Attack {
    pub name: String,
    pub limit: Limit,
    pub strike: Strike,
}

/// An action, or the best of those that it offers.
struct Candidate {
    name: String,
    reading: Option<(Limit, Reading)>,
    /// The names of the others that it offers.
    passed_over: Vec<String>,
}

pub fn translate(monster: &Monster, untranslated: &mut Vec<String>) -> Vec<Attack> {
    // A second weapon that is "drawn" for a Multiattack takes a hand, as a shield does.
    let draws_a_weapon = |it: &Action| is_multiattack(it) && it.text.contains("drawn");
    let has_both_hands = !monster.armor.has_shield && !monster.actions.iter().any(draws_a_weapon);
    let actions = monster.actions.iter().filter(|action| !is_multiattack(action));
    let candidates: Vec<_> = actions.map(|action| candidate(action, has_both_hands)).collect();
    let has_free_attack = (candidates.iter().filter_map(|it| it.reading.as_ref()))
        .any(|(limit, reading)| *limit == Limit::AtWill && reading.needs.is_none());

    let mut attacks = Vec::new();
    for Candidate { name, reading, passed_over } in candidates {
        match reading {
            None => untranslated.push(name),
            Some((_, Reading { needs: Some(state), .. })) if has_free_attack => {
                untranslated.push(format!("{name} (needs a {state} target)"));
            }
            // An attack that needs a state is better than none at all.
            Some((limit, Reading { strike, needs, mut left_out })) => {
                left_out.extend(needs.map(|state| format!("its need of a {state} target")));
                if !left_out.is_empty() {
                    untranslated.push(format!("{}: {}", name::of_move(&name), left_out.join(", ")));
                }
                attacks.push(Attack { name, limit, strike });
            }
        }
        untranslated.extend(passed_over);
    }
    attacks
}

fn candidate(action: &Action, has_both_hands: bool) -> Candidate {
    let mut offered: Vec<_> = match prose::alternatives(&action.text) {
        Some(alternatives) => (alternatives.into_iter())
            .map(|(name, text)| (name::label(name), prose::read(text, has_both_hands)))
            .collect(),
        None => {
            let reading = prose::read(&action.text, has_both_hands).or_else(|| listed(action));
            vec![(action.name.clone(), reading)]
        }
    };
    let mean = |at: &usize| offered[*at].1.as_ref().map_or(0.0, |reading| reading.strike.mean());
    let best = (0..offered.len()).rev().max_by(|a, b| mean(a).total_cmp(&mean(b)));
    let (name, mut reading) = best.map(|at| offered.remove(at)).unwrap_or_default();
    if let Some(reading) = &mut reading {
        reading.left_out.extend(action.odd_fields.iter().map(|key| format!("its field {key}")));
    }
    Candidate {
        name: if name.is_empty() { action.name.clone() } else { name },
        reading: action.limit.zip(reading),
        passed_over: offered.into_iter().map(|(name, _)| name).collect(),
    }
}

/// The fields are trusted only where the text states no damage. Elsewhere they may list damage that
/// comes turns later, or to a foe that has been swallowed.
fn listed(action: &Action) -> Option<Reading> {
    let strike = match action.listed.clone().filter(|_| !prose::has_damage(&action.text))? {
        Strike::Bolts(_, save) if prose::is_area(&action.text) => Strike::Area(save),
        strike => strike,
    };
    let unread = (!action.text.trim().is_empty()).then(|| "whatever its text adds".to_owned());
    Some(Reading { strike, needs: None, left_out: unread.into_iter().collect() })
}

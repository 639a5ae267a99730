//! The routine of a Multiattack that deals the most damage.

use super::{Attack, Choice};
use crate::dice::Dice;
use crate::source::{Action, Limit, Monster, Routine};
use crate::{name, prose};

/// Above the best single attack, which has 1.
pub const PREFER: usize = 2;

/// A book's limit.
const MAX_HITS: i32 = 100;

pub fn is_multiattack(action: &Action) -> bool {
    name::stem(&action.name) == "multiattack"
}

pub fn translate(
    monster: &Monster,
    attacks: &[Attack],
    untranslated: &mut Vec<String>,
) -> Option<Choice> {
    let mut actions = monster.actions.iter().filter(|action| is_multiattack(action));
    let action = actions.next()?;
    untranslated.extend(actions.map(|another| another.name.clone()));
    let mut left_out = Vec::new();
    let routines: Vec<_> = (action.routines.iter())
        .map(|routine| steps(routine, monster, attacks, &mut left_out))
        .filter(|steps| !steps.is_empty() && action.limit == Some(Limit::AtWill))
        .collect();
    let Some(best) = routines.iter().rev().max_by(|a, b| mean(a).total_cmp(&mean(b))) else {
        untranslated.push(action.name.clone());
        return None;
    };

    // An action that is listed as a whole need not be listed again.
    left_out.retain(|item| !untranslated.iter().any(|action| *item == use_of(action)));
    let is_in_best = |attack: &Attack| best.iter().any(|(it, _)| it.name == attack.name);
    if routines.iter().flatten().any(|(attack, _)| !is_in_best(attack)) {
        left_out.push("its other routines".into());
    }
    let text = prose::plain(&action.text);
    let needs_hits = best.len() == 2 && text.contains("if that attack hits");
    if pattern!(r"\b(if|when|while|unless|can't|same target)\b").is_match(&text) {
        left_out.push(if needs_hits { "keeping to one target" } else { "its conditions" }.into());
    }
    left_out.extend(action.odd_fields.iter().map(|key| format!("its field {key}")));
    if !left_out.is_empty() {
        untranslated.push(format!("Multiattack: {}", left_out.join(", ")));
    }
    Some(Choice { prefer: PREFER, is_multiattack: true, steps: best.clone(), needs_hits })
}

fn use_of(action: &str) -> String {
    format!("its use of {}", if action.is_empty() { "an unnamed action" } else { action })
}

fn mean(steps: &[(Attack, Dice)]) -> f64 {
    steps.iter().map(|(attack, times)| attack.strike.mean() * times.mean()).sum()
}

/// Those of its steps that are attack rolls and can be made every turn.
fn steps(
    routine: &Routine,
    monster: &Monster,
    attacks: &[Attack],
    left_out: &mut Vec<String>,
) -> Vec<(Attack, Dice)> {
    let mut leave_out = |item: String| {
        if !left_out.contains(&item) {
            left_out.push(item);
        }
    };
    let mut steps = Vec::new();
    for step in routine {
        let usable = || {
            attacks
                .iter()
                .filter(|it| it.limit == Limit::AtWill && it.strike.attack_bonus().is_some())
        };
        let attack = (usable().find(|it| it.name == step.action))
            .or_else(|| usable().find(|it| name::stem(&it.name) == name::stem(&step.action)));
        let Some(attack) = attack else {
            leave_out(use_of(&step.action));
            continue;
        };
        let stated = Dice::parse(&step.count);
        let times = stated.filter(|it| it.lowest() >= 0 && it.highest() <= MAX_HITS);
        let times = times.unwrap_or_else(|| {
            let guess = heads(monster, &step.count).unwrap_or(1);
            leave_out(format!("a count of {}, taken as {guess}", name::label(&step.count)));
            Dice::flat(guess)
        });
        steps.extend((times.highest() > 0).then(|| (attack.clone(), times)));
    }
    steps
}

/// For a count of "Number of Heads", how many a trait says that the monster starts with.
fn heads(monster: &Monster, count: &str) -> Option<i32> {
    let mut traits = monster.traits.iter().filter(|_| prose::plain(count).contains("heads"));
    traits.find_map(|it| prose::number(&pattern!(r"has (\w+) heads").captures(&it.text)?[1]))
}

//! A few rules to play by, and how near they come to best play.

use battle_analysis::{Ending, Play, Rule, Strategy, Summary};
use battle_core::{Encounter, Error};
use serde_json::{Value, json};

use super::summary::closing_note;
use crate::Style;
use crate::columns::columns;
use crate::sampled::{add_learnt, chance_datum, interval_datum, mean_data};
use crate::sheet::{Cell, Sheet};
use crate::subject::Terms;

/// The rules, and the side's chance by them, by its script and at its best.
pub fn strategy(encounter: &Encounter, found: &Strategy, style: &Style) -> Result<String, Error> {
    style.render(|| text(encounter, found, style), || object(encounter, found), || sheet(found))
}

fn three(found: &Strategy) -> [&Summary; 3] {
    [&found.by_rules, &found.scripted, &found.optimal]
}

fn chances(found: &Strategy) -> [f64; 3] {
    three(found).map(|odds| chance_datum(odds, odds.chances.wins[found.side]))
}

/// The move, or like `Wave 3 : Mirror 2`.
fn moves(rule: &Rule) -> String {
    let each = rule.mix.iter().map(|(name, weight)| format!("{name} {weight}"));
    each.reduce(|all, one| format!("{all} : {one}")).unwrap_or_else(|| rule.name.clone())
}

fn object(encounter: &Encounter, found: &Strategy) -> Value {
    let rule = |rule: &Rule| {
        let mut object = json!({"fighter": rule.fighter, "move": rule.name,
            "when": rule.when.as_deref().unwrap_or("true"), "picks_target": rule.picks_target});
        if !rule.mix.is_empty() {
            let each =
                rule.mix.iter().map(|(name, weight)| json!({"move": name, "weight": weight}));
            object["mix"] = each.collect();
        }
        object
    };
    let (all, [win, scripted, optimal]) = (three(found), chances(found));
    let undecided = all.iter().map(|odds| odds.chances.undecided).fold(0.0, f64::max);
    let mut object = json!({"side": encounter.side_names()[found.side],
        "opponent": Terms::Book.play(found.opponent),
        "rules": Vec::from_iter(found.rules.iter().map(rule)), "keeps_script": found.keeps_script,
        "win": win, "scripted": scripted, "optimal": optimal,
        "gap_closed": found.gap_closed(), "undecided": undecided});
    if all.iter().any(|odds| odds.sample.is_some()) {
        let [win, scripted, optimal] =
            all.map(|odds| interval_datum(odds, Ending::Win(found.side)));
        object["intervals"] = json!({"win": win, "scripted": scripted, "optimal": optimal});
    }
    if encounter.goal().is_some() {
        let [rules, scripted, optimal] = all.map(|odds| odds.goal.and_then(|it| mean_data(it).0));
        object["goal"] = json!({"rules": rules, "scripted": scripted, "optimal": optimal});
    }
    add_learnt(&mut object, found.optimal.learnt);
    object
}

fn sheet(found: &Strategy) -> Sheet {
    let cells = found.rules.iter().map(|rule| {
        [rule.fighter.clone(), moves(rule), rule.when.clone().unwrap_or("true".into())]
    });
    // The chances need a row even when there are no rules.
    let rows = cells
        .chain(found.rules.is_empty().then(Default::default))
        .map(|cells| cells.map(Cell::text).into_iter().chain(chances(found).map(Cell::float)));
    Sheet::new(["fighter", "move", "when", "win", "scripted", "optimal"]).with_rows(rows)
}

fn list(rules: &[Rule], keeps_script: bool) -> String {
    let mut text = format!("{} makes the first of these moves that it can\n", rules[0].fighter);
    for (rule, number) in rules.iter().zip(1..) {
        let moves = moves(rule) + if rule.mix.is_empty() { "" } else { " at random" };
        text += &match &rule.when {
            Some(when) if rule.picks_target && when.contains("target") => {
                format!("{number:3}. {moves} on a target for which {when}\n")
            }
            Some(when) => format!("{number:3}. {moves} when {when}\n"),
            None if number > 1 && number == rules.len() => {
                format!("{number:3}. otherwise {moves}\n")
            }
            None => format!("{number:3}. {moves}\n"),
        };
    }
    let otherwise = if keeps_script { "as its script says" } else { "any usable move at random" };
    format!("{text}     Failing those, {otherwise}.\n\n")
}

fn text(encounter: &Encounter, found: &Strategy, style: &Style) -> String {
    let [name, foe] = [found.side, found.side.foe()].map(|side| encounter.side_names()[side]);
    let lists = found.rules.chunk_by(|a, b| a.fighter == b.fighter);
    let lists: String = lists.map(|rules| list(rules, found.keeps_script)).collect();
    let row = |label: &str, odds: &Summary| {
        let (goal, chance) =
            (odds.goal.map(|it| style.mean(it)), style.ending(odds, Ending::Win(found.side)));
        [label.to_owned()].into_iter().chain(goal).chain([chance]).collect::<Vec<_>>()
    };
    let best = if found.optimal.learnt.is_some() { "smart play" } else { "best play" };
    let ruled = (!found.rules.is_empty()).then(|| row("By these rules", &found.by_rules));
    let rows = [row("By script", &found.scripted)].into_iter().chain(ruled);
    let table = columns(rows.chain([row(&format!("By {best}"), &found.optimal)]), 1);
    let verdict = match (found.rules.is_empty(), found.gap_closed()) {
        (true, None) => format!("The script does as well as {best}, so there is nothing to add."),
        (true, _) => "No rules were found that do better than the script.".into(),
        (false, Some(share)) if share < 0.0 => {
            "The rules play for a draw: they win less often than the script, and lose less often."
                .into()
        }
        (false, Some(share)) => {
            let decimals = usize::from(three(found).iter().all(|odds| odds.sample.is_none()));
            format!("The rules close {:.decimals$}% of the gap.", 100.0 * share)
        }
        (false, None) if found.by_rules.sample.is_some() => {
            "The gap is too small to measure.".into()
        }
        (false, None) => "The rules lose less often than the script.".into(),
    };
    let figure =
        encounter.goal().map_or("The".into(), |goal| format!("The mean of {goal}, and the"));
    let against = match found.opponent {
        Play::Random => "by script",
        _ if found.optimal.learnt.is_some() => "smart",
        _ => "at its best",
    };
    let note = closing_note(three(found).into_iter().filter(|odds| odds.exploitability.is_none()));
    format!(
        "{lists}{figure} chance of a win for {name}, with {foe} playing {against}\n{table}{verdict}\n{note}"
    )
}

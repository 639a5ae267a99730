//! A few rules to play by, and how near they come to best play.

use battle_analysis::{Ending, Rule, Strategy, Summary};
use battle_core::{Encounter, Error};
use serde_json::json;

use crate::Style;
use crate::columns::columns;
use crate::sheet::{Cell, Sheet};

/// The rules, and the side's chance by them, by its script and at its best.
pub fn strategy(encounter: &Encounter, found: &Strategy, style: &Style) -> Result<String, Error> {
    let (side, all) = (found.side, [&found.by_rules, &found.scripted, &found.optimal]);
    let [win, scripted, optimal] = all.map(|odds| odds.chances.wins[side]);
    style.render(
        || text(encounter, found, style),
        || {
            let rule = |Rule { fighter, name, when, .. }: &Rule| {
                json!({"fighter": fighter, "move": name, "when": when.as_deref().unwrap_or("true")})
            };
            let undecided = all.iter().map(|odds| odds.chances.undecided).fold(0.0, f64::max);
            json!({"side": encounter.side_names()[side],
                "rules": Vec::from_iter(found.rules.iter().map(rule)),
                "win": win, "scripted": scripted, "optimal": optimal,
                "gap_closed": found.gap_closed(), "undecided": undecided})
        },
        || {
            let cells = found.rules.iter().map(|Rule { fighter, name, when, .. }| {
                [fighter, name, when.as_deref().unwrap_or("true")]
            });
            // The chances need a row even when there are no rules.
            let rows = cells.chain(found.rules.is_empty().then_some([""; 3])).map(|cells| {
                cells.map(Cell::text).into_iter().chain([win, scripted, optimal].map(Cell::float))
            });
            Sheet::new(["fighter", "move", "when", "win", "scripted", "optimal"]).with_rows(rows)
        },
    )
}

fn text(encounter: &Encounter, found: &Strategy, style: &Style) -> String {
    let (name, mut text) = (encounter.side_names()[found.side], String::new());
    for rules in found.rules.chunk_by(|a, b| a.fighter == b.fighter) {
        text += &format!("{} makes the first of these moves that it can\n", rules[0].fighter);
        for (rule, number) in rules.iter().zip(1..) {
            text += &match &rule.when {
                Some(when) => format!("{number:3}. {} when {when}\n", rule.name),
                None if number > 1 && number == rules.len() => {
                    format!("{number:3}. otherwise {}\n", rule.name)
                }
                None => format!("{number:3}. {}\n", rule.name),
            };
        }
        text += "     Failing those, any usable move at random.\n\n";
    }
    let row = |label: &str, odds: &Summary| {
        vec![label.to_owned(), style.estimate(odds.chances.of(Ending::Win(found.side)))]
    };
    let ruled = (!found.rules.is_empty()).then(|| row("By these rules", &found.by_rules));
    let rows = [row("By script", &found.scripted)].into_iter().chain(ruled);
    let table = columns(rows.chain([row("By best play", &found.optimal)]), 1);
    let verdict = match (found.rules.is_empty(), found.gap_closed()) {
        (true, None) => {
            "The script wins as often as best play, so there is nothing to add.\n".into()
        }
        (true, _) => "No rules were found that do better than the script.\n".into(),
        (false, Some(share)) => format!("The rules close {:.1}% of the gap.\n", 100.0 * share),
        (false, None) => "The rules lose less often than the script.\n".into(),
    };
    format!("{text}The chance of a win for {name}\n{table}{verdict}")
}

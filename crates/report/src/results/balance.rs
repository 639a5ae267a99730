//! Where a fighter's chance crosses a target.

use battle_analysis::{Balance, Crossing, OddsOptions, Parameter, Trial};
use battle_core::{Battle, Error};
use serde_json::{Value, json};

use super::summary;
use crate::Style;
use crate::columns::columns;
use crate::sheet::{Cell, Sheet};
use crate::words::{names, setting};

/// The crossings of `target`, or the nearest value if there is none.
pub fn balance(
    battle: &Battle,
    options: &OddsOptions,
    parameter: &Parameter,
    target: f64,
    balance: &Balance,
    style: &Style,
) -> Result<String, Error> {
    let side = parameter.side();
    let (name, from, to) =
        (battle.fighter(side).name(), balance.range.start(), balance.range.end());
    let mut trials: Vec<_> = (balance.crossings.iter())
        .flat_map(|Crossing { below, above, .. }| [("below", below), ("above", above)])
        .collect();
    if trials.is_empty() {
        trials.push(("nearest", &balance.nearest));
    }
    style.render(
        || {
            let verdict = match balance.crossings.len() {
                0 => format!("No value of {parameter} from {from} to {to} takes {name}'s chance across {target}."),
                1 => format!("{name}'s chance to win crosses {target} here:"),
                many => format!("{name}'s chance to win crosses {target} in {many} places, the nearest first:"),
            };
            let rows = trials.iter().map(|(place, trial)| {
                let chance = summary::win_text(&trial.odds, side, style);
                vec![format!("{parameter} = {}", trial.value), chance, (*place).to_owned()]
            });
            let method = match balance.is_monotone {
                true => "A higher value can only help, so the search bisected.".to_owned(),
                false => format!("A higher value may help or hurt, so each from {from} to {to} was tried."),
            };
            format!("{}\n{verdict}\n{}\n{method}\n", setting(battle, options, 0), columns(rows, 3))
        },
        || {
            let trial = |t: &Trial| summary::json(json!({"value": t.value, "win": t.odds.chances.wins[side]}), &t.odds);
            let crossings = balance.crossings.iter().map(|c| json!({"below": trial(&c.below), "above": trial(&c.above)}));
            let first = balance.crossings.first();
            json!({
                "below": first.map(|crossing| trial(&crossing.below)),
                "above": first.map(|crossing| trial(&crossing.above)),
                "parameter": parameter.to_string(), "target": target, "range": [from, to],
                "monotone": balance.is_monotone, "nearest": trial(&balance.nearest),
                "crossings": crossings.collect::<Value>(),
            })
        },
        || {
            let headings = ["place", "value", "win"].map(str::to_owned).into_iter().chain(summary::csv_headings(names(battle)));
            Sheet::new(headings).with_rows(trials.iter().map(|(place, trial)| {
                let own = [Cell::text(place), Cell::number(trial.value), Cell::float(trial.odds.chances.wins[side])];
                own.into_iter().chain(summary::csv_cells(&trial.odds))
            }))
        },
    )
}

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
    style.render(
        || {
            let rows = trials(balance).into_iter().map(|(place, trial)| {
                let chance = summary::win_text(&trial.odds, balance.side, style);
                vec![format!("{parameter} = {}", trial.value), chance, place.to_owned()]
            });
            let name = battle.fighter(balance.side).name();
            let parts = [
                setting(battle, options, 0),
                verdict(name, parameter, target, balance),
                columns(rows, 3),
                method(name, parameter, balance),
            ];
            parts.join("\n") + "\n"
        },
        || json(battle, parameter, target, balance),
        || sheet(battle, balance),
    )
}

/// The trials to show, each with its place.
fn trials(balance: &Balance) -> Vec<(&'static str, &Trial)> {
    if balance.crossings.is_empty() {
        return vec![("nearest", &balance.nearest)];
    }
    (balance.crossings.iter())
        .flat_map(|Crossing { below, above, .. }| [("below", below), ("above", above)])
        .collect()
}

fn verdict(name: &str, parameter: &Parameter, target: f64, balance: &Balance) -> String {
    let (values, chance) = (values(balance), format!("{name}'s chance"));
    match balance.crossings.len() {
        0 => format!("No value of {parameter} {values} takes {chance} across {target}."),
        1 => format!("{chance} to win crosses {target} here:"),
        many => format!("{chance} to win crosses {target} in {many} places, the nearest first:"),
    }
}

fn method(name: &str, parameter: &Parameter, balance: &Balance) -> String {
    if !balance.is_monotone {
        format!("A higher value may help or hurt, so each {} was tried.", values(balance))
    } else if balance.side == parameter.side() {
        "A higher value can only help, so the search bisected.".to_owned()
    } else {
        format!("A higher value can only hurt {name}, so the search bisected.")
    }
}

fn values(Balance { range, .. }: &Balance) -> String {
    format!("from {} to {}", range.start(), range.end())
}

fn json(battle: &Battle, parameter: &Parameter, target: f64, balance: &Balance) -> Value {
    let trial = |Trial { value, odds, .. }: &Trial| {
        summary::json(json!({"value": value, "win": odds.chances.wins[balance.side]}), odds)
    };
    let crossing = |c: &Crossing| json!({"below": trial(&c.below), "above": trial(&c.above)});
    let first = balance.crossings.first();
    json!({
        "below": first.map(|crossing| trial(&crossing.below)),
        "above": first.map(|crossing| trial(&crossing.above)),
        "parameter": parameter.to_string(),
        "target": target,
        "range": [balance.range.start(), balance.range.end()],
        "monotone": balance.is_monotone,
        "nearest": trial(&balance.nearest),
        "crossings": balance.crossings.iter().map(crossing).collect::<Value>(),
        "for": battle.fighter(balance.side).name(),
    })
}

fn sheet(battle: &Battle, balance: &Balance) -> Sheet {
    let own = ["place", "value", "win"].map(str::to_owned);
    let rows = trials(balance).into_iter().map(|(place, Trial { value, odds, .. })| {
        let win = Cell::float(odds.chances.wins[balance.side]);
        [Cell::text(place), Cell::number(value), win].into_iter().chain(summary::csv_cells(odds))
    });
    Sheet::new(own.into_iter().chain(summary::csv_headings(names(battle)))).with_rows(rows)
}

//! Where a fighter's chance crosses a target.

use battle_analysis::{Balance, Crossing, Trial};
use battle_core::{Address, Error};
use serde_json::{Value, json};

use super::summary;
use crate::Style;
use crate::columns::columns;
use crate::sampled::{self, Columns, chance_datum};
use crate::series::datum;
use crate::sheet::{Cell, Sheet};
use crate::subject::Subject;

/// The crossings of `target`, or the nearest value if there is none.
pub fn balance(
    subject: &Subject<'_>,
    address: &Address,
    target: f64,
    balance: &Balance,
    style: &Style,
) -> Result<String, Error> {
    let parameter = &subject.terms.cell(address);
    style.render(
        || {
            let rows = trials(balance).into_iter().map(|(place, trial)| {
                let chance = style.figure(&trial.odds, balance.side);
                vec![format!("{parameter} = {}", trial.value), chance, place.to_owned()]
            });
            let name = subject.sides[balance.side];
            let parts = [
                subject.setting.clone(),
                verdict(subject, parameter, target, balance),
                columns(rows, 3),
                method(name, balance),
            ];
            let shown: Vec<_> = trials(balance).into_iter().map(|(_, one)| &one.odds).collect();
            let notes = [noise(parameter, balance), sampled::note(&shown)].into_iter().flatten();
            parts.into_iter().chain(notes).collect::<Vec<_>>().join("\n") + "\n"
        },
        || summary::with_by(json(subject, parameter, target, balance), subject.by),
        || sheet(subject, balance),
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

fn verdict(subject: &Subject<'_>, parameter: &str, target: f64, balance: &Balance) -> String {
    let chance = subject.by.map_or(format!("{}'s chance", subject.sides[balance.side]), |by| {
        format!("the mean of {by}")
    });
    let (values, figure) = (values(balance), subject.figure(balance.side));
    match balance.crossings.len() {
        0 => format!("No value of {parameter} {values} takes {chance} across {target}."),
        1 => format!("{figure} crosses {target} here:"),
        many => format!("{figure} crosses {target} in {many} places, the nearest first:"),
    }
}

fn method(name: &str, balance: &Balance) -> String {
    if !balance.is_monotone {
        format!("A higher value may help or hurt, so each {} was tried.", values(balance))
    } else if balance.rises {
        "A higher value can only help, so the search bisected.".to_owned()
    } else {
        format!("A higher value can only hurt {name}, so the search bisected.")
    }
}

fn noise(parameter: &str, balance: &Balance) -> Option<String> {
    let (from, to) = balance.uncertain.clone()?.into_inner();
    Some(match balance.crossings.is_empty() {
        true => format!("Noise may hide a crossing from {parameter} = {from} to {to}."),
        false => format!("Noise hides the exact place: it is from {parameter} = {from} to {to}."),
    })
}

fn values(Balance { range, .. }: &Balance) -> String {
    format!("from {} to {}", range.start(), range.end())
}

fn json(subject: &Subject<'_>, parameter: &str, target: f64, balance: &Balance) -> Value {
    let trial = |Trial { value, odds, .. }: &Trial| {
        let win = chance_datum(odds, odds.chances.wins[balance.side]);
        summary::json(json!({"value": datum(value), "win": win}), odds)
    };
    let crossing = |c: &Crossing| json!({"below": trial(&c.below), "above": trial(&c.above)});
    let first = balance.crossings.first();
    json!({
        "below": first.map(|crossing| trial(&crossing.below)),
        "above": first.map(|crossing| trial(&crossing.above)),
        "parameter": parameter,
        "target": target,
        "range": [datum(balance.range.start()), datum(balance.range.end())],
        "monotone": balance.is_monotone,
        "nearest": trial(&balance.nearest),
        "crossings": balance.crossings.iter().map(crossing).collect::<Value>(),
        "for": subject.sides[balance.side],
        "uncertain": balance.uncertain.as_ref().map(|all| [datum(all.start()), datum(all.end())]),
    })
}

fn sheet(subject: &Subject<'_>, balance: &Balance) -> Sheet {
    let own = ["place", "value", "win"].map(str::to_owned);
    let last = Columns::of(trials(balance).into_iter().map(|(_, trial)| &trial.odds));
    let uncertain = balance.uncertain.iter().flat_map(|values| [values.start(), values.end()]);
    let rows = trials(balance).into_iter().map(|(place, Trial { value, odds, .. })| {
        let win = Cell::float(chance_datum(odds, odds.chances.wins[balance.side]));
        [Cell::text(place), Cell::number(value), win]
            .into_iter()
            .chain(summary::csv_cells(odds, subject.terms.is_book()))
            .chain(last.cells(odds))
            .chain(uncertain.clone().map(Cell::number))
    });
    let ends = balance.uncertain.iter().flat_map(|_| ["uncertain_from", "uncertain_to"]);
    let headings =
        (own.into_iter().chain(summary::csv_headings(subject.sides, subject.terms.is_book())))
            .chain(last.headings(subject.sides))
            .chain(ends.map(str::to_owned));
    Sheet::new(headings).with_rows(rows)
}

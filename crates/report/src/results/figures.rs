//! What the odds of a book say beside who wins: its encounters, measures and goal, and each move.

use battle_analysis::{Figures, Measured, Odds, Summary, quantile};
use battle_core::{Account, Encounter};
use serde_json::{Value, json};

use crate::Style;
use crate::columns::{columns, headings};
use crate::distribution::{bins, number};
use crate::sampled::{add_mean, chance_datum, mean_data, mean_datum};
use crate::sheet::Cell;

/// The most bars in a measure's chart, and the length of the longest.
const MOST_BARS: usize = 16;
const WIDTH: f64 = 44.0;

fn chance(odds: &Odds, chance: f64, style: &Style) -> String {
    odds.sample.map_or_else(|| style.float(chance), |sample| style.share_of(sample, chance))
}

/// An amount of HP or of uses, to the digits that a simulation supports.
fn amount(odds: &Odds, amount: f64) -> String {
    format!("{amount:.*}", if odds.sample.is_some() && amount >= 10.0 { 1 } else { 2 })
}

pub(super) fn encounters(
    fight: &Encounter,
    odds: &Odds,
    has_details: bool,
    style: &Style,
) -> String {
    let Figures { legs, breakdown, .. } = &odds.figures;
    let lost = breakdown.as_ref().filter(|_| has_details).map(|it| &it.hp_lost);
    let rows =
        legs.iter().zip(fight.legs()).enumerate().map(|(at, (leg, [name, foes]))| {
            let own = [
                name.into(),
                foes.into(),
                chance(odds, leg.reached, style),
                chance(odds, leg.won, style),
            ];
            own.into_iter()
                .chain(lost.map(|all| {
                    cost(all[at], leg.reached).map_or("-".into(), |hp| amount(odds, hp))
                }))
                .collect()
        });
    let head = headings(
        &["Encounter", "Foes", "Reached", "Won", "HP lost there"]
            [..4 + usize::from(lost.is_some())],
    );
    if legs.is_empty() { String::new() } else { columns([head].into_iter().chain(rows), 2) }
}

/// The mean HP that an encounter costs in the runs that reach it.
fn cost(lost: f64, reached: f64) -> Option<f64> {
    (reached > 0.0).then(|| lost / reached)
}

pub(super) fn measures(fight: &Encounter, odds: &Odds, style: &Style) -> String {
    let Figures { measures, goal, .. } = &odds.figures;
    let is_spread =
        |one: &Measured| one.values.iter().any(|&(value, _)| value != 0.0 && value != 1.0);
    let rows = measures.iter().map(|one| {
        let percentile =
            |share| quantile(one.values.iter().copied(), share).map_or("-".into(), number);
        let spread = [0.1, 0.5, 0.9].map(percentile).into_iter().filter(|_| is_spread(one));
        [one.name.clone(), style.mean(one.mean)].into_iter().chain(spread).collect()
    });
    let count = if measures.iter().any(is_spread) { 5 } else { 2 };
    let head = headings(&["Measure", "Mean", "10th percentile", "Median", "90th"][..count]);
    let table = (!measures.is_empty()).then(|| columns([head].into_iter().chain(rows), 2));
    let goal = fight.goal().zip(*goal).map(|(name, mean)| match mean.value {
        Some(_) => format!("The goal, {name}, comes to {} on average.\n", style.mean(mean)),
        None => format!("The mean of the goal, {name}, is not known.\n"),
    });
    let charts = measures.iter().filter(|one| is_spread(one) && one.values.len() > 1).map(|one| {
        let bins = bins(&one.values, MOST_BARS);
        let tallest = bins.iter().map(|bin| bin.1).fold(0.0, f64::max);
        let rows = bins.into_iter().map(|(label, share)| {
            vec![
                label,
                chance(odds, share, style),
                "█".repeat((share / tallest * WIDTH).round() as usize),
            ]
        });
        format!("{}, over the fights that end\n{}", one.name, columns(rows, 3))
    });
    table.into_iter().chain(goal).chain(charts).collect::<Vec<_>>().join("\n")
}

pub(super) fn moves(odds: &Odds) -> String {
    let Some(breakdown) = &odds.figures.breakdown else { return String::new() };
    let rows = breakdown.moves.chunk_by(|a, b| a.fighter == b.fighter).flat_map(|own| {
        own.iter().enumerate().map(|(at, one)| {
            let hp = |hp: f64| if hp == 0.0 { "-".into() } else { amount(odds, hp) };
            let fighter = if at == 0 { one.fighter.clone() } else { String::new() };
            vec![fighter, one.name.clone(), amount(odds, one.uses), hp(one.damage), hp(one.healing)]
        })
    });
    let head = headings(&["Fighter", "Move", "Uses", "Damage", "Healing"]);
    let whole = if odds.figures.legs.len() > 1 { "run" } else { "fight" };
    format!("Each move in one {whole}, on average\n{}", columns([head].into_iter().chain(rows), 2))
}

fn sums(summary: &Summary, one: &Account) -> [Option<f64>; 3] {
    [one.uses, one.damage, one.healing].map(|sum| Some(chance_datum(summary, sum)))
}

/// `moves` is null where it was asked for and is not known.
pub(super) fn add_keys(json: &mut Value, odds: &Odds, has_moves: bool) {
    let (Figures { measures, legs, breakdown, .. }, summary) = (&odds.figures, &odds.summary());
    let measures = measures.iter().map(|one| {
        let mut object = json!({"name": one.name});
        add_mean(&mut object, ["mean", "interval"], one.mean);
        object["values"] = one.values.iter().map(|&(value, chance)| json!({"value": crate::series::plain(value), "probability": chance})).collect();
        object
    });
    if has_moves || measures.len() > 0 {
        json["measures"] = measures.collect();
    }
    if !legs.is_empty() {
        let each = legs.iter().enumerate().map(|(at, leg)| {
            let [reached, won] = [leg.reached, leg.won].map(|chance| chance_datum(summary, chance));
            let lost = breakdown.as_ref().and_then(|it| cost(it.hp_lost[at], leg.reached));
            json!({"name": leg.name, "reached": reached, "won": won, "hp_lost": mean_datum(summary, lost)})
        });
        json["encounters"] = each.collect();
    }
    if has_moves {
        let each = |one: &Account| {
            let [uses, damage, healing] = sums(summary, one);
            json!({"fighter": one.fighter, "move": one.name, "uses": uses, "damage": damage, "healing": healing})
        };
        json["moves"] =
            breakdown.as_ref().map_or(Value::Null, |it| it.moves.iter().map(each).collect());
    }
}

/// More columns for the one row of a CSV file, each with its heading.
pub(super) fn cells(odds: &Odds) -> Vec<(String, Cell)> {
    let (Figures { measures, legs, breakdown, .. }, summary) = (&odds.figures, &odds.summary());
    let measures = measures.iter().map(|one| (format!("{}_mean", one.name), mean_data(one.mean).0));
    let legs = legs.iter().flat_map(|leg| {
        [("reached", leg.reached), ("won", leg.won)].map(|(what, chance)| {
            (format!("{}_{what}", leg.name), Some(chance_datum(summary, chance)))
        })
    });
    let moves = breakdown.iter().flat_map(|it| &it.moves).flat_map(|one| {
        let keys = ["uses", "damage", "healing"]
            .map(|what| format!("{}_{}_{what}", one.fighter, one.name));
        keys.into_iter().zip(sums(summary, one))
    });
    measures
        .chain(legs)
        .chain(moves)
        .map(|(heading, value)| (heading, Cell::float(value)))
        .collect()
}

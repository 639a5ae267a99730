//! The cells in which two books differ, and their odds before and after.

use battle_analysis::{Diff, OddsOptions, Shift, Summary};
use battle_core::{Difference, Error, Side};
use serde_json::{Value, json};

use super::match_ups;
use super::summary;
use crate::Style;
use crate::columns::{columns, headings};
use crate::sampled::{chance_datum, change_datum};
use crate::sheet::{Cell, Sheet};
use crate::subject::Terms;
use crate::words::{counted, level_limit};

/// The cells and then the match-ups. In CSV they share one table, and `kind` tells them apart.
pub fn diff(options: &OddsOptions, diff: &Diff, style: &Style) -> Result<String, Error> {
    style.render(
        || {
            let odds = odds_table(options, &diff.pairings, style);
            format!("{}{odds}{}", cell_table(&diff.cells), tried(diff))
        },
        || {
            let cells = diff.cells.iter().map(|Difference { name, before, after, is_row, .. }| {
                json!({"cell": name, "before": before, "after": after, "row": is_row})
            });
            let pairings: Value = diff.pairings.iter().map(object).collect();
            json!({
                "cells": cells.collect::<Value>(), "pairings": pairings,
                "changed_sides": diff.changed_sides, "match_ups": match_ups::json(&diff.match_ups),
            })
        },
        || sheet(diff),
    )
}

/// Which match-ups the table has, unless it has them all.
fn tried(diff: &Diff) -> String {
    let Some(share) = match_ups::share(&diff.match_ups) else { return String::new() };
    let which = match (diff.match_ups.is_sample, &diff.changed_sides[..]) {
        (true, _) => "a sample, listed above. Others may have changed too".into(),
        (false, []) => "nothing differs that a fight uses".into(),
        (false, sides) => {
            let names = match_ups::listed(sides.iter().cloned());
            format!("all those of {names}. No cell of any other side differs")
        }
    };
    format!("\nTried {share}: {which}.\n--fighters A,B compares any one.\n")
}

fn cell_table(cells: &[Difference]) -> String {
    if cells.is_empty() {
        return "No cell differs.\n".into();
    }
    let rows = cells.iter().map(|Difference { name, before, after, is_row, .. }| {
        let shown = |text: &Option<String>| text.clone().unwrap_or("(blank)".into());
        let [before, after] = match (is_row, before) {
            (true, None) => ["", "(added)"].map(str::to_owned),
            (true, Some(_)) => ["", "(removed)"].map(str::to_owned),
            (false, _) => [before, after].map(shown),
        };
        vec![name.clone(), before, after]
    });
    let table = columns([headings(&["Cell", "Before", "After"])].into_iter().chain(rows), 3);
    format!("{}\n\n{table}", counted(cells.len(), "difference", "differences"))
}

fn odds_table(options: &OddsOptions, pairings: &[Shift], style: &Style) -> String {
    if pairings.is_empty() {
        return String::new();
    }
    let rows = pairings.iter().map(|shift| {
        let chance = |odds: &Option<Summary>, side| {
            odds.as_ref().map_or("-".into(), |odds| summary::win_text(odds, side, style))
        };
        let change = shift.change().map(|change| style.change(change, both(shift)));
        let figures = [chance(&shift.before, shift.side_before), chance(&shift.after, Side::A)];
        shift
            .fighters
            .iter()
            .cloned()
            .chain(figures)
            .chain([change.unwrap_or("-".into())])
            .collect()
    });
    let head = headings(&["First", "Second", "Before", "After", "Change"]);
    let [first, second] = options.play.map(|play| Terms::Book.play(play));
    format!(
        "\nThe chance that the first ({first}) beats the second ({second}){}\n\n{}{}",
        level_limit(options),
        columns([head].into_iter().chain(rows), 2),
        summary::closing_note(pairings.iter().flat_map(both)),
    )
}

fn both(shift: &Shift) -> impl Iterator<Item = &Summary> + Clone {
    shift.before.iter().chain(&shift.after)
}

/// The chance before, the chance after and the change, for programs.
fn data(shift: &Shift) -> [Option<f64>; 3] {
    let datum = |odds: Option<Summary>, chance: Option<f64>| Some(chance_datum(&odds?, chance?));
    let ([before, after], change) = (shift.wins(), shift.change());
    let change = change.map(|change| change_datum(change, both(shift)));
    [datum(shift.before, before), datum(shift.after, after), change]
}

fn method(shift: &Shift) -> &'static str {
    if both(shift).any(|odds| odds.sample.is_some()) { "simulated" } else { "exact" }
}

fn object(shift: &Shift) -> Value {
    let [before, after, change] = data(shift);
    let [old, new] = [shift.before, shift.after].map(|odds| Some(summary::json(json!({}), &odds?)));
    json!({
        "fighters": shift.fighters, "before": before, "after": after, "change": change,
        "method": method(shift), "odds_before": old, "odds_after": new,
    })
}

fn sheet(diff: &Diff) -> Sheet {
    let blank = || Cell::text("");
    let pairings = diff.pairings.iter().map(|shift| {
        let [first, second] = shift.fighters.each_ref().map(Cell::text);
        let [before, after, change] = data(shift).map(Cell::float);
        let (kind, method) = (Cell::text("pairing"), Cell::text(method(shift)));
        [kind, blank(), first, second, before, after, change, method]
    });
    let cells = diff.cells.iter().map(|Difference { name, before, after, is_row, .. }| {
        let [before, after] =
            [before, after].map(|text| Cell::typed(text.as_deref().unwrap_or("")));
        let kind = Cell::text(if *is_row { "row" } else { "cell" });
        [kind, Cell::text(name), blank(), blank(), before, after, blank(), blank()]
    });
    Sheet::new(["kind", "cell", "first", "second", "before", "after", "change", "method"])
        .with_rows(cells.chain(pairings))
}

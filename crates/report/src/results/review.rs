//! A book's checks, and how each came out.

use battle_analysis::{Checked, Review, Verdict};
use battle_core::{Error, Measure, Side};
use serde_json::{Value, json};

use super::match_ups;
use super::summary;
use crate::Style;
use crate::columns::{columns, headings};
use crate::sampled::{self, Columns, chance_datum, mean_datum};
use crate::sheet::{Cell, Sheet};
use crate::subject::Terms;
use crate::words::{counted, to_win};

/// Each check with its value and its verdict. The warnings are only counted.
pub fn review(review: &Review, style: &Style) -> Result<String, Error> {
    style.render(
        || text(review, style) + &tried(review),
        || {
            let checks: Value = review.checks.iter().map(object).collect();
            let tried = match_ups::json(&review.match_ups);
            json!({"checks": checks, "passed": review.failures() == 0, "match_ups": tried})
        },
        || sheet(&review.checks),
    )
}

fn text(review: &Review, style: &Style) -> String {
    let warnings = match review.warnings.len() {
        0 => "no warnings".to_owned(),
        count => counted(count, "warning", "warnings"),
    };
    if review.checks.is_empty() {
        return format!("The book is valid, with {warnings}. It has no checks to run.\n");
    }
    let rows = review.checks.iter().map(|row| {
        let value = value(row, style);
        vec![row.check.name.clone(), measure(row), value, limits(row), result(row).to_owned()]
    });
    let head = headings(&["Check", "Measure", "Value", "Wanted", "Result"]);
    let (all, failures) = (review.checks.len(), review.failures());
    let tally = format!("{} of {} passed", all - failures, counted(all, "check", "checks"));
    let note = summary::closing_note(review.checks.iter().map(|row| &row.odds));
    format!("{}{note}\n{tally}, with {warnings}.\n", columns([head].into_iter().chain(rows), 5))
}

pub(super) fn value(row: &Checked, style: &Style) -> String {
    match (row.ending(), row.odds.sample) {
        (Some(ending), _) => style.ending(&row.odds, ending),
        _ if row.odds.by.is_some() => style.figure(&row.odds, Side::A),
        (None, None) => summary::mean_text(row.value, None),
        (None, sample) => summary::mean_text(row.value, sample) + " (simulated)",
    }
}

/// For a roster, where the warnings were looked for.
fn tried(Review { match_ups: all, .. }: &Review) -> String {
    const LOOKED: &str = "Idle moves and endless fights were looked for in";
    let pairs = match_ups::listed(all.tried.iter().map(|[a, b]| format!("{a} against {b}")));
    match match_ups::share(all) {
        Some(share) => format!("{LOOKED} {share}:\n{pairs}. --format json lists them.\n"),
        None if all.possible > 1 => format!("{LOOKED} every match-up.\n"),
        None => String::new(),
    }
}

pub(super) fn measure(row: &Checked) -> String {
    match (row.check.measure, &row.check.encounter) {
        (Measure::Wins(side), fight) => {
            format!("{} {}", fight.side_names()[side], to_win(fight, side))
        }
        _ => measure_datum(row),
    }
}

/// Programs get the one verb for every side.
fn measure_datum(row: &Checked) -> String {
    match row.check.measure {
        Measure::Wins(side) => format!("{} wins", row.check.encounter.side_names()[side]),
        Measure::Draw => "draw".into(),
        _ => row.check.encounter.by().unwrap_or("rounds").into(),
    }
}

pub(super) fn limits(row: &Checked) -> String {
    match (row.check.min, row.check.max) {
        (Some(min), Some(max)) if min == max => min.to_string(),
        (Some(min), Some(max)) => format!("{min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "anything".into(),
    }
}

pub(super) fn result(row: &Checked) -> &'static str {
    match row.verdict {
        Verdict::Passed => "passed",
        Verdict::TooLow => "FAILED: too low",
        Verdict::TooHigh => "FAILED: too high",
        Verdict::NeverEnds => "FAILED: no fight ends",
        _ if row.odds.sample.is_some() => "FAILED: the interval straddles a limit",
        _ => "FAILED: the error bound straddles a limit",
    }
}

fn verdict(row: &Checked) -> &'static str {
    match row.verdict {
        Verdict::Passed => "passed",
        Verdict::TooLow => "too_low",
        Verdict::TooHigh => "too_high",
        Verdict::NeverEnds => "never_ends",
        _ => "straddles",
    }
}

pub(super) fn datum(row: &Checked) -> Option<f64> {
    match row.ending() {
        Some(_) => row.value.map(|chance| chance_datum(&row.odds, chance)),
        None => {
            row.odds.by.map_or(mean_datum(&row.odds, row.value), |mean| sampled::mean_data(mean).0)
        }
    }
}

pub(super) fn object(row: &Checked) -> Value {
    let Checked { check, odds, .. } = row;
    let mut object = json!({
        "name": check.name, "value": datum(row), "passed": row.verdict == Verdict::Passed,
        "verdict": verdict(row), "measure": measure_datum(row), "min": check.min, "max": check.max,
        "fighters": check.encounter.side_names(), "play": row.play.map(|play| Terms::Book.play(play)),
        "undecided": chance_datum(odds, odds.chances.undecided),
    });
    sampled::add_keys(&mut object, odds);
    object
}

pub(super) fn sheet(checks: &[Checked]) -> Sheet {
    let last = Columns::of(checks.iter().map(|row| &row.odds));
    let rows = checks.iter().map(|row| {
        let [first, second] = row.check.encounter.side_names();
        let own = [
            Cell::text(&row.check.name),
            Cell::float(datum(row)),
            Cell::number(row.verdict == Verdict::Passed),
            Cell::text(verdict(row)),
            Cell::text(measure_datum(row)),
            Cell::float(row.check.min),
            Cell::float(row.check.max),
            Cell::text(first),
            Cell::text(second),
        ];
        own.into_iter().chain(last.cells(&row.odds))
    });
    let own = ["name", "value", "passed", "verdict", "measure", "min", "max", "first", "second"];
    Sheet::new(headings(&own).into_iter().chain(last.headings(["first", "second"]))).with_rows(rows)
}

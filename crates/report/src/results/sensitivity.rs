//! The numbers and moves of a fight, ranked by what they do to its odds.

use battle_analysis::{Influence, OddsOptions, Sensitivity, Setting, Summary};
use battle_core::{Encounter, Error, Side};
use serde_json::{Value, json};

use super::summary;
use crate::columns::{columns, headings};
use crate::sampled::{chance_datum, change_datum, mean_data};
use crate::sheet::{Cell, Sheet};
use crate::subject::Subject;
use crate::words::{cut_short, move_of, shared_with};
use crate::{Format, Style, chart};

/// The ranking as a table, or in SVG as a tornado chart. `encounter` is the fight as it stands.
pub fn sensitivity(
    encounter: &Encounter,
    options: &OddsOptions,
    found: &Sensitivity,
    style: &Style,
) -> Result<String, Error> {
    let subject = Subject::new(encounter, options);
    if style.format == Format::Svg {
        return Ok(chart::tornado(&subject, found, style));
    }
    style.render(
        || text(&subject, found, style),
        || {
            let parameters: Value = found.parameters.iter().map(object).collect();
            let odds = summary::json(json!({}), &found.odds);
            let base = win(&found.odds);
            summary::with_by(json!({"fighters": subject.sides, "win": base, "odds": odds, "parameters": parameters}), subject.by)
        },
        || sheet(found),
    )
}

fn ends(one: &Influence) -> impl Iterator<Item = &Summary> + Clone {
    one.ends.iter().map(|end| &end.odds)
}

fn text(subject: &Subject<'_>, found: &Sensitivity, style: &Style) -> String {
    let chance = |odds| style.figure(odds, Side::A);
    let rows = found.parameters.iter().map(|one| {
        let (name, parts) = match one.is_move {
            true => (move_of(&one.address), ["without", "with"]),
            false => (one.address.to_string(), one.ends.each_ref().map(|end| end.part.as_str())),
        };
        let name = name + &shared_with(&one.sharers);
        let words = [name, cut_short(parts[0]), cut_short(parts[1])].into_iter();
        words.chain(ends(one).map(chance)).chain([style.change(one.swing(), ends(one))]).collect()
    });
    let head = headings(&["Parameter", "Low", "High", "At low", "At high", "Change"]);
    format!(
        "{}\n{} is {}. With one thing changed at a time:\n\n{}{}",
        subject.setting,
        subject.figure(Side::A),
        chance(&found.odds),
        columns([head].into_iter().chain(rows), 3),
        summary::closing_note(found.parameters.iter().flat_map(ends).chain([&found.odds])),
    )
}

fn win(odds: &Summary) -> f64 {
    chance_datum(odds, odds.chances.wins[Side::A])
}

fn method(one: &Influence) -> &'static str {
    if ends(one).any(|odds| odds.sample.is_some()) { "simulated" } else { "exact" }
}

fn kind(one: &Influence) -> &'static str {
    if one.is_move { "move" } else { "number" }
}

/// A number where the cell is a plain one, and else its text.
fn value(setting: &Setting) -> Value {
    let number = setting.value.parse::<serde_json::Number>().ok();
    let same = number.filter(|number| number.to_string() == setting.value);
    same.map_or_else(|| setting.value.as_str().into(), Value::Number)
}

fn object(one: &Influence) -> Value {
    let mut object = json!({
            "parameter": one.address.to_string(),
            "values": one.ends.each_ref().map(value),
            "parts": one.ends.each_ref().map(|end| cut_short(&end.part)),
            "wins": one.ends.each_ref().map(|end| win(&end.odds)),
            "change": change_datum(one.swing(), ends(one)),
            "kind": kind(one),
            "present": value(&one.present),
            "method": method(one),
            "shared_with": one.sharers,
    });
    if one.present.odds.by.is_some() {
        object["means"] = json!(means(one));
    }
    object
}

fn means(one: &Influence) -> [Option<f64>; 2] {
    one.ends.each_ref().map(|end| mean_data(end.odds.by?).0)
}

fn sheet(found: &Sensitivity) -> Sheet {
    let more = if found.odds.by.is_some() { 2 } else { 0 };
    let rows = found.parameters.iter().map(|one| {
        let [low, high] = &one.ends;
        [
            Cell::text(one.address.to_string()),
            Cell::text(kind(one)),
            Cell::typed(&low.value),
            Cell::typed(&high.value),
            Cell::float(win(&low.odds)),
            Cell::float(win(&high.odds)),
            Cell::float(change_datum(one.swing(), ends(one))),
            Cell::text(method(one)),
            Cell::text(one.sharers.join(", ")),
        ]
        .into_iter()
        .chain(means(one).map(Cell::float).into_iter().take(more))
    });
    let own = ["parameter", "kind", "low", "high", "wins_low", "wins_high", "change", "method"];
    Sheet::new(
        own.into_iter().chain(["shared_with", "mean_low", "mean_high"].into_iter().take(1 + more)),
    )
    .with_rows(rows)
}

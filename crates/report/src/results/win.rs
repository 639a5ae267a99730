//! The easiest win.

use battle_core::{Encounter, Error};
use battle_search::{ShortestWins, Win};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Style;
use crate::number::{full_precision, json_number};
use crate::scene::step_json;
use crate::sheet::{Cell, Sheet};
use crate::subject::Terms;

#[derive(Serialize)]
struct WinJson<'a> {
    level: u32,
    probability: Box<RawValue>,
    exact: String,
    #[serde(flatten)]
    all: Option<AllJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<&'a str>,
    steps: Vec<Value>,
}

#[derive(Serialize)]
struct AllJson {
    sequences: String,
    total_probability: Box<RawValue>,
    total_exact: String,
}

/// A win step by step, with the figures of all the shortest wins if they are known.
pub fn win(fight: &Encounter, win: &Win, style: &Style) -> Result<String, Error> {
    let all = win.all.as_ref();
    style.render(|| text(win, all, style), || json(fight, win), || sheet(fight, win, all, style))
}

fn text(win: &Win, all: Option<&ShortestWins>, style: &Style) -> String {
    let lines = [&win.root].into_iter().chain(&win.steps).filter(|step| !step.text.is_empty());
    let mut text: String = lines.flat_map(|step| [&step.text, "\n"]).collect();
    let (level, chance) = (win.level(), style.chance(&win.probability));
    text += &format!("\nLevel count: {level}\nProbability: {chance}\n");
    if let Some(ShortestWins { sequences, probability, .. }) = all {
        let total = style.chance(probability);
        text += &format!("Shortest wins: {sequences}\nTheir total probability: {total}\n");
    }
    text
}

fn json<'a>(fight: &Encounter, win: &'a Win) -> WinJson<'a> {
    WinJson {
        level: win.level(),
        probability: json_number(&win.probability),
        exact: win.probability.to_string(),
        all: win.all.as_ref().map(|all| AllJson {
            sequences: all.sequences.to_string(),
            total_probability: json_number(&all.probability),
            total_exact: all.probability.to_string(),
        }),
        opening: Some(win.root.text.as_str()).filter(|text| !text.is_empty()),
        steps: win.steps.iter().map(|step| step_json(fight, step)).collect(),
    }
}

fn sheet(fight: &Encounter, win: &Win, all: Option<&ShortestWins>, style: &Style) -> Sheet {
    // A book's step does more than its first columns can say.
    let (has_text, mut so_far) = (Terms::of(fight).is_book(), win.root.chance.clone());
    let rows = win.steps.iter().zip(1..).map(|(step, level)| {
        let json = step_json(fight, step);
        so_far = &so_far * &step.chance;
        let row = [
            Cell::number(level),
            Cell::text(json["fighter"].as_str().unwrap_or_default()),
            Cell::text(json["attack"].as_str().unwrap_or_default()),
            Cell::number(&json["effective"]),
            Cell::number(&json["damage"]),
            Cell::number(full_precision(&so_far)),
        ];
        let totals = all.map(|all| {
            [Cell::number(&all.sequences), Cell::number(full_precision(&all.probability))]
        });
        (row.into_iter().chain(style.exact.then(|| Cell::number(&so_far))))
            .chain(totals.into_iter().flatten())
            .chain(has_text.then(|| Cell::text(&step.text)))
    });
    let headings = ["level", "fighter", "attack", "effective", "damage", "probability"].into_iter();
    let totals = all.into_iter().flat_map(|_| ["sequences", "total_probability"]);
    let more = style.exact.then_some("exact").into_iter().chain(totals);
    Sheet::new(headings.chain(more).chain(has_text.then_some("text"))).with_rows(rows)
}

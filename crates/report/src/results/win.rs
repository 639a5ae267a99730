//! The easiest win.

use battle_core::{Action, Battle, Error, Probability};
use battle_search::{ShortestWins, Win};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::Style;
use crate::number::{full_precision, json_number};
use crate::sheet::{Cell, Sheet};
use crate::words::attack_name;

#[derive(Serialize)]
struct WinJson {
    level: u32,
    probability: Box<RawValue>,
    exact: String,
    #[serde(flatten)]
    all: Option<AllJson>,
    steps: Vec<Value>,
}

#[derive(Serialize)]
struct AllJson {
    sequences: String,
    total_probability: Box<RawValue>,
    total_exact: String,
}

/// A win step by step, and if given, the figures of `all` the shortest wins.
pub fn win(
    battle: &Battle,
    win: &Win,
    all: Option<&ShortestWins>,
    style: &Style,
) -> Result<String, Error> {
    style.render(
        || text(battle, win, all, style),
        || json(battle, win, all),
        || sheet(battle, win, all, style),
    )
}

fn text(battle: &Battle, win: &Win, all: Option<&ShortestWins>, style: &Style) -> String {
    let mut text: String = win.steps.iter().map(|&step| battle.describe(step) + "\n").collect();
    let (level, chance) = (win.level(), style.chance(&win.probability));
    text += &format!("\nLevel count: {level}\nProbability: {chance}\n");
    if let Some(ShortestWins { sequences, probability, .. }) = all {
        let total = style.chance(probability);
        text += &format!("Shortest wins: {sequences}\nTheir total probability: {total}\n");
    }
    text
}

fn json(battle: &Battle, win: &Win, all: Option<&ShortestWins>) -> WinJson {
    let step = |step: &Action| {
        json!({
            "fighter": battle.fighter(step.side).name(),
            "attack": attack_name(battle, step.side, step.attack),
            "effective": step.effective,
            "damage": step.damage,
        })
    };
    WinJson {
        level: win.level(),
        probability: json_number(&win.probability),
        exact: win.probability.to_string(),
        all: all.map(|all| AllJson {
            sequences: all.sequences.to_string(),
            total_probability: json_number(&all.probability),
            total_exact: all.probability.to_string(),
        }),
        steps: win.steps.iter().map(step).collect(),
    }
}

fn sheet(battle: &Battle, win: &Win, all: Option<&ShortestWins>, style: &Style) -> Sheet {
    let (mut state, mut so_far) = (battle.start(), Probability::ONE);
    let rows = win.steps.iter().zip(0..).map(|(step, level)| {
        let taken = battle.children(state, level).find(|(branch, _)| branch.action() == *step);
        if let Some((branch, next)) = taken {
            (state, so_far) = (next, &so_far * &branch.chance());
        }
        let row = [
            Cell::number(level + 1),
            Cell::text(battle.fighter(step.side).name()),
            Cell::text(attack_name(battle, step.side, step.attack).unwrap_or_default()),
            Cell::number(step.effective),
            Cell::number(step.damage),
            Cell::number(full_precision(&so_far)),
        ];
        let totals = all.map(|all| {
            [Cell::number(&all.sequences), Cell::number(full_precision(&all.probability))]
        });
        row.into_iter()
            .chain(style.exact.then(|| Cell::number(&so_far)))
            .chain(totals.into_iter().flatten())
    });
    let headings = ["level", "fighter", "attack", "effective", "damage", "probability"].into_iter();
    let totals = all.into_iter().flat_map(|_| ["sequences", "total_probability"]);
    Sheet::new(headings.chain(style.exact.then_some("exact")).chain(totals)).with_rows(rows)
}

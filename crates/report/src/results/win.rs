//! The easiest win.

use battle_core::{Action, Battle, Error, Probability};
use battle_search::{ShortestWins, Win};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::number::{full_precision, json_number};
use crate::sheet::{Cell, Sheet};
use crate::words::attack_name;
use crate::{Format, Style};

#[derive(Serialize)]
struct WinJson<'a> {
    level: usize,
    probability: Box<RawValue>,
    exact: String,
    #[serde(flatten)]
    all: Option<AllJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opening: Option<&'a str>,
    steps: Vec<&'a Value>,
}

#[derive(Serialize)]
struct AllJson {
    sequences: String,
    total_probability: Box<RawValue>,
    total_exact: String,
}

/// One level of a win, however the fight is played.
pub(super) struct Told {
    pub text: String,
    /// It has `fighter`, `attack`, `effective` and `damage`.
    pub json: Value,
    /// The chance of the path up to here.
    pub so_far: Probability,
}

/// A win, with how it begins if there is anything to tell of that.
pub(super) struct Story<'a> {
    pub opening: Option<String>,
    pub steps: Vec<Told>,
    pub probability: &'a Probability,
    pub all: Option<&'a ShortestWins>,
}

/// A win step by step, and if given, the figures of `all` the shortest wins.
pub fn win(
    battle: &Battle,
    win: &Win,
    all: Option<&ShortestWins>,
    style: &Style,
) -> Result<String, Error> {
    let (mut state, mut so_far) = (battle.start(), Probability::ONE);
    let steps = win.steps.iter().zip(0..).map(|(step, level): (&Action, _)| {
        // Only CSV shows the chance so far, and a win may be a million levels long.
        let mut children =
            battle.children(state, level).take_while(|_| style.format == Format::Csv);
        if let Some((branch, next)) = children.find(|(branch, _)| branch.action() == *step) {
            (state, so_far) = (next, &so_far * &branch.chance());
        }
        let json = json!({
            "fighter": battle.fighter(step.side).name(),
            "attack": attack_name(battle, step.side, step.attack),
            "effective": step.effective,
            "damage": step.damage,
        });
        Told { text: battle.describe(*step), json, so_far: so_far.clone() }
    });
    Story { opening: None, steps: steps.collect(), probability: &win.probability, all }
        .render(style)
}

impl Story<'_> {
    pub fn render(&self, style: &Style) -> Result<String, Error> {
        style.render(|| self.text(style), || self.json(), || self.sheet(style))
    }

    fn text(&self, style: &Style) -> String {
        let lines = self.opening.iter().chain(self.steps.iter().map(|step| &step.text));
        let mut text: String = lines.flat_map(|line| [line, "\n"]).collect();
        let (level, chance) = (self.steps.len(), style.chance(self.probability));
        text += &format!("\nLevel count: {level}\nProbability: {chance}\n");
        if let Some(ShortestWins { sequences, probability, .. }) = self.all {
            let total = style.chance(probability);
            text += &format!("Shortest wins: {sequences}\nTheir total probability: {total}\n");
        }
        text
    }

    fn json(&self) -> WinJson<'_> {
        WinJson {
            level: self.steps.len(),
            probability: json_number(self.probability),
            exact: self.probability.to_string(),
            all: self.all.map(|all| AllJson {
                sequences: all.sequences.to_string(),
                total_probability: json_number(&all.probability),
                total_exact: all.probability.to_string(),
            }),
            opening: self.opening.as_deref(),
            steps: self.steps.iter().map(|step| &step.json).collect(),
        }
    }

    fn sheet(&self, style: &Style) -> Sheet {
        // A book's step does more than its first columns can say.
        let has_text = self.steps.iter().any(|step| step.json.get("text").is_some());
        let rows = self.steps.iter().zip(1..).map(|(Told { text, json, so_far }, level)| {
            let row = [
                Cell::number(level),
                Cell::text(json["fighter"].as_str().unwrap_or_default()),
                Cell::text(json["attack"].as_str().unwrap_or_default()),
                Cell::number(&json["effective"]),
                Cell::number(&json["damage"]),
                Cell::number(full_precision(so_far)),
            ];
            let totals = self.all.map(|all| {
                [Cell::number(&all.sequences), Cell::number(full_precision(&all.probability))]
            });
            (row.into_iter().chain(style.exact.then(|| Cell::number(so_far))))
                .chain(totals.into_iter().flatten())
                .chain(has_text.then(|| Cell::text(text)))
        });
        let headings =
            ["level", "fighter", "attack", "effective", "damage", "probability"].into_iter();
        let totals = self.all.into_iter().flat_map(|_| ["sequences", "total_probability"]);
        let more = style
            .exact
            .then_some("exact")
            .into_iter()
            .chain(totals)
            .chain(has_text.then_some("text"));
        Sheet::new(headings.chain(more)).with_rows(rows)
    }
}

//! A table of moves, best first, for a duel or a book.

use battle_analysis::{Chances, Ending};
use battle_core::{Error, Hindrance, Limit, Side};
use serde_json::{Value, json};

use super::summary::{exploitability_note, mean_text};
use crate::Style;
use crate::columns::{columns, headings};
use crate::number::error_bound;
use crate::sheet::{Cell, Sheet};

pub(super) struct Ranking<'a> {
    /// Who fights and under what rules.
    pub setting: String,
    pub fighter: &'a str,
    pub side: Side,
    /// The level of a duel's position. A book has none, and more columns.
    pub level: Option<u32>,
    /// The last level on which a win counts.
    pub deadline: Option<u32>,
    pub opponent: &'a str,
    pub moves: Vec<Ranked<'a>>,
    pub unusable: Vec<(&'a str, Hindrance)>,
    /// It is known where best play may be a mix.
    pub exploitability: Option<f64>,
    pub limit: Option<Limit>,
}

pub(super) struct Ranked<'a> {
    /// `None` for a pass.
    pub name: Option<&'a str>,
    pub targets: Vec<&'a str>,
    pub share: f64,
    pub chances: Chances,
    pub mean_levels: Option<f64>,
}

impl Ranking<'_> {
    pub fn render(&self, style: &Style) -> Result<String, Error> {
        style.render(|| self.text(style), || self.json(), || self.sheet())
    }

    fn endings(&self) -> [Ending; 3] {
        [Ending::Win(self.side), Ending::Win(self.side.foe()), Ending::Draw]
    }

    fn values(&self, one: &Ranked<'_>) -> [f64; 3] {
        self.endings().map(|ending| one.chances.of(ending).value)
    }

    /// A move's name, with its targets if it is listed with others too.
    fn label(&self, one: &Ranked<'_>) -> String {
        match one.name {
            None => "(no usable attack)".into(),
            Some(name) if self.moves.iter().filter(|it| it.name == one.name).count() > 1 => {
                format!("{name} on {}", one.targets.join(", "))
            }
            Some(name) => name.into(),
        }
    }

    fn table(&self, style: &Style) -> String {
        let (is_mix, is_timed) = (self.exploitability.is_some(), self.deadline.is_some());
        let (noun, draw) = self.level.map_or(("Move", "Draw"), |_| ("Attack", "Never ends"));
        // A duel that is over by a deadline has a winner, but a book's fight may be drawn.
        let shows_draw = !is_timed || self.moves.iter().any(|one| one.chances.draw > 0.0);
        let is_shown = [true, is_mix, true, true, shows_draw, is_timed, true];
        let head = headings(&[noun, "Share", "Win", "Lose", draw, "Undecided", "Levels to go"]);
        let rows = self.moves.iter().map(|one| {
            let [win, lose, draw] = self.endings().map(|end| style.estimate(one.chances.of(end)));
            let (share, rest) = (format!("{:.4}", one.share), one.chances.past_limit());
            let length = mean_text(one.mean_levels, None);
            vec![self.label(one), share, win, lose, draw, style.estimate(rest), length]
        });
        let shown = |row: Vec<String>| {
            row.into_iter().zip(is_shown).filter_map(|(cell, is)| is.then_some(cell)).collect()
        };
        columns([head].into_iter().chain(rows).map(shown), 1)
    }

    fn text(&self, style: &Style) -> String {
        let Self { setting, fighter, level, deadline, .. } = self;
        let at = level.map(|level| format!(" at level {level}")).unwrap_or_default();
        let aim = deadline.map(|last| format!(" for a win by level {last}")).unwrap_or_default();
        let mut text =
            format!("{setting}\n{fighter}'s moves{at}, best first{aim}\n{}", self.table(style));
        if !self.unusable.is_empty() {
            let rows =
                self.unusable.iter().map(|(name, why)| vec![(*name).into(), why.to_string()]);
            text += &format!("\nCannot be used now\n{}", columns(rows, 2));
        }
        text += &exploitability_note(self.exploitability);
        if let Some(limit) = self.limit {
            let errors = self.moves.iter().map(|one| one.chances.past_limit().error);
            let error = error_bound(errors.fold(0.0, f64::max));
            text +=
                &format!("\nToo slow to settle within {limit}.\nThe error is at most {error}.\n");
        }
        text
    }

    fn json(&self) -> Value {
        let moves = self.moves.iter().map(|one| {
            let [win, lose, draw] = self.values(one);
            json!({"attack": one.name, "win": win, "lose": lose, "draw": draw,
                "undecided": one.chances.undecided, "mean_levels": one.mean_levels,
                "targets": one.targets, "share": one.share})
        });
        let unusable = self
            .unusable
            .iter()
            .map(|(name, why)| json!({"attack": name, "reason": why.to_string()}));
        let mut json = json!({"fighter": self.fighter, "level": self.level.unwrap_or(0),
            "opponent": self.opponent, "moves": moves.collect::<Value>(),
            "within": self.deadline, "settled": self.limit.is_none(),
            "unusable": unusable.collect::<Value>()});
        if let Some(gain) = self.exploitability {
            json["exploitability"] = gain.into();
        }
        json
    }

    fn sheet(&self) -> Sheet {
        let all = ["attack", "win", "lose", "draw", "undecided", "mean_levels", "targets", "share"];
        let count = if self.level.is_some() { 6 } else { all.len() };
        Sheet::new(all.into_iter().take(count)).with_rows(self.moves.iter().map(|one| {
            let rest = [
                Cell::float(one.chances.undecided),
                Cell::float(one.mean_levels),
                Cell::text(one.targets.join(", ")),
                Cell::float(one.share),
            ];
            let name = Cell::text(one.name.unwrap_or_default());
            [name].into_iter().chain(self.values(one).map(Cell::float)).chain(rest).take(count)
        }))
    }
}

//! A fighter's moves from a position, best first.

use battle_analysis::{Advice, Counsel, Ending, OddsOptions, Play};
use battle_core::{Encounter, Error, Side};
use serde_json::{Value, json};

use super::summary::{exploitability_note, mean_text};
use crate::Style;
use crate::columns::{columns, headings};
use crate::number::error_bound;
use crate::sheet::{Cell, Sheet};
use crate::subject::{Terms, setting};

/// The moves that were ranked, and those that cannot be used.
pub fn advice(
    fight: &Encounter,
    options: &OddsOptions,
    counsel: &Counsel,
    style: &Style,
) -> Result<String, Error> {
    let (side, mut options) = (fight.side_of(counsel.fighter), *options);
    options.play[side] = Play::Optimal;
    let (deadline, terms) = (options.within.take(), Terms::of(fight));
    let view = View { fight, counsel, options, side, deadline, terms };
    style.render(|| view.text(style), || view.json(), || view.sheet())
}

struct View<'a> {
    fight: &'a Encounter,
    counsel: &'a Counsel,
    options: OddsOptions,
    side: Side,
    /// The last level on which a win counts.
    deadline: Option<u32>,
    terms: Terms,
}

impl View<'_> {
    fn names(&self, fighters: &[usize]) -> Vec<&str> {
        fighters.iter().map(|&fighter| self.fight.name(fighter)).collect()
    }

    fn is_for_team(&self) -> bool {
        self.counsel.moves.iter().any(|one| !one.along_with.is_empty())
    }

    fn endings(&self) -> [Ending; 3] {
        [Ending::Win(self.side), Ending::Win(self.side.foe()), Ending::Draw]
    }

    fn values(&self, one: &Advice) -> [f64; 3] {
        self.endings().map(|ending| one.chances.of(ending).value)
    }

    /// A move's name, with its targets if it is listed with others too. In a team, each fighter's.
    fn label(&self, one: &Advice) -> String {
        let picks = |advice: &'_ Advice| {
            let others = advice
                .along_with
                .iter()
                .map(|it| (it.fighter, it.name.clone(), it.targets.clone()));
            [(self.counsel.fighter, advice.name.clone(), advice.targets.clone())]
                .into_iter()
                .chain(others)
                .collect::<Vec<_>>()
        };
        let all: Vec<_> = self.counsel.moves.iter().flat_map(picks).collect();
        let each = picks(one).into_iter().map(|(fighter, name, targets)| {
            let has_choice =
                all.iter().any(|it| (it.0, &it.1) == (fighter, &name) && it.2 != targets);
            let told = match name {
                None => "(no usable attack)".into(),
                Some(name) if has_choice => {
                    format!("{name} on {}", self.names(&targets).join(", "))
                }
                Some(name) => name,
            };
            if self.is_for_team() { format!("{}: {told}", self.fight.name(fighter)) } else { told }
        });
        each.collect::<Vec<_>>().join("; ")
    }

    fn table(&self, style: &Style) -> String {
        let (is_mix, is_timed) = (self.counsel.exploitability.is_some(), self.deadline.is_some());
        let (noun, draw) =
            (if self.terms.is_book() { "Move" } else { "Attack" }, self.terms.draw());
        // A duel that is over by a deadline has a winner, but a book's fight may be drawn.
        let shows_draw = !is_timed || self.counsel.moves.iter().any(|one| one.chances.draw > 0.0);
        let is_shown = [true, is_mix, true, true, shows_draw, is_timed, true];
        let head = headings(&[noun, "Share", "Win", "Lose", draw, "Undecided", "Levels to go"]);
        let rows = self.counsel.moves.iter().map(|one| {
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
        let Self { fight, counsel, options, deadline, terms, .. } = self;
        let setting = setting(fight, &counsel.node, options);
        let fighter = if self.is_for_team() {
            fight.side_names()[self.side]
        } else {
            fight.name(counsel.fighter)
        };
        let at =
            if terms.is_book() { String::new() } else { format!(" at level {}", options.level) };
        let aim = deadline.map(|last| format!(" for a win by level {last}")).unwrap_or_default();
        let mut text =
            format!("{setting}\n{fighter}'s moves{at}, best first{aim}\n{}", self.table(style));
        if !self.counsel.unusable.is_empty() {
            let rows =
                self.counsel.unusable.iter().map(|(name, why)| vec![name.clone(), why.to_string()]);
            text += &format!("\nCannot be used now\n{}", columns(rows, 2));
        }
        text += &exploitability_note(self.counsel.exploitability);
        if let Some(limit) = self.counsel.stop.limit() {
            let errors = self.counsel.moves.iter().map(|one| one.chances.past_limit().error);
            let error = error_bound(errors.fold(0.0, f64::max));
            text +=
                &format!("\nToo slow to settle within {limit}.\nThe error is at most {error}.\n");
        }
        text
    }

    fn json(&self) -> Value {
        let moves = self.counsel.moves.iter().map(|one| {
            let [win, lose, draw] = self.values(one);
            let mut json = json!({"attack": one.name, "win": win, "lose": lose, "draw": draw,
                "undecided": one.chances.undecided, "mean_levels": one.mean_levels,
                "targets": self.names(&one.targets), "share": one.share});
            if self.is_for_team() {
                let each = one.along_with.iter().map(|it| {
                    json!({"fighter": self.fight.name(it.fighter), "attack": it.name, "targets": self.names(&it.targets)})
                });
                json["along_with"] = each.collect();
            }
            json
        });
        let unusable = self
            .counsel
            .unusable
            .iter()
            .map(|(name, why)| json!({"attack": name, "reason": why.to_string()}));
        let opponent = Terms::Duel.play(self.options.play[self.side.foe()]);
        let fighter = self.fight.name(self.counsel.fighter);
        let mut json = json!({"fighter": fighter, "level": self.options.level,
            "opponent": opponent, "moves": moves.collect::<Value>(),
            "within": self.deadline, "settled": self.counsel.stop.limit().is_none(),
            "unusable": unusable.collect::<Value>()});
        if let Some(gain) = self.counsel.exploitability {
            json["exploitability"] = gain.into();
        }
        json
    }

    fn sheet(&self) -> Sheet {
        let all = ["attack", "win", "lose", "draw", "undecided", "mean_levels", "targets", "share"];
        let count = if self.terms.is_book() { all.len() } else { 6 };
        Sheet::new(all.into_iter().take(count)).with_rows(self.counsel.moves.iter().map(|one| {
            let rest = [
                Cell::float(one.chances.undecided),
                Cell::float(one.mean_levels),
                Cell::text(self.names(&one.targets).join(", ")),
                Cell::float(one.share),
            ];
            let name = if self.is_for_team() { Some(self.label(one)) } else { one.name.clone() };
            let name = Cell::text(name.unwrap_or_default());
            [name].into_iter().chain(self.values(one).map(Cell::float)).chain(rest).take(count)
        }))
    }
}

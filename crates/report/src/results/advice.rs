//! A fighter's moves from a position, best first.

use battle_analysis::{Advice, Counsel, Ending, OddsOptions, Play};
use battle_core::{Encounter, Error, Side};
use serde_json::{Value, json};

use super::summary::{exploitability_note, mean_text, past_limit_text};
use crate::Style;
use crate::columns::{columns, headings};
use crate::number::error_bound;
use crate::sampled::{self, add_mean, chance_datum, interval_datum, mean_datum};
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
    options.play[side] = if counsel.learnt.is_some() { Play::Smart } else { Play::Optimal };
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
        self.endings().map(|ending| chance_datum(&one.summary(), one.chances.of(ending).value))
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
        let is_mix = self.counsel.exploitability.is_some()
            || self
                .counsel
                .learnt
                .is_some_and(|learnt| !learnt.is_floor && self.fight.is_simultaneous());
        let is_timed = self.deadline.is_some();
        let (noun, draw) =
            (if self.terms.is_book() { "Move" } else { "Attack" }, self.terms.draw());
        // A duel that is over by a deadline has a winner, but a book's fight may be drawn.
        let shows_draw = !is_timed || self.counsel.moves.iter().any(|one| one.chances.draw > 0.0);
        let is_shown =
            [true, is_mix, self.fight.goal().is_some(), true, true, shows_draw, is_timed, true];
        let head =
            headings(&[noun, "Share", "Goal", "Win", "Lose", draw, "Undecided", "Levels to go"]);
        let rows = self.counsel.moves.iter().map(|one| {
            let [win, lose, draw] = self.endings().map(|end| style.ending(&one.summary(), end));
            vec![
                self.label(one) + if one.is_too_close { " *" } else { "" },
                format!("{:.*}", if one.sample.is_some() { 2 } else { 4 }, one.share),
                one.goal.map(|mean| style.mean(mean)).unwrap_or_default(),
                win,
                lose,
                draw,
                past_limit_text(&one.summary(), style),
                mean_text(one.mean_levels, one.sample),
            ]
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
        if counsel.moves.iter().any(|one| one.is_too_close) {
            text += "* These fights cannot tell it apart from the first; more --runs may.\n";
        }
        if !self.counsel.unusable.is_empty() {
            let rows =
                self.counsel.unusable.iter().map(|(name, why)| vec![name.clone(), why.to_string()]);
            text += &format!("\nCannot be used now\n{}", columns(rows, 2));
        }
        text += &exploitability_note(self.counsel.exploitability);
        let all: Vec<_> = counsel.moves.iter().map(Advice::summary).collect();
        if let Some(note) = sampled::note(&Vec::from_iter(&all)) {
            let learnt = sampled::learning_note(counsel.learnt.into_iter()).unwrap_or_default();
            text += &format!("\n{note}{learnt}\n");
        }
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
            let ([win, lose, draw], odds) = (self.values(one), &one.summary());
            let mut json = json!({"attack": one.name, "win": win, "lose": lose, "draw": draw,
                "undecided": chance_datum(odds, one.chances.undecided),
                "mean_levels": mean_datum(odds, one.mean_levels),
                "targets": self.names(&one.targets), "share": one.share});
            one.goal.into_iter().for_each(|it| add_mean(&mut json, ["goal", "goal_interval"], it));
            if one.sample.is_some() {
                json["interval"] = json!(interval_datum(odds, Ending::Win(self.side)));
                json["too_close"] = one.is_too_close.into();
            }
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
        if let Some(sample) = self.counsel.moves.first().and_then(|one| one.sample) {
            (json["runs"], json["seed"]) = (sample.runs.into(), sample.seed.into());
        }
        sampled::add_learnt(&mut json, self.counsel.learnt);
        if let Some(gain) = self.counsel.exploitability {
            json["exploitability"] = gain.into();
        }
        json
    }

    fn sheet(&self) -> Sheet {
        let all = [
            "attack",
            "win",
            "lose",
            "draw",
            "undecided",
            "mean_levels",
            "targets",
            "share",
            "goal",
        ];
        let count =
            if self.terms.is_book() { 8 + usize::from(self.fight.goal().is_some()) } else { 6 };
        let sampled = if self.counsel.learnt.is_some() { 3 } else { 0 };
        let last = ["win_low", "win_high", "too_close"].into_iter().take(sampled);
        Sheet::new(all.into_iter().take(count).chain(last)).with_rows(
            self.counsel.moves.iter().map(|one| {
                let rest = [
                    Cell::float(one.chances.undecided),
                    Cell::float(one.mean_levels),
                    Cell::text(self.names(&one.targets).join(", ")),
                    Cell::float(one.share),
                    Cell::float(one.goal.and_then(|mean| mean.value)),
                ];
                let name =
                    if self.is_for_team() { Some(self.label(one)) } else { one.name.clone() };
                let name = Cell::text(name.unwrap_or_default());
                let [low, high] =
                    interval_datum(&one.summary(), Ending::Win(self.side)).unwrap_or_default();
                let last = [Cell::float(low), Cell::float(high), Cell::number(one.is_too_close)];
                let own = [name].into_iter().chain(self.values(one).map(Cell::float)).chain(rest);
                own.take(count).chain(last.into_iter().take(sampled))
            }),
        )
    }
}

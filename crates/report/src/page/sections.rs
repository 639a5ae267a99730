//! The parts of the page that need no script.

use battle_analysis::{Ending, LevelCount, Odds, Stop, Summary};
use battle_core::{Error, Pair, Probability, Side, UBig};
use battle_search::WinError;

use crate::Style;
use crate::histogram::{Bar, bars};
use crate::markup::escape;
use crate::number::error_bound;
use crate::sampled;
use crate::subject::Subject;

/// A win: who acts on each level with what happens, and its chance.
pub(super) type Steps = (Vec<(Side, String)>, Probability);

pub(super) const CLASSES: Pair<&str> = ["a", "b"];

pub(super) struct Sections<'a> {
    pub subject: Subject<'a>,
    pub style: &'a Style,
}

impl Sections<'_> {
    pub fn name(&self, side: Side) -> String {
        format!("<bdi>{}</bdi>", escape(self.subject.sides[side]))
    }

    fn chance(&self, odds: &Summary, ending: Ending) -> String {
        escape(&self.style.ending(odds, ending))
    }

    pub fn odds(&self, odds: &Odds) -> String {
        let summary = odds.summary();
        let [a, b] = Side::BOTH.map(|side| {
            let hp = odds.remaining_hp[side].map(|hp| format!("with {hp:.1} HP left on average"));
            format!(
                r#"<div class="{class}"><strong id="win-{class}">{}</strong><span>{} wins</span><small>{}</small></div>"#,
                self.chance(&summary, Ending::Win(side)),
                self.name(side),
                hp.unwrap_or_default(),
                class = CLASSES[side],
            )
        });
        let [share_a, share_b] = odds.chances.wins.map(|chance| 100.0 * chance);
        let mut notes = format!(
            "The chance that {} is {}.",
            if self.subject.is_book { "neither side wins" } else { "the fight never ends" },
            self.chance(&summary, Ending::Draw)
        );
        let draws = odds.chances.draws();
        let kinds = [
            (draws.endless, "the fight never ends"),
            (draws.both_fall, "both sides fall"),
            (draws.time_up, "time is up"),
        ];
        for (chance, kind) in kinds.into_iter().filter(|kind| self.subject.is_book && kind.0 > 0.0)
        {
            let chance = (odds.sample)
                .map_or_else(|| self.style.float(chance), |s| self.style.share_of(s, chance));
            notes += &format!(" With a chance of {chance}, {kind}.");
        }
        let decimals = sampled::mean_decimals(odds.sample);
        if let Some(rounds) = odds.mean_rounds.filter(|_| self.subject.is_book) {
            notes += &format!(" On average a fight ends in round {rounds:.decimals$}.");
        }
        if let (Some(mean), [Some(median), Some(p90), Some(p99)]) =
            (summary.mean_levels, [0.5, 0.9, 0.99].map(|share| odds.percentile(share)))
        {
            notes += &format!(
                " Fights that end last {mean:.decimals$} levels on average: half are over by \
                 level {median}, 90% by level {p90} and 99% by level {p99}."
            );
        }
        if let Some(note) = sampled::note(&[&summary]) {
            notes += &format!(" {note}");
        } else if odds.chances.undecided > 0.0 {
            notes += &format!(
                " The odds are computed, not sampled, and are right to {}.",
                error_bound(odds.chances.undecided)
            );
        }
        if let (Stop::Limit(limit), None) = (odds.stop, odds.sample) {
            notes += &format!(" The fight is too slow to settle within {limit}.");
        }
        format!(
            r#"<div class="headline">{a}{b}</div>
<div class="split" aria-hidden="true"><i class="a" style="width:{share_a:.2}%"></i><i class="b" style="width:{share_b:.2}%"></i></div>
<p>{notes}</p>"#
        )
    }

    pub fn knockouts(&self, odds: &Odds) -> String {
        let bars = bars(odds, 20);
        let Some(tallest) = bars.iter().map(Bar::total).reduce(f64::max) else {
            return "<p>No fight ends in a knock-out.</p>".into();
        };
        let rows = bars.iter().filter(|bar| bar.total() > 0.0).map(|bar| {
            let [a, b] = bar.wins.map(|chance| 100.0 * chance / tallest);
            let winners: Vec<_> = Side::BOTH.into_iter().filter(|&side| bar.wins[side] > 0.0).map(|side| self.name(side)).collect();
            format!(
                r#"<tr><th scope="row">{}</th><td class="bar"><i class="a" style="width:{a:.2}%"></i><i class="b" style="width:{b:.2}%"></i><span class="hidden">{}</span></td><td>{}</td></tr>"#,
                escape(&bar.label),
                winners.join(", "),
                escape(&bar.chance_text(self.style)),
            )
        });
        let [a, b] = Side::BOTH.map(|side| {
            format!(r#"<span><i class="{}"></i>{} wins</span>"#, CLASSES[side], self.name(side))
        });
        let head = r#"<th>Level</th><th class="bar">Winner</th><th>Chance</th>"#;
        format!(r#"<p class="legend">{a}{b}</p>{}"#, table("chart", head, rows))
    }

    /// How a side's chance to win changes without one move, as two cells.
    pub fn worth(&self, side: Side, odds: &Odds, without: &Summary) -> String {
        let change = without.chances.wins[side] - odds.chances.wins[side];
        let change = match (odds.stop, without.stop, without.sample) {
            (Stop::Settled, Stop::Settled, Some(sample)) => {
                let sign = if change < 0.0 { '−' } else { '+' };
                format!("about {sign}{}", self.style.share_of(sample, change.abs()))
            }
            (Stop::Settled, Stop::Settled, None) => {
                format!("{change:+.*}", self.style.precision).replace('-', "−")
            }
            _ => "unknown".into(),
        };
        format!("<td>{}</td><td>{change}</td>", self.chance(without, Ending::Win(side)))
    }

    pub fn wins(&self, wins: &Pair<Result<Steps, WinError>>) -> String {
        let card = |side: Side| {
            let body = match &wins[side] {
                Ok((steps, probability)) => {
                    let level = steps.len();
                    let steps = steps.iter().map(|(side, text)| {
                        format!(r#"<li class="by-{}">{}</li>"#, CLASSES[*side], escape(text))
                    });
                    let chance = self.style.chance(probability);
                    format!(
                        r#"<p>Level {level}, probability {chance}</p><ol class="steps" tabindex="0">{}</ol>"#,
                        steps.collect::<String>()
                    )
                }
                Err(WinError::Never(reason)) => format!("<p>It can never win: {reason}.</p>"),
                Err(refusal) => format!("<p>Not shown: {refusal}.</p>"),
            };
            format!(
                r#"<div class="card"><h3 class="{}">{}</h3>{body}</div>"#,
                CLASSES[side],
                self.name(side)
            )
        };
        Side::BOTH.map(card).concat()
    }

    pub fn growth(&self, levels: Result<Vec<LevelCount>, Error>) -> String {
        let levels = match levels {
            Ok(levels) => levels,
            Err(refusal) => return format!("<p>Not shown: {refusal}.</p>"),
        };
        let size = |count: &LevelCount| count.nodes.to_f64().value().ln() + 1.0;
        let largest = levels.iter().map(size).fold(1.0, f64::max);
        let rows = levels.iter().filter(|count| !count.nodes.is_zero()).map(|count| {
            format!(
                r#"<tr><th scope="row">{}</th><td class="bar"><i style="width:{:.2}%"></i></td><td>{}</td></tr>"#,
                count.level,
                100.0 * size(count) / largest,
                grouped(&count.nodes),
            )
        });
        table("chart", r#"<th>Level</th><th class="bar">Log scale</th><th>Nodes</th>"#, rows)
    }
}

pub(super) fn table(class: &str, head: &str, rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|row| row + "\n").collect();
    format!(
        "<table class=\"{class}\"><thead><tr>{head}</tr></thead><tbody>\n{rows}</tbody></table>"
    )
}

/// The start of a row, up to its first cell.
pub(super) fn row_for(name: &str) -> String {
    format!(r#"<tr><th scope="row">{}</th>"#, escape(name))
}

/// Thousands apart, or in scientific notation when the digits would not fit a phone.
fn grouped(count: &UBig) -> String {
    match u64::try_from(count) {
        Ok(count) if count < 10_u64.pow(15) => battle_core::digits::with_commas(count),
        _ => format!("{:.3e}", count.to_f64().value()),
    }
}

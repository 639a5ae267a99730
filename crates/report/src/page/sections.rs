//! The parts of the page that need no script.

use battle_analysis::{Ending, Odds, Stop, Summary};
use battle_core::{Encounter, Error, Pair, Probability, Side, UBig};
use battle_search::{LevelCount, Win, WinError};

use super::figure::Figures;
use crate::markup::escape;

pub(super) const CLASSES: Pair<&str> = ["a", "b"];

pub(super) struct Sections<'a> {
    pub sides: Pair<&'a str>,
    pub figures: Figures,
}

impl Sections<'_> {
    pub fn name(&self, side: Side) -> String {
        format!("<bdi>{}</bdi>", escape(self.sides[side]))
    }

    /// How a side's chance to win changes without one move, as two cells.
    pub fn worth(&self, side: Side, odds: &Odds, without: &Summary) -> String {
        let points = 100.0 * (without.chances.wins[side] - odds.chances.wins[side]);
        let (about, decimals) = if without.sample.is_some() { ("≈", 0) } else { ("", 1) };
        let size = format!("{:.decimals$}", points.abs());
        let (class, sign) = match points > 0.0 {
            _ if size.parse() == Ok(0.0) => ("", ""),
            true => ("good", "+"),
            false => ("bad", "−"),
        };
        let change = match (odds.stop, without.stop) {
            (Stop::Settled, Stop::Settled) => {
                format!(r#"<span class="{class}">{about}{sign}{size}</span>"#)
            }
            _ => "unknown".into(),
        };
        let chance = self.figures.rough().ending(without, Ending::Win(side)).html();
        format!("<td>{chance}</td><td>{change}</td>")
    }

    pub fn wins(&self, fight: &Encounter, wins: &Pair<Result<Win, WinError>>) -> String {
        let card = |side: Side| {
            let body = match &wins[side] {
                Ok(Win { steps, probability, .. }) => {
                    let level = steps.len();
                    let steps = steps.iter().map(|step| {
                        let (class, text) = (CLASSES[step.side(fight)], escape(&step.text));
                        format!(r#"<li class="by-{class}">{text}</li>"#)
                    });
                    let chance = self.figures.exact(probability).html() + &one_in(probability);
                    format!(
                        r#"<p>Level {level}, with a chance of {chance}</p><ol class="steps">{}</ol>"#,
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
        "<div class=\"wide\"><table class=\"{class}\"><thead><tr>{head}</tr></thead>\
         <tbody>\n{rows}</tbody></table></div>"
    )
}

/// For a chance that is too small for a percentage to tell.
fn one_in(chance: &Probability) -> String {
    let count = chance.denominator() / chance.numerator().max(UBig::ONE);
    match u64::try_from(&count) {
        Ok(..1_000) => String::new(),
        Ok(..1_000_000_000_000_000) => format!(" <small>(1 in {})</small>", grouped(&count)),
        _ => format!(" <small>(1 in about 10<sup>{}</sup>)</small>", count.ilog(&10_u8.into())),
    }
}

/// Thousands apart, or in scientific notation when the digits would not fit a phone.
fn grouped(count: &UBig) -> String {
    match u64::try_from(count) {
        Ok(count) if count < 10_u64.pow(15) => battle_core::digits::with_commas(count),
        _ => format!("{:.3e}", count.to_f64().value()),
    }
}

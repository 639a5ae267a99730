//! What is left of each fighter when the fight ends.

use battle_analysis::{Odds, quantile};
use serde_json::{Value, json};

use crate::Style;
use crate::columns::{columns, headings};
use crate::sampled::chance_datum;
use crate::subject::Subject;

/// The chance of ending with each HP, ascending.
pub(crate) struct Fate<'a>(pub &'a [(u32, f64)]);

impl Fate<'_> {
    pub fn falls(&self) -> f64 {
        self.0.first().filter(|(hp, _)| *hp == 0).map_or(0.0, |(_, chance)| chance.min(1.0))
    }

    /// [`Fate::falls`] for programs, unless the odds are chances alone and so do not say.
    pub fn falls_datum(&self, odds: &Odds) -> Option<f64> {
        let is_known = odds.chances.wins == [0.0; 2] || !odds.final_hp.iter().all(Vec::is_empty);
        is_known.then(|| chance_datum(&odds.summary(), self.falls()))
    }

    /// [`Fate::falls`] for people, which is 0 or 1 only if it is known to be.
    pub fn falls_text(&self, odds: &Odds, style: &Style) -> String {
        if let Some(sample) = odds.sample {
            return style.share_of(sample, self.falls());
        }
        let mut estimate = odds.chances.of(battle_analysis::Ending::Draw);
        let unended = odds.chances.draws().endless + odds.chances.past_limit().value;
        (estimate.value, estimate.rest) = (self.falls(), self.stands() + unended);
        style.estimate(estimate)
    }

    fn standing(&self) -> impl Iterator<Item = (u32, f64)> {
        self.0.iter().copied().filter(|&(hp, _)| hp > 0)
    }

    fn stands(&self) -> f64 {
        self.standing().map(|(_, chance)| chance).sum()
    }

    /// The mean HP where it is left standing, then the 10th, 50th and 90th percentiles.
    pub fn spread(&self) -> Option<(f64, [u32; 3])> {
        let stands = Some(self.stands()).filter(|&stands| stands > 0.0)?;
        let percentile = |share: f64| quantile(self.standing(), stands * share).unwrap_or(0);
        let hp: f64 = self.standing().map(|(hp, chance)| f64::from(hp) * chance).sum();
        Some((hp / stands, [0.1, 0.5, 0.9].map(percentile)))
    }
}

/// Whether a team can lose a fighter in a fight that never ends, where nobody's fate is recorded.
fn misses_falls(odds: &Odds) -> bool {
    odds.final_hp.len() > 2 && odds.chances.draws().endless > 1e-9
}

pub(crate) fn table(subject: &Subject<'_>, odds: &Odds, style: &Style) -> String {
    if odds.final_hp.iter().all(Vec::is_empty) {
        return String::new();
    }
    let rows = subject.fighters.iter().zip(&odds.final_hp).map(|(&name, spread)| {
        let left = Fate(spread).spread().map_or(vec!["-".into(); 4], |(mean, percentiles)| {
            [format!("{mean:.1}")].into_iter().chain(percentiles.map(|hp| hp.to_string())).collect()
        });
        [name.to_owned(), Fate(spread).falls_text(odds, style)].into_iter().chain(left).collect()
    });
    let head = headings(&["Fighter", "Falls", "Else mean HP", "10th percentile", "Median", "90th"]);
    let note = match misses_falls(odds) {
        true => "Falls leaves out those who fall in a fight that never ends.\n",
        false => "",
    };
    columns([head].into_iter().chain(rows), 1) + note
}

pub(crate) fn json(subject: &Subject<'_>, odds: &Odds) -> Value {
    let each = subject.fighters.iter().zip(&odds.final_hp).map(|(name, spread)| {
        let chances: Value =
            spread.iter().map(|(hp, chance)| json!({"hp": hp, "probability": chance})).collect();
        let falls = Fate(spread).falls_datum(odds);
        json!({"fighter": name, "falls": falls, "final_hp": chances})
    });
    each.collect()
}

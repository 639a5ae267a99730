//! A chance as a percentage, with the full figure at hand.

use battle_analysis::{Chances, Ending, Estimate, Sample, Summary};
use battle_core::Probability;
use serde::Serialize;

use crate::Style;
use crate::markup::escape;

/// The digits of a full figure, unless more are asked for. Every solver's default is this good.
const FULL_DIGITS: usize = 9;

/// The tolerance of the odds that a page has many of, and the digits that it is good for.
pub(super) const ROUGH: f64 = 1e-7;
const ROUGH_DIGITS: usize = 6;

/// An error that shows in a percentage.
const VISIBLE_ERROR: f64 = 0.0005;

#[derive(Serialize)]
pub(super) struct Figure {
    pub value: f64,
    pub text: String,
    pub full: String,
}

impl Figure {
    pub fn html(&self) -> String {
        let [text, full] = [&self.text, &self.full].map(|words| escape(words));
        format!(
            r#"<span class="figure" title="{full}"><span class="short">{text}</span><span class="full">{full}</span></span>"#
        )
    }
}

/// Makes figures in a style.
#[derive(Clone, Copy)]
pub(super) struct Figures(Style);

impl Figures {
    pub fn new(style: &Style) -> Self {
        Self(Style { precision: style.precision.max(FULL_DIGITS), fixed: false, ..*style })
    }

    /// For odds that were solved to [`ROUGH`].
    pub fn rough(self) -> Self {
        Self(Style { precision: ROUGH_DIGITS, ..self.0 })
    }

    pub fn exact(&self, chance: &Probability) -> Figure {
        let value = chance.to_f64();
        let shown = if chance.is_zero() { 0.0 } else { value.max(f64::MIN_POSITIVE) };
        Figure { value, text: percent(shown), full: self.0.chance(chance) }
    }

    pub fn ending(&self, odds: &Summary, ending: Ending) -> Figure {
        let estimate = odds.chances.of(ending);
        match odds.sample {
            Some(sample) => Figure {
                full: self.0.ending(odds, ending),
                ..self.part(estimate.value, &odds.chances, Some(sample))
            },
            None => self.estimate(estimate),
        }
    }

    /// Any other share of the fights that these chances are about.
    pub fn part(&self, value: f64, of: &Chances, sample: Option<Sample>) -> Figure {
        if let Some(sample) = sample {
            let decimals = usize::from(sample.runs >= 100_000);
            let text = format!("≈{:.decimals$}%", 100.0 * value);
            return Figure { value, text, full: self.0.share_of(sample, value) };
        }
        let mut estimate = of.of(Ending::Draw);
        let followed = estimate.value + of.wins[0] + of.wins[1];
        (estimate.value, estimate.rest) = (value.min(1.0), (followed - value).max(0.0));
        estimate.error = of.undecided;
        self.estimate(estimate)
    }

    pub fn estimate(&self, estimate: Estimate) -> Figure {
        let Estimate { value, rest, error, .. } = estimate;
        let text = if error > VISIBLE_ERROR {
            estimate.bounds().map(percent).join(" to ")
        } else if error > 0.0 && value <= error {
            if error < 5e-7 { "<0.0001%" } else { "<0.1%" }.into()
        } else if value > 0.999 && (rest > 0.0 || error > 0.0) {
            ">99.9%".into()
        } else {
            percent(value)
        };
        Figure { value, text, full: self.0.estimate(estimate) }
    }
}

/// Nothing but 0 and 1 shows as 0% or 100%. `percentText` in `views/figures.js` does the same.
pub(super) fn percent(share: f64) -> String {
    let points = 100.0 * share;
    match share {
        _ if share <= 0.0 => "0%".into(),
        _ if share >= 1.0 => "100%".into(),
        _ if share < 1e-6 => "<0.0001%".into(),
        _ if share < 1e-3 => format!("{points:.*}%", (1.0 - points.log10().floor()) as usize),
        _ if share > 0.999 => ">99.9%".into(),
        _ if (points - points.round()).abs() < 1e-9 => format!("{points:.0}%"),
        _ => format!("{:.1}%", (10.0 * points).round() / 10.0),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_certainty_rounds_to_the_ends() {
        let shares = [0.0, 1e-9, 0.000_034_4, 0.0625, 0.8, 0.800_01, 0.999_99, 1.0];
        let expected = ["0%", "<0.0001%", "0.0034%", "6.3%", "80%", "80.0%", ">99.9%", "100%"];
        assert_eq!(shares.map(super::percent), expected);
    }
}

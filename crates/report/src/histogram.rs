//! Knock-outs by level, gathered into few enough bars to draw.

use battle_analysis::{Odds, Sample, quantile};
use battle_core::Pair;

use crate::Style;

pub(crate) struct Bar {
    /// `17`, `10-19`, or `31+` for the tail.
    pub label: String,
    /// Each side's chance to win on those levels.
    pub wins: Pair<f64>,
    /// No fight does anything but end on these levels.
    is_alone: bool,
    sample: Option<Sample>,
}

impl Bar {
    pub fn total(&self) -> f64 {
        self.wins[0] + self.wins[1]
    }

    pub fn chance_text(&self, style: &Style) -> String {
        if let Some(sample) = self.sample {
            return style.share_of(sample, self.total());
        }
        // A float this close to 1 cannot tell all the fights from nearly all.
        if self.is_alone || self.total() < 0.999_999 {
            style.float(self.total())
        } else {
            "> 0.999999".into()
        }
    }
}

/// At most about `most` bars that together hold every knock-out; the thin ends get one bar each.
pub(crate) fn bars(odds: &Odds, most: usize) -> Vec<Bar> {
    let all = &odds.knockouts;
    let happens = |wins: &Pair<f64>| wins[0] + wins[1] > 0.0;
    let (Some(earliest), Some(latest)) =
        (all.iter().position(happens), all.iter().rposition(happens))
    else {
        return Vec::new();
    };
    let [first, last] = likely_levels(all.iter().map(|[a, b]| a + b)).unwrap_or([earliest, latest]);
    let first = if last - earliest < most { earliest } else { first };
    // The sides win on alternate levels, so an odd width would make the bars zigzag.
    let width = match (last - first + 1).div_ceil(most) {
        1 => 1,
        width => width.next_multiple_of(2),
    };
    let others = odds.chances.draw + odds.chances.undecided + odds.late.chance();
    let is_alone = earliest == latest && others == 0.0;
    let bar = |label, levels: &[Pair<f64>]| Bar {
        label,
        is_alone,
        sample: odds.sample,
        wins: [0, 1].map(|side| levels.iter().map(|l| l[side]).sum()),
    };

    let (mut bars, mut start) = (Vec::new(), first);
    if earliest < first {
        bars.push(bar(format!("<{first}"), &all[..first]));
    }
    while start <= last {
        let end = (start + width - 1).min(latest);
        let label = if end == start { start.to_string() } else { format!("{start}-{end}") };
        bars.push(bar(label, &all[start..=end]));
        start = end + 1;
    }
    if start <= latest || odds.late.wins != [0.0; 2] {
        bars.push(bar(format!("{start}+"), &[&all[start..], &[odds.late.wins]].concat()));
    }
    bars
}

/// The first and the last level of all but the thin ends of these chances.
pub(crate) fn likely_levels(chances: impl Iterator<Item = f64> + Clone) -> Option<[usize; 2]> {
    let all: f64 = chances.clone().sum();
    let reaching = |share: f64| quantile(chances.clone().enumerate(), all * share);
    Some([reaching(0.0001)?, reaching(0.999)?])
}

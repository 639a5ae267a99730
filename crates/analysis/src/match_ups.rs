//! Chooses which of a roster's match-ups to try, since their number grows as its square.

use std::collections::BTreeSet;

use battle_core::Pair;

/// This many pairs are all tried. It is enough for every pair of 100 sides.
const MOST_PAIRS: usize = 5_000;

/// The most pairs in a sample, where there are more than that.
const SAMPLE: usize = 500;

/// Picking two sides scans the whole roster, so both are halved past this many sides, and so on.
const FULL_ROSTER: usize = 1_000;

/// Which of a book's match-ups were tried.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchUps {
    /// The sides of each, by name.
    pub tried: Vec<Pair<String>>,
    /// How many there are in all.
    pub possible: usize,
    /// Some that bear on the answer were left out.
    pub is_sample: bool,
}

/// Pairs of sides by their indices, the lower first.
#[derive(Default)]
pub(crate) struct Pairs {
    pub chosen: BTreeSet<Pair<usize>>,
    pub is_sample: bool,
}

/// How many ways there are to pick two of `count`.
pub(crate) fn pairs_among(count: usize) -> usize {
    count * count.saturating_sub(1) / 2
}

/// Whether a roster is small enough for every pair to be tried.
pub(crate) fn is_small(sides: usize) -> bool {
    pairs_among(sides) <= MOST_PAIRS
}

impl Pairs {
    /// Adds every pair of `sides` with one that is in `focus`. If those are too many, it adds a
    /// sample that is spread evenly over both.
    pub fn add(&mut self, focus: &[usize], sides: usize) {
        let [most, sample] =
            [MOST_PAIRS, SAMPLE].map(|pairs| pairs.div_ceil(sides.div_ceil(FULL_ROSTER).max(1)));
        let is_sample = pairs_among(sides) - pairs_among(sides - focus.len()) > most;
        let others = sides.saturating_sub(1);
        let (every, foes) = match is_sample {
            true => (focus.len().div_ceil(sample), (sample / focus.len()).max(1)),
            false => (1, others),
        };
        // A side's first foe is the next row, so even every second side takes in the whole roster.
        for &side in focus.iter().step_by(every) {
            let foes = (0..foes).map(|foe| (side + 1 + foe * others / foes) % sides);
            self.chosen.extend(foes.map(|foe| [side.min(foe), side.max(foe)]));
        }
        self.is_sample |= is_sample;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_work_stays_bounded_however_large_the_roster() {
        for (focus, sides, expected) in [
            (100, 100, (4_950, false)),
            (0, 1_000, (0, false)),
            (5, 1_000, (4_985, false)),
            (10, 1_000, (500, true)),
            (1, 2_000, (1_999, false)),
            (1, 100_000, (5, true)),
            (100_000, 100_000, (5, true)),
        ] {
            let mut pairs = super::Pairs::default();
            pairs.add(&Vec::from_iter(0..focus), sides);
            assert_eq!((pairs.chosen.len(), pairs.is_sample), expected, "{focus} of {sides}");
            assert!(pairs.chosen.iter().all(|&[a, b]| a < focus && a < b && b < sides));
        }
    }
}

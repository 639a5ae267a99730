//! What an edit to a book did to its odds.

use battle_core::{Book, Comparison, Difference, Error, Pair, Side};
use battle_formula::text_key;
use indexmap::{IndexMap, IndexSet};

use crate::match_ups::{MatchUps, Pairs, is_small, pairs_among};
use crate::odds::Summary;
use crate::options::OddsOptions;
use crate::plan::summary;
use crate::tuning::batch::solve_jobs;

/// The result of [`diff`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// The cells that differ.
    pub cells: Vec<Difference>,
    /// The sides that have a fighter whose own cells or moves differ.
    pub changed_sides: Vec<String>,
    /// Every match-up that was tried, the largest change first, and last those that only one book
    /// has.
    pub pairings: Vec<Shift>,
    /// Which those are, in table order.
    pub match_ups: MatchUps,
}

/// One match-up in the old book and in the new.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// The sides' names.
    pub fighters: Pair<String>,
    /// The odds in the old book, if it has both sides.
    pub before: Option<Summary>,
    /// The odds in the new book, if it has both sides.
    pub after: Option<Summary>,
    /// The side of `before` that is the first of `fighters`. It is the second only if two books of
    /// one fight list its sides the other way round.
    pub side_before: Side,
}

impl Shift {
    /// The first side's chance before and after.
    pub fn wins(&self) -> Pair<Option<f64>> {
        let of = |odds: Option<Summary>, side: Side| Some(odds?.chances.wins[side]);
        [of(self.before, self.side_before), of(self.after, Side::A)]
    }

    /// How much that chance rose.
    pub fn change(&self) -> Option<f64> {
        let [before, after] = self.wins();
        Some(after? - before?)
    }
}

/// Compares two books on all cores. `progress` gets how many fights are done, and of how many.
///
/// Two books of two sides have one match-up, even if a side was renamed. Otherwise sides go by
/// name, and each ordered pair is a match-up, as in a [`matrix`](crate::matrix). A roster of over
/// 100 sides has only those tried that the differences bear on, or if they are too many, a sample.
pub fn diff(
    old: &Book,
    new: &Book,
    options: &OddsOptions,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Diff, Error> {
    let (comparison, books) = (old.compare(new)?, [old, new]);
    let sides = books.map(Book::sides);
    for (book, _) in books.iter().zip(&sides).filter(|(_, sides)| sides.len() < 2) {
        book.encounter()?;
    }
    let (mut pairings, mut jobs) = (IndexMap::<Pair<String>, Shift>::default(), Vec::new());
    let is_one_fight = sides.iter().all(|sides| sides.len() == 2);
    let (pairs, possible, is_sample) = match is_one_fight {
        true => ([vec![[0, 1]], vec![[0, 1]]], 1, false),
        false => choose(&sides, &comparison),
    };
    for version in [1, 0] {
        for pair in &pairs[version] {
            let fighters = pair.map(|side| sides[version][side].clone());
            let key =
                fighters.each_ref().map(|name| text_key(if is_one_fight { "" } else { name }));
            let entry = pairings.entry(key);
            jobs.push((version, entry.index(), fighters.clone()));
            entry.or_insert(Shift { fighters, before: None, after: None, side_before: Side::A });
        }
    }
    let solved = solve_jobs(&jobs, options, progress, |(version, _, [a, b]), shared| {
        let fight = books[*version].match_up(a, b)?.encounter()?;
        Ok(summary(&fight, shared, &options.limits)?.0)
    })?;
    for ((version, index, fighters), odds) in jobs.into_iter().zip(solved) {
        let shift = &mut pairings[index];
        if version == 1 {
            shift.after = Some(odds);
            continue;
        }
        let has_moved =
            |side: Side| text_key(&fighters[side]) == text_key(&shift.fighters[side.foe()]);
        let is_swapped = Side::BOTH.into_iter().any(has_moved);
        (shift.before, shift.side_before) =
            (Some(odds), if is_swapped { Side::B } else { Side::A });
    }
    let mut pairings: Vec<_> = pairings.into_values().collect();
    let tried = pairings.iter().map(|shift| shift.fighters.clone()).collect();
    let size = |shift: &Shift| shift.change().map_or(-1.0, f64::abs);
    pairings.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let Comparison { differences: cells, changed_sides, .. } = comparison;
    Ok(Diff { cells, changed_sides, pairings, match_ups: MatchUps { tried, possible, is_sample } })
}

/// The ordered pairs of each book's `sides` to try, how many there are in either book, and whether
/// those are only a sample of the ones that may differ.
fn choose(
    sides: &Pair<Vec<String>>,
    comparison: &Comparison,
) -> (Pair<Vec<Pair<usize>>>, usize, bool) {
    let keys =
        sides.each_ref().map(|all| IndexSet::<_>::from_iter(all.iter().map(|n| text_key(n))));
    let either: IndexSet<_> = keys[1].union(&keys[0]).collect();
    let changed = comparison.changed_sides.iter().map(|name| text_key(name));
    let changed: Vec<_> = changed.filter_map(|key| either.get_index_of(&key)).collect();
    let mut pairs = Pairs::default();
    pairs.add(&changed, either.len());
    if comparison.is_general || is_small(either.len()) {
        pairs.add(&Vec::from_iter(0..either.len()), either.len());
    }
    let of_each = keys.each_ref().map(|own| {
        let place = |side: usize| own.get_index_of(either[side]);
        let known = pairs.chosen.iter().filter_map(|&[a, b]| place(a).zip(place(b)));
        let mut both_ways: Vec<_> = known.flat_map(|(a, b)| [[a, b], [b, a]]).collect();
        both_ways.sort_unstable();
        both_ways
    });
    let [old, new, both] = [keys[0].len(), keys[1].len(), keys[0].intersection(&keys[1]).count()];
    (of_each, 2 * (pairs_among(old) + pairs_among(new) - pairs_among(both)), pairs.is_sample)
}

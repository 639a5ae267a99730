//! What an edit to a book did to its odds.

use battle_core::{Book, Difference, Error, Pair, Side};
use battle_formula::text_key;
use indexmap::IndexMap;

use super::odds::summary;
use super::progress::solve_jobs;
use crate::odds::Summary;
use crate::options::OddsOptions;
use crate::tuning::batch::check_cells;

/// The result of [`diff`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// The cells that differ.
    pub cells: Vec<Difference>,
    /// Every match-up, the largest change first, and last those that only one book has.
    pub pairings: Vec<Shift>,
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
/// name, and each ordered pair is a match-up, as in a [`matrix`](super::matrix).
pub fn diff(
    old: &Book,
    new: &Book,
    options: &OddsOptions,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Diff, Error> {
    let (cells, books) = (old.differences(new)?, [old, new]);
    let sides = books.map(Book::sides);
    for (book, _) in books.iter().zip(&sides).filter(|(_, sides)| sides.len() < 2) {
        book.encounter()?;
    }
    let (mut pairings, mut jobs) = (IndexMap::<Pair<String>, Shift>::default(), Vec::new());
    let is_one_fight = sides.iter().all(|sides| sides.len() == 2);
    for version in [1, 0] {
        let all = &sides[version];
        check_cells(all.len() * (all.len() - 1))?;
        let pairs = crate::tuning::Pairing::all(all.len());
        for pair in pairs.into_iter().take(if is_one_fight { 1 } else { usize::MAX }) {
            let fighters = pair.map(|side| all[side].clone());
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
    let size = |shift: &Shift| shift.change().map_or(-1.0, f64::abs);
    pairings.sort_by(|a, b| size(b).total_cmp(&size(a)));
    Ok(Diff { cells, pairings })
}

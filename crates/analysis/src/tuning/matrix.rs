//! Every fighter of a roster against every other.

use battle_core::{Error, Pair, Roster, Side};

use super::batch::solve_all;
use crate::odds::Summary;
use crate::options::OddsOptions;

/// One battle of a [`matrix`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pairing {
    /// The fighters' indices in the roster. The first moves first.
    pub fighters: Pair<usize>,
    /// Their odds, in that order.
    pub odds: Summary,
}

impl Pairing {
    /// Every ordered pair of different indices below `count`.
    pub(crate) fn all(count: usize) -> Vec<Pair<usize>> {
        (0..count).flat_map(|a| (0..count).map(move |b| [a, b])).filter(|[a, b]| a != b).collect()
    }
}

/// The odds of every ordered pair of different fighters, on all cores. Each fighter moves first in
/// turn, so `roster.first` is ignored. `progress` is called after each pair.
pub fn matrix(
    roster: &Roster,
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Vec<Pairing>, Error> {
    let pairs = Pairing::all(roster.fighters.len());
    let battle_at = |index: usize| {
        let [a, b] = pairs[index].map(|fighter| roster.fighters[fighter].name());
        Ok(roster.battle_between(a, b)?.with_first(Side::A))
    };
    let summaries = solve_all(pairs.len(), battle_at, options, progress)?;
    Ok(pairs
        .into_iter()
        .zip(summaries)
        .map(|(fighters, odds)| Pairing { fighters, odds })
        .collect())
}

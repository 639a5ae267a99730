//! Node counts by level, without a traversal.

use battle_core::budget::Budget;
use battle_core::census::Census;
use battle_core::range::check_level;
use battle_core::{Battle, Error, Job, Limits, UBig};
use battle_solve::cost::{self, bytes_of};

/// Two numbers a level, at 2.4 digits a byte, in the three or so copies that writing them makes.
const WRITTEN_GROWTH: u64 = 16;

/// The size of one level of the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelCount {
    /// The level.
    pub level: u32,
    /// The nodes on it.
    pub nodes: UBig,
    /// The nodes on it and above it.
    pub total: UBig,
}

/// The exact size of each level from 0 to `max_level`.
///
/// Time is in proportion to the levels times one fighter's (PP, damage dealt) states.
pub fn count(battle: &Battle, max_level: u32, limits: &Limits) -> Result<Vec<LevelCount>, Error> {
    let mut budget = Budget::new(Job::Count, limits);
    let mut census = Census::new(battle, Some(check_level(max_level)?));
    tabulate(max_level, UBig::ONE, &mut budget, |budget| Ok(census.next_level(budget)?.nodes))
}

/// The table of levels, given the nodes at level 0 and a way to count each later level in turn.
pub(crate) fn tabulate(
    max_level: u32,
    roots: UBig,
    budget: &mut Budget,
    mut next_level: impl FnMut(&mut Budget) -> Result<UBig, Error>,
) -> Result<Vec<LevelCount>, Error> {
    let (mut nodes, mut total, mut bytes) = (roots, UBig::ZERO, 0);
    let mut levels = Vec::new();
    for level in 0..=max_level {
        if level > 0 && !nodes.is_zero() {
            nodes = next_level(budget)?;
        }
        total += &nodes;
        bytes += cost::RECORD_BYTES + WRITTEN_GROWTH * bytes_of(&total);
        budget.fit(bytes)?;
        levels.push(LevelCount { level, nodes: nodes.clone(), total: total.clone() });
    }
    Ok(levels)
}

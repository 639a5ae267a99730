//! Node counts by level, without a traversal.

use battle_core::budget::Budget;
use battle_core::census::Census;
use battle_core::range::check_level;
use battle_core::{Encounter, Error, Job, Limits, UBig};
use battle_solve::cost::{self, bytes_of};

use crate::general::level::Level;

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
/// Time is in proportion to the distinct positions of each level, or in a plain duel to one
/// fighter's (PP, damage dealt) states.
pub fn count(fight: &Encounter, max_level: u32, limits: &Limits) -> Result<Vec<LevelCount>, Error> {
    let (budget, max_level) = (&mut Budget::new(Job::Count, limits), check_level(max_level)?);
    if let Some(battle) = fight.as_duel() {
        let mut census = Census::new(battle, Some(max_level));
        return tabulate(max_level, UBig::ONE, budget, |budget| {
            Ok(census.next_level(budget)?.nodes)
        });
    }
    let mut level = Level::first(fight, limits)?;
    tabulate(max_level, level.nodes(), budget, |budget| {
        level.advance(fight, None, budget).map(|()| level.nodes())
    })
}

/// The table of levels, given the nodes at level 0 and a way to count each later level in turn.
fn tabulate(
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

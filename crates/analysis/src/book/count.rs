//! Node counts by level, without a traversal.

use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::{Encounter, Error, Job, Limits, Position, UBig};
use battle_solve::cost;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::count::{LevelCount, tabulate};

/// The exact size of each level from 0 to `max_level`.
///
/// Time is in proportion to the distinct positions of each level, and memory to those of two.
pub fn count(
    encounter: &Encounter,
    max_level: u32,
    limits: &Limits,
) -> Result<Vec<LevelCount>, Error> {
    if let Some(battle) = encounter.as_duel() {
        return crate::count::count(battle, max_level, limits);
    }
    let roots = encounter.roots(limits)?.into_iter().map(|root| (root.position, UBig::ONE));
    let mut paths: IndexMap<Position, UBig, FxBuildHasher> = roots.collect();
    tabulate(
        check_level(max_level)?,
        paths.len().into(),
        &mut Budget::new(Job::Count, limits),
        |budget| {
            let earlier = std::mem::take(&mut paths);
            encounter.expand(earlier.keys(), budget, |parent, children, budget| {
                let bytes = cost::bytes_of(&earlier[parent]);
                budget.spend(children.len() as u64 * (cost::INSERT + bytes))?;
                children.into_iter().for_each(|child| {
                    *paths.entry(child.position).or_default() += &earlier[parent]
                });
                budget.fit(
                    (earlier.len() + paths.len()) as u64 * (encounter.position_bytes() + bytes),
                )
            })?;
            Ok(paths.values().sum())
        },
    )
}

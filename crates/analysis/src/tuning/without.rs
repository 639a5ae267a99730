//! How much each attack matters.

use battle_core::{Battle, Error, Pair, Side};

use super::batch::{solve_each, unless_cramped};
use crate::dispatch::summary;
use crate::odds::Summary;
use crate::options::OddsOptions;

/// For each side and each of its attacks, the odds if the fighter did not have that attack.
pub fn without_each_attack(
    battle: &Battle,
    options: &OddsOptions,
) -> Result<Pair<Vec<Summary>>, Error> {
    let [a, b] = Side::BOTH.map(|side| {
        let fighter = battle.fighter(side);
        let battle_at = |index| {
            let mut attacks = fighter.attacks().to_vec();
            attacks.remove(index);
            battle.clone().with_fighter(side, fighter.clone().with_attacks(attacks)?)
        };
        solve_each(fighter.attacks().len(), options, |index, shared| {
            unless_cramped(summary(&battle_at(index)?, shared)?, shared, &options.limits)
        })
    });
    Ok([a?, b?])
}

//! Picks how a fighter's distribution is stored.

use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{Battle, Error, Side};
use battle_solve::fraction::gcd;

use super::dense::Dense;
use super::distribution::Distribution;
use super::sparse::Sparse;
use super::spectral::Spectral;

/// Arrays, unless few of their cells could ever be used, as with hits of 70,001 and 99,991.
pub(super) fn at_start(battle: &Battle, side: Side) -> Box<dyn Distribution> {
    /// About how many array cells cost as much as one entry of a hash table.
    const SPARSE_COST: usize = 24;

    let foe_hp = battle.fighter(side.foe()).hp();
    let (damages, unit) = hits(battle, side);
    let width = foe_hp.div_ceil(unit) as usize;

    let mut is_reachable = vec![false; width];
    let (mut pending, mut reachable) = (vec![0], 1);
    while let Some(total) = pending.pop().filter(|_| reachable * SPARSE_COST < width) {
        for next in damages.iter().map(|damage| total + (damage / unit) as usize) {
            if next < width && !std::mem::replace(&mut is_reachable[next], true) {
                reachable += 1;
                pending.push(next);
            }
        }
    }
    if reachable * SPARSE_COST < width {
        Box::new(Sparse::new(battle, side))
    } else {
        Box::new(Dense::new(battle.start().pp[side], foe_hp, unit))
    }
}

/// Waves pay where a turn has many rolls, and cannot set aside the states that have run dry.
pub(super) fn suits_waves(battle: &Battle, side: Side, budget: &mut Budget) -> bool {
    const MANY_ROLLS: usize = 8;
    hits(battle, side).0.len() >= MANY_ROLLS
        && Harmlessness::new(battle, side).never_runs_dry(budget)
}

pub(super) fn as_waves(
    battle: &Battle,
    side: Side,
    tolerance: f64,
    budget: &mut Budget,
) -> Result<Box<dyn Distribution>, Error> {
    Ok(Box::new(Spectral::new(battle, side, hits(battle, side).1, tolerance, budget)?))
}

/// The distinct damages that the foe can survive, and a unit that divides them all.
fn hits(battle: &Battle, side: Side) -> (Vec<u32>, u32) {
    let foe_hp = battle.fighter(side.foe()).hp();
    let outcomes = battle.fighter(side).attacks().iter().flat_map(|attack| attack.outcomes());
    let mut damages: Vec<_> =
        outcomes.map(|o| o.damage).filter(|d| (1..foe_hp).contains(d)).collect();
    damages.sort_unstable();
    damages.dedup();
    let unit = damages.iter().fold(0, |unit, &damage| gcd(unit, damage.into())) as u32;
    (damages, if unit == 0 { foe_hp } else { unit })
}

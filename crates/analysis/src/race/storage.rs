//! Picks how a fighter's distribution is stored.

use battle_core::{Battle, Side};
use battle_solve::fraction::gcd;

use super::dense::Dense;
use super::distribution::Distribution;
use super::sparse::Sparse;

/// Arrays, unless few of their cells could ever be used, as with hits of 70,001 and 99,991.
pub(super) fn at_start(battle: &Battle, side: Side) -> Box<dyn Distribution> {
    /// About how many array cells cost as much as one entry of a hash table.
    const SPARSE_COST: usize = 24;

    let foe_hp = battle.fighter(side.foe()).hp();
    let outcomes = battle.fighter(side).attacks().iter().flat_map(|attack| attack.outcomes());
    let mut damages: Vec<_> =
        outcomes.map(|o| o.damage).filter(|d| (1..foe_hp).contains(d)).collect();
    damages.sort_unstable();
    damages.dedup();
    let unit = damages.iter().fold(0, |unit, &damage| gcd(unit, damage.into())) as u32;
    let unit = if unit == 0 { foe_hp } else { unit };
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

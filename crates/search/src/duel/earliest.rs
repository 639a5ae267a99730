//! The first level on which a fighter can have won, or why there is none.

use battle_core::budget::Budget;
use battle_core::stamina::{Harmlessness, Stamina};
use battle_core::{Battle, Limit, MAX_LEVEL, Side};
use battle_solve::cost;
use rustc_hash::FxHashMap;

use super::outlook::Span;
use crate::{NoWin, WinError};

/// Stands for the PP of a fighter that has plenty, and will pay no more costs.
const COASTING: u64 = u64::MAX / 2;

/// Races the winner's luckiest play against the foe's gentlest, keeping one damage total for each
/// amount of PP.
pub(crate) fn earliest_win(
    battle: &Battle,
    winner: Side,
    budget: &mut Budget,
) -> Result<u32, WinError> {
    if !battle.fighter(winner).attacks().iter().any(|attack| attack.can_harm()) {
        return Err(WinError::Never(NoWin::NoDamage));
    }
    let start = battle.start();
    let mut harmlessness = Side::BOTH.map(|side| Harmlessness::new(battle, side));
    let staminas = Side::BOTH.map(|side| Stamina::new(battle, side));
    let mut dealt = start.pp.map(|pp| FxHashMap::from_iter([(pp, 0)]));
    let mut records = FxHashMap::<u64, u32>::default();

    for level in 0..MAX_LEVEL {
        let side = battle.actor(level);
        let foe_hp = start.hp[side.foe()];
        if side != winner && harmlessness[side].is_unarmed() {
            continue;
        }
        let Stamina { max_cost, late_level, .. } = staminas[side];
        let ample = staminas[side].ample_pp(0, MAX_LEVEL);
        // With PP for any two attacks, a gain and the next cost can change places and deal the
        // same. So gains can be put off until they are needed, or until no cost is left to pay.
        let can_reorder = level >= late_level && battle.rules().max_pp.is_none();
        let mut next = FxHashMap::default();
        for (&pp, &before) in &dealt[side] {
            for choice in battle.choices(level, pp) {
                budget.spend(cost::INSERT)?;
                let pp_after = match choice.pp_after {
                    after if pp == COASTING && after < pp => continue,
                    after
                        if pp == COASTING || (can_reorder && after > pp && pp >= 2 * max_cost) =>
                    {
                        COASTING
                    }
                    after => after.min(ample),
                };
                let Span { least, most, .. } = Span::of(choice.outcomes);
                let after = before + if side == winner { most } else { least };
                let kept = next.entry(pp_after).or_insert(after);
                *kept = if side == winner { after.max(*kept) } else { after.min(*kept) };
            }
        }
        // This turn's table, and each fighter's last one.
        budget.fit(3 * cost::ENTRY_BYTES * (next.len() + records.len()) as u64)?;

        let reason = if side != winner {
            next.retain(|_, dealt| *dealt < foe_hp);
            NoWin::KnockedOutFirst
        } else if next.values().any(|&dealt| dealt >= foe_hp) {
            return Ok(level + 1);
        } else {
            if level >= late_level {
                // Levels no longer differ, so a state is useless unless it beats every earlier one.
                let mut useful = FxHashMap::default();
                for (pp, dealt) in next {
                    let is_record = records.get(&pp).is_none_or(|&record| dealt > record);
                    if is_record && !harmlessness[side].is_harmless(level, pp, budget)? {
                        records.insert(pp, dealt);
                        useful.insert(pp, dealt);
                    }
                }
                next = useful;
            }
            NoWin::RunsDry
        };
        if next.is_empty() {
            return Err(WinError::Never(reason));
        }
        dealt[side] = next;
    }
    Err(budget.refuse(Limit::Levels(MAX_LEVEL)).into())
}

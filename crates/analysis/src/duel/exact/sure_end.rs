//! Whether every fight is over by some level.

use battle_core::stamina::Stamina;
use battle_core::{Battle, MAX_LEVEL, Side};
use rustc_hash::FxHashMap;

/// How many branches to follow before taking it that a fighter can dawdle for ever.
const PATIENCE: usize = 1_000_000;

/// A level by which one fighter has won even if it always deals the least that it can.
pub(super) fn sure_end(battle: &Battle) -> Option<u32> {
    Side::BOTH.into_iter().filter_map(|side| latest_win(battle, side)).min()
}

fn latest_win(battle: &Battle, side: Side) -> Option<u32> {
    let (start, stamina) = (battle.start(), Stamina::new(battle, side));
    let mut least_dealt = FxHashMap::from_iter([(start.pp[side], 0)]);
    let mut patience = PATIENCE;
    for level in (stamina.next_turn(0)..MAX_LEVEL).step_by(2) {
        let mut next = FxHashMap::default();
        for (&pp, &before) in &least_dealt {
            for branch in battle.branches(level, pp) {
                patience = patience.checked_sub(1)?;
                let dealt = before + branch.outcome.damage;
                if dealt < start.hp[side.foe()] {
                    let least = next.entry(branch.choice.pp_after).or_insert(dealt);
                    *least = dealt.min(*least);
                }
            }
        }
        if next.is_empty() {
            return Some(level + 1);
        } else if next == least_dealt && level >= stamina.late_level {
            return None;
        }
        least_dealt = next;
    }
    None
}

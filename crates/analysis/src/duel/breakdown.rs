//! What each attack does in a duel under random play.
//!
//! The fighters are independent, so each is followed alone, as its PP and the damage that it has
//! dealt. What it does on a turn counts as often as it is still standing by then.

use std::collections::BTreeMap;

use battle_core::{Battle, Pair, Side};

/// Fights that are less likely than this are not followed.
const NEGLIGIBLE: f64 = 1e-14;

/// The chance of each amount of damage that leaves the foe standing, by the fighter's own PP.
type Spread = BTreeMap<u64, Vec<f64>>;

/// Each attack's mean uses and damage, up to any last level, unless that takes over `max_work`.
pub(crate) fn breakdown(
    battle: &Battle,
    last_level: Option<u32>,
    max_work: u64,
) -> Option<Pair<Vec<[f64; 2]>>> {
    let mut spreads = Side::BOTH.map(|side| Spread::from([(battle.start().pp[side], vec![1.0])]));
    let mut sums = Side::BOTH.map(|side| vec![[0.0; 2]; battle.fighter(side).attacks().len()]);
    let (mut stands, mut work) = ([1.0_f64; 2], 0);
    for level in 0..last_level.unwrap_or(u32::MAX) {
        if stands[0] * stands[1] < NEGLIGIBLE {
            break;
        }
        let (side, mut next) = (battle.actor(level), Spread::new());
        let hp = battle.fighter(side.foe()).hp() as usize;
        for (&pp, dealt) in &spreads[side] {
            let first = dealt.iter().position(|&chance| chance > 0.0).unwrap_or(0);
            let mass: f64 = dealt[first..].iter().sum();
            for choice in
                battle.choices(level, pp).filter(|_| mass * stands[side] > NEGLIGIBLE * 1e-4)
            {
                let (share, after) =
                    (1.0 / f64::from(choice.out_of), next.entry(choice.pp_after).or_default());
                let mut damage = 0.0;
                for outcome in choice.outcomes {
                    let (blow, chance) = (outcome.damage as usize, share * outcome.chance_f64);
                    let survived = dealt.len().min(hp.saturating_sub(blow)).max(first);
                    after.resize(after.len().max((dealt.len() + blow).min(hp)), 0.0);
                    let shifted = after.iter_mut().skip(first + blow).zip(&dealt[first..survived]);
                    shifted.for_each(|(sum, before)| *sum += chance * before);
                    let overkill =
                        (survived..dealt.len()).map(|at| dealt[at] * (at + blow - hp) as f64);
                    damage += chance * (mass * blow as f64 - overkill.sum::<f64>());
                    work += 20 + after.len() as u64 / 2;
                }
                if let Some([uses, taken]) = choice.attack.map(|attack| &mut sums[side][attack]) {
                    (*uses, *taken) =
                        (*uses + stands[side] * share * mass, *taken + stands[side] * damage);
                }
                (work <= max_work).then_some(())?;
            }
        }
        stands[side.foe()] = next.values().flatten().sum();
        spreads[side] = next;
    }
    Some(sums)
}

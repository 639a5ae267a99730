//! What makes a battle's positions many.

use battle_core::stamina::Stamina;
use battle_core::{Attack, Battle, Side};
use battle_solve::fraction::gcd;

/// How many values each of one fighter's stats can take in a fight. The positions that optimal
/// play must weigh are about the product of both fighters' figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spread {
    /// At most this many amounts of HP.
    pub hp: u64,
    /// Roughly this many amounts of PP that can matter; 1 if nothing costs any.
    pub pp: u64,
    /// Whether the fighter both gains and spends PP, so that a ceiling would leave fewer amounts.
    pub can_hoard: bool,
}

/// The [`Spread`] of one side's stats.
pub fn spread(battle: &Battle, side: Side) -> Spread {
    let (fighter, foe) = (battle.fighter(side), battle.fighter(side.foe()));
    let hits = foe.attacks().iter().flat_map(Attack::outcomes);
    let hp = match hits.fold(0, |unit, outcome| gcd(unit, outcome.damage.into())) {
        0 => 1,
        unit => u64::from(fighter.hp()).div_ceil(unit),
    };
    let max_cost = Stamina::new(battle, side).max_cost;
    if max_cost == 0 {
        return Spread { hp, pp: 1, can_hoard: false };
    }
    let changes = fighter.attacks().iter().map(|attack| attack.spec().pp);
    let unit = changes.clone().fold(0, |unit, change| gcd(unit, change.unsigned_abs().into()));
    let gain = changes.max().unwrap_or(0).max(0) as u64;
    let start = u64::from(fighter.pp());
    let most = if gain > 0 { likely_spending(battle, side).max(start) + gain } else { start };
    Spread { hp, pp: most.min(battle.pp_ceiling()) / unit + 1, can_hoard: gain > 0 }
}

/// The mean PP that a knock-out takes with the attack that is dearest for its damage.
pub(crate) fn likely_spending(battle: &Battle, side: Side) -> u64 {
    let attacks = battle.fighter(side).attacks().iter().filter(|attack| attack.can_harm());
    let pp_per_hp = attacks.map(|attack| attack.cost() as f64 / mean_damage(attack));
    let pp = pp_per_hp.fold(0.0, f64::max) * f64::from(battle.fighter(side.foe()).hp());
    pp.min(u32::MAX.into()) as u64
}

pub(crate) fn mean_damage(attack: &Attack) -> f64 {
    attack.outcomes().iter().map(|outcome| outcome.chance_f64 * f64::from(outcome.damage)).sum()
}

//! How much PP is ample for a fighter who picks at random.

use battle_core::stamina::Stamina;
use battle_core::{Battle, Side};

/// An amount of PP from which the chance of ever being unable to afford an attack is at most
/// `risk`, once FirstUsage has passed. There is one only if PP drifts upwards without a ceiling.
///
/// While all is affordable, PP is a random walk. If `E[exp(-rate * step)] <= 1`, the chance that it
/// ever falls by `x` is at most `exp(-rate * x)` (Lundberg's inequality).
pub(crate) fn ample_by_drift(battle: &Battle, side: Side, risk: f64) -> Option<u64> {
    let stamina = Stamina::new(battle, side);
    if battle.rules().max_pp.is_some() || stamina.max_cost == 0 || risk == 0.0 {
        return None;
    }
    let choices = battle.choices(stamina.next_turn(stamina.late_level), stamina.max_cost);
    let steps: Vec<f64> = choices.map(|c| c.pp_after as f64 - stamina.max_cost as f64).collect();
    if steps.iter().sum::<f64>() <= 0.0 {
        return None;
    }
    let holds = |rate: f64| steps.iter().map(|step| (-rate * step).exp_m1()).sum::<f64>() < 0.0;
    let (mut low, mut high) = (0.0, 10.0 / stamina.max_cost as f64);
    for _ in 0..30 {
        let middle = f64::midpoint(low, high);
        *(if holds(middle) { &mut low } else { &mut high }) = middle;
    }
    (low > 0.0).then(|| stamina.max_cost.saturating_add((-risk.ln() / low).ceil() as u64))
}

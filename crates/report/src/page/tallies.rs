//! The designer's own figures as data for the script: measures, encounters, and each move's part.

use battle_analysis::{Mean, Measured, Odds, quantile};
use battle_core::Encounter;
use serde_json::{Value, json};

use super::figure::Figures;
use crate::distribution::{bins, number};

/// About the most bars in a measure's chart.
const BARS: usize = 20;

/// A mean to three or four digits: `≈47.2`.
fn mean_text(mean: Mean) -> String {
    let Some(value) = mean.value else { return "not known".into() };
    let decimals = (2.0 - value.abs().log10().floor()).clamp(1.0, 6.0) as usize;
    let about = if mean.interval.is_some() { "≈" } else { "" };
    if value == 0.0 { format!("{about}0") } else { format!("{about}{value:.decimals$}") }
}

/// Each is a `Measure`. One that is only ever true or false is a chance, and has no chart.
pub(super) fn measures(odds: &Odds, figures: Figures) -> Value {
    let part = |chance| figures.part(chance, &odds.chances, odds.sample);
    let each = odds.figures.measures.iter().map(|Measured { name, mean, values, .. }| {
        let is_chance = values.iter().all(|&(value, _)| value == 0.0 || value == 1.0);
        let bars = bins(values, BARS).into_iter().filter(|_| !is_chance);
        let bars = bars.map(|(label, chance)| json!({"label": label, "chance": part(chance)}));
        let percentiles = [0.1, 0.5, 0.9].map(|share| quantile(values.iter().copied(), share).map(number));
        json!({"name": name, "mean": mean_text(*mean), "chance": mean.value.filter(|_| is_chance).map(part),
            "percentiles": percentiles, "bars": bars.collect::<Value>()})
    });
    each.collect()
}

pub(super) fn goal(fight: &Encounter, odds: &Odds) -> Value {
    json!(
        fight
            .goal()
            .zip(odds.figures.goal)
            .map(|(name, mean)| json!({"name": name, "mean": mean_text(mean)}))
    )
}

/// Each is a `Leg`.
pub(super) fn legs(fight: &Encounter, odds: &Odds, figures: Figures) -> Value {
    let part = |chance: f64| figures.part(chance.max(0.0), &odds.chances, odds.sample);
    let each = odds.figures.legs.iter().zip(fight.legs()).enumerate().map(|(at, (leg, [name, foes]))| {
        let breakdown = odds.figures.breakdown.as_ref().filter(|_| leg.reached > 0.0);
        json!({"name": name, "foes": foes, "reached": part(leg.reached), "won": part(leg.won),
            "lost": part(leg.reached - leg.won), "cost": breakdown.map(|it| it.hp_lost[at] / leg.reached)})
    });
    each.collect()
}

/// Each is an `Account`. There are none if the breakdown is not known.
pub(super) fn accounts(odds: &Odds) -> Value {
    let each = odds.figures.breakdown.iter().flat_map(|it| &it.moves).map(|one| {
        json!({"fighter": one.fighter, "side": one.side as usize, "name": one.name,
            "uses": one.uses, "damage": one.damage, "healing": one.healing})
    });
    each.collect()
}

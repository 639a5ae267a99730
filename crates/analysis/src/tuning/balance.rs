//! The value of a parameter at which a fighter's chance to win crosses a target.

use std::ops::RangeInclusive;

use battle_core::budget::Budget;
use battle_core::range::check_range;
use battle_core::stamina::Harmlessness;
use battle_core::{Battle, Error, Job, Refill, Side};

use super::batch::{check_cells, solve_each, unless_cramped};
use super::crossing::{Balance, Goal};
use super::parameter::{Field, Parameter};
use super::search::Search;
use crate::dispatch::summary;
use crate::options::{OddsOptions, Play};

/// Finds where the chance to win of `side` crosses `target`, whoever owns `parameter`.
///
/// More HP, accuracy or damage can only help, so those are bisected, by default over all their
/// values. More PP can hurt, by making a poor attack usable, so everything else is tried value by
/// value, by default over a range round the present one. `progress` is called after each battle.
///
/// A draw is a win for neither, so this is not the same as aiming the foe at `1 - target`.
pub fn balance(
    battle: &Battle,
    parameter: &Parameter,
    side: Side,
    range: Option<RangeInclusive<i64>>,
    target: f64,
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Balance, Error> {
    let goal = Goal::new(side, target)?;
    let present = parameter.value_in(battle)?;
    let is_monotone = is_monotone(battle, parameter, options);
    let range = range.unwrap_or_else(|| default_range(battle, parameter, present, is_monotone));
    check_range(parameter, *range.start(), parameter.allowed(battle))?;
    check_range(parameter, *range.end(), *range.start()..=*parameter.allowed(battle).end())?;

    let solve = |value, shared: &OddsOptions| {
        let odds = summary(&parameter.apply(battle, value)?, shared)?;
        Ok((unless_cramped(odds, shared, &options.limits)?, 0))
    };
    let search = Search::new(goal, options, solve, progress);
    let rises = is_monotone.then_some(side == parameter.side());
    if let Some(rises) = rises {
        search.bisect(&range, present, rises, options)?;
    } else {
        let count = range.clone().count();
        check_cells(count)?;
        solve_each(count, options, |at, shared| {
            search.try_value(range.start() + at as i64, shared).map(drop)
        })?;
    }
    search.finish(range, present, rises)
}

/// Whether a higher value can only raise its owner's chance to win, and only lower the foe's.
///
/// Under random play it brings the owner's knock-out forward and puts the foe's off, roll for roll.
fn is_monotone(battle: &Battle, parameter: &Parameter, options: &OddsOptions) -> bool {
    let attacks = battle.fighter(parameter.side()).attacks();
    let leaves_choices_alone = match parameter.field() {
        Field::Hp | Field::Accuracy(_) => true,
        // With no damage, an attack that gains PP becomes a refill and follows another rule.
        Field::Damage(index) => {
            battle.rules().refill == Refill::Always || attacks[index].spec().pp <= 0
        }
        _ => false,
    };
    // Best play raises wins minus losses. That fixes each side's chance only if there are no
    // draws, which a random fighter that always has another blow in it rules out.
    let rules_out_draws = |side: Side| {
        let keeps_its_blows = side != parameter.side() || parameter.field() == Field::Hp;
        let budget = &mut Budget::new(Job::Balance, &options.limits);
        options.play[side] == Play::Random
            && keeps_its_blows
            && Harmlessness::new(battle, side).never_runs_dry(budget)
    };
    leaves_choices_alone
        && (options.is_uniform()
            || (options.within.is_none() && Side::BOTH.into_iter().any(rules_out_draws)))
}

fn default_range(
    battle: &Battle,
    parameter: &Parameter,
    present: i64,
    is_monotone: bool,
) -> RangeInclusive<i64> {
    let allowed = parameter.allowed(battle);
    let reach = match parameter.field() {
        // Any more damage than the foe's HP is the same knock-out.
        Field::Damage(_) => return 0..=battle.fighter(parameter.side().foe()).hp().into(),
        _ if is_monotone => return allowed,
        Field::FirstUsage(_) => 30,
        _ => present.abs().clamp(100, 1000),
    };
    (present - reach).max(*allowed.start())..=(present + reach).min(*allowed.end())
}

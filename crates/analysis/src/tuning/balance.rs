//! The value of a parameter at which a fighter's chance to win crosses a target.

use std::ops::RangeInclusive;

use battle_core::budget::Budget;
use battle_core::range::check_range;
use battle_core::stamina::Harmlessness;
use battle_core::{Battle, Error, Job, Refill, Side};

use super::batch::{check_cells, solve_all};
use super::parameter::{Field, Parameter};
use crate::chances::Ending;
use crate::dispatch::summary;
use crate::odds::{Stop, Summary};
use crate::options::{OddsOptions, Play};

/// One value that was tried.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The parameter's value.
    pub value: i64,
    /// The odds with it.
    pub odds: Summary,
}

/// Two neighbouring values with the target between their chances.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The one whose chance is below the target.
    pub below: Trial,
    /// The one whose chance reaches it.
    pub above: Trial,
}

/// The result of [`balance`] and [`balance_for`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balance {
    /// Every crossing in the range, the nearest to the present value first. There may be none.
    pub crossings: Vec<Crossing>,
    /// The values that the answer covers.
    pub range: RangeInclusive<i64>,
    /// Whether a higher value is known only to help the parameter's owner, and so only to hurt its
    /// foe, so that the search could bisect.
    pub is_monotone: bool,
    /// Of the values tried, the one whose chance is nearest the target.
    pub nearest: Trial,
    /// The side whose chance was aimed at.
    pub side: Side,
}

/// Finds where the chance to win of the fighter who owns `parameter` crosses `target`.
///
/// More HP, accuracy or damage can only help, so those are bisected, by default over all their
/// values. More PP can hurt, by making a poor attack usable, so everything else is tried value by
/// value, by default over a range round the present one. `progress` is called after each battle.
pub fn balance(
    battle: &Battle,
    parameter: &Parameter,
    range: Option<RangeInclusive<i64>>,
    target: f64,
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Balance, Error> {
    balance_for(battle, parameter, parameter.side(), range, target, options, progress)
}

/// [`balance`], aimed at the chance to win of `side`, whoever owns `parameter`.
///
/// A draw is a win for neither, so this is not the same as aiming the foe at `1 - target`.
pub fn balance_for(
    battle: &Battle,
    parameter: &Parameter,
    side: Side,
    range: Option<RangeInclusive<i64>>,
    target: f64,
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Balance, Error> {
    if !(target > 0.0 && target < 1.0) {
        let cure = "use a chance between 0 and 1, such as 0.5";
        return Err(Error::invalid(format!("the target cannot be {target}"), cure));
    }
    let present = parameter.value_in(battle)?;
    let is_monotone = is_monotone(battle, parameter, options);
    let range = range.unwrap_or_else(|| default_range(battle, parameter, present, is_monotone));
    check_range(parameter, *range.start(), parameter.allowed(battle))?;
    check_range(parameter, *range.end(), *range.start()..=*parameter.allowed(battle).end())?;
    let goal = Goal { side, target };

    let mut trials = if is_monotone {
        let solve = |value| {
            let odds = summary(&parameter.apply(battle, value)?, options)?;
            progress();
            Ok(Trial { value, odds })
        };
        bisect(&range, present, &goal, side == parameter.side(), solve)?
    } else {
        check_cells(range.clone().count())?;
        let values: Vec<_> = range.clone().collect();
        let all =
            solve_all(values.len(), |at| parameter.apply(battle, values[at]), options, progress)?;
        values.into_iter().zip(all).map(|(value, odds)| Trial { value, odds }).collect()
    };

    trials.sort_by_key(|trial| trial.value);
    let mut crossings = Vec::new();
    for pair in trials.windows(2) {
        match (goal.is_reached(&pair[0])?, goal.is_reached(&pair[1])?) {
            (false, true) => crossings.push(Crossing { below: pair[0], above: pair[1] }),
            (true, false) => crossings.push(Crossing { below: pair[1], above: pair[0] }),
            _ => {}
        }
    }
    crossings.sort_by_key(|found| (found.below.value + found.above.value - 2 * present).abs());
    let miss = |trial: &Trial| (goal.chance(trial) - target).abs();
    let nearest =
        trials.iter().fold(trials[0], |best, t| if miss(t) < miss(&best) { *t } else { best });
    Ok(Balance { crossings, range, is_monotone, nearest, side })
}

struct Goal {
    side: Side,
    target: f64,
}

impl Goal {
    fn chance(&self, trial: &Trial) -> f64 {
        trial.odds.chances.wins[self.side]
    }

    /// A chance that equals the target to within its error counts as reaching it.
    fn is_reached(&self, trial: &Trial) -> Result<bool, Error> {
        let chance = trial.odds.chances.of(Ending::Win(self.side));
        let may_reach = chance.value + chance.error + 1e-15 >= self.target;
        match trial.odds.stop {
            Stop::Limit(limit) if may_reach && chance.value < self.target => {
                Err(Error::refused(Job::Balance, limit))
            }
            _ => Ok(may_reach),
        }
    }
}

/// Strides away from the present value until the target is passed, then halves the gap. Starting
/// there keeps the search among battles about as cheap as the present one.
fn bisect(
    range: &RangeInclusive<i64>,
    present: i64,
    goal: &Goal,
    chance_rises: bool,
    solve: impl Fn(i64) -> Result<Trial, Error>,
) -> Result<Vec<Trial>, Error> {
    let within = |value: i64| value.clamp(*range.start(), *range.end());
    let mut trials = vec![solve(within(present))?];
    let starts_above = goal.is_reached(&trials[0])?;
    let (mut near, mut far) = (within(present), None);
    let mut stride = (present / 4).max(1) * if starts_above == chance_rises { -1 } else { 1 };
    loop {
        let value = far.map_or(within(near + stride), |far| near + (far - near) / 2);
        if value == near {
            return Ok(trials);
        }
        let trial = solve(value)?;
        if goal.is_reached(&trial)? == starts_above {
            (near, stride) = (value, (2 * stride).clamp(-1 << 40, 1 << 40));
        } else {
            far = Some(value);
        }
        trials.push(trial);
    }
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

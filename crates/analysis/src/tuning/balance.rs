//! The number in a cell at which a side's chance to win crosses a target.

use std::ops::RangeInclusive;

use battle_core::budget::Budget;
use battle_core::stamina::Harmlessness;
use battle_core::{Address, Battle, Book, Damage, Encounter, Error, Field, Job, MAX_VALUE, Side};
use battle_formula::Number;

use super::axis::{Axis, Value, last_place, set};
use super::batch::{check_cells, solve_each};
use super::crossing::{Balance, Goal};
use super::search::Search;
use crate::options::{Method, OddsOptions, Play};
use crate::plan::summary;

/// How many values are tried on each side of the present one before the scan looks at what it has.
const STRIDE: i64 = 8;
const SIMULATED_STRIDE: i64 = 2;

/// A scan that simulates stops, crossing or none, after the work that this many fights may take.
const SIMULATED_SCAN_FIGHTS: u64 = 3;

/// Finds where the chance to win of `side`, or the measure that the book [goes by](Book::going_by),
/// crosses `target`, as the number in a cell changes.
///
/// It bisects only where it can prove that a higher number only helps or only hurts. Otherwise it
/// tries value after value: all those of `range`, or with none, outwards from the present one. That
/// scan stops early, and says what it covered, if it has found a crossing and has taken more work
/// than one fight may, or if it simulates and has taken three times that. `progress` is called
/// after each value.
pub fn balance(
    book: &Book,
    address: &Address,
    range: Option<&Axis>,
    side: Side,
    target: f64,
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Balance<Value>, Error> {
    let goal = Goal::new(side, target, book.by().is_some())?;
    let present = present_value(book, address);
    let needs_duel = !options.is_uniform() || address.field() == Some(Field::Damage);
    let fight = needs_duel.then(|| book.encounter()).transpose()?;
    let duel = fight.as_ref().and_then(Encounter::as_duel).zip(book.side_of(address));
    let is_ordered = options.is_uniform()
        || duel.is_some_and(|(duel, owner)| cannot_draw(duel, owner, address.field(), options));
    let rises = book.only_helps(address, side).filter(|_| is_ordered);
    // Values go by their index: along the given range, or in steps from 0.
    let (zero, step, indices, now) = match (range, present) {
        (Some(axis), _) => {
            let now = present.map_or(0, |present| axis.from.steps_to(present.number, axis.step));
            (axis.from, axis.step, 0..=axis.count() - 1, now)
        }
        (None, Some(present)) => {
            let (zero, step) =
                (Value { number: Number::ZERO, ..present }, last_place(present.number));
            let now = zero.steps_to(present.number, step);
            let value = |index| zero.after(index, step);
            let index = |number| zero.steps_to(Number::whole(number), step);
            let wanted = match (address.field(), duel) {
                _ if address.is_chance() => 0..=index(100),
                // Any more damage than the foe's HP is the same knock-out.
                (Some(Field::Damage), Some((duel, owner))) => {
                    0..=duel.fighter(owner.foe()).hp().into()
                }
                _ if rises.is_some() => around(now, MAX_VALUE.into()),
                (Some(Field::FirstUsage), _) => around(now, 30),
                (Some(Field::MovePp), _) => now - scan_reach(now)..=now + scan_reach(now),
                _ => around(now, scan_reach(now)),
            };
            (
                zero,
                step,
                allowed(wanted, now, |index| set(book, address, value(index))?.encounter()),
                now,
            )
        }
        (None, None) => {
            let cure = format!("give the values to try in its place, like {address}=1..20");
            return Err(Error::invalid(format!("{address} does not hold one number"), cure));
        }
    };
    let value = |index| range.map_or_else(|| zero.after(index, step), |axis| axis.value(index));
    let solve = |index, shared: &OddsOptions| {
        summary(&set(book, address, value(index))?.encounter()?, shared, &options.limits)
    };
    if rises.is_none() {
        check_cells(indices.clone().count())?;
    }
    let search = Search::new(goal, options, solve, progress);
    let (start, mut chosen) = (now.clamp(*indices.start(), *indices.end()), *options);
    // If the present value is too large to solve, it is not worth finding that out for each other.
    if search.try_value(start, options)?.odds.sample.is_some() {
        chosen.method = Method::Simulate;
    }
    if let Some(rises) = rises {
        search.bisect(&indices, now, rises, &chosen)?;
        return Ok(search.finish(indices, now, Some(rises))?.map(value));
    }

    let mut reach = 0;
    loop {
        let stride = if search.has_simulated() { SIMULATED_STRIDE } else { STRIDE };
        let (inner, outer) = (reach, if range.is_some() { i64::MAX } else { reach + stride });
        let ring: Vec<_> =
            indices.clone().filter(|index| (inner..outer).contains(&(index - now).abs())).collect();
        solve_each(ring.len(), &chosen, |at, shared| search.try_value(ring[at], shared).map(drop))?;
        reach = outer;
        let covered = *indices.start().max(&now.saturating_sub(reach - 1))
            ..=*indices.end().min(&now.saturating_add(reach - 1));
        let has_crossing = !search.findings(covered.clone(), now, None)?.crossings.is_empty();
        let fights = search.work() / options.limits.max_work.max(1);
        let is_enough = (has_crossing && fights >= 1)
            || (search.has_simulated() && fights >= SIMULATED_SCAN_FIGHTS);
        if covered == indices || is_enough {
            return Ok(search.finish(covered, now, None)?.map(value));
        }
    }
}

/// Best play raises wins minus losses. That orders each side's chance only if there are no draws,
/// which a random fighter that always has another blow in it rules out.
fn cannot_draw(duel: &Battle, owner: Side, field: Option<Field>, options: &OddsOptions) -> bool {
    let rules_out_draws = |side: Side| {
        let keeps_its_blows = side != owner || field == Some(Field::Hp);
        let budget = &mut Budget::new(Job::Balance, &options.limits);
        options.play[side] == Play::Random
            && keeps_its_blows
            && Harmlessness::new(duel, side).never_runs_dry(budget)
    };
    options.within.is_none() && Side::BOTH.into_iter().any(rules_out_draws)
}

/// The number that a cell holds or that a blank one stands for, or the middle of a rolled damage.
fn present_value(book: &Book, address: &Address) -> Option<Value> {
    let middle = || {
        let text = book.cell(address).filter(|_| address.field() == Some(Field::Damage))?;
        let roll: Damage = text.parse().ok()?;
        Some(roll.least().midpoint(roll.most()).to_string())
    };
    let value = Value::parse(&book.number_at(address).or_else(middle)?)?;
    Some(Value { is_percent: value.is_percent && !address.is_chance(), ..value })
}

fn scan_reach(now: i64) -> i64 {
    now.abs().clamp(100, 1000)
}

/// A number that is not negative is seldom meant to be.
fn around(now: i64, reach: i64) -> RangeInclusive<i64> {
    (now - reach).max(if now < 0 { i64::MIN } else { 0 })..=now + reach
}

/// The part of `range` round `now` whose ends the book takes, found by halving.
fn allowed<T>(
    range: RangeInclusive<i64>,
    now: i64,
    check: impl Fn(i64) -> Result<T, Error>,
) -> RangeInclusive<i64> {
    let [low, high] = [*range.start(), *range.end()].map(|end| {
        let (mut good, mut bad) = (now, end);
        if check(end).is_ok() {
            return end;
        }
        while (bad - good).abs() > 1 {
            let middle = good.midpoint(bad);
            *(if check(middle).is_ok() { &mut good } else { &mut bad }) = middle;
        }
        good
    });
    low..=high
}

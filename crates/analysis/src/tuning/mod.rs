//! Many battles at once: sweeps, the search for balance, and round robins.

mod balance;
mod matrix;
mod parameter;
mod sweep;
mod without;

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Job, Limit};
use battle_solve::cost;
use rayon::prelude::*;

pub use self::balance::{Balance, Crossing, Trial, balance};
pub use self::matrix::{Pairing, matrix};
pub use self::parameter::{Axis, Field, Parameter};
pub use self::sweep::{Sweep, sweep};
pub use self::without::without_each_attack;
use crate::{OddsOptions, Summary, odds};

/// Room for the caller to write a battle's result out: a record for each of its figures.
const RESULT_BYTES: u64 = 7 * cost::RECORD_BYTES;

/// The most battles that one sweep or scan may solve.
pub const MAX_CELLS: usize = 100_000;

/// Solves `count` battles on all cores, calling `progress` after each.
fn solve_all(
    count: usize,
    battle_at: impl Fn(usize) -> Result<Battle, Error> + Sync,
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Vec<Summary>, Error> {
    options.check()?;
    Budget::new(Job::ManyBattles, &options.limits).fit(RESULT_BYTES * count as u64)?;
    let solve = |index, options: &OddsOptions| {
        odds(&battle_at(index)?, options).map(|odds| odds.summary()).inspect(|_| progress())
    };
    // Battles that run together share the memory. If that is too little, they take turns instead.
    let mut shared = *options;
    shared.limits.max_memory /= rayon::current_num_threads() as u64;
    match (0..count).into_par_iter().with_max_len(1).map(|index| solve(index, &shared)).collect() {
        Err(Error::TooLarge { limit: Limit::Memory(_), .. }) => {
            // Values ascend, so the last battle is the likeliest to be refused.
            let backwards: Result<Vec<_>, _> =
                (0..count).rev().map(|index| solve(index, options)).collect();
            Ok(backwards?.into_iter().rev().collect())
        }
        result => result,
    }
}

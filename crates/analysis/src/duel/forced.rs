//! The solvers for large battles, put to any battle, so that tests can check them on small ones.
//! Each returns `None` where it does not apply.

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Job};

use super::advice::Weighed;
use super::race;
use crate::duel::joint::question::Question;
use crate::duel::joint::rolling::answers;
use crate::{Odds, OddsOptions};

fn question(options: &OddsOptions, every_first_move: bool) -> Result<Question, Error> {
    let OddsOptions { play, level, .. } = *options;
    Ok(Question { play, level, tolerance: options.check()?, every_first_move })
}

/// [`odds`](crate::odds()) from level 0, on a rolling grid.
pub fn rolling_odds(battle: &Battle, options: &OddsOptions) -> Result<Option<Odds>, Error> {
    let budget = &mut Budget::new(Job::OptimalPlay, &options.limits);
    answers::odds(battle, question(options, false)?, options.within, budget)
}

/// [`advise`](crate::advise()) on a rolling grid. Whoever acts at `options.level` must be optimal.
pub fn rolling_advice(
    battle: &Battle,
    options: &OddsOptions,
) -> Result<Option<Vec<Weighed>>, Error> {
    let budget = &mut Budget::new(Job::OptimalPlay, &options.limits);
    answers::advice(battle, question(options, true)?, budget)
}

/// [`odds`](crate::odds()) under random play, with waves for each fighter that never runs dry.
pub fn odds_as_waves(battle: &Battle, options: &OddsOptions) -> Result<Option<Odds>, Error> {
    race::odds_as_waves(battle, options, options.check()?)
}

//! Picks the solver for the way that the fighters play.

use battle_core::{Battle, Book, Error};

use crate::joint::playout;
use crate::odds::{Detail, Odds, Summary};
use crate::options::{Method, OddsOptions};
use crate::{race, simulation};

/// Each side's chance to win, and how long the fight lasts.
///
/// Under random play this takes time in proportion to the levels times one fighter's states, and
/// memory for one level of them. Optimal play needs 16 bytes for each pair of the two fighters'
/// states, and is refused if that passes the limits.
pub fn odds(battle: &Battle, options: &OddsOptions) -> Result<Odds, Error> {
    solve(battle, options, Detail::Full)
}

/// The headline figures of [`odds`], without the work that only the rest needs.
pub(crate) fn summary(battle: &Battle, options: &OddsOptions) -> Result<Summary, Error> {
    Ok(solve(battle, options, Detail::Summary)?.summary())
}

fn solve(battle: &Battle, options: &OddsOptions, detail: Detail) -> Result<Odds, Error> {
    let tolerance = options.check()?;
    if options.method == Method::Simulate {
        Ok(simulation::odds(&Book::from(battle).encounter()?, options)?.0)
    } else if options.is_uniform() {
        race::odds(battle, options, tolerance, detail)
    } else {
        playout::odds(battle, options, tolerance, detail)
    }
}

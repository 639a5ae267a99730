//! Picks the solver for the way that the fighters play.

use battle_core::{Battle, Error};

use crate::joint::playout;
use crate::odds::Odds;
use crate::options::OddsOptions;
use crate::race;

/// Each side's chance to win, and how long the fight lasts.
///
/// Under random play this takes time in proportion to the levels times one fighter's states, and
/// memory for one level of them. Optimal play needs 16 bytes for each pair of the two fighters'
/// states, and is refused if that passes the limits.
pub fn odds(battle: &Battle, options: &OddsOptions) -> Result<Odds, Error> {
    let tolerance = options.check()?;
    if options.is_uniform() {
        race::odds(battle, options, tolerance)
    } else {
        playout::odds(battle, options, tolerance)
    }
}

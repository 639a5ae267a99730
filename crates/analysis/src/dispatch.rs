//! Picks the solver for the way that the fighters play.

use battle_core::{Battle, Book, Error, Side};

use crate::choice::has_choice;
use crate::joint::best_play;
use crate::later::from_level_zero;
use crate::odds::{Detail, Odds, Summary};
use crate::options::{Method, OddsOptions, Play};
use crate::{race, simulation};

/// Each side's chance to win, and how long the fight lasts.
///
/// Under random play this takes time in proportion to the levels times one fighter's states, and
/// memory for one level of them. Optimal play takes time for each pair of the two fighters'
/// states. If the tolerance would pass a limit it is loosened, and [`Odds::stop`] says so; a job
/// that can reach no useful bounds is refused.
pub fn odds(battle: &Battle, options: &OddsOptions) -> Result<Odds, Error> {
    solve(battle, options, Detail::Full)
}

/// The headline figures of [`odds`], without the work that only the rest needs.
pub(crate) fn summary(battle: &Battle, options: &OddsOptions) -> Result<Summary, Error> {
    Ok(solve(battle, options, Detail::Summary)?.summary())
}

pub(crate) fn solve(battle: &Battle, options: &OddsOptions, detail: Detail) -> Result<Odds, Error> {
    let tolerance = options.check()?;
    if options.level > 0 {
        let (later, asked) = from_level_zero(battle, options)?;
        let mut odds = solve(&later, &asked, detail)?;
        odds.knockouts.splice(..0, std::iter::repeat_n([0.0; 2], options.level as usize));
        Ok(odds)
    } else if options.method == Method::Simulate {
        Ok(simulation::odds(&Book::from(battle).encounter()?, options)?.0)
    } else if options.is_uniform() {
        race::odds(battle, options, tolerance, detail)
    } else if has_no_say(battle, options) {
        solve(battle, &OddsOptions { play: [Play::Random; 2], ..*options }, detail)
    } else {
        best_play::odds(battle, options, tolerance, detail)
    }
}

/// Whether no optimal fighter ever has anything to decide, so that it may as well be random.
pub(crate) fn has_no_say(battle: &Battle, options: &OddsOptions) -> bool {
    Side::BOTH.iter().all(|&side| options.play[side] == Play::Random || !has_choice(battle, side))
}

//! The accelerators for fights in which HP only falls, and what a fighter can do never depends on
//! the foe. [`Shortcut`](crate::shortcut::Shortcut) says which fights those are.

pub(crate) mod advice;
pub(crate) mod breakdown;
mod choice;
mod drift;
pub(crate) mod exact;
pub mod forced;
pub(crate) mod guide;
pub(crate) mod joint;
pub(crate) mod later;
mod ledger;
mod loosen;
mod preference;
mod race;
pub(crate) mod size;
pub(crate) mod state_odds;

use battle_core::{Battle, Error, Side};

use self::advice::Weighed;
use self::choice::has_choice;
use self::joint::question::Question;
use self::joint::{best_play, deadline};
use crate::odds::{Detail, Odds};
use crate::options::{OddsOptions, Play};

/// Under random play this takes time in proportion to the levels times one fighter's states, and
/// memory for one level of them. Optimal play takes time for each pair of the two fighters' states.
pub(crate) fn odds(battle: &Battle, options: &OddsOptions, detail: Detail) -> Result<Odds, Error> {
    if has_no_say(battle, options) {
        let options = OddsOptions { play: [Play::Random; 2], ..*options };
        race::odds(battle, &options, options.check()?, detail)
    } else {
        best_play::odds(battle, options, options.check()?, detail)
    }
}

/// The moves of the fighter who acts at `options.level`, best first. It must be optimal.
pub(crate) fn advice(battle: &Battle, options: &OddsOptions) -> Result<Vec<Weighed>, Error> {
    let OddsOptions { play, level, within, ref limits, .. } = *options;
    let question = Question { play, level, tolerance: options.check()?, every_first_move: true };
    if let Some(deadline) = within {
        return deadline::advice(battle, question, deadline, limits);
    } else if !has_no_say(battle, options) {
        return best_play::advice(battle, question, limits);
    }
    let (later, options) = later::from_level_zero(battle, options)?;
    let odds = odds(&later, &options, Detail::Summary)?;
    let choices = battle.choices(level, battle.start().pp[battle.actor(level)]);
    let (chances, mean_levels, stop) = (odds.chances, odds.mean_levels(), odds.stop);
    Ok(choices
        .map(|choice| Weighed { attack: choice.attack, chances, mean_levels, stop })
        .collect())
}

/// Whether no optimal fighter ever has anything to decide, so that it may as well be random.
fn has_no_say(battle: &Battle, options: &OddsOptions) -> bool {
    Side::BOTH.iter().all(|&side| options.play[side] == Play::Random || !has_choice(battle, side))
}

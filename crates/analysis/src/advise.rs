//! The best move from a position.

use battle_core::range::check_level;
use battle_core::{Battle, Error};

use crate::advice::Advice;
use crate::dispatch::{has_no_say, summary};
use crate::joint::question::Question;
use crate::joint::{best_play, deadline};
use crate::options::{OddsOptions, Play};

/// The moves of the fighter who acts at `level`, best first, with the battle's starting HP and PP
/// as the position.
///
/// That fighter plays optimally whatever `options.play` says; its foe plays as it says. The order
/// is the preference of [`Play::Optimal`]. `options.within` and `options.level` are ignored; see
/// [`advise_within`].
pub fn advise(battle: &Battle, level: u32, options: &OddsOptions) -> Result<Vec<Advice>, Error> {
    let (options, question) = question(battle, level, options)?;
    if !has_no_say(battle, &options) {
        return best_play::advice(battle, question, &options.limits);
    }
    let odds = summary(battle, &OddsOptions { level, within: None, ..options })?;
    let choices = battle.choices(level, battle.start().pp[battle.actor(level)]);
    let advice = choices.map(|choice| Advice {
        attack: choice.attack,
        chances: odds.chances,
        mean_levels: odds.mean_levels.map(|last| last - f64::from(level)),
        stop: odds.stop,
    });
    Ok(advice.collect())
}

/// [`advise`], ranking the moves by the chance to have won by level `deadline`.
///
/// The fighter's later moves aim at that deadline too, and an optimal foe plays to stop it. Among
/// equal moves each side prefers the lower chance to lose by then or the higher chance to win, then
/// the fewest expected levels, then file order. The chances are those of winning by the deadline,
/// and [`Chances::past_limit`](crate::Chances::past_limit) is the rest.
///
/// ```
/// use battle_analysis::{OddsOptions, advise_within};
/// use battle_core::Battle;
///
/// // Only Slam can deal 60 in one blow.
/// let battle = Battle::builtin().with_hp([273, 60])?;
/// let best = advise_within(&battle, 0, 1, &OddsOptions::default())?.remove(0);
/// assert_eq!((best.attack, best.chances.wins[0]), (Some(2), 0.8));
/// # Ok::<(), battle_core::Error>(())
/// ```
pub fn advise_within(
    battle: &Battle,
    level: u32,
    deadline: u32,
    options: &OddsOptions,
) -> Result<Vec<Advice>, Error> {
    let (options, question) = question(battle, level, options)?;
    if check_level(deadline)? <= level {
        let problem = format!("a move at level {level} cannot win by level {deadline}");
        return Err(Error::invalid(problem, format!("use a deadline of {} or later", level + 1)));
    }
    deadline::advice(battle, question, deadline, &options.limits)
}

fn question(
    battle: &Battle,
    level: u32,
    options: &OddsOptions,
) -> Result<(OddsOptions, Question), Error> {
    let mut options = OddsOptions { level: 0, ..*options };
    options.play[battle.actor(check_level(level)?)] = Play::Optimal;
    let tolerance = options.check()?;
    Ok((options, Question { play: options.play, level, tolerance, every_first_move: true }))
}

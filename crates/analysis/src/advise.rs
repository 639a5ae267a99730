//! The best move from a position.

use battle_core::budget::Budget;
use battle_core::range::check_level;
use battle_core::{Battle, Error, Job};

use crate::chances::Chances;
use crate::joint::policy::preferred;
use crate::joint::question::Question;
use crate::joint::sizing;
use crate::joint::solution::Solution;
use crate::options::{OddsOptions, Play};

/// One usable attack, and what follows from it under best play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The index among the fighter's attacks, or `None` for a pass.
    pub attack: Option<usize>,
    /// Who wins after it.
    pub chances: Chances,
    /// The mean levels to go, this one included, over the fights that end.
    pub mean_levels: Option<f64>,
}

/// The moves of the fighter who acts at `level`, best first, with the battle's starting HP and PP
/// as the position.
///
/// That fighter plays optimally whatever `options.play` says; its foe plays as it says. The order
/// is the preference of [`Play::Optimal`]. `options.within` is ignored.
pub fn advise(battle: &Battle, level: u32, options: &OddsOptions) -> Result<Vec<Advice>, Error> {
    let mut options = *options;
    options.play[battle.actor(check_level(level)?)] = Play::Optimal;
    let tolerance = options.check()?;
    let budget = &mut Budget::new(Job::OptimalPlay, &options.limits);
    let question = Question { play: options.play, level, tolerance, every_first_move: true };
    let solution = sizing::solve(battle, question, budget)?;
    let Solution { board, values, chain, policy } = &solution;
    let wins = policy.wins_by_first_option(board, chain, budget)?;

    // The root's options are its moves, in order.
    let value = |option: &usize| values.of_move(board, board.root(), *option);
    let (mut left, mut advice) = (chain.options(0).collect::<Vec<_>>(), Vec::new());
    while let Some(best) = left.iter().map(value).reduce(f64::max) {
        let equals: Vec<_> =
            left.iter().copied().filter(|o| value(o) >= best - question.tie()).collect();
        let prospects: Vec<_> =
            equals.iter().map(|&option| policy.prospect(chain, option)).collect();
        let pick = preferred(&prospects);
        let (option, prospect) = (equals[pick], prospects[pick]);
        left.retain(|&other| other != option);

        let [a, b] = wins[option];
        let draw = if policy.may_draw_after(chain, option) { (1.0 - a - b).max(0.0) } else { 0.0 };
        let side = board.actor(board.root());
        let shortfall = (wins[option][side] - wins[option][side.foe()] - value(&option)).abs();
        advice.push(Advice {
            attack: board.moves(board.root())[option].attack.map(usize::from),
            chances: Chances::new(
                [a, b, draw],
                solution.error() + shortfall,
                solution.open_endings(Some(option), budget),
            ),
            mean_levels: (prospect.ends > 0.0).then(|| prospect.levels / prospect.ends),
        });
    }
    Ok(advice)
}

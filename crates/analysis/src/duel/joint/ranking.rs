//! The advice from a board that is held whole.

use battle_core::budget::Budget;
use battle_core::{Battle, Error};

use super::question::Question;
use super::sizing;
use super::solution::Solution;
use crate::chances::Chances;
use crate::duel::advice::{Weighed, ranked};
use crate::odds::Stop;

pub(super) fn advice(
    battle: &Battle,
    question: Question,
    budget: &mut Budget,
) -> Result<Vec<Weighed>, Error> {
    let solution = sizing::solve(battle, question, budget)?;
    let Solution { board, values, chain, policy } = &solution;
    let wins = policy.wins_by_first_option(board, chain, budget)?;
    let side = board.actor(board.root());

    // The root's options are its moves, in order.
    let moves = chain.options(0).map(|option| {
        let value = values.of_move(board, board.root(), option);
        let (prospect, [a, b]) = (policy.prospect(chain, option), wins[option]);
        let draw = if policy.may_draw_after(chain, option) { (1.0 - a - b).max(0.0) } else { 0.0 };
        let shortfall = (wins[option][side] - wins[option][side.foe()] - value).abs();
        let advice = Weighed {
            attack: board.moves(board.root())[option].attack.map(usize::from),
            chances: Chances::new(
                [a, b, draw],
                solution.error() + shortfall,
                solution.open_endings(Some(option), budget),
            ),
            mean_levels: (prospect.ends > 0.0).then(|| prospect.levels / prospect.ends),
            stop: Stop::Settled,
        };
        (value, prospect, advice)
    });
    Ok(ranked(moves.collect(), question.tie()))
}

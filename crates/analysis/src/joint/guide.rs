//! A duel's best play at every state that it reaches, for showing it move by move.

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Job, Pair};

use super::question::Question;
use super::sizing;
use super::solution::Solution;
use super::track::KNOCKOUT;
use crate::chances::Chances;
use crate::options::{OddsOptions, Play};

/// Best play in a duel. States go by the numbers of their squares, and the start is 0.
pub struct Guide<'a> {
    solution: Solution<'a>,
    wins: Vec<Pair<f64>>,
    open: [bool; 3],
}

impl<'a> Guide<'a> {
    /// Refused where the board is too large to hold whole.
    pub fn new(battle: &'a Battle, options: &OddsOptions) -> Result<Self, Error> {
        let (play, tolerance) = (options.play, options.check()?);
        let question = Question { play, level: 0, tolerance, every_first_move: false };
        let budget = &mut Budget::new(Job::OptimalPlay, &options.limits);
        let solution = sizing::solve(battle, question, budget)?;
        let wins = solution.policy.wins(&solution.board, &solution.chain, budget)?;
        Ok(Self { open: solution.open_endings(None, budget), solution, wins })
    }

    /// The attack that is picked, if whoever acts is optimal and has one that matters.
    pub fn pick(&self, square: usize) -> Option<usize> {
        let Solution { board, chain, policy, .. } = &self.solution;
        let is_optimal = board.play[board.actor(chain.square(square))] == Play::Optimal;
        let attack = chain.moves(board, square, policy.option(square))[0].attack;
        attack.filter(|_| is_optimal).map(usize::from)
    }

    /// The square after each outcome of an attack that is played; `None` for a knock-out.
    pub fn after(&self, square: usize, attack: Option<usize>, outcome: usize) -> Option<usize> {
        let Solution { board, chain, policy, .. } = &self.solution;
        let (option, place) = (policy.option(square), chain.square(square));
        let (moves, targets) = (chain.moves(board, square, option), chain.targets(option));
        // All that a harmless fighter may do is one move with one outcome.
        let at = if board.node(place, board.actor(place)).is_harmless {
            0
        } else {
            let played = moves.iter().position(|one| one.attack.map(usize::from) == attack)?;
            outcome + if played == 0 { 0 } else { board.edges(place, &moves[..played]).len() }
        };
        Some(targets[at]).filter(|&target| target != KNOCKOUT).map(|target| target as usize)
    }

    /// Whether the fight is sure never to end.
    pub fn is_draw(&self, square: usize) -> bool {
        self.solution.policy.is_draw(square)
    }

    /// Who wins from a square.
    pub fn chances(&self, square: usize) -> Chances {
        let [a, b] = self.wins[square];
        let draw = if self.open[2] { (1.0 - a - b).max(0.0) } else { 0.0 };
        let error = if self.is_draw(square) { 0.0 } else { self.solution.error() };
        Chances::new([a, b, draw], error, self.open)
    }
}

//! A duel's best play at every state that it reaches.

use std::cell::RefCell;

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Job, Limits, Node, Pair};
use rustc_hash::FxHashMap;

use super::joint::question::Question;
use super::joint::sizing;
use super::joint::solution::Solution;
use super::joint::track::KNOCKOUT;
use crate::chances::Chances;
use crate::guide::Guide;
use crate::options::{OddsOptions, Play};

pub(crate) struct DuelGuide<'a> {
    solution: Solution<'a>,
    wins: Vec<Pair<f64>>,
    open: [bool; 3],
    /// A square stands for many states, so they are matched by following the play from the start.
    squares: RefCell<FxHashMap<Node, usize>>,
}

impl<'a> DuelGuide<'a> {
    /// Refused where the board is too large to hold whole, or would take over half the work.
    pub fn new(battle: &'a Battle, options: &OddsOptions) -> Result<Self, Error> {
        let (play, tolerance) = (options.play, options.check()?);
        let question = Question { play, level: 0, tolerance, every_first_move: false };
        let budget = &mut Budget::new(Job::OptimalPlay, &options.limits);
        let solution =
            budget.with_at_most(budget.left() / 2, |half| sizing::solve(battle, question, half))?;
        let wins = solution.policy.wins(&solution.board, &solution.chain, budget)?;
        let squares = FxHashMap::from_iter([(Node::Duel(0, battle.start()), 0)]).into();
        Ok(Self { open: solution.open_endings(None, budget), solution, wins, squares })
    }

    fn square(&self, node: &Node) -> Option<usize> {
        self.squares.borrow().get(node).copied()
    }

    /// The square after an outcome of an attack, if that is played and is no knock-out.
    fn after(&self, square: usize, attack: Option<usize>, outcome: usize) -> Option<usize> {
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

    fn chances(&self, square: usize) -> Chances {
        let [a, b] = self.wins[square];
        let draw = if self.open[2] { (1.0 - a - b).max(0.0) } else { 0.0 };
        let error = if self.solution.policy.is_draw(square) { 0.0 } else { self.solution.error() };
        Chances::new([a, b, draw], error, self.open)
    }
}

impl Guide for DuelGuide<'_> {
    fn pick(&self, node: &Node) -> Option<usize> {
        let Solution { board, chain, policy, .. } = &self.solution;
        let (&Node::Duel(level, state), Some(square)) = (node, self.square(node)) else {
            return None;
        };
        let (side, mut squares) = (board.battle.actor(level), self.squares.borrow_mut());
        for choice in board.battle.choices(level, state.pp[side]) {
            for (outcome, branch) in choice.branches().enumerate() {
                if let Some(next) = self.after(square, choice.attack, outcome) {
                    squares.entry(Node::Duel(level + 1, branch.apply(state))).or_insert(next);
                }
            }
        }
        let attack = chain.moves(board, square, policy.option(square))[0].attack;
        attack.filter(|_| board.play[side] == Play::Optimal).map(usize::from)
    }

    fn is_draw(&self, node: &Node) -> Option<bool> {
        Some(self.solution.policy.is_draw(self.square(node)?))
    }

    fn odds_from(&self, nodes: &[Node], _: &Limits) -> Vec<Option<Chances>> {
        nodes.iter().map(|node| Some(self.chances(self.square(node)?))).collect()
    }
}

//! What is asked of best play, and how finely.

use battle_core::budget::Budget;
use battle_core::{Error, Pair};

use super::board::Board;
use super::values::Values;
use crate::options::Play;

#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub play: Pair<Play>,
    /// The level at which the battle's starting HP and PP stand.
    pub level: u32,
    pub tolerance: f64,
    /// Whether each first move needs its own value, or only the best.
    pub every_first_move: bool,
}

impl Question {
    /// Values closer than this count as equal.
    pub fn tie(&self) -> f64 {
        (self.tolerance / 1000.0).clamp(4e-15, 1e-12)
    }

    pub fn values(&self, board: &Board<'_>, budget: &mut Budget) -> Result<Values, Error> {
        let gap = (self.tie() / 8.0).min(self.tolerance / 8.0 / board.loop_depth());
        Values::solve(board, gap, budget)
    }

    /// The values at the root that must be right.
    pub fn answers(&self, board: &Board<'_>, values: &Values) -> Vec<f64> {
        let root = board.root();
        if !self.every_first_move {
            return vec![values.at(board, root)];
        }
        (0..board.moves(root).len()).map(|index| values.of_move(board, root, index)).collect()
    }
}

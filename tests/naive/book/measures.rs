//! What an ending is worth: its measures and its goal.

use battle_core::RBig;

use super::evaluate::{Scope, Value};
use super::position::{Ending, Position};
use super::sheets::Book;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scores {
    /// One for each of [`Book::measures`].
    pub measures: Vec<RBig>,
    pub goal: Option<RBig>,
}

impl Book {
    pub(super) fn scores(&self, position: &Position, ending: Ending) -> Scores {
        let mut position = position.clone();
        for (name, winner) in [("won", 0), ("lost", 1)] {
            position.named.insert(name.to_owned(), Value::whole(ending == Ending::Win(winner)));
        }
        // Any member of the first side sees the groups as a measure does.
        let scope = Scope::alone(self, self.team(0).next().unwrap());
        let value = |formula| scope.number(formula, &position).only();
        Scores {
            measures: self.measures.iter().map(value).collect(),
            goal: self.goal.as_ref().map(value),
        }
    }
}

impl Position {
    /// What best play makes of it, if it is an ending: the goal, or else wins minus losses.
    pub fn worth(&self) -> Option<f64> {
        Some(match (self.ending?, &self.scores.goal) {
            (_, Some(goal)) => goal.to_f64().value(),
            (Ending::Win(side), None) => [1.0, -1.0][side],
            _ => 0.0,
        })
    }
}

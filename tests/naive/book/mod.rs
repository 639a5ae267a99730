//! Books, restated as plainly as possible. Nothing here calls the libraries
//! but for their fractions. Only clean, valid books are read; anything else may panic.

mod best;
mod cards;
mod chances;
mod evaluate;
mod formula;
mod graph;
mod ledger;
mod lists;
mod measures;
mod mixes;
mod moves;
mod numbers;
mod odds;
mod order;
mod pauses;
mod picks;
mod position;
pub mod random;
#[cfg(test)]
mod reference;
mod request;
mod roster;
mod runs;
mod sheets;
mod statements;
mod triggers;
mod turns;

use battle_core::RBig;

use self::chances::Chances;
pub use self::odds::Odds;
pub use self::position::Ending;
use self::position::Position;
pub use self::request::{Lineup, Request};
pub use self::sheets::Book;

/// The name and the CSV text of each sheet.
pub type Sheets = Vec<(String, String)>;

/// The moment of a pick, or an ending. Nodes on different levels are never equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node(Position);

impl Node {
    /// In table order, a row's copies together.
    pub fn hp(&self) -> Vec<i64> {
        self.0.hp()
    }

    pub fn ending(&self) -> Option<Ending> {
        self.0.ending
    }
}

/// The tree's chances are exact, so it is only for a single fight that cannot loop between two levels.
impl Book {
    /// Level 0: a node for each position that initiative and the first triggers can give.
    pub fn roots(&self) -> Vec<(Node, RBig)> {
        nodes(self.past_every_pause(self.openings())).collect()
    }

    /// A child for each move, target and distinct position, with its chance given `node`.
    pub fn children(&self, Node(position): &Node) -> Vec<(Node, RBig)> {
        if position.ending.is_some() {
            return Vec::new();
        }
        let picks = self.scripted_picks(position, &self.pickers(position)).into_iter();
        picks
            .flat_map(|(picks, share)| {
                let outcomes = self.past_every_pause(self.play(position, &picks));
                nodes(outcomes).map(move |(child, chance)| (child, chance * &share))
            })
            .collect()
    }
}

fn nodes(outcomes: Chances<Position>) -> impl Iterator<Item = (Node, RBig)> {
    // An ending keeps its round for the mean, but the round does not tell two endings apart.
    let merged = outcomes.map(|position| match position.ending {
        Some(_) => Position { round: 0, ..position },
        None => position,
    });
    merged.into_iter().map(|(position, chance)| (Node(position), chance))
}

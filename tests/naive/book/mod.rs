//! Books, restated as plainly as possible. Nothing here calls the libraries
//! but for their fractions. Only clean, valid books are read; anything else may panic.

mod best;
mod chances;
mod evaluate;
mod formula;
mod mixes;
mod moves;
mod odds;
mod position;
pub mod random;
#[cfg(test)]
mod reference;
mod sheets;
mod turns;

use battle_core::RBig;

use self::chances::Chances;
pub use self::odds::Odds;
pub use self::position::Ending;
use self::position::Position;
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

impl Book {
    /// Level 0: a node for each position that initiative and the first triggers can give.
    pub fn roots(&self) -> Vec<(Node, RBig)> {
        nodes(self.openings()).collect()
    }

    /// A child for each move, target and distinct position, with its chance given `node`.
    pub fn children(&self, node: &Node) -> Vec<(Node, RBig)> {
        let picks = self.play_level(&node.0).into_iter();
        picks
            .flat_map(|(outcomes, share)| {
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

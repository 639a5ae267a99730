//! Moves with what follows from them.

use crate::chances::Chances;
use crate::odds::Stop;

/// One way to use a move, and what follows from it under best play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move's name, or `None` for a pass.
    pub name: Option<String>,
    /// Whom it is aimed at.
    pub targets: Vec<usize>,
    /// How often best play picks it.
    pub share: f64,
    /// Who wins after it.
    pub chances: Chances,
    /// The mean levels to go, this one included, over the fights that end.
    pub mean_levels: Option<f64>,
}

/// What a solver makes of a position's moves.
pub(crate) struct Ranking {
    /// Best first.
    pub moves: Vec<Advice>,
    pub exploitability: Option<f64>,
    pub stop: Stop,
}

//! Moves with what follows from them.

use battle_core::{Deed, Encounter};
use battle_solve::Sample;

use crate::chances::Chances;
use crate::measures::Mean;
use crate::odds::{Learnt, Stop, Summary};

/// One way to use a move, and what follows from it under best play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move's name, or `None` for a pass.
    pub name: Option<String>,
    /// Whom it is aimed at.
    pub targets: Vec<usize>,
    /// What the side's other fighters pick with it, in simultaneous turns.
    pub along_with: Vec<Teammate>,
    /// How often best play picks it.
    pub share: f64,
    /// Who wins after it.
    pub chances: Chances,
    /// The mean levels to go, this one included, over the fights that end.
    pub mean_levels: Option<f64>,
    /// The mean of the fight's goal after it, if it has one.
    pub goal: Option<Mean>,
    /// How far its chances can be trusted, if smart play was learnt and they are simulated.
    pub sample: Option<Sample>,
    /// It comes after the first, and the simulation cannot tell which of the two is better.
    pub is_too_close: bool,
}

impl Advice {
    /// Its figures, as those of any fight.
    pub fn summary(&self) -> Summary {
        Summary {
            chances: self.chances,
            mean_levels: self.mean_levels,
            mean_rounds: None,
            stop: Stop::Settled,
            exploitability: None,
            sample: self.sample,
            learnt: None,
            by: None,
            goal: self.goal,
        }
    }
}

/// What one more fighter picks at the same time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Teammate {
    /// Who picks it.
    pub fighter: usize,
    /// The move's name, or `None` for a pass.
    pub name: Option<String>,
    /// Whom it is aimed at.
    pub targets: Vec<usize>,
}

impl Teammate {
    /// Each of a side's deeds but the first.
    pub fn after_first(fight: &Encounter, deeds: &[Deed]) -> Vec<Self> {
        let each = deeds.iter().skip(1).map(|deed| Self {
            fighter: deed.fighter,
            name: fight.move_name(deed).map(str::to_owned),
            targets: deed.targets().collect(),
        });
        each.collect()
    }
}

/// What a solver makes of a position's moves.
pub(crate) struct Ranking {
    /// Best first.
    pub moves: Vec<Advice>,
    pub exploitability: Option<f64>,
    pub stop: Stop,
    pub learnt: Option<Learnt>,
}

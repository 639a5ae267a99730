//! A move with what follows from it, and the order in which moves are advised.

use crate::chances::Chances;
use crate::duel::preference::{Prospect, preferred};
use crate::odds::Stop;

/// One usable attack, and what follows from it under best play.
#[derive(Debug)]
#[non_exhaustive]
pub struct Weighed {
    /// The index among the fighter's attacks, or `None` for a pass.
    pub attack: Option<usize>,
    /// Who wins after it.
    pub chances: Chances,
    /// The mean levels to go, this one included, over the fights that end. It is `None` if none
    /// do, or if a limit left room for the chances only.
    pub mean_levels: Option<f64>,
    /// Whether a limit kept the answer from the tolerance. The bounds hold either way.
    pub stop: Stop,
}

/// Orders moves by their values to the mover, and those within `tie` by their prospects.
pub(crate) fn ranked(mut left: Vec<(f64, Prospect, Weighed)>, tie: f64) -> Vec<Weighed> {
    let mut advice = Vec::new();
    while let Some(best) = left.iter().map(|(value, ..)| *value).reduce(f64::max) {
        let equals: Vec<_> = (0..left.len()).filter(|&at| left[at].0 >= best - tie).collect();
        let prospects: Vec<_> = equals.iter().map(|&at| left[at].1).collect();
        advice.push(left.remove(equals[preferred(&prospects)]).2);
    }
    advice
}

//! What is asked of a solver, what it may use, and why it may fail.

use crate::Cancel;

/// The question put to a solver.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The error to get below. The default is 1e-12.
    pub tolerance: f64,
    /// Stop at this level, and leave the rest cut off.
    pub within: Option<u32>,
    /// Bytes that the solver's tables may take. The default is 4 GiB.
    pub max_memory: u64,
    /// Steps of work, each about a nanosecond. They are counted, not timed. The default is 10^10.
    pub max_work: u64,
    /// Scripted [odds](crate::odds()) stop after this much work, unless by then no more than a
    /// thousandth is undecided.
    pub trial_work: Option<u64>,
    /// How many levels to follow a game for. The default is a million.
    pub max_levels: u32,
    /// How many positions may be listed one by one, as fractions need. The default is a million.
    pub max_positions: u32,
    /// How many times to [simulate](crate::simulate()) a game. The default is as many as bring each
    /// chance within 0.002.
    pub runs: Option<u64>,
    /// What the random numbers of a simulation come from. The default is 0.
    pub seed: u64,
    /// Ends the work early.
    pub cancel: Cancel,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tolerance: 1e-12,
            within: None,
            max_memory: 4 << 30,
            max_work: 10_000_000_000,
            trial_work: None,
            max_levels: 1_000_000,
            max_positions: 1_000_000,
            runs: None,
            seed: 0,
            cancel: Cancel::default(),
        }
    }
}

/// Counts of levels this close are equal. They run to hundreds, so they have fewer decimals.
pub(crate) const LEVEL_TIE: f64 = 1e-8;

impl Options {
    /// Best play counts worths this close as equal.
    pub(crate) fn tie(&self) -> f64 {
        (self.tolerance / 1000.0).clamp(4e-15, 1e-12)
    }

    /// The question for following best play's picks forwards, which must add little to the error.
    pub(crate) fn for_following(&self) -> Self {
        // With a level limit the user is often after a tiny chance, so far less is dropped.
        let share = if self.within.is_some() { 1e-15 } else { 0.1 };
        Self { tolerance: self.tolerance * share, ..*self }
    }
}

/// Which of the limits in [`Options`] was met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Exceeded {
    /// [`Options::max_memory`].
    #[error("the game needs more than the limit of memory")]
    Memory,
    /// [`Options::max_work`].
    #[error("the game needs more than the limit of work")]
    Work,
    /// [`Options::max_levels`].
    #[error("the game needs more than the limit of levels")]
    Levels,
    /// [`Options::max_positions`].
    #[error("the game needs more than the limit of positions")]
    Positions,
}

/// Why a solver has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure<E> {
    /// The game's own error, from a position that can be reached.
    #[error(transparent)]
    Game(E),
    /// The game is too large.
    #[error(transparent)]
    Exceeded(#[from] Exceeded),
}

//! What is asked of a solver, what it may use, and why it may fail.

use crate::cancel::{Cancel, STEPS_BETWEEN_LOOKS};
use crate::meter::Meter;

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
#[non_exhaustive]
pub enum Failure<E> {
    /// The game's own error, from a position that can be reached.
    #[error(transparent)]
    Game(E),
    /// The game is too large.
    #[error(transparent)]
    Exceeded(#[from] Exceeded),
}

/// Holds one solve to its [`Options`].
#[doc(hidden)]
pub struct Allowance {
    max_memory: u64,
    max_work: u64,
    cancel: Cancel,
    /// The work past which a charge looks at the limit and at `cancel`.
    next_look: u64,
    pub spent: u64,
}

impl Allowance {
    pub fn new(options: &Options) -> Self {
        let Options { max_memory, max_work, cancel, .. } = *options;
        Self { max_memory, max_work, cancel, next_look: 0, spent: 0 }
    }

    #[cold]
    fn look(&mut self) -> Result<(), Exceeded> {
        if self.spent > self.max_work || self.cancel.is_cancelled() {
            return Err(Exceeded::Work);
        }
        self.next_look = self.max_work.min(self.spent.saturating_add(STEPS_BETWEEN_LOOKS));
        Ok(())
    }

    pub(crate) fn set_limit(&mut self, max_work: u64) {
        (self.max_work, self.next_look) = (max_work, 0);
    }

    pub fn work_left(&self) -> u64 {
        self.max_work.saturating_sub(self.spent)
    }
}

impl Meter for Allowance {
    type Error = Exceeded;

    fn spend(&mut self, steps: u64) -> Result<(), Exceeded> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > self.next_look { self.look() } else { Ok(()) }
    }

    fn fit(&self, bytes: u64) -> Result<(), Exceeded> {
        if bytes > self.max_memory { Err(Exceeded::Memory) } else { Ok(()) }
    }
}

//! What plays a game for the sampler, and what it tells of one run.

use std::ops::Range;

use super::luck::Luck;
use crate::End;

/// The most runs that are asked of a [`Runner`] at once.
pub const BATCH: usize = 2048;

/// Plays one game again and again, on one thread at a time.
pub trait Runner: Send {
    /// A fault in the game's rules.
    type Error: Send;

    /// Plays from the start. The result must depend on nothing but the arguments.
    fn run(&mut self, luck: Luck, cut_off: CutOff) -> Result<Run, Self::Error>;

    /// Plays up to a [`BATCH`] of a seed's runs, and shows `visit` each in order, with the runner as
    /// that run would have left it.
    fn run_all(
        &mut self,
        (seed, runs): (u64, Range<u64>),
        cut_off: CutOff,
        mut visit: impl FnMut(Run, &Self),
    ) -> Result<(), Self::Error> {
        for index in runs {
            visit(self.run(Luck::new(seed, index), cut_off)?, self);
        }
        Ok(())
    }

    /// Numbers of the game's own to keep count of with each ending, as the last run left them.
    fn counters(&self) -> impl ExactSizeIterator<Item = u32> {
        std::iter::empty()
    }

    /// The same for figures whose values are counted whatever the ending.
    fn scores(&self) -> &[f64] {
        &[]
    }

    /// The same for sums along the way, of which only the means are kept.
    fn sums(&self) -> &[i64] {
        &[]
    }
}

/// Where a run must stop.
#[derive(Clone, Copy, Debug)]
pub struct CutOff {
    /// After this many levels.
    pub levels: u32,
    /// After this much work.
    pub work: u64,
}

/// Why a run stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    /// The game ended.
    End(End),
    /// It reached the last level that it was allowed.
    OutOfLevels,
    /// It was cut off for its work.
    OutOfWork,
}

/// How one run went.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Why it stopped.
    pub finish: Finish,
    /// The levels that it played.
    pub levels: u32,
    /// How many of the game's own units of time, such as rounds, began.
    pub laps: u32,
    /// The work that it took.
    pub work: u64,
}

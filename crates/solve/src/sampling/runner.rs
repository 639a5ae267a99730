//! What plays a game for the sampler, and what it tells of one run.

use std::ops::Range;

use super::luck::Luck;
use super::tally::Tally;
use crate::{Cancel, End};

/// Plays one game again and again, on one thread at a time.
pub trait Runner: Send {
    /// A fault in the game's rules.
    type Error: Send;

    /// Plays from the start. The result must depend on nothing but the arguments.
    fn run(&mut self, luck: Luck, cut_off: CutOff) -> Result<Run, Self::Error>;

    /// Counts how some runs go.
    fn tally(&mut self, piece: &Piece) -> Result<Tally, Self::Error> {
        let mut tally = Tally::default();
        for index in piece.indices() {
            let run = self.run(Luck::new(piece.seed, index), piece.cut_off)?;
            tally.add(run, self.counters(), self.scores(), piece.within);
            tally.add_sums(self.sums());
        }
        Ok(tally)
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

/// The runs that are asked of a [`Runner`] at once.
#[derive(Clone, Debug)]
pub struct Piece {
    /// With a run's index, it gives that run's [`Luck`].
    pub seed: u64,
    /// The indices.
    pub runs: Range<u64>,
    /// Where each must stop.
    pub cut_off: CutOff,
    /// The question's level limit.
    pub within: Option<u32>,
    /// Once it is set, the rest may be left out.
    pub cancel: Cancel,
}

impl Piece {
    /// The indices, up to a cancel. The first is always among them, as no runs would give no odds.
    pub fn indices(&self) -> impl Iterator<Item = u64> {
        self.runs
            .clone()
            .take_while(|&index| index == self.runs.start || !self.cancel.is_cancelled())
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

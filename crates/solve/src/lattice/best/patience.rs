//! Decides when loops that settle slowly are no longer worth sweeping.

use crate::Exceeded;
use crate::Meter;

/// Any loop may take this much before its progress is judged.
const FREE_WORK: u64 = 2_000_000;

/// The sweeps that a loop gets even when patience has run out.
const FEWEST_SWEEPS: u64 = 64;

/// Changes below this are rounding.
pub(super) const ROUNDING: f64 = 1e-15;

/// The work that slow loops may yet take between them.
pub(super) struct Patience(pub u64);

impl Patience {
    /// Rises with all the work that is not charged to patience.
    pub fn clock(&self, meter: &Meter) -> u64 {
        meter.spent() + self.0
    }
}

/// The progress of work on cells that cost much the same.
pub(super) struct Pace {
    cells_left: usize,
    cells_done: usize,
    spent: u64,
    /// It is judged after one part in so many of the work left, and may seem to need so many times
    /// that work.
    share: u64,
    margin: f64,
}

impl Pace {
    /// For the loops of one component of keys.
    pub fn new(cells: usize) -> Self {
        Self { cells_left: cells, cells_done: 0, spent: 0, share: 8, margin: 1.5 }
    }

    /// For a whole table, whose components differ more.
    pub fn of_table(cells: usize) -> Self {
        Self { share: 16, margin: 2.5, ..Self::new(cells) }
    }

    /// Counts some cells and their work, and gives up once it is plain that the rest cannot be
    /// afforded. Work that was charged to patience has its own end, and is to be left out.
    pub fn note(&mut self, cells: usize, work: u64, meter: &Meter) -> Result<(), Exceeded> {
        (self.cells_done, self.spent) = (self.cells_done + cells, self.spent + work);
        self.cells_left = self.cells_left.saturating_sub(cells);
        let needed = || self.spent as f64 / self.cells_done as f64 * self.cells_left as f64;
        let left = meter.work_left();
        if self.spent > left / self.share && needed() > self.margin * left as f64 {
            Err(Exceeded::Work)
        } else {
            Ok(())
        }
    }
}

/// The progress of one loop.
pub(super) struct Watch {
    pub sweeps: u64,
    work_each: u64,
    /// Progress before this many sweeps says nothing.
    warm_up: u64,
    last_step: f64,
}

impl Watch {
    pub fn new(work_each: u64, warm_up: u64) -> Self {
        Self { sweeps: 0, work_each, warm_up, last_step: f64::MAX }
    }

    /// Counts a sweep that moved things by `step`, and says whether to go on. It stops as soon as
    /// the present rate could not reach rounding with the patience left, and not once that is gone.
    pub fn allows_more(&mut self, step: f64, patience: &mut Patience) -> bool {
        self.sweeps += 1;
        if self.sweeps < FEWEST_SWEEPS {
            return true;
        }
        patience.0 = patience.0.saturating_sub(self.work_each);
        if !self.sweeps.is_power_of_two() {
            return patience.0 > 0;
        }
        let (spent, rate) = (self.sweeps * self.work_each, (step / self.last_step).ln());
        self.last_step = step;
        let needed = (ROUNDING / step).ln() / rate * (spent / 2) as f64;
        self.sweeps < self.warm_up
            || spent < FREE_WORK
            || (rate < 0.0 && needed < patience.0 as f64)
    }
}

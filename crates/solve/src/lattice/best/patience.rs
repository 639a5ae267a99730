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

/// The progress of a pass: in the component of keys that it has come to, and in the whole table.
pub(super) struct Pace {
    component: Progress,
    table: Progress,
}

#[derive(Default)]
struct Progress {
    cells_left: usize,
    cells_done: usize,
    spent: u64,
}

impl Pace {
    pub fn new(cells: usize) -> Self {
        Self {
            component: Progress::default(),
            table: Progress { cells_left: cells, ..Progress::default() },
        }
    }

    pub fn begin_component(&mut self, cells: usize) {
        self.component = Progress { cells_left: cells, ..Progress::default() };
    }

    /// Counts what has not been of a component that took this work in all.
    pub fn end_component(&mut self, work: u64, meter: &Meter) -> Result<(), Exceeded> {
        self.note(self.component.cells_left, work.saturating_sub(self.component.spent), meter)
    }

    /// Counts some cells and their work, and gives up once it is plain that the rest cannot be
    /// afforded. Work that was charged to patience has its own end, and is to be left out.
    pub fn note(&mut self, cells: usize, work: u64, meter: &Meter) -> Result<(), Exceeded> {
        let left = meter.work_left();
        // Each is judged after one part in so many of the work left, and may then seem to need so many
        // times that work again, or less as more is seen. A table's cells differ more than a component's.
        for (it, share, doubt) in [(&mut self.component, 8, 0.5), (&mut self.table, 16, 1.5)] {
            (it.cells_done, it.spent) = (it.cells_done + cells, it.spent + work);
            it.cells_left = it.cells_left.saturating_sub(cells);
            let needed = || it.spent as f64 / it.cells_done as f64 * it.cells_left as f64;
            let margin = || 1.0 + doubt * ((left / share) as f64 / it.spent as f64).max(0.5);
            if it.spent > left / share && needed() > margin() * left as f64 {
                return Err(Exceeded::Work);
            }
        }
        Ok(())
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

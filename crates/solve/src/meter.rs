//! Holds a job to its limits of work and memory, and ends it when it is cancelled.

use std::cell::Cell;

use crate::{Cancel, Exceeded, Options};

/// How much work may pass between looks at whether the job is cancelled.
const STEPS_BETWEEN_LOOKS: u64 = 1 << 16;

/// Counts one job's work and checks its memory, in the units of [`cost`](crate::cost).
#[derive(Clone, Debug)]
pub struct Meter {
    max_memory: u64,
    max_work: u64,
    cancel: Cancel,
    spent: Cell<u64>,
    /// The work past which a charge looks at the limit and at `cancel`.
    next_look: Cell<u64>,
}

impl Meter {
    /// A meter with the limits of these options, and nothing spent.
    pub fn new(options: &Options) -> Self {
        Self { max_memory: options.max_memory, ..Self::of_work(options.max_work, options.cancel) }
    }

    /// A meter that limits work alone.
    pub fn of_work(max_work: u64, cancel: Cancel) -> Self {
        let (spent, next_look) = Default::default();
        Self { max_memory: u64::MAX, max_work, cancel, spent, next_look }
    }

    /// A meter that only counts, for work that its caller cuts off.
    pub fn endless() -> Self {
        Self::of_work(u64::MAX, Cancel::default())
    }

    /// Charges work, and refuses if that passes the limit.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<(), Exceeded> {
        self.charge(steps);
        if self.spent() > self.next_look.get() { self.look() } else { Ok(()) }
    }

    /// Charges work that is already done, and leaves any refusal to the next [`Meter::spend`].
    #[inline]
    pub fn charge(&self, steps: u64) {
        self.spent.set(self.spent().saturating_add(steps));
    }

    #[cold]
    fn look(&self) -> Result<(), Exceeded> {
        self.afford(0)?;
        self.next_look.set(self.max_work.min(self.spent().saturating_add(STEPS_BETWEEN_LOOKS)));
        Ok(())
    }

    /// Checks that this much work is left, and charges none.
    pub fn afford(&self, steps: u64) -> Result<(), Exceeded> {
        let is_over = self.spent().saturating_add(steps) > self.max_work;
        if is_over || self.cancel.is_cancelled() { Err(Exceeded::Work) } else { Ok(()) }
    }

    /// Checks that the job may hold this many bytes in all. The largest number stands for any more.
    #[inline]
    pub fn fit(&self, bytes: u64) -> Result<(), Exceeded> {
        if bytes > self.max_memory() { Err(Exceeded::Memory) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn max_memory(&self) -> u64 {
        self.max_memory.min(u64::MAX - 1)
    }

    /// The work charged so far.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// The work that may still be charged.
    pub fn work_left(&self) -> u64 {
        self.max_work.saturating_sub(self.spent())
    }

    /// Moves the limit of work, which counts what is already spent.
    pub fn set_limit(&mut self, max_work: u64) {
        (self.max_work, self.next_look) = (max_work, Cell::new(0));
    }
}

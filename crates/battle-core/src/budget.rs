//! Holds a job to its limits.

use battle_solve::meter::Meter;
use battle_solve::{Exceeded, STEPS_BETWEEN_LOOKS};

use crate::{Error, Job, Limit, Limits};

/// Counts the work of one job, and checks its tables against the memory limit.
#[derive(Clone, Debug)]
pub struct Budget {
    job: Job,
    limits: Limits,
    spent: u64,
    /// Where the work stops: at the limit, or sooner for a part of the job.
    most: u64,
    /// The work past which a charge looks at `most`, and at whether the job is cancelled.
    next_look: u64,
}

impl Budget {
    /// A budget of which nothing is spent, and whose refusals name `job`.
    pub fn new(job: Job, limits: &Limits) -> Self {
        Self { job, limits: *limits, spent: 0, most: limits.max_work, next_look: 0 }
    }

    /// Charges work. [`battle_solve::cost`] says how much.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > self.next_look { self.look() } else { Ok(()) }
    }

    #[cold]
    fn look(&mut self) -> Result<(), Error> {
        if self.spent > self.most || self.limits.cancel.is_cancelled() {
            return Err(self.out_of_work());
        }
        self.next_look = self.most.min(self.spent.saturating_add(STEPS_BETWEEN_LOOKS));
        Ok(())
    }

    /// The work that may still be charged.
    pub fn left(&self) -> u64 {
        self.most.saturating_sub(self.spent)
    }

    /// Checks that this much work is left, and charges none.
    pub fn afford(&self, steps: u64) -> Result<(), Error> {
        let is_refused = steps > self.left() || self.limits.cancel.is_cancelled();
        if is_refused { Err(self.out_of_work()) } else { Ok(()) }
    }

    /// Runs a part of the job that is refused if it passes `steps`, so that the rest can go on.
    pub fn with_at_most<T>(&mut self, steps: u64, part: impl FnOnce(&mut Self) -> T) -> T {
        let most = self.most.min(self.spent.saturating_add(steps));
        let mut share = Self { most, next_look: 0, ..self.clone() };
        let result = part(&mut share);
        self.spent = self.spent.max(share.spent.min(most));
        result
    }

    /// The error for this job meeting the limit on work.
    pub fn out_of_work(&self) -> Error {
        self.refuse(Limit::Work(self.limits.max_work))
    }

    /// Checks that the job may hold this many bytes in all.
    #[inline]
    pub fn fit(&self, bytes: u64) -> Result<(), Error> {
        if bytes > self.limits.max_memory {
            return Err(self.refuse(Limit::Memory(self.limits.max_memory)));
        }
        Ok(())
    }

    /// The limits on what is still to be done.
    pub fn limits_left(&self) -> Limits {
        Limits { max_work: self.limits.max_work.saturating_sub(self.spent), ..self.limits }
    }

    /// The error for a general solver meeting a limit.
    pub fn exceeded(&self, exceeded: Exceeded) -> Error {
        self.refuse(self.limits.met(exceeded))
    }

    /// The error for this job meeting `limit`.
    pub fn refuse(&self, limit: Limit) -> Error {
        Error::refused(self.job, limit)
    }
}

impl Meter for Budget {
    type Error = Error;

    #[inline]
    fn spend(&mut self, steps: u64) -> Result<(), Error> {
        Budget::spend(self, steps)
    }

    #[inline]
    fn fit(&self, bytes: u64) -> Result<(), Error> {
        Budget::fit(self, bytes)
    }
}

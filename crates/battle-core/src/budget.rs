//! Holds a job to its limits.

use battle_solve::meter::Meter;

use crate::{Error, Job, Limit, Limits};

/// Counts the work of one job, and checks its tables against the memory limit.
#[derive(Clone, Debug)]
pub struct Budget {
    job: Job,
    limits: Limits,
    spent: u64,
}

impl Budget {
    /// A budget of which nothing is spent, and whose refusals name `job`.
    pub fn new(job: Job, limits: &Limits) -> Self {
        Self { job, limits: *limits, spent: 0 }
    }

    /// Charges work. [`battle_solve::cost`] says how much.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(steps);
        if self.spent > self.limits.max_work {
            return Err(self.refuse(Limit::Work(self.limits.max_work)));
        }
        Ok(())
    }

    /// Checks that the job may hold this many bytes in all.
    #[inline]
    pub fn fit(&self, bytes: u64) -> Result<(), Error> {
        if bytes > self.limits.max_memory {
            return Err(self.refuse(Limit::Memory(self.limits.max_memory)));
        }
        Ok(())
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

//! Holds a job to its limits.

use dashu_int::UBig;

use crate::error::check_range;
use crate::{Error, Limit, Limits, MAX_LEVEL};

/// Counts the work of one job, and checks its tables against the memory limit.
#[derive(Clone, Debug)]
pub struct Budget {
    job: &'static str,
    limits: Limits,
    spent: u64,
}

impl Budget {
    /// `job` begins the refusal: "… needs more than the limit of …".
    pub fn new(job: &'static str, limits: &Limits) -> Self {
        Self { job, limits: *limits, spent: 0 }
    }

    /// Charges work. Callers weigh their operations so that a step is about a nanosecond.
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
        Error::too_large(self.job, limit)
    }
}

/// Refuses a level past [`MAX_LEVEL`].
pub fn check_level(level: u32) -> Result<u32, Error> {
    check_range("the level", level, 0..=MAX_LEVEL)
}

/// The memory that a number takes, with its heap block if it has one.
#[inline]
pub fn bytes_of(number: &UBig) -> u64 {
    let words = number.as_words().len();
    (size_of::<UBig>() + if words > 2 { 9 * words + 32 } else { 0 }) as u64
}

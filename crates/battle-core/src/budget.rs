//! Puts a job's name to the refusals of its meter.

use battle_solve::{Exceeded, Failure, Meter};

use crate::{Error, Job, Limit, Limits};

/// A [`Meter`] whose refusals say which job met which limit.
#[derive(Clone, Debug)]
pub struct Budget {
    job: Job,
    limits: Limits,
    meter: Meter,
}

impl Budget {
    /// A budget of which nothing is spent, and whose refusals name `job`.
    pub fn new(job: Job, limits: &Limits) -> Self {
        Self { job, limits: *limits, meter: Meter::new(&limits.for_solver()) }
    }

    /// Runs something that charges the meter itself.
    #[inline]
    pub fn metered<T>(&self, run: impl FnOnce(&Meter) -> Result<T, Exceeded>) -> Result<T, Error> {
        run(&self.meter).map_err(|exceeded| self.exceeded(exceeded))
    }

    /// Charges work. [`battle_solve::cost`] says how much.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Error> {
        self.metered(|meter| meter.spend(steps))
    }

    /// Checks that this much work is left, and charges none.
    pub fn afford(&self, steps: u64) -> Result<(), Error> {
        self.metered(|meter| meter.afford(steps))
    }

    /// Checks that the job may hold this many bytes in all.
    #[inline]
    pub fn fit(&self, bytes: u64) -> Result<(), Error> {
        self.metered(|meter| meter.fit(bytes))
    }

    /// The work that may still be charged.
    pub fn left(&self) -> u64 {
        self.meter.work_left()
    }

    /// Runs a part of the job that is refused if it passes `steps`, so that the rest can go on.
    pub fn with_at_most<T>(&mut self, steps: u64, part: impl FnOnce(&mut Self) -> T) -> T {
        let (before, steps, mut share) = (self.meter.spent(), steps.min(self.left()), self.clone());
        share.meter.set_limit(before.saturating_add(steps));
        let result = part(&mut share);
        self.meter.charge(steps.min(share.meter.spent() - before));
        result
    }

    /// The limits on what is still to be done.
    pub fn limits_left(&self) -> Limits {
        Limits { max_work: self.limits.max_work.saturating_sub(self.meter.spent()), ..self.limits }
    }

    /// The error for this job meeting the limit on work.
    pub fn out_of_work(&self) -> Error {
        self.exceeded(Exceeded::Work)
    }

    /// The error for a general solver meeting a limit.
    #[cold]
    pub fn exceeded(&self, exceeded: Exceeded) -> Error {
        self.refuse(self.limits.met(exceeded))
    }

    /// A general solver's result, with any limit that it met put in this job's words.
    pub fn worded<T>(&self, result: Result<T, Failure<Error>>) -> Result<T, Error> {
        result.map_err(|failure| match failure {
            Failure::Game(error) => error,
            Failure::Exceeded(exceeded) => self.exceeded(exceeded),
        })
    }

    /// The error for this job meeting `limit`.
    pub fn refuse(&self, limit: Limit) -> Error {
        Error::refused(self.job, limit)
    }
}

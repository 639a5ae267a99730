//! How whoever asks follows the work.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use battle_core::{Cancel, Error};
use serde::{Deserialize, Serialize};

/// Something said beside an answer.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Remark {
    /// Whether something may be wrong. If not, it is a note of what was done.
    pub is_warning: bool,
    /// What is said.
    pub message: String,
}

/// Follows a request as it is worked on. By default it does nothing.
pub trait Watcher: Sync {
    /// The token that stops the work, within a fraction of a second.
    fn cancel(&self) -> Cancel {
        Cancel::default()
    }

    /// The fighters have been read from these files. An error refuses the request.
    fn read(&self, _files: &[PathBuf]) -> Result<(), Error> {
        Ok(())
    }

    /// There is something to say. The answer has it too.
    fn remark(&self, _remark: &Remark) {}

    /// A stage begins that may take long, with `total` parts if that is known. Stages do not nest.
    fn begin(&self, _stage: &'static str, _total: Option<u64>) {}

    /// This many parts of the stage are done. It is called from any thread.
    fn advance(&self, _done: u64, _total: Option<u64>) {}

    /// The stage is over.
    fn end(&self) {}
}

/// Watches nothing.
#[derive(Clone, Copy, Debug)]
pub struct Unwatched;

impl Watcher for Unwatched {}

/// Only cancels.
impl Watcher for Cancel {
    fn cancel(&self) -> Cancel {
        *self
    }
}

impl dyn Watcher + '_ {
    /// Runs a stage whose length is not known beforehand.
    pub fn during<T>(&self, stage: &'static str, job: impl FnOnce() -> T) -> T {
        self.stepping(stage, None, |_| job())
    }

    /// Runs a stage that calls its argument after each part.
    pub(crate) fn stepping<T>(
        &self,
        stage: &'static str,
        total: Option<u64>,
        job: impl FnOnce(&(dyn Fn() + Sync)) -> T,
    ) -> T {
        let done = AtomicU64::new(0);
        self.begin(stage, total);
        let result = job(&|| self.advance(done.fetch_add(1, Ordering::Relaxed) + 1, total));
        self.end();
        result
    }

    /// Runs a stage that says how many of its parts are done, and how many there are.
    pub(crate) fn counting<T>(
        &self,
        stage: &'static str,
        job: impl FnOnce(&(dyn Fn(usize, usize) + Sync)) -> T,
    ) -> T {
        let count = |done, all| self.advance(done as u64, Some(all as u64));
        self.stepping(stage, Some(1), |_| job(&count))
    }
}

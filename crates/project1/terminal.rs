//! Follows a request on standard error.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use battle_core::Error;
use battle_query::{Cancel, Canceller, Remark, Watcher};

use crate::output::{check_not_among, note};
use crate::progress::Progress;

pub struct Terminal<'a> {
    /// The file that `-o` names, which must not be one that the battle is read from.
    output: Option<&'a Path>,
    progress: Mutex<Option<Progress>>,
    cancel: Cancel,
}

impl<'a> Terminal<'a> {
    pub fn new(output: Option<&'a Path>) -> Self {
        Self { output, progress: Mutex::default(), cancel: Cancel::default() }
    }

    /// Makes the first Ctrl-C cancel the work, and only a later one end the process.
    pub fn cancel_on_interrupt(&mut self) {
        const INTERRUPTED: i32 = 130;
        let (canceller, mut first) = (Canceller::new(), None);
        self.cancel = canceller.token();
        // Without a handler, Ctrl-C ends the process as it does for any command.
        let _ = ctrlc::set_handler(move || {
            canceller.cancel();
            // A parent such as `timeout` may pass one interrupt on twice.
            if first.get_or_insert_with(Instant::now).elapsed() > Duration::from_secs(1) {
                std::process::exit(INTERRUPTED);
            }
        });
    }

    fn progress(&self) -> MutexGuard<'_, Option<Progress>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher for Terminal<'_> {
    fn cancel(&self) -> Cancel {
        self.cancel
    }

    fn read(&self, files: &[PathBuf]) -> Result<(), Error> {
        self.output.map_or(Ok(()), |output| check_not_among(output, files))
    }

    fn remark(&self, Remark { is_warning, message }: &Remark) {
        note(format_args!("{}: {message}", if *is_warning { "warning" } else { "note" }));
    }

    fn begin(&self, stage: &'static str, total: Option<u64>) {
        *self.progress() = Some(Progress::start(stage, total));
    }

    fn advance(&self, done: u64, total: Option<u64>) {
        self.progress().iter().for_each(|progress| progress.advance(done, total));
    }

    fn end(&self) {
        *self.progress() = None;
    }
}

//! Runs the engine on a thread of its own, while the caller's waits without the GIL and watches for
//! Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use battle_query::{Cancel, Canceller, Failure};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors;

const LOOK_FOR_SIGNALS_EVERY: Duration = Duration::from_millis(50);

/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

static HOME_PROCESS: OnceLock<u32> = OnceLock::new();

/// Why a job has no result.
pub enum Mishap {
    Failed(Failure),
    Bug(String),
}

pub type Outcome<T> = Result<T, Mishap>;

pub fn note_home_process() {
    HOME_PROCESS.get_or_init(std::process::id);
}

/// The result of a job. If a signal's handler raises, the job is cancelled and left to wind down.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce(Cancel) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let (canceller, (sender, mut receiver)) = (Canceller::new(), sync_channel(1));
    let cancel = canceller.token();
    spawn(move || job(cancel), move |outcome| _ = sender.send(outcome))?;
    wait(py, &mut receiver)?.ok_or_else(|| PyRuntimeError::new_err("the engine gave no answer"))
}

/// Starts a job, whose outcome goes to `finish` even if it panics.
pub fn spawn<T: Send>(
    job: impl FnOnce() -> Result<T, Failure> + Send + 'static,
    finish: impl FnOnce(Outcome<T>) + Send + 'static,
) -> PyResult<()> {
    let work = || {
        finish(catch_unwind(AssertUnwindSafe(|| on_live_threads(job))).unwrap_or_else(|panic| {
            let words = panic.downcast_ref::<&str>().map(|words| words.to_string());
            Err(Mishap::Bug(words.or(panic.downcast_ref().cloned()).unwrap_or_default()))
        }));
    };
    std::thread::Builder::new().name("battletree".into()).stack_size(STACK_BYTES).spawn(work)?;
    Ok(())
}

/// A forked process, as `multiprocessing` makes, has rayon's global pool but none of its threads.
fn on_live_threads<T: Send>(job: impl FnOnce() -> Result<T, Failure> + Send) -> Outcome<T> {
    if HOME_PROCESS.get() == Some(&std::process::id()) {
        return job().map_err(Mishap::Failed);
    }
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.map_err(|error| Mishap::Bug(error.to_string()))?.install(job).map_err(Mishap::Failed)
}

/// The next thing that a job sends, or `None` once it has ended.
pub fn wait<T: Send>(py: Python<'_>, receiver: &mut Receiver<Outcome<T>>) -> PyResult<Option<T>> {
    loop {
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(LOOK_FOR_SIGNALS_EVERY)) {
            Ok(Ok(sent)) => return Ok(Some(sent)),
            Ok(Err(Mishap::Failed(failure))) => return Err(errors::raise(py, &failure)),
            Ok(Err(Mishap::Bug(words))) => {
                return Err(PyRuntimeError::new_err(format!(
                    "an internal error in battletree: {words}"
                )));
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
        }
    }
}

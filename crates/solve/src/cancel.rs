//! Stops a job from another thread.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

/// Counters that no [`Canceller`] has. They are never freed, which lets a [`Cancel`] be `Copy`, and
/// there are only as many as there have been cancellers at one time.
static SPARE: Mutex<Vec<&'static AtomicU64>> = Mutex::new(Vec::new());

/// Tells a job that it is no longer wanted. The default never does.
///
/// A cancelled job acts as if its work had run out: it is refused, or gives the bounds that it has
/// reached.
#[derive(Clone, Copy, Debug)]
pub struct Cancel {
    counter: &'static AtomicU64,
    /// What the counter holds for as long as the job is wanted.
    generation: u64,
}

impl Cancel {
    /// Whether its [`Canceller`] has cancelled, or is gone.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.counter.load(Ordering::Relaxed) != self.generation
    }
}

impl Default for Cancel {
    fn default() -> Self {
        static NEVER: AtomicU64 = AtomicU64::new(0);
        Self { counter: &NEVER, generation: 0 }
    }
}

impl PartialEq for Cancel {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.counter, other.counter) && self.generation == other.generation
    }
}

impl Eq for Cancel {}

/// Cancels the jobs that have its [token](Self::token), when told to or when it is dropped.
///
/// ```
/// let canceller = battle_solve::Canceller::new();
/// let token = canceller.token();
/// assert!(!token.is_cancelled());
/// drop(canceller);
///
/// let next = battle_solve::Canceller::new();
/// assert!(token.is_cancelled() && !next.token().is_cancelled());
/// ```
#[derive(Debug)]
pub struct Canceller(Cancel);

impl Canceller {
    /// One that has not cancelled.
    pub fn new() -> Self {
        let spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let counter = spare.unwrap_or_else(|| Box::leak(Box::default()));
        Self(Cancel { counter, generation: counter.load(Ordering::Relaxed) })
    }

    /// What to give a job.
    pub fn token(&self) -> Cancel {
        self.0
    }

    /// Cancels for good.
    pub fn cancel(&self) {
        self.0.counter.store(self.0.generation + 1, Ordering::Relaxed);
    }
}

impl Default for Canceller {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for Canceller {
    fn drop(&mut self) {
        self.cancel();
        SPARE.lock().unwrap_or_else(PoisonError::into_inner).push(self.0.counter);
    }
}

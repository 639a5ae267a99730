//! Stops the game as the terminal's own Ctrl-Z would.
//!
//! That takes a real SIGTSTP, which unlike SIGSTOP is dropped where no shell could continue the
//! job. A handler would replace its effect for good, so the signal is blocked and waited for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, LazyLock};
use std::{io, thread};

use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::unistd::{getpgrp, getpid};
use signal_hook::consts::SIGTERM;

static IS_STOPPED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A SIGTSTP that arrived. Until this is dropped no thread waits for the next, so none can take
/// the one that is meant to stop the game.
pub struct StopRequest {
    _holds_waiter: Sender<()>,
}

/// Runs `react` in place of stopping at each SIGTSTP. Call this before any thread is started,
/// and [`take_sigterm`] after the last: threads inherit the blocked signals.
pub fn watch(react: impl Fn(StopRequest) + Send + 'static) -> io::Result<()> {
    // A stopped game has saved and given the terminal back. Taking it again to end in the usual
    // way would only stop the game once more, and `kill %1` would do nothing.
    signal_hook::flag::register_conditional_default(SIGTERM, Arc::clone(&IS_STOPPED))?;
    (Signal::SIGTSTP | Signal::SIGTERM).thread_block()?;
    thread::spawn(move || {
        while SigSet::from(Signal::SIGTSTP).wait().is_ok() {
            let (sender, dropped) = mpsc::channel();
            react(StopRequest { _holds_waiter: sender });
            let _ = dropped.recv();
        }
    });
    Ok(())
}

/// Makes this the one thread that SIGTERM interrupts, so that it cannot run on after a stop.
pub fn take_sigterm() -> io::Result<()> {
    Ok(SigSet::from(Signal::SIGTERM).thread_unblock()?)
}

/// Does what Ctrl-Z would, were the terminal not in raw mode.
pub fn request_stop() {
    let _ = kill(getpid(), Signal::SIGTSTP);
}

impl StopRequest {
    /// Stops the whole job, since a shell waits for a wrapper such as a script too, and returns
    /// once it is continued.
    pub fn grant(self) -> io::Result<()> {
        let signal = SigSet::from(Signal::SIGTSTP);
        IS_STOPPED.store(true, Ordering::SeqCst);
        signal.thread_unblock()?;
        killpg(getpgrp(), Signal::SIGTSTP)?;
        signal.thread_block()?;
        IS_STOPPED.store(false, Ordering::SeqCst);
        Ok(())
    }
}

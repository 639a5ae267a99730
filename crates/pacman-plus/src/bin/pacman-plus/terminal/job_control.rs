//! Stops the game as the terminal's own Ctrl-Z would.
//!
//! That takes a real SIGTSTP, which unlike SIGSTOP is dropped where no shell could continue the
//! job. A handler would replace its effect for good, so the signal is blocked and waited for.

use std::{io, thread};

use nix::sys::signal::{SigSet, Signal, killpg};
use nix::unistd::getpgrp;

/// Runs `react` in place of stopping at each SIGTSTP. Call this before any thread is started, as
/// threads inherit the block.
pub fn on_stop_request(react: impl Fn() + Send + 'static) -> io::Result<()> {
    let request = SigSet::from(Signal::SIGTSTP);
    request.thread_block()?;
    thread::spawn(move || {
        while request.wait().is_ok() {
            react();
        }
    });
    Ok(())
}

/// Stops the whole job, since a shell waits for a wrapper such as a script too, and returns once
/// it is continued. Call this on the main thread, which is offered a signal first.
pub fn stop() -> io::Result<()> {
    let request = SigSet::from(Signal::SIGTSTP);
    request.thread_unblock()?;
    killpg(getpgrp(), Signal::SIGTSTP)?;
    Ok(request.thread_block()?)
}

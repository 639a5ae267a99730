//! What a Unix terminal does besides sending keys: it suspends, and it hangs up.

use std::{io, thread};

use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::unistd::{getpgrp, getpid};
use ratatui::crossterm::terminal::is_raw_mode_enabled;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::modes;

/// Does what Ctrl-Z would, were the terminal not in raw mode.
pub fn request_suspend() -> io::Result<()> {
    Ok(kill(getpid(), Signal::SIGTSTP)?)
}

/// Gives the screen back for as long as a SIGTSTP stops the game. A handler would replace the
/// signal's own effect for good, so it is blocked and waited for. Call this before any thread is
/// started, as threads inherit the block.
pub fn watch_suspend() -> io::Result<()> {
    let signal = SigSet::from(Signal::SIGTSTP);
    signal.thread_block()?;
    thread::spawn(move || while signal.wait().is_ok() && suspend(signal).is_ok() {});
    Ok(())
}

fn suspend(signal: SigSet) -> io::Result<()> {
    let _no_frames = io::stdout().lock();
    let is_on_screen = is_raw_mode_enabled()?;
    if is_on_screen {
        modes::restore();
    }
    signal.thread_unblock()?;
    // The whole job, since a shell waits for a wrapper such as a script too. Unlike SIGSTOP, this
    // is dropped where no shell could continue the job.
    killpg(getpgrp(), Signal::SIGTSTP)?;
    signal.thread_block()?;
    if is_on_screen {
        modes::enter()?;
    }
    // As after a resize, everything is drawn again.
    Ok(kill(getpid(), Signal::SIGWINCH)?)
}

/// Sends the SIGHUP that a closing terminal may not, without which reading keys would spin on the
/// end of the input for ever.
pub fn watch_hangup() {
    thread::spawn(|| {
        let keyboard = io::stdin();
        // A hangup is reported even though no event is asked for.
        let mut hangup = [PollFd::new(&keyboard, PollFlags::empty())];
        if retry_on_intr(|| poll(&mut hangup, None)).is_ok()
            && hangup[0].revents().contains(PollFlags::HUP)
        {
            let _ = kill(getpid(), Signal::SIGHUP);
        }
    });
}

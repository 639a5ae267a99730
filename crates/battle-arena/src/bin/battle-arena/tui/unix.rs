//! What a Unix terminal does besides sending keys: it suspends, and it hangs up.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use nix::sys::signal::{SigSet, Signal, kill, killpg};
use nix::unistd::{getpgrp, getpid};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use signal_hook::consts::SIGTERM;
use signal_hook::flag::register_conditional_default;

use super::modes;

/// Gives the screen back for as long as Ctrl-Z or a SIGTSTP stops the game.
pub struct Suspender {
    /// One for each SIGTSTP. Until it is dropped no thread waits for the next, so none can take
    /// the one that is meant to stop the game.
    requests: Receiver<Sender<()>>,
    /// The game is waiting for a request of its own, and needs no waking.
    is_expecting: Arc<AtomicBool>,
    is_stopped: Arc<AtomicBool>,
}

impl Suspender {
    /// A handler would replace the effect of SIGTSTP for good, so it is blocked and waited for.
    /// All other threads must come from `start_threads`, so that they leave it and SIGTERM alone.
    pub fn start(start_threads: impl FnOnce() -> io::Result<()>) -> io::Result<Self> {
        let is_stopped = Arc::default();
        // A suspended game must die of `kill %1` before it reaches for the screen, which would
        // stop it again.
        register_conditional_default(SIGTERM, Arc::clone(&is_stopped))?;
        (Signal::SIGTSTP | Signal::SIGTERM).thread_block()?;
        let (to_game, requests) = mpsc::channel();
        let is_expecting = Arc::<AtomicBool>::default();
        let is_awake = Arc::clone(&is_expecting);
        thread::spawn(move || {
            while SigSet::from(Signal::SIGTSTP).wait().is_ok() {
                let (request, served) = mpsc::channel();
                let was_awake = is_awake.swap(false, Ordering::SeqCst);
                let _ = to_game.send(request);
                // Only a key or a resize wakes the game, and a needless resize can hold up a key.
                if !was_awake {
                    let _ = kill(getpid(), Signal::SIGWINCH);
                }
                let _ = served.recv();
            }
        });
        start_threads()?;
        SigSet::from(Signal::SIGTERM).thread_unblock()?;
        Ok(Self { requests, is_expecting, is_stopped })
    }

    /// Does what Ctrl-Z would, were the terminal not in raw mode.
    pub fn suspend(&self) -> io::Result<()> {
        self.is_expecting.store(true, Ordering::SeqCst);
        kill(getpid(), Signal::SIGTSTP)?;
        self.stop(self.requests.recv().map_err(io::Error::other)?)
    }

    /// Suspends the game if another program has asked for that, and says whether it had.
    pub fn suspend_if_asked(&self) -> io::Result<bool> {
        self.requests.try_recv().map_or(Ok(false), |request| self.stop(request).map(|()| true))
    }

    /// Returns, with a blank screen, once the game is continued.
    fn stop(&self, _request: Sender<()>) -> io::Result<()> {
        modes::restore();
        let signal = SigSet::from(Signal::SIGTSTP);
        self.is_stopped.store(true, Ordering::SeqCst);
        signal.thread_unblock()?;
        // The whole job, since a shell waits for a wrapper such as a script too. Unlike SIGSTOP,
        // this is dropped where no shell could continue the job.
        killpg(getpgrp(), Signal::SIGTSTP)?;
        signal.thread_block()?;
        self.is_stopped.store(false, Ordering::SeqCst);
        modes::enter()
    }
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

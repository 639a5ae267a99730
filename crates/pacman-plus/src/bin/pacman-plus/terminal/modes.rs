//! Switches the terminal into game mode, and back on every way out.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};

static IN_GAME_MODE: AtomicBool = AtomicBool::new(false);

pub struct Guard(());

impl Guard {
    pub fn enter() -> io::Result<Self> {
        // The hook runs before the message is printed, which would vanish with the game's screen.
        let print_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            print_panic(panic);
        }));
        let guard = Self(());
        enter()?;
        Ok(guard)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        restore();
    }
}

/// Gives the terminal back and stops the process, as Ctrl-Z does. Returns when it is continued.
#[cfg(unix)]
pub fn suspend(request: super::job_control::StopRequest) -> io::Result<()> {
    restore();
    request.grant()?;
    enter()
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    IN_GAME_MODE.store(true, Ordering::SeqCst);
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)
}

/// Errors are dropped: they mean that there is no terminal left to restore.
fn restore() {
    if IN_GAME_MODE.swap(false, Ordering::SeqCst) {
        let _ = execute!(io::stdout(), style::ResetColor, LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}

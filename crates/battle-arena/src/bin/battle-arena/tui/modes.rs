//! Switches the terminal to the full screen, and back.

use std::io;

use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};

/// Runs `body` on the alternate screen in raw mode, and puts the terminal back however it ends.
pub fn on_full_screen(body: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
    let result = enter().and_then(|()| body());
    restore();
    result
}

pub fn enter() -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    terminal::enable_raw_mode()?;
    execute!(stdout, EnterAlternateScreen)
}

/// Each step is tried even if the terminal has gone, and there is nobody to tell if it has.
pub fn restore() {
    let mut stdout = io::stdout().lock();
    let _ = terminal::disable_raw_mode();
    let _ = execute!(stdout, style::ResetColor, LeaveAlternateScreen, cursor::Show);
}

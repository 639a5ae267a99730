//! The full-screen interface. Only this file touches the terminal; the rest turns keys into state
//! and state into cells.

mod app;
mod arena;
mod arena_view;
mod art;
mod setup;
mod setup_view;
#[cfg(test)]
mod tests;
mod view;

use std::io::{self, Write};
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, style};

use crate::exit;
use crate::session::Session;
use app::App;

/// The length of one step of an animation or a pause.
const TICK: Duration = Duration::from_millis(40);

pub fn run(session: Session) -> io::Result<()> {
    let mut app = App::new(session);
    exit::on_signal(|| {
        // Holding the lock keeps a frame from being drawn after the screen is put back.
        let stdout = io::stdout().lock();
        restore();
        stdout
    })?;
    on_full_screen(|| play(&mut app))?;
    app.farewell().map_or(Ok(()), |farewell| writeln!(io::stdout(), "{farewell}"))
}

/// Runs `body` on the alternate screen in raw mode, and puts the terminal back however it ends.
fn on_full_screen(body: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report(panic);
    }));
    let result = terminal::enable_raw_mode()
        .and_then(|()| execute!(io::stdout(), EnterAlternateScreen))
        .and_then(|()| body());
    restore();
    result
}

/// Each step is tried even if the terminal has gone, and there is nobody to tell if it has.
fn restore() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(io::stdout(), style::ResetColor, LeaveAlternateScreen, cursor::Show);
}

fn play(app: &mut App) -> io::Result<()> {
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let mut terminal = Terminal::new(CrosstermBackend::new(io::stdout()))?;
    while !app.has_quit {
        terminal.draw(|frame| view::draw(frame, app, colour))?;
        if app.is_moving() && !event::poll(TICK)? {
            app.tick();
        } else if let Event::Key(key) = event::read()? {
            app.press(key);
        }
    }
    Ok(())
}

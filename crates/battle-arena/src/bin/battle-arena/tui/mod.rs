//! The full-screen interface. Only this file, `modes` and `unix` touch the terminal; the rest
//! turns keys into state and state into cells.

mod app;
mod arena;
mod arena_view;
mod art;
mod keys;
mod modes;
mod setup;
mod setup_view;
#[cfg(test)]
mod tests;
#[cfg(unix)]
mod unix;
mod view;
mod widgets;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::layout::Rect;

use crate::exit;
use crate::session::Session;
use app::App;

/// The length of one step of an animation or a pause.
const TICK: Duration = Duration::from_millis(40);

pub fn run(session: Session) -> io::Result<()> {
    let mut app = App::new(session);
    #[cfg(unix)]
    unix::watch_suspend()?;
    exit::on_signal(|| {
        // Holding the lock keeps a frame from being drawn after the screen is put back.
        let stdout = io::stdout().lock();
        modes::restore();
        stdout
    })?;
    #[cfg(unix)]
    unix::watch_hangup();
    modes::on_full_screen(|| play(&mut app))?;
    app.farewell().map_or(Ok(()), |farewell| writeln!(io::stdout(), "{farewell}"))
}

fn play(app: &mut App) -> io::Result<()> {
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    // Dropping a `Terminal` panics if the window has closed, and `modes` shows the cursor anyway.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
    while !app.has_quit {
        // Under the lock, a signal cannot give the screen back in the middle of a frame.
        let stdout = io::stdout().lock();
        terminal.draw(|frame| view::draw(frame, app, colour))?;
        drop(stdout);
        if app.is_moving() && !event::poll(TICK)? {
            app.tick();
            continue;
        }
        match event::read()? {
            #[cfg(unix)]
            Event::Key(key) if keys::is_control(key) && key.code.is_char('z') => {
                unix::request_suspend()?
            }
            Event::Key(key) => app.press(key),
            // This redraws every cell, which a return from Ctrl-Z needs even at the same size.
            Event::Resize(width, height) => terminal.resize(Rect::new(0, 0, width, height))?,
            _ => {}
        }
    }
    Ok(())
}

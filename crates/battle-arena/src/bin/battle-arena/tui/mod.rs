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

use crate::exit;
use crate::session::Session;
use app::App;

/// The length of one step of an animation or a pause.
const TICK: Duration = Duration::from_millis(40);

pub fn run(session: Session) -> io::Result<()> {
    let mut app = App::new(session);
    play(&mut app)?;
    app.farewell().map_or(Ok(()), |farewell| writeln!(io::stdout(), "{farewell}"))
}

#[cfg(unix)]
fn play(app: &mut App) -> io::Result<()> {
    let suspender = unix::Suspender::start(|| {
        restore_on_signal()?;
        unix::watch_hangup();
        Ok(())
    })?;
    modes::on_full_screen(|| event_loop(app, &suspender))
}

#[cfg(not(unix))]
fn play(app: &mut App) -> io::Result<()> {
    restore_on_signal()?;
    modes::on_full_screen(|| event_loop(app))
}

fn restore_on_signal() -> io::Result<()> {
    exit::on_signal(|| {
        // Holding the lock keeps a frame from being drawn after the screen is put back.
        let stdout = io::stdout().lock();
        modes::restore();
        stdout
    })
}

fn event_loop(app: &mut App, #[cfg(unix)] suspender: &unix::Suspender) -> io::Result<()> {
    let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    // Dropping a `Terminal` panics if the window has closed, and `modes` shows the cursor anyway.
    let mut terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
    while !app.has_quit {
        #[cfg(unix)]
        if suspender.suspend_if_asked()? {
            repaint(&mut terminal)?;
        }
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
                suspender.suspend()?;
                repaint(&mut terminal)?;
            }
            Event::Key(key) => app.press(key),
            _ => {}
        }
    }
    Ok(())
}

/// Makes the next frame draw every cell, as a resize does even at the same size.
#[cfg(unix)]
fn repaint(terminal: &mut Terminal<CrosstermBackend<io::Stdout>>) -> io::Result<()> {
    let area = terminal.size()?.into();
    terminal.resize(area)
}

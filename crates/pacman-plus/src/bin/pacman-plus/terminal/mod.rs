//! The terminal, and the loop that runs a [`Scene`] in it.

mod input;
#[cfg(unix)]
mod job_control;
mod modes;
#[cfg(all(test, unix))]
mod tests;

use std::io::{self, BufWriter, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::view::{self, Theme};
use input::Input;
pub use input::{Ending, Key};

/// Something interactive that fills the screen. It knows nothing of real terminals or clocks.
pub trait Scene {
    fn key(&mut self, key: Key);
    /// How long until the next [`Scene::tick`], or None to sleep until a key is pressed.
    fn delay(&self) -> Option<Duration>;
    fn tick(&mut self);
    /// Stops the action, because the player cannot see it.
    fn pause(&mut self);
    fn is_done(&self) -> bool;
    /// Called once, however the scene ends, and before the terminal is given back.
    fn close(&mut self) {}
    /// The smallest terminal that it can be drawn in just now.
    fn size(&self) -> Size;
    fn theme(&self) -> Theme;
    fn draw(&self, buffer: &mut Buffer);
}

pub fn require(cure: &str) -> Result<(), String> {
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        Err(format!("the game needs a terminal for its input and output; {cure}"))
    } else if std::env::var_os("TERM").is_some_and(|term| term == "dumb") {
        Err(format!("the game needs a terminal that can move its cursor, not TERM=dumb; {cure}"))
    } else {
        Ok(())
    }
}

/// Takes over the terminal until the scene is done or a signal ends it.
pub fn run(scene: &mut dyn Scene) -> io::Result<Ending> {
    let (sender, inputs) = mpsc::channel();
    input::watch_signals(&sender)?;
    let _modes = modes::Guard::enter()?;
    input::watch_keyboard(sender);
    #[cfg(unix)]
    job_control::take_sigterm()?;
    let ending = event_loop(scene, &inputs);
    scene.close();
    ending
}

fn event_loop(scene: &mut dyn Scene, inputs: &Receiver<Input>) -> io::Result<Ending> {
    // Dropping a `Terminal` panics if the terminal is gone, and the guard shows the cursor anyway.
    let backend = CrosstermBackend::new(BufWriter::new(io::stdout()));
    let mut terminal = ManuallyDrop::new(Terminal::new(backend)?);
    let mut next_tick: Option<Instant> = None;
    while !scene.is_done() {
        let mut visible = true;
        terminal.draw(|frame| visible = render(scene, frame.buffer_mut()))?;
        next_tick = scene.delay().map(|delay| next_tick.unwrap_or(Instant::now() + delay));
        let input = match next_tick {
            Some(due) => inputs.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => inputs.recv().map_err(Into::into),
        };
        match input {
            Err(RecvTimeoutError::Timeout) => {
                scene.tick();
                next_tick = None;
            }
            Err(RecvTimeoutError::Disconnected) => break,
            Ok(Input::End(ending)) => return Ok(ending),
            Ok(Input::Key(key)) if visible => scene.key(key),
            Ok(Input::Key(key)) if key.letter() == Some('q') => break,
            Ok(Input::Key(_)) => {}
            // Even a resize that ends at the old size may have cost the screen its contents.
            Ok(Input::Repaint) => repaint(&mut terminal)?,
            #[cfg(unix)]
            Ok(Input::Suspend(request)) => {
                scene.pause();
                modes::suspend(request)?;
                repaint(&mut terminal)?;
            }
        }
    }
    Ok(Ending::Quit)
}

/// Makes the next frame draw every cell. `Terminal::clear` would ask the terminal where its cursor
/// is, and the keyboard thread would take the answer.
fn repaint<B: Backend>(terminal: &mut Terminal<B>) -> Result<(), B::Error> {
    let area = terminal.size()?.into();
    terminal.resize(area)
}

/// Draws the scene and returns true, or pauses it and says that it does not fit.
pub fn render(scene: &mut dyn Scene, buffer: &mut Buffer) -> bool {
    let needed = scene.size();
    let fits = buffer.area.width >= needed.width && buffer.area.height >= needed.height;
    if fits {
        scene.draw(buffer);
    } else {
        scene.pause();
        view::too_small(buffer, needed);
    }
    scene.theme().finish(buffer);
    fits
}

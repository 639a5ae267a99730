//! Keys and signals, gathered by threads that block, so that an idle game uses no processor time.

use std::sync::mpsc::Sender;
use std::{io, thread};

use pacman_plus::Direction;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

#[cfg(unix)]
use super::job_control;

/// Why a scene ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Quit,
    Signal(u8),
}

const HANGUP: Ending = Ending::Signal(1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Arrow(Direction),
    Char(char),
    Enter,
    Escape,
    Backspace,
}

impl Key {
    /// The character in lower case, so that Caps Lock changes nothing.
    pub fn letter(self) -> Option<char> {
        if let Self::Char(c) = self { Some(c.to_ascii_lowercase()) } else { None }
    }

    pub fn direction(self) -> Option<Direction> {
        match (self, self.letter()) {
            (Self::Arrow(direction), _) => Some(direction),
            (_, Some('w')) => Some(Direction::Up),
            (_, Some('a')) => Some(Direction::Left),
            (_, Some('s')) => Some(Direction::Down),
            (_, Some('d')) => Some(Direction::Right),
            _ => None,
        }
    }

    pub fn confirms(self) -> bool {
        matches!(self, Self::Enter | Self::Char(' '))
    }

    pub fn goes_back(self) -> bool {
        self == Self::Escape || self.letter() == Some('q')
    }
}

pub enum Input {
    Key(Key),
    Repaint,
    #[cfg(unix)]
    Suspend(job_control::StopRequest),
    End(Ending),
}

pub fn watch_keyboard(sender: Sender<Input>) {
    thread::spawn(move || {
        while let Ok(event) = event::read() {
            let input = match event {
                Event::Key(key) if key.kind != KeyEventKind::Release => translate(key),
                Event::Resize(..) => Some(Input::Repaint),
                _ => None,
            };
            if input.is_some_and(|input| sender.send(input).is_err()) {
                return;
            }
        }
        let _ = sender.send(Input::End(HANGUP));
    });
}

fn translate(event: KeyEvent) -> Option<Input> {
    // Windows reports AltGr, with which many letters are typed, as Ctrl and Alt.
    let control = event.modifiers.contains(KeyModifiers::CONTROL)
        && !event.modifiers.contains(KeyModifiers::ALT);
    Some(Input::Key(match event.code {
        KeyCode::Char('c') if control => return Some(Input::End(Ending::Quit)),
        KeyCode::Char('l') if control => return Some(Input::Repaint),
        #[cfg(unix)]
        KeyCode::Char('z') if control => {
            job_control::request_stop();
            return None;
        }
        KeyCode::Char('h') if control => Key::Backspace,
        KeyCode::Char('j') if control => Key::Enter,
        KeyCode::Char(c) if !control => Key::Char(c),
        KeyCode::Up => Key::Arrow(Direction::Up),
        KeyCode::Left => Key::Arrow(Direction::Left),
        KeyCode::Down => Key::Arrow(Direction::Down),
        KeyCode::Right => Key::Arrow(Direction::Right),
        KeyCode::Enter => Key::Enter,
        KeyCode::Esc => Key::Escape,
        KeyCode::Backspace => Key::Backspace,
        _ => return None,
    }))
}

#[cfg(unix)]
pub fn watch_signals(sender: &Sender<Input>) -> io::Result<()> {
    let to_game = sender.clone();
    job_control::watch(move |request| drop(to_game.send(Input::Suspend(request))))?;
    watch_endings(sender)
}

#[cfg(unix)]
fn watch_endings(sender: &Sender<Input>) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let to_game = sender.clone();
    thread::spawn(move || {
        for signal in &mut signals {
            let _ = to_game.send(Input::End(Ending::Signal(signal as u8)));
        }
    });

    // A terminal can close without a SIGHUP reaching us, and the keyboard thread would then spin
    // on the end of its input for ever. Polling for no events waits for just the hangup.
    let to_game = sender.clone();
    thread::spawn(move || {
        let stdin = io::stdin();
        let mut watched = [PollFd::new(&stdin, PollFlags::empty())];
        while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
        if watched[0].revents().contains(PollFlags::HUP) {
            let _ = to_game.send(Input::End(HANGUP));
        }
    });
    Ok(())
}

#[cfg(not(unix))]
pub fn watch_signals(_: &Sender<Input>) -> io::Result<()> {
    Ok(())
}

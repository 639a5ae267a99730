//! Which screen is up, and the keys that work on all of them.

use ratatui::crossterm::event::{KeyCode, KeyEvent};

use super::arena::Arena;
use super::keys::{self, Go};
use super::setup::{Draft, NameField};
use crate::session::Session;
use crate::words;

pub enum Screen {
    Name(NameField),
    Draft(Draft),
    Arena(Box<Arena>),
}

pub struct App {
    pub session: Session,
    pub screen: Screen,
    pub has_quit: bool,
    /// The window is too small to show the game, so the game waits.
    pub is_hidden: bool,
    /// How to replay the latest game.
    replay: Option<String>,
}

impl App {
    pub fn new(session: Session) -> Self {
        Self {
            session,
            screen: Screen::Name(NameField::default()),
            has_quit: false,
            is_hidden: false,
            replay: None,
        }
    }

    pub fn press(&mut self, key: KeyEvent) {
        if key.is_release() {
            return;
        }
        let is_control = keys::is_control(key);
        let code = match key.code {
            KeyCode::Char('c' | 'd') if is_control => return self.go(Go::Quit),
            _ if self.is_hidden => return,
            KeyCode::Char('h') if is_control => KeyCode::Backspace,
            KeyCode::Char('j') if is_control => KeyCode::Enter,
            _ if is_control => return,
            code => code,
        };
        let command = match code {
            KeyCode::Char(' ') => KeyCode::Enter,
            KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
            code => code,
        };
        let next = match &mut self.screen {
            Screen::Name(field) => field.press(code, &mut self.session),
            _ if command == KeyCode::Char('q') => Some(Go::Quit),
            Screen::Draft(draft) => draft.press(command, &mut self.session),
            Screen::Arena(arena) => arena.press(command, &mut self.session),
        };
        if let Some(next) = next {
            self.go(next);
        }
    }

    /// Whether the screen will change without a key.
    pub fn is_moving(&self) -> bool {
        !self.is_hidden && matches!(&self.screen, Screen::Arena(arena) if arena.is_moving())
    }

    pub fn tick(&mut self) {
        if let Screen::Arena(arena) = &mut self.screen {
            arena.tick(&mut self.session);
        }
    }

    /// What is left in the terminal afterwards, if a game was started.
    pub fn farewell(&self) -> Option<String> {
        self.replay.as_ref().map(|replay| format!("{}. {replay}", self.session.score()))
    }

    fn go(&mut self, next: Go) {
        match (next, self.session.fixed_team.clone()) {
            (Go::Quit, _) => self.has_quit = true,
            (Go::Battle(team), _) | (Go::NewGame, Some(team)) => {
                let game = self.session.start(team);
                self.replay = Some(words::replay(&game));
                self.screen = Screen::Arena(Box::new(Arena::new(game)));
            }
            (Go::NewGame, None) => self.screen = Screen::Draft(Draft::default()),
        }
    }
}

//! What each key does on each screen.

use pacman_plus::Direction;
use unicode_width::UnicodeWidthStr;

use super::{App, Naming, Screen};
use crate::files::Graphics;
use crate::terminal::Key;
use crate::text::is_printable;
use crate::view::{HELP_PAGES, NAME_COLUMNS};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MenuItem {
    Continue,
    NewGame,
    Help,
    Scores,
    Settings,
    Quit,
}

pub(super) const MENU: [(MenuItem, &str); 6] = [
    (MenuItem::Continue, "Continue"),
    (MenuItem::NewGame, "New game"),
    (MenuItem::Help, "How to play"),
    (MenuItem::Scores, "High scores"),
    (MenuItem::Settings, "Settings"),
    (MenuItem::Quit, "Quit"),
];

/// A choice in a dialog.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Resume,
    OpenMenu,
    ReplaceGame,
    PlayAgain,
    Quit,
}

pub(super) type Choices = [(Action, &'static str)];

pub(super) const PAUSE: &Choices =
    &[(Action::Resume, "Resume"), (Action::OpenMenu, "Main menu"), (Action::Quit, "Quit")];
pub(super) const CONFIRM_NEW_GAME: &Choices =
    &[(Action::OpenMenu, "Keep it, go back"), (Action::ReplaceGame, "Replace it")];
pub(super) const GAME_OVER: &Choices =
    &[(Action::PlayAgain, "Play again"), (Action::OpenMenu, "Main menu"), (Action::Quit, "Quit")];
pub(super) const GRAPHICS: [Graphics; 3] = [Graphics::Auto, Graphics::Emoji, Graphics::Ascii];

/// The row that is selected after a key, in a list that wraps round.
fn moved(row: usize, rows: usize, key: Key) -> usize {
    match key.direction() {
        Some(Direction::Up) => (row + rows - 1) % rows,
        Some(Direction::Down) => (row + 1) % rows,
        _ => row,
    }
}

impl App {
    pub(super) fn handle(&mut self, key: Key) {
        let quits = key.letter() == Some('q');
        let pauses = key == Key::Escape || key.letter() == Some('p');
        let leaves = key.goes_back() || key.confirms();
        match self.screen.clone() {
            Screen::Menu(_) | Screen::Game | Screen::Pause(_) | Screen::GameOver(_) if quits => {
                self.done = true;
            }
            Screen::Menu(row) => self.menu_key(row, key),
            Screen::Game => self.game_key(key, pauses),
            Screen::Pause(_) if pauses => self.resume_game(),
            Screen::Pause(row) => self.dialog_key(PAUSE, Screen::Pause, row, key),
            Screen::ConfirmNewGame(_) | Screen::GameOver(_) if key.goes_back() => self.open_menu(),
            Screen::ConfirmNewGame(row) => {
                self.dialog_key(CONFIRM_NEW_GAME, Screen::ConfirmNewGame, row, key);
            }
            Screen::GameOver(row) => self.dialog_key(GAME_OVER, Screen::GameOver, row, key),
            Screen::Naming(naming) => self.naming_key(naming, key),
            Screen::Help(page) => self.help_key(page, key),
            Screen::Scores { .. } if leaves && self.play.as_ref().is_some_and(|p| p.is_over()) => {
                self.open_menu();
            }
            Screen::Scores { .. } if leaves => {
                self.screen = Screen::Menu(MenuItem::Scores as usize)
            }
            Screen::Scores { .. } => {}
            Screen::Settings if leaves => self.screen = Screen::Menu(MenuItem::Settings as usize),
            Screen::Settings => self.settings_key(key),
        }
    }

    fn menu_key(&mut self, row: usize, key: Key) {
        if !key.confirms() {
            let mut row = moved(row, MENU.len(), key);
            if MENU[row].0 == MenuItem::Continue && self.resumable().is_none() {
                row = moved(row, MENU.len(), key);
            }
            self.screen = Screen::Menu(row);
            return;
        }
        match MENU[row].0 {
            MenuItem::Continue => self.continue_game(),
            // A game in which nothing has happened yet is not worth a question.
            MenuItem::NewGame if self.resumable().is_some_and(|game| game.turn() > 0) => {
                self.screen = Screen::ConfirmNewGame(0);
            }
            MenuItem::NewGame => self.start_new_game(true),
            MenuItem::Help => self.screen = Screen::Help(0),
            MenuItem::Scores => {
                self.scores.refresh(&mut self.store);
                self.screen = Screen::Scores { highlight: None };
            }
            MenuItem::Settings => self.screen = Screen::Settings,
            MenuItem::Quit => self.done = true,
        }
    }

    fn game_key(&mut self, key: Key, pauses: bool) {
        let waiting = self.play.as_ref().is_some_and(|play| play.delay().is_none());
        if key.direction().is_some() || (key.confirms() && waiting) {
            self.steer(key.direction());
        } else if pauses || key == Key::Char(' ') {
            self.pause_game();
        }
    }

    fn dialog_key(&mut self, choices: &Choices, screen: fn(usize) -> Screen, row: usize, key: Key) {
        if !key.confirms() {
            self.screen = screen(moved(row, choices.len(), key));
            return;
        }
        match choices[row].0 {
            Action::Resume => self.resume_game(),
            Action::OpenMenu => self.open_menu(),
            Action::ReplaceGame => self.start_new_game(true),
            Action::PlayAgain => self.start_new_game(false),
            Action::Quit => self.done = true,
        }
    }

    fn naming_key(&mut self, mut naming: Naming, key: Key) {
        match key {
            Key::Enter | Key::Escape => return self.finish_naming(&naming),
            Key::Backspace => drop(naming.typed.pop()),
            Key::Char(c) if is_printable(c) => {
                let longer = format!("{}{c}", naming.typed);
                // Combining marks take no columns, so they need a limit of their own.
                if longer.width() <= NAME_COLUMNS && longer.chars().count() <= 4 * NAME_COLUMNS {
                    naming.typed = longer;
                }
            }
            _ => {}
        }
        self.screen = Screen::Naming(naming);
    }

    fn help_key(&mut self, page: usize, key: Key) {
        let last = HELP_PAGES - 1;
        self.screen = match key.direction() {
            _ if key.goes_back() || (key.confirms() && page == last) => {
                Screen::Menu(MenuItem::Help as usize)
            }
            Some(Direction::Left | Direction::Up) => Screen::Help(page.saturating_sub(1)),
            Some(_) => Screen::Help((page + 1).min(last)),
            None => Screen::Help(page + usize::from(key.confirms())),
        };
    }

    fn settings_key(&mut self, key: Key) {
        let row = GRAPHICS.iter().position(|&g| g == self.settings.graphics).unwrap_or(0);
        let graphics = GRAPHICS[moved(row, GRAPHICS.len(), key)];
        if graphics != self.settings.graphics {
            self.store.update_copy(&mut self.settings, |settings| settings.graphics = graphics);
        }
    }
}

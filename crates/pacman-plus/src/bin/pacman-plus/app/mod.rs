//! The interactive game: which screen is up, and what is kept between screens.

mod keys;
mod play;
mod screens;
#[cfg(test)]
mod tests;

use std::time::Duration;

use pacman_plus::{Game, Maze};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::files::{Notice, Recorder, SavedGames, Score, Scoreboard, Settings, Store};
use crate::stage::NewGame;
use crate::terminal::{Key, Scene};
use crate::view::{self, Environment, Theme};
use play::Play;

/// The numbers are the selected row, or the page.
#[derive(Clone, Debug, PartialEq)]
enum Screen {
    Menu(usize),
    ConfirmNewGame(usize),
    Help(usize),
    Scores {
        highlight: Option<usize>,
    },
    Settings,
    Game,
    Pause(usize),
    /// The game is over and made the top ten.
    Naming(Naming),
    GameOver(usize),
}

#[derive(Clone, Debug, PartialEq)]
struct Naming {
    /// The entry as it is already stored, under the name used last.
    entry: Score,
    place: usize,
    /// What has been typed. While this is empty, the stored name stands.
    typed: String,
}

pub struct App {
    screen: Screen,
    /// The game of this run, which stays here even if it cannot be saved.
    play: Option<Play>,
    store: Store,
    settings: Settings,
    scores: Scoreboard,
    saved: SavedGames,
    environment: Environment,
    new_game: NewGame,
    recorder: Option<Recorder>,
    /// All notices so far; those from `notices_seen` on are on screen.
    notices: Vec<Notice>,
    notices_seen: usize,
    done: bool,
}

impl App {
    pub fn new(
        mut store: Store,
        environment: Environment,
        new_game: NewGame,
        recorder: Option<Recorder>,
    ) -> Self {
        store.check_writable();
        let mut app = Self {
            screen: Screen::Menu(0),
            play: None,
            settings: store.load(),
            scores: Scoreboard::load(&mut store),
            saved: SavedGames::default(),
            store,
            environment,
            new_game,
            recorder,
            notices: Vec::new(),
            notices_seen: 0,
            done: false,
        };
        app.open_menu();
        app.gather_notices();
        app
    }

    /// Each distinct notice of the run.
    pub fn into_notices(self) -> Vec<Notice> {
        let mut distinct = Vec::new();
        for notice in self.notices {
            if !distinct.contains(&notice) {
                distinct.push(notice);
            }
        }
        distinct
    }

    fn notify(&mut self, notice: Notice) {
        if !self.notices[self.notices_seen..].contains(&notice) {
            self.notices.push(notice);
        }
    }

    fn gather_notices(&mut self) {
        for notice in self.store.take_notices() {
            self.notify(notice);
        }
    }

    fn open_menu(&mut self) {
        self.play.take_if(|play| play.is_over());
        self.saved = self.store.load();
        // Whoever asks for a seed or a maze has come for a new game.
        let asked_for_new = self.new_game.seed.is_some() || self.new_game.maze.is_some();
        let resume = self.play.is_some() || (self.resumable().is_some() && !asked_for_new);
        let choice = if resume { keys::MenuItem::Continue } else { keys::MenuItem::NewGame };
        self.screen = Screen::Menu(choice as usize);
    }

    /// The game that Continue leads to.
    fn resumable(&self) -> Option<&Game> {
        let in_memory = self.play.as_ref().filter(|play| !play.is_over());
        in_memory.map(Play::game).or(self.saved.games.last())
    }

    /// The player's own maze whose top ten is on offer: that of the game just lost, or else that
    /// of a new game.
    fn scored_maze(&self) -> Option<&Maze> {
        match self.play.as_ref().filter(|play| play.is_over()) {
            Some(play) => play.game().own_maze(),
            None => self.new_game.maze.as_ref(),
        }
    }

    fn shows_game(&self) -> Option<&Play> {
        self.play.as_ref().filter(|_| {
            use Screen::*;
            matches!(self.screen, Game | Pause(_) | Naming(_) | GameOver(_))
        })
    }
}

impl Scene for App {
    fn key(&mut self, key: Key) {
        self.handle(key);
        self.gather_notices();
    }

    fn delay(&self) -> Option<Duration> {
        self.play.as_ref().filter(|_| self.screen == Screen::Game)?.delay()
    }

    fn tick(&mut self) {
        self.advance();
        self.gather_notices();
    }

    fn pause(&mut self) {
        if self.screen == Screen::Game {
            self.pause_game();
            self.gather_notices();
        }
    }

    fn is_done(&self) -> bool {
        self.done
    }

    fn close(&mut self) {
        match self.screen.clone() {
            Screen::Naming(naming) => self.finish_naming(&naming),
            _ => self.save_if_changed(),
        }
        self.gather_notices();
    }

    fn size(&self) -> Size {
        self.shows_game().map_or(view::MENU_SIZE, |play| view::game_size(play.game()))
    }

    fn theme(&self) -> Theme {
        self.environment.theme(self.settings.graphics)
    }

    fn draw(&self, buffer: &mut Buffer) {
        self.draw_screen(buffer);
    }
}

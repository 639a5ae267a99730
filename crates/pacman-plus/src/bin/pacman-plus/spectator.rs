//! Games that play themselves: the demo and replays.

use std::time::Duration;

use pacman_plus::{Direction, Game, Phase, autopilot};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;

use crate::files::Recorder;
use crate::stage::Stage;
use crate::terminal::{Key, Scene};
use crate::view::{self, GameView, Theme};

/// The autopilot gives up after this many turns without a cookie: in some mazes a ghost can guard
/// the last cookies for ever.
const PATIENCE: u64 = 5000;
const MAX_SPEED: u32 = 8;

pub enum Driver {
    Autopilot { levels: u32 },
    Replay(std::vec::IntoIter<Option<Direction>>),
}

/// A game and what drives it, with no screen.
pub struct Show {
    stage: Stage,
    driver: Driver,
    recorder: Option<Recorder>,
    cleared: Vec<(u32, String)>,
    turns_without_a_cookie: u64,
}

impl Show {
    pub fn new(game: Game, driver: Driver, recorder: Option<Recorder>) -> Self {
        let stage = Stage::new(game);
        Self { stage, driver, recorder, cleared: Vec::new(), turns_without_a_cookie: 0 }
    }

    pub fn game(&self) -> &Game {
        self.stage.game()
    }

    /// Each level that was cleared, with the name of its maze.
    pub fn cleared(&self) -> &[(u32, String)] {
        &self.cleared
    }

    pub fn run_to_end(&mut self) {
        while self.advance() {}
    }

    pub fn write_recording(&self) -> Result<(), String> {
        self.recorder.as_ref().map_or(Ok(()), |recorder| recorder.write(self.game()))
    }

    /// Plays one step, or returns false if the show is over.
    fn advance(&mut self) -> bool {
        let game = self.stage.game();
        let input = match &mut self.driver {
            _ if game.phase() == Phase::Over => None,
            Driver::Replay(inputs) => inputs.next(),
            Driver::Autopilot { levels } => (self.cleared.len() < *levels as usize
                && self.turns_without_a_cookie < PATIENCE)
                .then(|| autopilot(game)),
        };
        let Some(input) = input else { return false };
        let cookies = game.cookies_left();
        self.stage.step(input);
        if let Some(recorder) = &mut self.recorder {
            recorder.push(input);
        }
        let game = self.stage.game();
        let stalled = game.cookies_left() == cookies;
        self.turns_without_a_cookie = if stalled { self.turns_without_a_cookie + 1 } else { 0 };
        if game.phase() == Phase::Cleared {
            self.cleared.push((game.level(), game.maze().name().to_owned()));
        }
        true
    }
}

/// Puts a [`Show`] on the screen.
pub struct Spectator<'a> {
    show: &'a mut Show,
    theme: Theme,
    /// The high score on the panel.
    best: u64,
    speed: u32,
    paused: bool,
    done: bool,
}

impl<'a> Spectator<'a> {
    pub fn new(show: &'a mut Show, theme: Theme, best: u64) -> Self {
        Self { show, theme, best, speed: 1, paused: false, done: false }
    }
}

impl Scene for Spectator<'_> {
    fn key(&mut self, key: Key) {
        match key.letter() {
            _ if key == Key::Escape => self.done = true,
            Some('q') => self.done = true,
            Some('p' | ' ') => self.paused = !self.paused,
            Some('+' | '=') => self.speed = (self.speed * 2).min(MAX_SPEED),
            Some('-') => self.speed = (self.speed / 2).max(1),
            _ => {}
        }
    }

    fn delay(&self) -> Option<Duration> {
        (!self.paused).then(|| self.show.stage.hold() / self.speed)
    }

    fn tick(&mut self) {
        self.done = !self.show.advance();
    }

    fn pause(&mut self) {
        self.paused = true;
    }

    fn is_done(&self) -> bool {
        self.done
    }

    fn size(&self) -> Size {
        view::game_size(self.show.game())
    }

    fn theme(&self) -> Theme {
        self.theme
    }

    fn draw(&self, buffer: &mut Buffer) {
        let title = match self.show.driver {
            Driver::Autopilot { .. } => "Demo",
            Driver::Replay(_) => "Replay",
        };
        let keys = format!("{title} x{}   +/- speed   P pause   Q quit", self.speed);
        let prompt = self.paused.then_some("Paused. Press P to go on.");
        GameView { stage: &self.show.stage, best: self.best, prompt, keys: &keys }
            .draw(buffer, self.theme);
    }
}

//! The whole app, driven by keys and ticks, with no terminal and no clock.

mod flows;
mod screens;

use pacman_plus::{Direction, Maze, Phase};
use ratatui::layout::Rect;
use tempfile::{TempDir, tempdir};
use unicode_width::UnicodeWidthStr;

use super::*;
use crate::files::tests::{sample_dir, score, store};
use crate::terminal::render;

const UTF8: Environment = Environment { utf8: true, color: true };
/// The ghosts guard the second cookie, so the player scores 10 and then loses every life.
const DOOMED: &str = "P. G.";
/// The ghosts are far away, and two steps clear it.
const EASY: &str = "P..             G";

fn app_on(dir: &TempDir, maze: Option<&str>) -> App {
    let maze = maze.map(|text| Maze::parse("Test", text).unwrap());
    App::new(store(dir), UTF8, NewGame { seed: Some(3), maze }, None)
}

fn app(dir: &TempDir) -> App {
    App::new(store(dir), UTF8, NewGame::default(), None)
}

impl App {
    /// `^ v < >` are the arrows.
    fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.key(match key {
                '^' => Key::Arrow(Direction::Up),
                'v' => Key::Arrow(Direction::Down),
                '<' => Key::Arrow(Direction::Left),
                '>' => Key::Arrow(Direction::Right),
                '\n' => Key::Enter,
                '\x1b' => Key::Escape,
                '\x08' => Key::Backspace,
                other => Key::Char(other),
            });
        }
        self
    }

    fn ticks(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            assert!(self.delay().is_some(), "the clock is not running");
            self.tick();
        }
        self
    }

    /// Runs right until the game is over.
    fn lose(&mut self) -> &mut Self {
        while self.screen == Screen::Game {
            if self.delay().is_some() {
                self.ticks(1)
            } else {
                self.press(">")
            };
        }
        self
    }

    fn game(&self) -> Game {
        self.play.as_ref().unwrap().game().clone()
    }

    fn frame(&mut self, width: u16, height: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
        render(self, &mut buffer);
        buffer
    }

    fn text(&mut self) -> String {
        text_of(&self.frame(80, 24))
    }
}

/// The frame as a terminal shows it, where a wide character hides the cell after it.
fn text_of(buffer: &Buffer) -> String {
    let mut text = String::new();
    for row in buffer.content.chunks(buffer.area.width.into()) {
        let mut line = String::new();
        while let Some(cell) = row.get(line.width()) {
            line.push_str(cell.symbol());
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}

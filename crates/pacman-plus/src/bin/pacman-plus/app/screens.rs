//! Fills each screen's view from the state of the app.

use pacman_plus::{Game, Maze, Phase};
use ratatui::buffer::Buffer;

use super::keys::{CONFIRM_NEW_GAME, Choices, GAME_OVER, GRAPHICS, MENU, MenuItem, PAUSE};
use super::play::{Play, Tempo};
use super::{App, Screen};
use crate::files::Graphics;
use crate::terminal::Scene;
use crate::text::clip;
use crate::view::{self, Dialog, GameView, MenuRow};

impl App {
    pub(super) fn draw_screen(&self, buffer: &mut Buffer) {
        let theme = self.theme();
        match &self.screen {
            Screen::Menu(row) => self.draw_menu(buffer, *row),
            Screen::ConfirmNewGame(row) => {
                let saved = self.resumable().map(summary).unwrap_or_default();
                let lines = ["There is a game in progress:".to_owned(), saved];
                Dialog::new("NEW GAME", &lines)
                    .choices(labels(CONFIRM_NEW_GAME), *row, theme)
                    .draw(buffer, theme);
            }
            Screen::Help(page) => view::help(buffer, theme, *page),
            Screen::Scores { highlight } => {
                let maze = self.scored_maze();
                view::scores(buffer, theme, self.scores.of(maze), maze.map(Maze::name), *highlight);
            }
            Screen::Settings => {
                let automatic = self.environment.theme(Graphics::Auto);
                view::settings(buffer, theme, &GRAPHICS, self.settings.graphics, automatic);
            }
            Screen::Game | Screen::Pause(_) | Screen::Naming(_) | Screen::GameOver(_) => {
                self.play.iter().for_each(|play| self.draw_play(buffer, play));
            }
        }
        if self.screen != Screen::Game {
            view::notices(buffer, theme, &self.notices[self.notices_seen..]);
        }
    }

    fn draw_menu(&self, buffer: &mut Buffer, selected: usize) {
        let theme = self.theme();
        let rows = MENU.map(|(item, label)| {
            let note = match item {
                MenuItem::Continue => self.resumable().map(summary),
                MenuItem::NewGame => self.new_game_note(),
                MenuItem::Scores => {
                    let ranked = self.scores.of(self.scored_maze()).ranked();
                    ranked.first().map(|top| format!("best {}", top.score))
                }
                _ => None,
            };
            let enabled = item != MenuItem::Continue || note.is_some();
            MenuRow { label, note: theme.text(&note.unwrap_or_default()), enabled }
        });
        view::menu(buffer, theme, &rows, selected);
    }

    fn new_game_note(&self) -> Option<String> {
        let maze = self.new_game.maze.as_ref().map(|maze| clip(maze.name(), 14));
        let seed = self.new_game.seed.map(|seed| format!("seed {seed}"));
        maze.into_iter().chain(seed).reduce(|maze, seed| format!("{maze}, {seed}"))
    }

    fn draw_play(&self, buffer: &mut Buffer, play: &Play) {
        let (theme, game) = (self.theme(), play.game());
        let in_game = self.screen == Screen::Game;
        let prompt = match play.tempo {
            _ if !in_game || game.phase() != Phase::Playing => None,
            Tempo::Waiting => Some("Ready! Press a direction to go."),
            Tempo::Resuming => Some("Ready!"),
            Tempo::Running => None,
        };
        let keys = match self.notices.len() > self.notices_seen {
            _ if !in_game => "",
            true => "Arrows/WASD move   P pause and read a file warning",
            false => "Arrows/WASD move   P pause   Q save and quit",
        };
        let best = self.scores.of(game.own_maze()).best();
        GameView { stage: &play.stage, best, prompt, keys }.draw(buffer, theme);

        let result = [summary(game), format!("seed {}", game.seed())];
        let dialog = match &self.screen {
            Screen::Pause(row) => {
                let status = if play.is_saved() { "Your game is saved." } else { "Not saved!" };
                Dialog::new("PAUSED", &[status.to_owned()]).choices(labels(PAUSE), *row, theme)
            }
            Screen::GameOver(row) => {
                Dialog::new("GAME OVER", &result).choices(labels(GAME_OVER), *row, theme)
            }
            Screen::Naming(naming) => Dialog::new("GAME OVER", &result).name_field(
                naming.place,
                &theme.text(&naming.typed),
                &theme.text(&naming.entry.name),
            ),
            _ => return,
        };
        dialog.over(game).draw(buffer, theme);
    }
}

fn summary(game: &Game) -> String {
    format!("level {}, {} points", game.level(), game.score())
}

fn labels(choices: &Choices) -> Vec<&'static str> {
    choices.iter().map(|choice| choice.1).collect()
}

//! The game screen: the maze, the panel beside it and two lines of text below.

use pacman_plus::{Event, Game, GhostState, ItemKind, Phase};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::layout::{MENU_SIZE, centered};
use super::sprites::Look;
use super::theme::{self, Theme};
use super::{board, panel};
use crate::stage::Stage;

const GAP: u16 = 2;
const TEXT_ROWS: u16 = 2;

fn board_size(game: &Game) -> Size {
    Size::new(2 * u16::from(game.maze().width()), game.maze().height().into())
}

/// The smallest terminal that this game's maze can be played in.
pub fn game_size(game: &Game) -> Size {
    let board = board_size(game);
    Size::new(
        (board.width + GAP + panel::SIZE.width).max(MENU_SIZE.width),
        (board.height.max(panel::SIZE.height) + TEXT_ROWS).max(MENU_SIZE.height),
    )
}

/// The part of the screen that is left of the panel and above the text.
pub(super) fn arena(screen: Rect, game: &Game) -> Rect {
    let all = centered(screen, game_size(game));
    Rect { width: all.width - GAP - panel::SIZE.width, height: all.height - TEXT_ROWS, ..all }
}

pub struct GameView<'a> {
    pub stage: &'a Stage,
    pub best: u64,
    /// Shown in place of the game's own news.
    pub prompt: Option<&'a str>,
    pub keys: &'a str,
}

impl GameView<'_> {
    /// The buffer must be at least [`game_size`].
    pub fn draw(&self, buffer: &mut Buffer, theme: Theme) {
        let game = self.stage.game();
        let arena = arena(buffer.area, game);
        let board = centered(arena, board_size(game));
        board::draw(buffer, board, theme, self.stage);

        // Level with the top of the maze, if there is room below.
        let top = board.y.min(arena.bottom() - panel::SIZE.height);
        let panel = Rect::new(arena.right() + GAP, top, panel::SIZE.width, panel::SIZE.height);
        let all = centered(buffer.area, game_size(game));
        let text = Rect { y: arena.bottom(), height: TEXT_ROWS, ..all };
        let status = match self.prompt {
            Some(prompt) => prompt.to_owned().fg(theme::YELLOW).bold().into(),
            None => self.status(theme),
        };
        Paragraph::new(panel::lines(theme, game, self.best)).render(panel, buffer);
        Paragraph::new(vec![status, self.keys.fg(theme::GREY).into()])
            .centered()
            .render(text, buffer);
    }

    fn status(&self, theme: Theme) -> Line<'static> {
        let game = self.stage.game();
        let any_vulnerable = game.ghosts().iter().any(|g| g.state() == GhostState::Vulnerable);
        let about = |look: Look, text: String| {
            Line::from(vec![look.sprite(theme), format!(" {}{text}", look.name).fg(look.color)])
        };
        match self.stage.news() {
            _ if game.phase() == Phase::Cleared => {
                format!("Level {} cleared!", game.level()).fg(theme::GREEN).bold().into()
            }
            Some(Event::CaughtBy(ghost)) => about(Look::of_ghost(ghost), " got you!".to_owned()),
            _ if game.power_is_ending() && any_vulnerable => {
                "Watch out: the ghosts are recovering!".fg(theme::RED).bold().into()
            }
            Some(Event::GhostEaten(ghost, points)) => {
                about(Look::of_ghost(ghost), format!(" eaten: +{points}"))
            }
            Some(Event::FruitEaten(fruit, points)) => {
                about(Look::of_item(ItemKind::Fruit(fruit)), format!(": +{points}"))
            }
            Some(Event::EffectStarted(effect)) => {
                let look = Look::of_effect(effect);
                let text = format!(": {}", look.about);
                about(look, text)
            }
            Some(Event::Appeared(kind)) => about(Look::of_item(kind), " appeared".to_owned()),
            _ => Line::default(),
        }
    }
}

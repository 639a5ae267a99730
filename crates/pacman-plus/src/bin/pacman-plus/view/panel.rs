//! The score panel beside the maze.

use pacman_plus::{Effect, Game, GhostState};
use ratatui::layout::Size;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::sprites::{self, Look};
use super::theme::{self, Theme};
use crate::text::clip;

/// Room for four ghosts and all six effects.
pub const SIZE: Size = Size::new(22, 19);
const BAR_COLUMNS: u8 = 6;

pub fn lines(theme: Theme, game: &Game, best: u64) -> Vec<Line<'static>> {
    let score = game.score();
    let record = if score > best && best > 0 { theme::GREEN } else { theme::WHITE };
    let lives = (0..game.lives()).flat_map(|_| [" ".into(), sprites::life(theme)]);
    let mut lines = vec![
        clip(&theme.text(game.maze().name()), SIZE.width.into()).fg(theme::YELLOW).bold().into(),
        Line::default(),
        row("Score", [score.to_string().fg(record).bold()]),
        row("Best", [best.max(score).to_string().fg(record)]),
        row("Lives", lives),
        row("Level", [game.level().to_string().into()]),
        row("Cookies", [game.cookies_left().to_string().into()]),
        Line::default(),
    ];
    lines.extend(game.ghosts().iter().map(|ghost| {
        let look = Look::of_ghost(ghost.personality());
        let sprite = sprites::ghost(theme, ghost.personality(), ghost.state(), false);
        let color = if ghost.state() == GhostState::Hunting { look.color } else { theme::GREY };
        Line::from(vec![sprite, " ".into(), look.name.fg(color)])
    }));
    lines.push(Line::default());
    lines.extend(game.effects().map(|(effect, turns)| countdown(theme, game, effect, turns)));
    lines
}

/// A label on the left and a value on the right.
fn row(label: &'static str, value: impl IntoIterator<Item = Span<'static>>) -> Line<'static> {
    let value = Line::from_iter(value);
    let room = usize::from(SIZE.width).saturating_sub(value.width());
    std::iter::once(format!("{label:room$}").fg(theme::GREY)).chain(value).collect()
}

fn countdown(theme: Theme, game: &Game, effect: Effect, turns: u8) -> Line<'static> {
    let look = Look::of_effect(effect);
    let color =
        if effect == Effect::Power && game.power_is_ending() { theme::RED } else { look.color };
    let filled = (turns * BAR_COLUMNS).div_ceil(effect.duration());
    let bar = theme.pick("━", "=").repeat(filled.into());
    let text = format!(" {:<10}{bar:<width$}{turns:>3}", look.name, width = BAR_COLUMNS.into());
    Line::from(vec![look.sprite(theme), text.fg(color)])
}

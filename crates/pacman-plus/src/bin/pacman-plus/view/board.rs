//! The maze and everything in it.

use pacman_plus::{Effect, Game, GhostState, Phase, Position, Tile};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};

use super::sprites::{self, Look};
use super::theme::{self, Theme};
use crate::stage::Stage;

const WALL_COLORS: [u8; 6] = [26, 29, 91, 130, 31, 125];
const MAGNET_FIELD: Color = Color::Indexed(236);
/// Items blink for this many turns before they vanish.
const ITEM_WARNING: u8 = 12;
/// The walls flicker for this many turns before they close.
const WALL_WARNING: u8 = 4;

pub fn draw(buffer: &mut Buffer, area: Rect, theme: Theme, stage: &Stage) {
    let game = stage.game();
    let walls = Walls::of(game);
    for at in game.maze().positions() {
        let mut sprite = actor(theme, game, at).unwrap_or_else(|| scenery(theme, game, at, &walls));
        if game.magnet_reaches(at) && sprite.style.bg.is_none() {
            sprite = sprite.bg(MAGNET_FIELD);
        }
        buffer.set_span(area.x + 2 * u16::from(at.x), area.y + u16::from(at.y), &sprite, 2);
    }
    if let Some(points) = stage.ghost_points() {
        // Two whole cells, so that no emoji is cut in half, in the row next to the player.
        let Position { x, y } = game.player();
        let x = (2 * u16::from(x)).min(area.width.saturating_sub(4));
        let y = y.checked_sub(1).unwrap_or(1);
        let label = Span::styled(format!("{points:^4}"), Style::new().fg(theme::GREEN));
        let spot = Rect::new(area.x + x, area.y + u16::from(y), 4, 1).intersection(area);
        Clear.render(spot, buffer);
        label.reversed().bold().render(spot, buffer);
    }
}

struct Walls {
    color: Color,
    open: bool,
}

impl Walls {
    fn of(game: &Game) -> Self {
        let color = match game.phase() {
            Phase::Cleared => theme::YELLOW,
            _ => Color::Indexed(WALL_COLORS[(game.level() as usize - 1) % WALL_COLORS.len()]),
        };
        let open = game.effects().any(|(effect, turns)| {
            effect == Effect::WallWalk && (turns > WALL_WARNING || turns % 2 == 1)
        });
        Self { color, open }
    }
}

fn actor(theme: Theme, game: &Game, at: Position) -> Option<Span<'static>> {
    if at == game.player() {
        return Some(match game.phase() {
            Phase::Caught | Phase::Over => sprites::crash(theme),
            _ => sprites::player(theme, game.heading()),
        });
    }
    // Of ghosts that share a cell, the dangerous one must show.
    let here = game.ghosts().iter().filter(|ghost| ghost.position() == at);
    let ghost = here.min_by_key(|ghost| match ghost.state() {
        GhostState::Hunting => 0,
        GhostState::Vulnerable => 1,
        _ => 2,
    })?;
    let flash = game.power_is_ending() && game.turn() % 2 == 1;
    Some(sprites::ghost(theme, ghost.personality(), ghost.state(), flash))
}

fn scenery(theme: Theme, game: &Game, at: Position, walls: &Walls) -> Span<'static> {
    let maze = game.maze();
    let mut items = game.items().iter().filter(|item| item.position == at);
    if let Some(item) = items.find(|i| i.turns_left > ITEM_WARNING || i.turns_left % 3 != 0) {
        return Look::of_item(item.kind).sprite(theme);
    }
    match maze.tile(at) {
        Tile::Wall => {
            let inner =
                (1..maze.width() - 1).contains(&at.x) && (1..maze.height() - 1).contains(&at.y);
            sprites::wall(theme, walls.color, !(inner && walls.open))
        }
        Tile::Tunnel(number) => sprites::tunnel(theme, number),
        _ => game.cookie(at).map_or("  ".into(), |cookie| sprites::cookie(theme, cookie)),
    }
}

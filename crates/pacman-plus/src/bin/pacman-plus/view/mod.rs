//! Drawing. Each view paints a buffer from the values that it is given, and changes nothing else.

mod board;
mod dialog;
mod game;
mod help;
mod menus;
mod panel;
mod sprites;
mod theme;

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph, Widget, Wrap};

use crate::files::Notice;
pub use dialog::Dialog;
pub use game::{GameView, game_size};
pub use help::{HELP_PAGES, help};
pub use menus::{MenuRow, menu, scores, settings};
pub use theme::{Environment, Theme};

/// The smallest terminal that the menus fit in.
pub const MENU_SIZE: Size = Size::new(60, 21);
/// The room for a name in the high scores.
pub const NAME_COLUMNS: usize = 12;

/// A rectangle of this size in the middle of `area`, or as much of it as fits.
fn centered(area: Rect, size: Size) -> Rect {
    let (width, height) = (size.width.min(area.width), size.height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// A menu screen: a body, with the keys that work at the bottom.
fn page(buffer: &mut Buffer, body: Vec<Line>, keys: &str) {
    let area = centered(buffer.area, MENU_SIZE);
    Paragraph::new(body).render(area, buffer);
    let last_row = area.rows().next_back().unwrap_or_default();
    Line::from(keys).fg(theme::GREY).centered().render(last_row, buffer);
}

fn heading(title: &str) -> Line<'static> {
    Line::from(title.to_owned()).fg(theme::YELLOW).bold().centered()
}

pub fn too_small(buffer: &mut Buffer, needed: Size) {
    let Rect { width, height, .. } = buffer.area;
    let lines = vec![
        heading("Terminal too small"),
        format!("Paused. Need {}x{}, have {width}x{height}.", needed.width, needed.height).into(),
        "Enlarge it, or press Q to quit.".into(),
    ];
    let area = Rect { y: height.saturating_sub(5) / 2, ..buffer.area }.intersection(buffer.area);
    Paragraph::new(lines).centered().wrap(Wrap { trim: true }).render(area, buffer);
}

/// A banner at the foot of the screen, with the latest notices.
pub fn notices(buffer: &mut Buffer, theme: Theme, notices: &[Notice]) {
    for (row, notice) in buffer.area.rows().rev().zip(notices.iter().rev().take(3)) {
        Clear.render(row, buffer);
        let line = Line::from(theme.text(&notice.brief)).centered();
        line.fg(theme::ORANGE).reversed().render(row, buffer);
    }
}

//! The sizes and the pieces that screens share.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::theme;

/// The smallest terminal that the menus fit in.
pub const MENU_SIZE: Size = Size::new(60, 21);
/// The room for a name in the high scores.
pub const NAME_COLUMNS: usize = 12;

/// A rectangle of this size in the middle of `area`, or as much of it as fits.
pub fn centered(area: Rect, size: Size) -> Rect {
    let (width, height) = (size.width.min(area.width), size.height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// A menu screen: a body, with the keys that work at the bottom.
pub fn page(buffer: &mut Buffer, body: Vec<Line>, keys: &str) {
    let area = centered(buffer.area, MENU_SIZE);
    Paragraph::new(body).render(area, buffer);
    let last_row = area.rows().next_back().unwrap_or_default();
    Line::from(keys).fg(theme::GREY).centered().render(last_row, buffer);
}

pub fn heading(title: &str) -> Line<'static> {
    Line::from(title.to_owned()).fg(theme::YELLOW).bold().centered()
}

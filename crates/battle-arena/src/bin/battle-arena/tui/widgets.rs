//! The pieces that screens share.

use ratatui::style::{Color, Stylize};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Padding};
use unicode_truncate::UnicodeTruncateStr;
use unicode_width::UnicodeWidthStr;

pub const ACCENT: Color = Color::Cyan;

/// What a screen puts in the top and bottom lines.
pub struct Margins {
    pub status: String,
    /// Keys, and what each does.
    pub keys: Vec<(&'static str, &'static str)>,
}

pub fn panel(title: &str) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .padding(Padding::horizontal(1))
        .title(format!(" {title} ").bold())
}

/// `text` in at most `width` columns, with a mark if it was cut.
pub fn clip(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    format!("{}…", text.unicode_truncate(width.saturating_sub(1)).0)
}

/// `text` and spaces, in `width` columns.
pub fn pad(text: &str, width: usize) -> String {
    let text = clip(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// The start of a row in a list: the cursor if it is there, and the key that picks the row.
pub fn bullet(number: usize, selected: bool) -> Span<'static> {
    let key = if number <= 9 { number.to_string() } else { " ".into() };
    if selected { format!("▶ {key} ").bold().fg(ACCENT) } else { format!("  {key} ").into() }
}

//! What is drawn over or in place of a screen when something is wrong.

use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::Stylize;
use ratatui::text::Line;
use ratatui::widgets::{Clear, Paragraph, Widget, Wrap};

use super::layout::heading;
use super::theme::{self, Theme};
use crate::files::Notice;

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

//! The frame round every screen.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::app::{App, Screen};
use super::widgets::{ACCENT, Margins, clip};
use super::{arena_view, setup_view};

const SMALLEST: (u16, u16) = (60, 22);
const LARGEST: (u16, u16) = (100, 36);

pub fn draw(frame: &mut Frame, app: &mut App, colour: bool) {
    let whole = frame.area();
    app.is_hidden = whole.width < SMALLEST.0 || whole.height < SMALLEST.1;
    if app.is_hidden {
        let (width, height) = SMALLEST;
        let plea =
            format!("Enlarge the window to {width}x{height}, or press Ctrl-C and use --plain.");
        return frame.render_widget(Paragraph::new(plea).wrap(Wrap { trim: true }), whole);
    }
    let area = whole.centered(Constraint::Max(LARGEST.0), Constraint::Max(LARGEST.1));
    let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
    let [top, body, bottom] = area.layout(&Layout::vertical(rows));
    let Margins { status, keys } = match &mut app.screen {
        Screen::Name(field) => setup_view::name(frame, body, field, &app.session),
        Screen::Draft(draft) => setup_view::draft(frame, body, draft, &app.session),
        Screen::Arena(arena) => arena_view::draw(frame, body, arena, &app.session),
    };
    let status = clip(&status, usize::from(top.width) - 16);
    frame.render_widget(Line::from(format!("{status} ")).right_aligned(), top);
    frame.render_widget(" BATTLE ARENA".bold().fg(ACCENT), top);
    let gap = if bottom.width < 70 { " " } else { "  " };
    let keys = keys
        .iter()
        .flat_map(|&(key, does)| [format!(" {key}").bold(), format!(" {does}{gap}").dim()]);
    frame.render_widget(keys.collect::<Line>(), bottom);
    if !colour {
        drain_colour(frame.buffer_mut());
    }
}

/// Honours `NO_COLOR`. Mascots become silhouettes.
fn drain_colour(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        if cell.symbol() == "▀" && cell.bg != Color::Reset {
            cell.set_symbol("█");
        }
        cell.set_fg(Color::Reset).set_bg(Color::Reset);
    }
}

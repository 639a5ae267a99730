//! A box in front of the screen: pause, game over and questions.

use pacman_plus::Game;
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Paragraph, Widget};
use unicode_width::UnicodeWidthStr;

use super::game;
use super::layout::{NAME_COLUMNS, centered, heading};
use super::menus::choice;
use super::theme::{self, Theme};
use crate::text::clip;

const WIDTH: u16 = 32;

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

pub struct Dialog<'a> {
    lines: Vec<Line<'a>>,
    over: Option<&'a Game>,
}

impl<'a> Dialog<'a> {
    pub fn new(title: &str, text: &[String]) -> Self {
        let mut lines = vec![heading(title)];
        lines.extend(text.iter().cloned().map(Line::from));
        lines.push(Line::default());
        Self { lines, over: None }
    }

    pub fn choices(mut self, labels: Vec<&str>, selected: usize, theme: Theme) -> Self {
        let width = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        let rows = labels.iter().enumerate();
        self.lines.extend(rows.map(|(row, label)| choice(theme, label, width, row == selected)));
        self
    }

    /// Asks for a name. `default` shows, greyed, until something is typed.
    pub fn name_field(mut self, place: usize, typed: &str, default: &str) -> Self {
        let name = match typed {
            "" => clip(default, NAME_COLUMNS).fg(theme::GREY),
            _ => typed.to_owned().bold(),
        };
        let blank = "_".repeat(NAME_COLUMNS.saturating_sub(name.width()));
        let news = match place {
            0 => "A new best score!".to_owned(),
            _ => format!("Number {} in the top ten!", place + 1),
        };
        self.lines.extend([
            news.fg(theme::GREEN).bold().into(),
            Line::from(vec!["Name: ".into(), name, blank.fg(theme::GREY)]),
            "Type yours, then Enter".fg(theme::GREY).into(),
        ]);
        self
    }

    /// Centres the dialog on this game's maze, which keeps the panel in sight.
    pub fn over(self, game: &'a Game) -> Self {
        Self { over: Some(game), ..self }
    }

    pub fn draw(self, buffer: &mut Buffer, theme: Theme) {
        let behind = self.over.map_or(buffer.area, |game| game::arena(buffer.area, game));
        let area = centered(behind, Size::new(WIDTH, self.lines.len() as u16 + 2));
        for y in area.top()..area.bottom() {
            // An emoji that reached under the border would push the row out of line.
            let left = Rect::new(area.x.saturating_sub(1), y, 1, 1);
            if buffer[left.as_position()].symbol().width() > 1 {
                Clear.render(left, buffer);
            }
        }
        Clear.render(area, buffer);
        let frame = Block::bordered()
            .border_set(theme.pick(border::ROUNDED, ASCII_BORDER))
            .border_style(Style::new().fg(theme::YELLOW));
        Paragraph::new(self.lines).centered().block(frame).render(area, buffer);
    }
}

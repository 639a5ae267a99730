//! Emoji or ASCII, and colour or none.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use crate::files::Graphics;
use crate::text;

// The fixed part of the 256-colour palette looks the same whatever the terminal's own scheme.
pub const BLACK: Color = Color::Indexed(16);
pub const WHITE: Color = Color::Indexed(254);
pub const GREY: Color = Color::Indexed(245);
pub const YELLOW: Color = Color::Indexed(226);
pub const ORANGE: Color = Color::Indexed(214);
pub const RED: Color = Color::Indexed(196);
pub const PINK: Color = Color::Indexed(213);
pub const CYAN: Color = Color::Indexed(44);
pub const ICE: Color = Color::Indexed(153);
pub const GREEN: Color = Color::Indexed(46);
pub const VIOLET: Color = Color::Indexed(135);

/// What the environment variables say about the terminal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    pub utf8: bool,
    pub color: bool,
}

impl Environment {
    pub fn detect() -> Self {
        Self::from_variables(|name| Some(std::env::var_os(name)?.to_string_lossy().into_owned()))
    }

    fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let set = |name| variable(name).filter(|value| !value.is_empty());
        let utf8 = match ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set) {
            Some(locale) => locale.to_ascii_lowercase().replace('-', "").contains("utf8"),
            // Windows has no locale variables, but its modern terminal announces itself.
            None => cfg!(windows) && set("WT_SESSION").is_some(),
        };
        Self { utf8, color: set("NO_COLOR").is_none() }
    }

    pub fn theme(self, graphics: Graphics) -> Theme {
        let emoji =
            if graphics == Graphics::Auto { self.utf8 } else { graphics == Graphics::Emoji };
        Theme { emoji, color: self.color }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub emoji: bool,
    color: bool,
}

impl Theme {
    pub fn pick<T>(self, emoji: T, ascii: T) -> T {
        if self.emoji { emoji } else { ascii }
    }

    /// A user's text, made fit for the screen.
    pub fn text(self, raw: &str) -> String {
        let shown = |c: char| if self.emoji || c.is_ascii() { c } else { '?' };
        text::printable(raw).chars().map(shown).collect()
    }

    /// The last pass over a frame: puts it on black, on which the cookies show even in a light
    /// terminal, or takes all colour out.
    pub fn finish(self, buffer: &mut Buffer) {
        let or = |color, default| match color {
            _ if !self.color => Color::Reset,
            Color::Reset => default,
            color => color,
        };
        let mut covered = false;
        for cell in &mut buffer.content {
            (cell.fg, cell.bg) = (or(cell.fg, WHITE), or(cell.bg, BLACK));
            // The right half of an emoji must not pass for a blank in the next frame's diff, or
            // it would never be painted over.
            cell.modifier.set(Modifier::HIDDEN, covered);
            covered = cell.symbol().width() > 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detect(variables: &[(&str, &str)]) -> Environment {
        Environment::from_variables(|name| {
            variables.iter().find(|variable| variable.0 == name).map(|v| v.1.to_owned())
        })
    }

    #[test]
    fn the_first_locale_variable_that_is_set_decides() {
        assert!(detect(&[("LANG", "en_GB.UTF-8")]).utf8);
        assert!(detect(&[("LC_ALL", ""), ("LC_CTYPE", "C.utf8"), ("LANG", "C")]).utf8);
        assert!(!detect(&[("LC_ALL", "C"), ("LANG", "en_GB.UTF-8")]).utf8);
        assert!(!detect(&[("LANG", "de_DE.ISO-8859-1")]).utf8);
        assert!(!detect(&[]).utf8);
    }

    #[test]
    fn a_setting_beats_the_locale() {
        let (utf8, plain) = (detect(&[("LANG", "C.UTF-8")]), detect(&[]));
        assert!(utf8.theme(Graphics::Auto).emoji && !utf8.theme(Graphics::Ascii).emoji);
        assert!(!plain.theme(Graphics::Auto).emoji && plain.theme(Graphics::Emoji).emoji);
    }

    #[test]
    fn an_emoji_that_moves_one_column_leaves_no_half_behind() {
        let [before, after] = [" 👻", "👻 "].map(|row| {
            let mut frame = Buffer::with_lines([row]);
            detect(&[]).theme(Graphics::Emoji).finish(&mut frame);
            frame
        });
        let painted: Vec<_> = before.diff(&after).iter().map(|update| update.0).collect();
        assert_eq!(painted, [0, 2]);
    }

    #[test]
    fn no_color_counts_unless_it_is_empty() {
        assert!(!detect(&[("NO_COLOR", "0")]).color);
        assert!(detect(&[("NO_COLOR", "")]).color);
    }
}

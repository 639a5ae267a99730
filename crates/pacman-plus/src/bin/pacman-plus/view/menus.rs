//! The start menu, the high scores and the settings.

use pacman_plus::{Cookie, Direction, GhostState, Personality};
use ratatui::buffer::Buffer;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::layout::{NAME_COLUMNS, heading, page};
use super::sprites;
use super::theme::{self, Theme};
use crate::files::{Graphics, Scores};
use crate::text::clip;

const LOGO: [&str; 5] = [
    "#####   ####   #####     ##   ##  ####  ##  ##       ",
    "##  ## ##  ## ##         ### ### ##  ## ### ##   ##  ",
    "#####  ###### ##     ### ## # ## ###### ###### ######",
    "##     ##  ## ##         ##   ## ##  ## ## ###   ##  ",
    "##     ##  ##  #####     ##   ## ##  ## ##  ##       ",
];

pub(super) const GHOSTS: [Personality; 4] =
    [Personality::Chaser, Personality::Ambusher, Personality::Flanker, Personality::Shy];

pub struct MenuRow {
    pub label: &'static str,
    pub note: String,
    pub enabled: bool,
}

/// A row of a list, with the label padded to `width`.
pub(super) fn choice(theme: Theme, label: &str, width: usize, selected: bool) -> Line<'static> {
    let label = format!(" {label:width$}  ");
    if selected {
        Line::from(vec![theme.pick("🟡", " >").fg(theme::YELLOW), label.fg(theme::YELLOW).bold()])
    } else {
        Line::from(vec!["  ".into(), label.into()])
    }
}

fn indented(columns: usize, line: Line<'static>) -> Line<'static> {
    std::iter::once(Span::from(" ".repeat(columns))).chain(line).collect()
}

/// The ghosts on the player's heels, which also shows what the chosen style looks like.
fn chase(theme: Theme) -> Line<'static> {
    let ghosts = GHOSTS.iter().rev().map(|&g| sprites::ghost(theme, g, GhostState::Hunting, false));
    let mut line: Line = ghosts.flat_map(|ghost| [ghost, " ".into()]).collect();
    line.extend(["    ".into(), sprites::player(theme, Some(Direction::Right)), " ".into()]);
    line.extend(std::iter::repeat_n(sprites::cookie(theme, Cookie::Small), 6));
    line.push_span(sprites::cookie(theme, Cookie::Large));
    line.centered()
}

pub fn menu(buffer: &mut Buffer, theme: Theme, rows: &[MenuRow], selected: usize) {
    let mut body = vec![Line::default()];
    body.extend(LOGO.map(|row| heading(&row.replace('#', theme.pick("█", "#")))));
    body.extend([Line::default(), chase(theme), Line::default(), Line::default()]);
    for (index, row) in rows.iter().enumerate() {
        let mut line = indented(20, choice(theme, row.label, 11, index == selected));
        line.push_span(row.note.clone().fg(theme::GREY));
        body.push(if row.enabled { line } else { line.fg(theme::GREY).dim() });
    }
    page(buffer, body, "Up/Down choose   Enter select   Q quit");
}

/// `own_maze` names the player's own maze, if the scores were set on one.
pub fn scores(
    buffer: &mut Buffer,
    theme: Theme,
    scores: &Scores,
    own_maze: Option<&str>,
    highlight: Option<usize>,
) {
    let row = |place: &str, name: &str, score: &str, level: &str, date: &str| {
        let name = clip(name, NAME_COLUMNS);
        let padding = " ".repeat(NAME_COLUMNS.saturating_sub(name.width()));
        Line::from(format!("{place:>5}  {name}{padding} {score:>10} {level:>6}   {date:<10}   "))
            .centered()
    };
    let place = own_maze.map(|name| format!(" on {}", theme.text(&clip(name, 30))));
    let title = format!("HIGH SCORES{}", place.unwrap_or_default());
    let mut body = vec![Line::default(), heading(&title), Line::default()];
    body.push(row("", "Name", "Score", "Level", "Date").fg(theme::GREY));
    for (index, entry) in scores.ranked().into_iter().enumerate() {
        let is_new = highlight == Some(index);
        let line = row(
            &format!("{}{:>2}.", if is_new { "> " } else { "" }, index + 1),
            &theme.text(&entry.name),
            &entry.score.to_string(),
            &entry.level.to_string(),
            &entry.date.to_string(),
        );
        body.push(if is_new { line.fg(theme::YELLOW).bold() } else { line });
    }
    if scores.ranked().is_empty() {
        body.extend([Line::default(), Line::from("No scores yet. Go and set one!").centered()]);
    }
    page(buffer, body, "Enter or Esc back");
}

/// `automatic` is the theme that [`Graphics::Auto`] gives here.
pub fn settings(
    buffer: &mut Buffer,
    theme: Theme,
    options: &[Graphics],
    chosen: Graphics,
    automatic: Theme,
) {
    let mut body = vec![Line::default(), heading("SETTINGS"), Line::default()];
    body.push(indented(13, "Graphics".fg(theme::GREY).into()));
    for &option in options {
        let (label, note) = match option {
            Graphics::Auto => {
                ("Automatic", automatic.pick("emoji in this locale", "ASCII in this locale"))
            }
            Graphics::Emoji => ("Emoji", "needs an emoji font"),
            Graphics::Ascii => ("ASCII", "works everywhere"),
        };
        let mut line = indented(10, choice(theme, label, 9, option == chosen));
        line.push_span(note.fg(theme::GREY));
        body.push(line);
    }
    body.extend([Line::default(), Line::default(), chase(theme), Line::default()]);
    body.push(Line::from("If that row looks broken, choose ASCII.").fg(theme::GREY).centered());
    page(buffer, body, "Up/Down change   Enter or Esc back");
}

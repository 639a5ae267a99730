//! A line of a user's text, with carets under one place in it.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::printable;

/// A line is cut only if it is wider than this, in terminal columns.
const MAX_WIDTH: usize = 90;

/// What a cut line keeps of the place, and of the text on each side of it.
const PART_WIDTH: usize = MAX_WIDTH / 3;

/// Printable text before, at and after the place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Excerpt {
    before: String,
    place: String,
    after: String,
}

impl Excerpt {
    pub fn new(text: &str, bytes: Range<usize>) -> Self {
        let start = (0..=bytes.start.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        let (before, rest) = text.split_at(start.unwrap_or(0));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let line = rest.split('\n').next().unwrap_or_default().trim_end_matches('\r');
        let length = bytes.end.saturating_sub(text.len() - rest.len());
        let end = (length..line.len()).find(|&at| line.is_char_boundary(at));
        let (place, after) = line.split_at(end.unwrap_or(line.len()));

        let is_long = printable(before).width() + printable(line).width() > MAX_WIDTH;
        let room = if is_long { PART_WIDTH } else { usize::MAX };
        Self {
            before: fit(before.chars().rev(), room).into_iter().rev().collect(),
            place: fit(place.chars(), room).concat(),
            after: fit(after.chars(), room).concat(),
        }
    }
}

/// The printable form of each character that fits in `room` columns, then `…` if any is left.
fn fit(chars: impl Iterator<Item = char>, mut room: usize) -> Vec<String> {
    let mut pieces = Vec::new();
    for c in chars {
        let piece = printable(&c.to_string()).into_owned();
        let Some(left) = room.checked_sub(piece.width()) else {
            pieces.push("…".to_owned());
            break;
        };
        room = left;
        pieces.push(piece);
    }
    pieces
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { before, place, after } = self;
        let (indent, carets) = (" ".repeat(before.width()), "^".repeat(place.width().max(1)));
        write!(f, "    {before}{place}{after}\n    {indent}{carets}")
    }
}

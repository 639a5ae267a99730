//! Turning bytes into text, and text into something safe to show.

use encoding_rs::UTF_8;
use unicode_width::UnicodeWidthChar;

/// Decodes UTF-8, or UTF-16 with a byte-order mark. The flag is false if some bytes were invalid
/// and became U+FFFD.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, had_errors) = UTF_8.decode(bytes);
    (text.into_owned(), !had_errors)
}

/// Whether a terminal would show this character, as opposed to obeying it.
pub fn is_printable(c: char) -> bool {
    // The ranges hold the line separators and the controls that reorder text.
    !c.is_control() && !matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_printable(c) { c } else { '?' }).collect()
}

/// The longest start of `text` that fits in `columns`.
pub fn clip(text: &str, columns: usize) -> String {
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(1);
        used <= columns
    };
    text.chars().take_while(fits).collect()
}

/// "1 cookie", "2 cookies".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

//! From a path to clean text: the size limit, line ends and unprintable characters.

use std::borrow::Cow;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::{Decoder, Diagnostic};

/// The largest file that is read: 1 MiB.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// The longest name that [`check_name`] accepts, in characters.
pub const MAX_NAME_CHARS: usize = 100;

/// How .xlsx, .xlsm and .ods files start.
pub(crate) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// How .xls files start, and .xlsx files with a password.
pub(crate) const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

/// Reads a file, stopping just past [`MAX_FILE_BYTES`] so that [`decode`] can refuse it at once.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    read_up_to(path, MAX_FILE_BYTES)
}

/// Reads a file, stopping one byte past `limit`.
pub fn read_up_to(path: &Path, limit: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map_err(
        |error| {
            let file = path.display().to_string();
            match error.kind() {
                ErrorKind::NotFound => Diagnostic::new(&file, "no such file", "check the path"),
                ErrorKind::IsADirectory => {
                    Diagnostic::new(&file, "this is a directory", "name a file inside it")
                }
                _ => Diagnostic::new(&file, error, "check the path and its permissions"),
            }
        },
    )?;
    Ok(bytes)
}

/// Decodes UTF-8, UTF-16 or a [legacy encoding](encoding_note) into text whose lines end in `\n`.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    decode_up_to(file, bytes, MAX_FILE_BYTES)
}

/// As [`decode`], with a `limit` that is a whole number of MiB.
pub fn decode_up_to(file: &str, bytes: &[u8], limit: usize) -> Result<String, Diagnostic> {
    Decoder::of([bytes].into_iter().filter(|bytes| bytes.len() <= limit)).decode(file, bytes, limit)
}

/// Decoded text with `\n` for its line ends, and without what editors and pasting leave in it.
pub(crate) fn tidy(text: &str) -> String {
    // DOS editors end a file with Ctrl-Z, and joining files leaves byte-order marks inside.
    let text = text.trim_end_matches('\x1a').replace('\u{feff}', "");
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    // Text pasted from a web page or a chat brings no-break spaces and code fences with it.
    let is_fence = |line: &str| {
        line.strip_prefix("```").is_some_and(|tag| tag.trim().chars().all(char::is_alphabetic))
    };
    let lines = text
        .split_inclusive('\n')
        .map(|line| if is_fence(line) { line.trim_start_matches(|c| c != '\n') } else { line });
    lines.collect::<String>().replace('\u{a0}', " ")
}

/// Which legacy encoding [`decode`] takes a file to be in, unless it is Unicode. That is a guess
/// from the letters in it, so the user should be told.
pub fn encoding_note(file: &str, bytes: &[u8]) -> Option<Diagnostic> {
    Decoder::of([bytes]).note(file, bytes)
}

/// Control characters, marks that reorder the text round them, and what XML cannot hold.
fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Escapes every character that a terminal would obey rather than show.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return Cow::Borrowed(text);
    }
    let escape = |c: char| if is_unprintable(c) { c.escape_default().collect() } else { c.into() };
    Cow::Owned(text.chars().map(escape).collect::<Vec<String>>().concat())
}

/// Checks that a name can be shown anywhere. The error completes "the name …".
pub fn check_name(name: &str) -> Result<(), &'static str> {
    if name.trim().is_empty() {
        Err("is empty")
    } else if name.contains(is_unprintable) {
        Err("holds a control character")
    } else if name.chars().count() > MAX_NAME_CHARS {
        Err("is over the limit of 100 characters")
    } else {
        Ok(())
    }
}

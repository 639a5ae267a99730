//! What went wrong in a file, where, and what to do about it.

use std::fmt;

use crate::text::printable;

/// An error or a warning about a file. It displays as one line that is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    file: String,
    line: Option<usize>,
    column: Option<String>,
    message: String,
}

impl Diagnostic {
    /// A diagnostic about `file` as a whole: the `problem` found and its `cure`.
    pub fn new(file: &str, problem: impl fmt::Display, cure: impl fmt::Display) -> Self {
        let message = format!("{problem}; {cure}");
        Self { file: file.to_owned(), line: None, column: None, message }
    }

    /// Narrows the diagnostic to a line, counted from 1.
    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Narrows the diagnostic to a column, by name or number.
    #[must_use]
    pub fn in_column(self, column: impl fmt::Display) -> Self {
        Self { column: Some(column.to_string()), ..self }
    }

    /// The file, as the caller named it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1, if the diagnostic is about one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The column, if the diagnostic is about one.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.file))?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(column) = &self.column {
            write!(f, ", column {}", printable(column))?;
        }
        write!(f, ": {}", printable(&self.message))
    }
}

impl std::error::Error for Diagnostic {}

/// A user's value in quotes, cut short so that a runaway cell cannot flood the message.
pub(crate) fn quoted(value: &str) -> String {
    const SHOWN_CHARS: usize = 40;
    match value.char_indices().nth(SHOWN_CHARS) {
        Some((cut, _)) => format!("\"{}…\"", &value[..cut]),
        None => format!("\"{value}\""),
    }
}

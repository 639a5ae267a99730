//! What went wrong in a file, where, and what to do about it.

use std::fmt;
use std::ops::Range;

use crate::excerpt::Excerpt;
use crate::text::printable;

/// An error or a warning about a file. It displays as one line that is safe for a terminal, and
/// two more if it is [pointing at](Diagnostic::pointing_at) some text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    file: Box<str>,
    line: Option<usize>,
    column: Option<Box<str>>,
    problem: Box<str>,
    cure: Box<str>,
    /// Boxed, to keep every `Result` that holds a diagnostic small.
    detail: Box<Detail>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Detail {
    sheet: Option<String>,
    cell: Option<String>,
    heading: String,
    excerpt: Option<Excerpt>,
}

impl Diagnostic {
    /// A diagnostic about `file` as a whole: the `problem` found and its `cure`.
    pub fn new(file: &str, problem: impl fmt::Display, cure: impl fmt::Display) -> Self {
        let (problem, cure) = (problem.to_string().into(), cure.to_string().into());
        Self { file: file.into(), line: None, column: None, problem, cure, detail: Box::default() }
    }

    /// Narrows the diagnostic to a line, counted from 1.
    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Narrows the diagnostic to a column, by name or number.
    #[must_use]
    pub fn in_column(self, column: impl fmt::Display) -> Self {
        Self { column: Some(column.to_string().into()), ..self }
    }

    /// Narrows the diagnostic to a sheet.
    #[must_use]
    pub fn in_sheet(mut self, sheet: &str) -> Self {
        self.detail.sheet = Some(sheet.to_owned());
        self
    }

    /// Narrows the diagnostic to a cell. Column A has index 0, rows count from 1, and the
    /// column's `heading` may be empty.
    #[must_use]
    pub fn in_cell(mut self, sheet: &str, column_index: usize, row: usize, heading: &str) -> Self {
        self.detail.cell = Some(format!("{}{row}", column_letters(column_index)));
        self.detail.heading = heading.to_owned();
        self.in_sheet(sheet)
    }

    /// Shows the line of `text` on which `bytes` start, with carets under them. Any range will do:
    /// one that is empty or past the end gets a single caret.
    #[must_use]
    pub fn pointing_at(mut self, text: &str, bytes: Range<usize>) -> Self {
        self.detail.excerpt = Some(Excerpt::new(text, bytes));
        self
    }

    /// The same place, with another `problem` and `cure`.
    #[must_use]
    pub fn reworded(self, problem: impl fmt::Display, cure: impl fmt::Display) -> Self {
        Self { problem: problem.to_string().into(), cure: cure.to_string().into(), ..self }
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

    /// The sheet, if the diagnostic is about one.
    pub fn sheet(&self) -> Option<&str> {
        self.detail.sheet.as_deref()
    }

    /// The cell, like `D4`, if the diagnostic is about one.
    pub fn cell(&self) -> Option<&str> {
        self.detail.cell.as_deref()
    }

    /// What is wrong. It may hold control characters.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// What to do about it. It may hold control characters.
    pub fn cure(&self) -> &str {
        &self.cure
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.file))?;
        if let Some(sheet) = self.sheet() {
            write!(f, ", sheet {}", printable(sheet))?;
        }
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        if let Some(column) = &self.column {
            write!(f, ", column {}", printable(column))?;
        }
        if let Some(cell) = self.cell() {
            write!(f, ", cell {cell}")?;
        }
        if !self.detail.heading.is_empty() {
            write!(f, " ({})", printable(&self.detail.heading))?;
        }
        write!(f, ": {}; {}", printable(&self.problem), printable(&self.cure))?;
        self.detail.excerpt.iter().try_for_each(|excerpt| write!(f, "\n{excerpt}"))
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

/// Replaces a flood of warnings with the first few and a count of the rest.
pub(crate) fn cap_warnings(file: &str, warnings: &mut Vec<Diagnostic>) {
    const MAX_WARNINGS: usize = 20;
    if warnings.len() > MAX_WARNINGS {
        let problem = format!("there are {} more warnings", warnings.len() - MAX_WARNINGS);
        warnings.truncate(MAX_WARNINGS);
        warnings.push(Diagnostic::new(file, problem, "mend the ones above to see them"));
    }
}

/// A for 0, Z for 25, AA for 26.
fn column_letters(index: usize) -> String {
    let mut letters = (index / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    letters.push(char::from(b'A' + (index % 26) as u8));
    letters
}

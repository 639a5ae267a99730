//! A cell of a species or types file, whichever way its table is laid out.

use std::fmt::Display;
use std::ops::RangeInclusive;

use battle_table::{Cell, Column, Decimal, Diagnostic, Row};

/// The text of a cell, perhaps empty, and its place.
#[derive(Clone, Debug)]
pub(super) struct Field {
    pub file: String,
    pub line: usize,
    /// The column's heading, or its number.
    pub column: String,
    pub text: String,
}

impl Field {
    pub fn in_row(file: &str, row: Row, column: &Column) -> Self {
        let text = row.get(column).map_or("", |cell| cell.text()).to_owned();
        Self { file: file.to_owned(), line: row.line(), column: column.name().to_owned(), text }
    }

    /// A diagnostic in which `problem` follows the value.
    pub fn error(&self, problem: impl Display, cure: impl Display) -> Diagnostic {
        self.cell().error(problem, cure).in_column(&self.column)
    }

    pub fn filled(&self) -> Result<&Self, Diagnostic> {
        if !self.text.is_empty() {
            return Ok(self);
        }
        let error = Diagnostic::new(&self.file, "the cell is empty", "fill it in");
        Err(error.at_line(self.line).in_column(&self.column))
    }

    pub fn whole(&self, range: RangeInclusive<i64>) -> Result<i64, Diagnostic> {
        self.filled()?.cell().whole(range).map_err(|error| error.in_column(&self.column))
    }

    /// A name that is no number. A number there means shifted columns, and would clash with
    /// picking species by number.
    pub fn word(&self) -> Result<String, Diagnostic> {
        match Decimal::parse(&self.filled()?.text) {
            Some(_) => Err(self.error("is a number, not a name", "check the order of the columns")),
            None => self.cell().name().map_err(|error| error.in_column(&self.column)),
        }
    }

    fn cell(&self) -> Cell<'_> {
        Cell::new(&self.file, self.line, "", &self.text)
    }
}

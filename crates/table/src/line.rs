//! A row as its file's reader yields it.

use crate::{Decimal, SheetRow};

/// A row that holds something, whose part in the table is not yet known.
pub(crate) struct Line {
    pub row: SheetRow,
    pub is_comment: bool,
    /// A space follows a CSV separator, as it does a comma in a sentence.
    pub is_spaced: bool,
}

impl Line {
    /// How many cells hold something.
    pub fn width(&self) -> usize {
        self.row.filled().count()
    }

    pub fn numbers(&self) -> usize {
        let cells = self.row.filled();
        cells.filter(|(_, cell)| cell.is_number || Decimal::parse(&cell.text).is_some()).count()
    }

    /// A title or a comment in one piece, though its commas may have split it.
    pub fn remark(&self) -> (usize, String) {
        let cells: Vec<_> = self.row.filled().map(|(_, cell)| cell.text.as_str()).collect();
        (self.row.number, cells.join(", "))
    }

    /// Whether this could be a title that was split at its commas.
    pub fn is_sentence(&self) -> bool {
        self.is_spaced && self.numbers() == 0
    }
}

/// Whether a line is a comment. `#1 Punch` is a name, and `#,Name` heads a column of numbers.
pub(crate) fn is_comment(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix('#');
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

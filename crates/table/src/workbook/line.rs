//! A row as its format's reader yields it.

use super::value;
use crate::error_value::is_like_an_error;
use crate::layout::is_comment;
use crate::{Decimal, SheetRow};

/// A row that holds something, whose part in the sheet is not yet known.
pub(super) struct Line {
    pub row: SheetRow,
    pub is_comment: bool,
    /// A space follows a CSV separator, as it does a comma in a sentence.
    pub is_spaced: bool,
}

impl Line {
    pub fn new(row: SheetRow) -> Self {
        let (first, mut line) =
            (row.first_column(), Self { row, is_comment: false, is_spaced: false });
        let Some(cell) = line.row.cells.get(first).filter(|cell| cell.flaw.is_none()) else {
            return line;
        };
        if is_like_an_error(&cell.text) && line.numbers() > 0 {
            line.row.cells[first] = value::error(&cell.text);
        } else {
            line.is_comment = is_comment(&cell.text);
        }
        line
    }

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

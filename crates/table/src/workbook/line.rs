//! A row of a workbook as a [`Line`].

use super::value;
use crate::SheetRow;
use crate::error_value::is_like_an_error;
use crate::line::{Line, is_comment};

impl Line {
    /// Tells a comment from an error value, which also starts with `#`.
    pub(super) fn new(row: SheetRow) -> Self {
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
}

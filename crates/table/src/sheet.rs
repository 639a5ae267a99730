//! A sheet of a [`Workbook`](crate::Workbook), the same whatever kind of file it came from.

use crate::{Column, Diagnostic};

/// How to tell a sheet's header from the titles above it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Header<'a> {
    /// The header is the row that names most of these columns: at least two, or else a required
    /// one. Other headings are kept, and missing or repeated ones are the caller's to report.
    ///
    /// If no column is required, the header may be left out. It then has no cells and the number
    /// 0, and every row that is not a comment is kept.
    Naming(&'a [Column]),
    /// A lookup grid: the header is the first row that is not a title. Its corner may be blank,
    /// its labels may be numbers, and it may start at any row or column.
    Grid,
}

/// A header and the rows under it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Sheet {
    /// The workbook or CSV file, as diagnostics show it.
    pub file: String,
    /// The sheet's name.
    pub name: String,
    /// The headings.
    pub header: SheetRow,
    /// The rows in order, without empty ones and comments.
    pub rows: Vec<SheetRow>,
    /// What was skipped that the user may have meant to be read.
    pub warnings: Vec<Diagnostic>,
    /// The titles and comments, each with the number of its row.
    pub remarks: Vec<(usize, String)>,
}

/// One row of a [`Sheet`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SheetRow {
    /// As a spreadsheet shows it, from 1. A CSV row counts once however many lines it takes.
    pub number: usize,
    /// From column A to the last cell that holds something, so perhaps not as many as headings.
    pub cells: Vec<SheetCell>,
}

impl SheetRow {
    /// The cells that hold something, each with the index of its column.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &SheetCell)> {
        self.cells.iter().enumerate().filter(|(_, cell)| !cell.text.is_empty())
    }

    /// The index of the first column that holds something.
    pub(crate) fn first_column(&self) -> usize {
        self.filled().next().map_or(0, |(column, _)| column)
    }
}

/// One cell of a [`SheetRow`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SheetCell {
    /// Trimmed, with `\n` for line breaks; empty if the cell is blank.
    pub text: String,
    /// Stored as a number in a workbook, so that its `.` is surely a decimal mark. The text may
    /// be a percentage (`80%`) or a fraction (`2/3`).
    pub is_number: bool,
    /// The problem and its cure, for a cell that cannot be read. The text is then what the cell
    /// shows, and is never empty.
    pub flaw: Option<(String, String)>,
}

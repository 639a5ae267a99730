//! A table with labels along its top and down its side.

use battle_table::{Diagnostic, Header, Sheet, SheetRow, Workbook};

use super::field::Field;

pub(super) struct Grid<'a> {
    file: &'a str,
    sheet: Sheet,
    /// The index of the column that holds the side labels.
    side: usize,
}

impl<'a> Grid<'a> {
    /// `None` if the file does not have the shape of a grid.
    pub fn parse(file: &'a str, bytes: &[u8]) -> Option<Self> {
        let mut book = Workbook::from_csv(file, [("grid".to_owned(), bytes.to_vec())]);
        let sheet = book.sheet("grid", Header::Grid).ok()?;
        let first_filled = |row: &SheetRow| row.cells.iter().position(|cell| !cell.text.is_empty());
        let side = sheet.rows.iter().filter_map(first_filled).min()?;
        Some(Self { file, sheet, side })
    }

    pub fn top(&self) -> &SheetRow {
        &self.sheet.header
    }

    /// The rows under the top one.
    pub fn rows(&self) -> &[SheetRow] {
        &self.sheet.rows
    }

    /// A row's side label; for the top row, the corner.
    pub fn label(&self, row: &SheetRow) -> Field {
        self.field(row, self.side)
    }

    /// The cells to the right of a row's label, up to the last that holds something.
    pub fn values(&self, row: &SheetRow) -> impl Iterator<Item = Field> {
        (self.side + 1..row.cells.len()).map(move |index| self.field(row, index))
    }

    /// One of [`Grid::values`], or an empty cell past their end.
    pub fn value(&self, row: &SheetRow, index: usize) -> Field {
        self.field(row, self.side + 1 + index)
    }

    /// Refuses a value with no label above it.
    pub fn check_labelled(&self) -> Result<(), Diagnostic> {
        let mut values = self.rows().iter().flat_map(|row| self.values(row).enumerate());
        let is_stray = |(index, value): &(usize, Field)| {
            !value.text.is_empty() && self.value(self.top(), *index).text.is_empty()
        };
        let cure = "label its column, and leave one cell above the labels at the side";
        values
            .find(is_stray)
            .map_or(Ok(()), |(_, value)| Err(value.error("has no label above it", cure)))
    }

    /// The reader's warnings, about this file rather than a sheet of a workbook.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let about_file = |warning: &Diagnostic| {
            let plain = Diagnostic::new(self.file, warning.problem(), warning.cure());
            let row =
                warning.cell().and_then(|cell| cell.trim_matches(char::is_alphabetic).parse().ok());
            row.into_iter().fold(plain, Diagnostic::at_line)
        };
        self.sheet.warnings.iter().map(about_file).collect()
    }

    fn field(&self, row: &SheetRow, index: usize) -> Field {
        let text = row.cells.get(index).map_or("", |cell| &cell.text).to_owned();
        Field {
            file: self.file.to_owned(),
            line: row.number,
            column: (index + 1).to_string(),
            text,
        }
    }
}

//! A table whose rows can be read by column.

use std::path::Path;

use crate::diagnostic::{cap_warnings, quoted};
use crate::layout::Layout;
use crate::line::is_comment;
use crate::records::{self, Record, UnclosedQuote};
use crate::{Cell, Column, Decimal, Diagnostic, decode, error_value, read_bytes};

/// The rows of a file, with the columns that the caller asked for.
#[derive(Clone, Debug)]
pub struct Table {
    file: String,
    places: Vec<(Column, usize)>,
    others: Vec<(String, usize)>,
    records: Vec<Record>,
    warnings: Vec<Diagnostic>,
}

impl Table {
    /// Reads the file at `path`; see [`Table::parse`].
    pub fn read(path: &Path, columns: &[Column]) -> Result<Self, Diagnostic> {
        Self::parse(&path.display().to_string(), &read_bytes(path)?, columns)
    }

    /// Reads a file's contents; `file` names it in diagnostics.
    ///
    /// A header is a line that names at least two of `columns`. A table with no header must have
    /// all of them but the [extra](Column::extra) ones, in order, and a number in its first row.
    pub fn parse(file: &str, bytes: &[u8], columns: &[Column]) -> Result<Self, Diagnostic> {
        Self::from_text(file, &decode(file, bytes)?, columns)
    }

    /// [`Table::parse`] for a file that has been [decoded](crate::Decoder).
    pub fn from_text(file: &str, text: &str, columns: &[Column]) -> Result<Self, Diagnostic> {
        let Layout { separator, skipped_lines, places, width, others, mut warnings } =
            Layout::find(file, text, columns)?;

        let mut body = String::with_capacity(text.len());
        for (line, number) in text.lines().zip(1..) {
            // Under no header, such a row may be the first, and pass for a title.
            let first = line.split(char::from(separator)).next().unwrap_or_default().trim();
            if is_comment(line) && error_value::starts_row(line, separator.into()) {
                let (problem, cure) = error_value::words(first);
                return Err(Diagnostic::new(file, problem, cure).at_line(number).in_column(1));
            } else if number <= skipped_lines {
                continue;
            } else if !is_comment(line) {
                body.push_str(line);
            } else if is_full_row(line, separator, places.len()) {
                let cure = "put the first cell in quotes if the # is part of it";
                let warning = Diagnostic::new(file, "skipping this row as a comment", cure);
                warnings.push(warning.at_line(number));
            }
            body.push('\n');
        }
        let records = records::split(&body, separator, skipped_lines + 1).map_err(
            |UnclosedQuote(line)| {
                Diagnostic::new(file, "a quote is never closed", "close it or remove it")
                    .at_line(line)
            },
        )?;

        for Record { line, fields } in &records {
            let mut read =
                places.iter().filter_map(|(column, at)| Some((column, fields.get(*at)?)));
            if let Some((column, shown)) = read.find(|(_, text)| error_value::is_error(text)) {
                let (problem, cure) = error_value::words(shown);
                let error = Diagnostic::new(file, problem, cure);
                return Err(error.at_line(*line).in_column(column.name));
            }
            if let Some(index) = (width..fields.len()).find(|&index| !fields[index].is_empty()) {
                let problem = format!("{} is past the last column", quoted(&fields[index]));
                let cure = format!(
                    "give its column a heading, or put quotes round any cell that holds a {:?}",
                    char::from(separator)
                );
                return Err(Diagnostic::new(file, problem, cure)
                    .at_line(*line)
                    .in_column(index + 1));
            }
        }
        cap_warnings(file, &mut warnings);
        Ok(Self { file: file.to_owned(), places, others, records, warnings })
    }

    /// The file's name in diagnostics.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Whether the file has this column.
    pub fn has(&self, column: &Column) -> bool {
        self.place(column).is_some()
    }

    /// The rows in file order, without empty ones and comments.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.records.iter().map(|record| Row { table: self, record })
    }

    /// What was skipped that the user may have meant to be read.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Takes in a column that was skipped as unknown, and gives back the warning about that, to be
    /// reworded or dropped. Unlike those that the table was parsed for, the column has no say in
    /// which line is the header.
    pub fn adopt(&mut self, column: &Column) -> Option<Diagnostic> {
        let found = self.others.iter().position(|(heading, _)| column.matches(heading))?;
        let (_, index) = self.others.remove(found);
        self.places.push((*column, index));
        let number = (index + 1).to_string();
        let warning = self.warnings.iter().position(|warning| warning.column() == Some(&number));
        // In a flood of warnings, this one may have been cut.
        Some(warning.map(|at| self.warnings.remove(at)).unwrap_or_else(|| {
            Diagnostic::new(&self.file, "skipping this column", "remove it").in_column(number)
        }))
    }

    fn place(&self, column: &Column) -> Option<usize> {
        self.places.iter().find(|(placed, _)| placed == column).map(|&(_, index)| index)
    }
}

/// Whether a comment looks like a row. Quotes hardly matter to that, and are slow to read.
fn is_full_row(line: &str, separator: u8, columns: usize) -> bool {
    let records = records::split(&line.replace('"', ""), separator, 1).unwrap_or_default();
    let is_number = |field: &String| Decimal::parse(field).is_some();
    records.iter().any(|record| record.filled() >= columns && record.fields.iter().any(is_number))
}

/// One row of a [`Table`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    table: &'a Table,
    record: &'a Record,
}

impl<'a> Row<'a> {
    /// The line on which the row starts, counted from 1.
    pub fn line(&self) -> usize {
        self.record.line
    }

    /// The cell in `column`, or `None` if it is empty or the file lacks the column.
    pub fn get(&self, column: &Column) -> Option<Cell<'a>> {
        let text = self.record.fields.get(self.table.place(column)?)?;
        let (file, line) = (self.table.file(), self.line());
        (!text.is_empty()).then_some(Cell::new(file, line, column.name, text))
    }

    /// Whether the row ends before `column`, which the file has, without so much as an empty cell.
    pub fn stops_before(&self, column: &Column) -> bool {
        self.table.place(column).is_some_and(|index| index >= self.record.fields.len())
    }

    /// The cell in `column`; an empty one is an error.
    pub fn cell(&self, column: &Column) -> Result<Cell<'a>, Diagnostic> {
        self.get(column).ok_or_else(|| {
            Diagnostic::new(self.table.file(), "the cell is empty", "fill it in or remove the row")
                .at_line(self.line())
                .in_column(column.name)
        })
    }
}

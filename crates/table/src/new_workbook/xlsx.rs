//! Sheets as an .xlsx file that is ready to be typed into.

use rust_xlsxwriter::{Format, FormatBorder, IgnoreError, Note, Workbook, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::{NewRow, NewSheet};
use crate::Decimal;

const MAX_COLUMNS: usize = 16_384;
const LAST_ROW: u32 = 1_048_575;

pub(super) fn render(sheets: &[NewSheet]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        let page = workbook.add_worksheet().set_name(sheet.safe_name())?;
        let width = sheet.cells().map(<[_]>::len).fold(sheet.columns.len(), usize::max);
        if width > MAX_COLUMNS {
            return Err(XlsxError::RowColumnLimitError);
        }
        format_columns(page, sheet, width)?;
        let first_row = write_top(page, sheet)?;
        write_rows(page, sheet, first_row)?;
    }
    workbook.save_to_buffer()
}

fn as_text() -> Format {
    /// Excel's built-in Text format, `@`.
    const TEXT: u8 = 49;
    Format::new().set_num_format_index(TEXT)
}

fn holds_numbers(sheet: &NewSheet, column: usize) -> bool {
    sheet.columns.get(column).is_some_and(|column| column.holds_numbers)
}

fn format_columns(page: &mut Worksheet, sheet: &NewSheet, width: usize) -> Result<(), XlsxError> {
    for column in 0..width {
        let heading = sheet.columns.get(column).map(|column| &column.heading);
        let texts = sheet.cells().filter_map(|cells| cells.get(column)).chain(heading);
        let widest = texts.flat_map(|text| text.lines()).map(str::width).max().unwrap_or(0);
        page.set_column_width(column as u16, (widest + 3).clamp(9, 60) as f64)?;
        if !holds_numbers(sheet, column) {
            page.set_column_format(column as u16, &as_text())?;
        }
    }
    page.ignore_error_range(
        0,
        0,
        LAST_ROW,
        width.max(1) as u16 - 1,
        IgnoreError::NumberStoredAsText,
    )?;
    Ok(())
}

/// Writes the titles and the headings, and returns the row under them.
fn write_top(page: &mut Worksheet, sheet: &NewSheet) -> Result<u32, XlsxError> {
    for (row, title) in (0..).zip(&sheet.titles) {
        page.write_string_with_format(row, 0, title, &as_text().set_italic())?;
    }
    let row = sheet.titles.len() as u32;
    if sheet.columns.is_empty() {
        return Ok(row);
    }
    let bold =
        as_text().set_bold().set_background_color(0xe8eef5).set_border_bottom(FormatBorder::Thin);
    for (index, column) in (0..).zip(&sheet.columns) {
        page.write_string_with_format(row, index, &column.heading, &bold)?;
        if let Some(note) = &column.note {
            let note = Note::new(note).add_author_prefix(false).set_width(300).set_height(110);
            page.insert_note(row, index, &note)?;
        }
    }
    page.set_freeze_panes(row + 1, 0)?;
    Ok(row + 1)
}

fn write_rows(page: &mut Worksheet, sheet: &NewSheet, first_row: u32) -> Result<(), XlsxError> {
    let (plain, wrapped, italic) = (as_text(), as_text().set_text_wrap(), as_text().set_italic());
    for (row, contents) in (first_row..).zip(&sheet.rows) {
        let cells = match contents {
            NewRow::Cells(cells) => cells,
            NewRow::Comment(comment) => {
                page.write_string_with_format(row, 0, comment, &italic)?;
                continue;
            }
        };
        for (column, text) in (0..).zip(cells).filter(|(_, text)| !text.is_empty()) {
            let format = if text.contains('\n') { &wrapped } else { &plain };
            match (holds_numbers(sheet, column.into()), number(text)) {
                (true, Some(number)) => page.write_number(row, column, number)?,
                (true, None) => page.write_string(row, column, text)?,
                (false, _) => page.write_string_with_format(row, column, text, format)?,
            };
        }
    }
    Ok(())
}

/// The number that reads back as this text, letter for letter.
fn number(text: &str) -> Option<f64> {
    let decimal = Decimal::parse(text).filter(|decimal| !decimal.may_be_thousands())?;
    let has_few_digits = decimal.numerator().abs() < 10_i128.pow(15);
    text.parse::<f64>().ok().filter(|number| has_few_digits && number.to_string() == text)
}

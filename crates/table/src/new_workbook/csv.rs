//! A sheet as a CSV file that reads back the same, and that a spreadsheet opens safely.

use super::{NewRow, NewSheet};
use crate::Decimal;

/// With this at its start, Excel takes a file to be UTF-8, and keeps it so when saving.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Before a cell, this stops a spreadsheet from running it. The usual apostrophe would become part
/// of a name, whereas the reader trims this.
const ZERO_WIDTH_SPACE: char = '\u{200b}';

pub(super) fn render(sheet: &NewSheet) -> Vec<u8> {
    let headings: Vec<_> = sheet.columns.iter().map(|column| column.heading.clone()).collect();
    let line = |cells: &[String]| {
        let mut fields: Vec<_> = cells.iter().map(|cell| field(cell)).collect();
        fields.resize(fields.len().max(headings.len()), String::new());
        fields.join(",")
    };
    let rows = sheet.rows.iter().map(|row| match row {
        NewRow::Cells(cells) => line(cells),
        NewRow::Comment(comment) => field(comment),
    });
    let lines = (sheet.titles.iter().map(|title| field(title)))
        .chain((!headings.is_empty()).then(|| line(&headings)))
        .chain(rows);
    lines.fold(String::from(BYTE_ORDER_MARK), |text, line| text + &line + "\n").into_bytes()
}

/// Quotes more than the `csv` crate would: every separator that the reader or a spreadsheet might
/// split on, and a `#` that would turn a row into a comment.
fn field(text: &str) -> String {
    let could_run = text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guard = (could_run && Decimal::parse(text).is_none()).then_some(ZERO_WIDTH_SPACE);
    let text: String = guard.into_iter().chain(text.chars()).collect();
    if text.starts_with('#') || text.contains([',', ';', '\t', '|', '"', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

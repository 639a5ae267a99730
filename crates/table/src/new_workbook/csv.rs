//! A sheet as a CSV file that reads back the same, and that a spreadsheet opens safely.

use super::{NewRow, NewSheet};

/// With this at its start, Excel takes a file to be UTF-8, and keeps it so when saving.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Before a cell, this stops a spreadsheet from running or converting it. The usual apostrophe would
/// become part of a name, whereas the reader trims this.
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
    let guard = would_change(text).then_some(ZERO_WIDTH_SPACE);
    let text: String = guard.into_iter().chain(text.chars()).collect();
    if text.starts_with('#') || text.contains([',', ';', '\t', '|', '"', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

/// Whether a spreadsheet that opens the file would run this, take it for a date (`2/3`, `May 2`),
/// or save it as another number (`007`, `+5`, `33.333%`).
fn would_change(text: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october \
                          november december";
    /// It saves a number as it shows it: this many characters, or a percentage to two places.
    const SHOWN_CHARS: usize = 11;
    let (digits, is_percent) = text.strip_suffix('%').map_or((text, false), |rest| (rest, true));
    if digits.parse::<f64>().is_ok_and(|number| number.to_string() == digits) {
        let places = digits.split_once('.').map_or(0, |(_, places)| places.len());
        return digits.len() > SHOWN_CHARS || is_percent && places > 2;
    }
    let is_of_a_value = |word: &str| {
        let word = word.to_lowercase();
        ["", "e", "am", "pm"].contains(&word.as_str())
            || word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word))
    };
    let could_convert = text.contains(|c: char| c.is_ascii_digit())
        && !text.contains("..")
        && !text.contains(['*', '<', '>', '='])
        && text.split(|c: char| !c.is_alphabetic()).all(is_of_a_value);
    could_convert || text.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

//! Text in aligned columns.

use unicode_width::UnicodeWidthStr;

/// A cell wider than this, such as a long fraction, does not widen its column.
const WIDEST_COLUMN: usize = 110;

/// Lays out rows with the first `left` columns flush left and the rest flush right.
pub(crate) fn columns(rows: impl IntoIterator<Item = Vec<String>>, left: usize) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width());
        cells.filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..count).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// A row of fixed headings.
pub(crate) fn headings(headings: &[&str]) -> Vec<String> {
    headings.iter().map(|&heading| heading.to_owned()).collect()
}

//! The names that spreadsheets give to the CSV files that they export.
//!
//! Google Sheets writes `BOOK - SHEET`, LibreOffice `BOOK-SHEET`, and Numbers `SHEET - TABLE` or
//! `SHEET-TABLE`. A browser adds ` (1)` to a second download.

use battle_formula::name_key;

const DASHES: [char; 2] = ['-', '–'];

fn without_copy_number(stem: &str) -> &str {
    let split = stem.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    split.filter(|(_, number)| number.parse::<u16>().is_ok()).map_or(stem, |(name, _)| name.trim())
}

/// Each name that the file's sheet may have had, the longest first.
pub fn readings(stem: &str) -> Vec<&str> {
    let whole = without_copy_number(stem);
    let halves = whole
        .match_indices(DASHES)
        .flat_map(|(at, dash)| [whole[..at].trim(), whole[at + dash.len()..].trim()]);
    let mut all: Vec<_> = [stem, whole].into_iter().chain(halves).collect();
    all.sort_by_key(|name| std::cmp::Reverse(name.len()));
    all
}

/// Whether the file may be an export of this sheet.
pub fn may_be(stem: &str, sheet: &str) -> bool {
    readings(stem).into_iter().any(|name| name_key(name) == name_key(sheet))
}

/// The sheet's name where nothing else tells. Numbers calls a table `Table 1`, in any language.
pub fn likeliest(stem: &str) -> &str {
    let whole = without_copy_number(stem);
    let is_table = |name: &str| {
        let name = name.trim().to_lowercase();
        name.starts_with("tab") && name.ends_with(|c: char| c.is_ascii_digit())
    };
    match whole.rsplit_once(DASHES) {
        Some((sheet, table)) if is_table(table) => sheet.trim(),
        _ => whole.rsplit_once(" - ").map_or(whole, |(_, sheet)| sheet),
    }
}

/// The key of the BOOK in `BOOK - SHEET`, if the file is an export of this sheet. It is empty if
/// the sheet's name comes first.
pub fn book_of(stem: &str, sheet: &str) -> Option<String> {
    let whole = without_copy_number(stem);
    match whole.rsplit_once(DASHES) {
        Some((book, last)) if name_key(last) == name_key(sheet) => Some(name_key(book)),
        _ => may_be(stem, sheet).then(String::new),
    }
}

/// The longest of these keys that is the BOOK of `BOOK - SHEET`.
pub fn book_among<'a>(stem: &str, books: &'a [String]) -> Option<&'a String> {
    let mut starts = stem.rmatch_indices(DASHES).map(|(at, _)| name_key(&stem[..at]));
    starts.find_map(|start| books.iter().find(|book| **book == start))
}

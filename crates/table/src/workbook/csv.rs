//! The lines of a CSV sheet, under the separator that suits its header.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cells::Extent;
use super::refusal::{MAX_LINES, MAX_SHEET_CELLS, Refusal};
use super::value;
use crate::header::{self, SEARCHED_LINES};
use crate::layout::{SEPARATORS, declared_separator};
use crate::line::{Line, is_comment};
use crate::records::{self, Record, Scanner, UnclosedQuote};
use crate::{Header, SheetRow, error_value};

pub(super) fn lines(text: &str, header: Header<'_>, extent: Extent) -> Result<Vec<Line>, Refusal> {
    let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let declared = declared_separator(first_line);
    let reader = |separator| Reader { text, separator, has_sep_line: declared.is_some() };
    let separator = declared.unwrap_or_else(|| {
        let mut candidates = SEPARATORS.to_vec();
        candidates.retain(|separator| text.as_bytes().contains(separator));
        if candidates.len() > 1 {
            candidates.sort_by_cached_key(|&separator| {
                Reverse(header::fitness(&reader(separator).top(), header))
            });
        }
        candidates.first().copied().unwrap_or(SEPARATORS[0])
    });
    match extent {
        Extent::All => reader(separator).all(),
        Extent::Top => Ok(reader(separator).top()),
    }
}

struct Reader<'a> {
    text: &'a str,
    separator: u8,
    has_sep_line: bool,
}

/// The text of one row, which takes several lines if a quoted cell does.
struct RowText<'a> {
    number: usize,
    text: &'a str,
    is_comment: bool,
}

impl<'a> Reader<'a> {
    fn all(&self) -> Result<Vec<Line>, Refusal> {
        let mut rows = Vec::new();
        self.scan(&mut rows, usize::MAX)?;
        Ok(self.split(&rows))
    }

    /// The rows among which the header must be. The wrong separator can make nonsense of quotes,
    /// so an error only cuts them short.
    fn top(&self) -> Vec<Line> {
        let mut rows = Vec::new();
        self.scan(&mut rows, SEARCHED_LINES).ok();
        self.split(&rows)
    }

    /// Finds rows until `wanted` of them are not comments.
    fn scan(&self, rows: &mut Vec<RowText<'a>>, mut wanted: usize) -> Result<(), Refusal> {
        let separator = char::from(self.separator);
        let unclosed = |UnclosedQuote(line)| Refusal::UnclosedQuote { line };
        let mut scanner = Scanner::new(separator, 1);
        let (mut start, mut end, mut number, mut cells) = (0, 0, 0, 0);
        let mut awaits_sep_line = self.has_sep_line;
        for line in self.text.split_inclusive('\n') {
            end += line.len();
            let is_sep_line = awaits_sep_line && !line.trim().is_empty();
            let is_comment = scanner.is_between_records()
                && is_comment(line)
                && !error_value::starts_row(line, separator);
            // A quote in a comment opens nothing.
            let scanned = if is_comment || is_sep_line { "\n" } else { line };
            scanned.chars().try_for_each(|c| scanner.advance(c)).map_err(unclosed)?;
            if scanner.finish().is_err() {
                continue;
            }
            let text = &self.text[std::mem::replace(&mut start, end)..end];
            if is_sep_line {
                // Excel does not show it as a row.
                awaits_sep_line = false;
                continue;
            }
            number += 1;
            let text = text.trim_end_matches(|c: char| c == separator || c.is_whitespace());
            if text.is_empty() {
                continue;
            }
            cells += text.split(separator).count();
            if rows.len() == MAX_LINES {
                return Err(Refusal::TooManyRows);
            } else if cells > MAX_SHEET_CELLS {
                return Err(Refusal::TooManyCells);
            }
            rows.push(RowText { number, text, is_comment });
            wanted -= usize::from(!is_comment);
            if wanted == 0 {
                break;
            }
        }
        scanner.finish().map_err(unclosed)
    }

    /// Splits the rows all at once, as a `csv` reader is slow to make.
    fn split(&self, rows: &[RowText<'_>]) -> Vec<Line> {
        let (mut body, mut row_at_line, mut line) = (String::new(), BTreeMap::new(), 0);
        for row in rows {
            body.extend(row.text.chars().filter(|&c| !(row.is_comment && c == '"')).chain(['\n']));
            row_at_line.insert(line, row);
            line += row.text.split('\n').count();
        }
        // `scan` has already checked the quotes.
        let records = records::split(&body, self.separator, 0).unwrap_or_default();
        let spaced_separator = format!("{} ", char::from(self.separator));
        let lines = records.into_iter().filter_map(|Record { line, fields }| {
            let source = row_at_line.get(&line)?;
            let width = fields.iter().rposition(|field| !field.is_empty())? + 1;
            let cells = fields[..width].iter().map(|field| value::text(field)).collect();
            let mut line = Line::new(SheetRow { number: source.number, cells });
            // Quotes make a `#` part of a name, but a spreadsheet also puts them round a note.
            line.is_comment = source.is_comment || line.is_comment && line.width() == 1;
            line.is_spaced = source.text.contains(&spaced_separator);
            Some(line)
        });
        lines.collect()
    }
}

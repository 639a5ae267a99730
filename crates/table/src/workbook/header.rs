//! Tells a sheet's titles, header, comments and rows apart.

use super::cells::{Merge, spread_merges};
use super::line::Line;
use super::refusal::{MAX_SHEET_ROWS, Refusal};
use crate::column::heading_key;
use crate::diagnostic::cap_warnings;
use crate::layout::SEARCHED_LINES;
use crate::{Column, Diagnostic, Header, Sheet, SheetRow};

/// How well a line serves as the header; the fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    names_several: bool,
    is_not_comment: bool,
    named: usize,
    width: usize,
}

/// How well a way of splitting a CSV file suits `header`; greater is better. Where no headings
/// decide, the right separator is in every row and leaves numbers whole.
pub(super) fn fitness(lines: &[Line], header: Header<'_>) -> impl Ord + use<> {
    let rank = match header {
        Header::Naming(columns) => best_naming(lines, columns).map(|(_, rank)| rank),
        Header::Grid => None,
    };
    let rows = || lines.iter().filter(|line| !line.is_comment && line.row.cells.len() > 1);
    let numbers: usize = rows().map(Line::numbers).sum();
    (rank, rows().count(), numbers, rows().map(Line::width).sum::<usize>())
}

/// The lines among which the header must be, with their indices.
fn top(lines: &[Line]) -> impl DoubleEndedIterator<Item = (usize, &Line)> {
    let past = lines.iter().enumerate().filter(|(_, line)| !line.is_comment).nth(SEARCHED_LINES);
    lines[..past.map_or(lines.len(), |(index, _)| index)].iter().enumerate()
}

fn best_naming(lines: &[Line], columns: &[Column]) -> Option<(usize, Rank)> {
    let rank = |line: &Line| {
        let keys: Vec<_> = line.row.filled().map(|(_, cell)| heading_key(&cell.text)).collect();
        let is_named = |column: &&Column| keys.iter().any(|key| column.answers_to(key));
        let named: Vec<_> = columns.iter().filter(is_named).collect();
        let is_header = match named[..] {
            [] => false,
            [only] => only.required && !line.is_comment && line.numbers() == 0,
            _ => true,
        };
        is_header.then_some(Rank {
            names_several: named.len() > 1,
            is_not_comment: !line.is_comment,
            named: named.len(),
            width: keys.len(),
        })
    };
    // Of equals, `max_by` keeps the last that it sees.
    let ranked = top(lines).rev().filter_map(|(index, line)| Some((index, rank(line)?)));
    ranked.max_by(|(_, one), (_, other)| one.cmp(other))
}

fn grid_header(lines: &[Line]) -> Option<usize> {
    let last = lines.iter().rfind(|line| !line.is_comment);
    let is_header = |&(index, line): &(usize, &Line)| {
        let (first, length) = (line.row.first_column(), line.row.cells.len());
        if line.is_comment {
            return line.row.cells[first].text == "#" && line.width() > 1;
        }
        if line.width() > 1 {
            return !(line.is_sentence() && last.is_some_and(|last| length < last.row.cells.len()));
        }
        // A lone cell is a title, unless it is the only label beside a blank corner.
        let below = lines[index + 1..].iter().find(|line| !line.is_comment);
        below.is_some_and(|below| {
            below.row.first_column() < first && below.row.cells.len() == length
        })
    };
    top(lines).find(is_header).map(|(index, _)| index)
}

/// The index of the header, or `None` if the sheet does without one.
fn find(file: &str, lines: &[Line], header: Header<'_>) -> Result<Option<usize>, Diagnostic> {
    let (found, cure) = match header {
        Header::Grid => {
            let cure = "put labels along the top of the grid and down its left side";
            (grid_header(lines), cure.to_owned())
        }
        Header::Naming(columns) => {
            let found = best_naming(lines, columns).map(|(index, _)| index);
            let required = columns.iter().filter(|column| column.required);
            let names: Vec<_> = required.map(Column::name).collect();
            if names.is_empty() {
                return Ok(found);
            }
            (found, format!("start the table with a row of headings such as {}", names.join(", ")))
        }
    };
    let problem = if lines.is_empty() { "the sheet is empty" } else { "no header found" };
    found.map(Some).ok_or_else(|| Diagnostic::new(file, problem, cure))
}

/// What a line above the header looks like.
enum Above {
    Title,
    Doubtful,
    Row,
}

fn judge_above(line: &Line, header: &Line) -> Above {
    let (width, headings) = (line.width(), header.width());
    let is_sentence = line.is_sentence() && (!header.is_spaced || width < headings);
    if line.is_comment || width == 1 || is_sentence {
        Above::Title
    } else if width >= headings || line.numbers() > 0 && (width > 2 || 2 * width > headings) {
        Above::Row
    } else {
        Above::Doubtful
    }
}

/// Whether a row starts like `#boss`, in a column of the user's own, which may hold anything.
fn could_be_a_tag(row: &SheetRow, headings: &SheetRow, header: Header<'_>) -> bool {
    let (Header::Naming(columns), first) = (header, row.first_column()) else { return false };
    let heading = headings.cells.get(first).map(|cell| heading_key(&cell.text)).unwrap_or_default();
    row.cells[first].text.trim_start_matches('#').starts_with(char::is_alphabetic)
        && !heading.is_empty()
        && !columns.iter().any(|column| column.answers_to(&heading))
}

pub(super) fn arrange(
    file: &str,
    name: &str,
    mut lines: Vec<Line>,
    merges: &[Merge],
    header: Header<'_>,
) -> Result<Sheet, Diagnostic> {
    let mut sheet = Sheet { file: file.to_owned(), name: name.to_owned(), ..Sheet::default() };
    let note = |row: &SheetRow, problem: &str, cure: &str| {
        Diagnostic::new(file, problem, cure).in_cell(name, row.first_column(), row.number, "")
    };
    if let Some(index) = find(file, &lines, header)? {
        for line in &lines[..index] {
            let cure = "move it below the header, or start it with # if it is a note";
            match judge_above(line, &lines[index]) {
                Above::Title => {}
                Above::Doubtful => {
                    sheet.warnings.push(note(&line.row, "skipping this row as a title", cure));
                }
                Above::Row => return Err(note(&line.row, "this row is above the header", cure)),
            }
        }
        sheet.remarks.extend(lines[..index].iter().map(Line::remark));
        sheet.header = std::mem::take(&mut lines[index].row);
        lines.drain(..=index);
    }

    spread_merges(&mut lines, merges, &sheet.header, matches!(header, Header::Grid))
        .map_err(|refusal| refusal.about(file))?;
    // A `#` further in than the table's first column is part of a cell. A grid's corner may be
    // blank, and a sheet with no header may start anywhere, so the rows have a say too.
    let rows = lines.iter().filter(|line| !line.is_comment).map(|line| &line.row);
    let starts = rows.chain([&sheet.header]).filter(|row| !row.cells.is_empty());
    let left_edge = starts.map(SheetRow::first_column).min().unwrap_or(usize::MAX);
    for line in lines {
        if !line.is_comment || line.row.first_column() > left_edge {
            sheet.rows.push(line.row);
            continue;
        }
        sheet.remarks.push(line.remark());
        if line.numbers() > 0 && !line.is_spaced {
            if could_be_a_tag(&line.row, &sheet.header, header) {
                let problem = "this # could start a comment, or be part of a tag or a colour";
                let cure =
                    "put a space after it for a comment, or else move this column to the right";
                return Err(note(&line.row, problem, cure));
            }
            let cure = "remove the # to use the row, or delete the row";
            sheet.warnings.push(note(&line.row, "skipping this row as a comment", cure));
        }
    }
    if sheet.rows.len() > MAX_SHEET_ROWS {
        return Err(Refusal::TooManyRows.about(file));
    }
    cap_warnings(file, &mut sheet.warnings);
    Ok(sheet)
}

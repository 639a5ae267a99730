//! Makes a sheet of lines: its titles, header, comments and rows.

use super::cells::{Merge, spread_merges};
use super::refusal::{MAX_SHEET_ROWS, Refusal};
use crate::column::heading_key;
use crate::diagnostic::cap_warnings;
use crate::header::{self, Above, Form, Start};
use crate::line::Line;
use crate::{Column, Diagnostic, Header, Sheet, SheetRow};

/// `None` if the sheet does without a header.
fn start(file: &str, lines: &[Line], header: Header<'_>) -> Result<Option<Start>, Diagnostic> {
    let found = header::find(lines, Form::Sheet(header));
    let cure = match header {
        Header::Grid => "put labels along the top of the grid and down its left side".to_owned(),
        Header::Naming(columns) => {
            let required = columns.iter().filter(|column| column.required);
            let names: Vec<_> = required.map(Column::name).collect();
            if names.is_empty() {
                return Ok(found);
            }
            format!("start the table with a row of headings such as {}", names.join(", "))
        }
    };
    let problem = if lines.is_empty() { "the sheet is empty" } else { "no header found" };
    found.map(Some).ok_or_else(|| Diagnostic::new(file, problem, cure))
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
    if let Some(start @ Start { index, .. }) = start(file, &lines, header)? {
        for line in &lines[..index] {
            let cure = "move it below the header, or start it with # if it is a note";
            match header::judge_above(line, &lines, start, Form::Sheet(header)) {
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

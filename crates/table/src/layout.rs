//! Finds a table's separator and the place of each column.

use crate::column::heading_key;
use crate::diagnostic::quoted;
use crate::header::{self, Above, Form, SEARCHED_LINES};
use crate::line::{Line, is_comment};
use crate::records::{self, Record};
use crate::{Column, Diagnostic, SheetCell, SheetRow};

pub(crate) const SEPARATORS: &[u8] = b",;\t|";

/// Where things are in a file.
pub(crate) struct Layout {
    pub separator: u8,
    /// The number of lines before the first row.
    pub skipped_lines: usize,
    /// Each column that the file has, with the index of its field.
    pub places: Vec<(Column, usize)>,
    /// Fields from this index on belong to no column.
    pub width: usize,
    /// Each heading that is no column's, with the index of its field.
    pub others: Vec<(String, usize)>,
    pub warnings: Vec<Diagnostic>,
}

impl Layout {
    pub fn find(file: &str, text: &str, columns: &[Column]) -> Result<Self, Diagnostic> {
        let (separators, lines) = top_readings(text);
        let form = Form::Table(columns);
        let positional: Vec<_> = columns.iter().copied().filter(|c| c.positional).collect();
        let wanted = names(&positional, ",");
        let start = header::find(&lines, form).ok_or_else(|| {
            let problem = if lines.is_empty() { "the file is empty" } else { "no header found" };
            Diagnostic::new(file, problem, format!("start the table with the line {wanted}"))
        })?;
        let (separator, top) = (separators[start.index], &lines[start.index].row);

        // Lines above the table are skipped as titles, so make sure that none is a row.
        let mut above = lines.iter().take_while(|above| above.row.number < top.number);
        let stray = above.find(|line| header::judge_above(line, &lines, start, form) == Above::Row);
        if let Some(stray) = stray {
            let problem = match start.is_header {
                true => "this row is above the header",
                false => "this line is neither a known header nor a row",
            };
            let cure = format!("start the table with the line {wanted}, or put # before this one");
            return Err(Diagnostic::new(file, problem, cure).at_line(stray.row.number));
        }
        if start.is_header {
            return Self::from_header(file, top, separator, columns);
        }
        Ok(Self {
            separator,
            skipped_lines: top.number - 1,
            width: positional.len(),
            places: positional.into_iter().zip(0..).collect(),
            others: Vec::new(),
            warnings: Vec::new(),
        })
    }

    fn from_header(
        file: &str,
        header: &SheetRow,
        separator: u8,
        columns: &[Column],
    ) -> Result<Self, Diagnostic> {
        let line = header.number;
        let fields: Vec<_> = header.cells.iter().map(|cell| cell.text.as_str()).collect();
        let note =
            |problem: String, cure: String| Diagnostic::new(file, problem, cure).at_line(line);
        let width = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let (mut places, mut warnings) = (Vec::<(Column, usize)>::new(), Vec::new());
        let mut others = Vec::new();
        for (index, heading) in fields[..width].iter().enumerate() {
            let key = heading_key(heading);
            if let Some(column) = columns.iter().find(|column| column.answers_to(&key)) {
                if let Some((_, other)) = places.iter().find(|(placed, _)| placed == column) {
                    let (one, two) = (quoted(fields[*other]), quoted(heading));
                    let problem = format!("{one} and {two} both mean {}", column.name);
                    return Err(note(problem, "remove or rename one".into()).in_column(index + 1));
                }
                places.push((*column, index));
            } else if !heading.is_empty() {
                let cure = match columns.iter().find(|column| column.resembles(&key)) {
                    Some(column) => format!("if you meant {}, rename it", column.name),
                    None => format!("the known ones are {}", names(columns, ", ")),
                };
                let problem = format!("skipping the unknown column {}", quoted(heading));
                warnings.push(note(problem, cure).in_column(index + 1));
                others.push(((*heading).to_owned(), index));
            }
        }
        let is_placed = |column: &Column| places.iter().any(|(placed, _)| placed == column);
        if let Some(missing) = columns.iter().find(|column| column.required && !is_placed(column)) {
            let cure = match fields.iter().find(|field| missing.resembles(&heading_key(field))) {
                Some(heading) => format!("rename {} if that is the one", quoted(heading)),
                None => "add it".into(),
            };
            return Err(note(format!("the header has no {} column", missing.name), cure));
        }
        Ok(Self { separator, skipped_lines: line, places, width, others, warnings })
    }
}

fn names(columns: &[Column], between: &str) -> String {
    columns.iter().map(|column| column.name).collect::<Vec<_>>().join(between)
}

/// The top lines under each separator that the file may use, and that separator for each.
fn top_readings(text: &str) -> (Vec<u8>, Vec<Line>) {
    let mut separators = SEPARATORS.to_vec();
    let (mut readings, mut searched) = (Vec::new(), [0, 0]);
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        if let Some(declared) = declared_separator(line).filter(|_| readings.is_empty()) {
            separators = vec![declared];
            continue;
        }
        let is_comment = is_comment(line);
        searched[usize::from(is_comment)] += 1;
        if searched[usize::from(is_comment)] > SEARCHED_LINES {
            continue;
        }
        let first = readings.len();
        for &separator in &separators {
            for Record { fields, .. } in records::split(line, separator, number).unwrap_or_default()
            {
                let cells =
                    fields.into_iter().map(|text| SheetCell { text, ..SheetCell::default() });
                let row = SheetRow { number, cells: cells.collect() };
                readings.push((separator, Line { row, is_comment, is_spaced: false }));
            }
        }
        // Decimal commas split a line too, so the reading with the most numbers goes first.
        readings[first..].sort_by_key(|(_, line)| std::cmp::Reverse(line.numbers()));
    }
    readings.into_iter().unzip()
}

/// The separator that a spreadsheet's `sep=;` line declares.
pub(crate) fn declared_separator(line: &str) -> Option<u8> {
    match line.trim_start().trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] if separator.is_ascii() => {
            Some(*separator)
        }
        _ => None,
    }
}

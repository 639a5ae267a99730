//! Finds the separator, the header and the place of each column.

use crate::column::heading_key;
use crate::diagnostic::quoted;
use crate::records::{self, Record};
use crate::{Column, Diagnostic};

pub(crate) const SEPARATORS: &[u8] = b",;\t|";

/// The table must start within this many lines that are neither empty nor comments.
pub(crate) const SEARCHED_LINES: usize = 100;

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

/// One line near the top of the file, read with one candidate separator.
struct Reading {
    separator: u8,
    record: Record,
    is_comment: bool,
}

impl Layout {
    pub fn find(file: &str, text: &str, columns: &[Column]) -> Result<Self, Diagnostic> {
        let readings = top_readings(text);
        let known = |reading: &Reading| {
            let keys: Vec<_> = reading.record.fields.iter().map(|f| heading_key(f)).collect();
            columns.iter().filter(|column| keys.iter().any(|key| column.answers_to(key))).count()
        };
        // A title may mention columns too, so the best match wins. A header may itself be a
        // comment, but a real one is preferred; of equals, `max_by_key` keeps the last it sees.
        let header = (readings.iter().rev())
            .filter(|reading| known(reading) >= 2 && !has_numbers(&reading.record))
            .max_by_key(|reading| (!reading.is_comment, known(reading), reading.record.filled()));
        let positional: Vec<_> = columns.iter().copied().filter(|c| c.positional).collect();
        // Any but a name and one number may be blank.
        let fewest_filled = positional.len().saturating_sub(1).min(2);
        let first_row = readings.iter().find(|reading| {
            !reading.is_comment
                && has_numbers(&reading.record)
                && reading.record.fields.len() >= positional.len()
                && reading.record.filled() >= fewest_filled
        });
        let wanted = positional.iter().map(|column| column.name).collect::<Vec<_>>().join(",");
        let start = header.or(first_row).ok_or_else(|| {
            let problem = if readings.is_empty() { "the file is empty" } else { "no header found" };
            Diagnostic::new(file, problem, format!("start the table with the line {wanted}"))
        })?;

        // Lines above the table are skipped as titles, so make sure that none is a row.
        let is_stray = |above: &&Reading| match (header, has_numbers(&above.record)) {
            (Some(_), has_numbers) => {
                has_numbers && above.record.filled() >= positional.len().min(start.record.filled())
            }
            (None, true) => above.record.filled() >= 2,
            (None, false) => above.record.filled() >= positional.len(),
        };
        let above = readings.iter().take_while(|above| above.record.line < start.record.line);
        let stray = above.filter(|above| !above.is_comment).find(is_stray);
        if let Some(stray) = stray {
            let problem = match header {
                Some(_) => "this row is above the header",
                None => "this line is neither a known header nor a row",
            };
            let cure = format!("start the table with the line {wanted}, or put # before this one");
            return Err(Diagnostic::new(file, problem, cure).at_line(stray.record.line));
        }
        if header.is_some() {
            return Self::from_header(file, start, columns);
        }
        Ok(Self {
            separator: start.separator,
            skipped_lines: start.record.line - 1,
            width: positional.len(),
            places: positional.into_iter().zip(0..).collect(),
            others: Vec::new(),
            warnings: Vec::new(),
        })
    }

    fn from_header(file: &str, header: &Reading, columns: &[Column]) -> Result<Self, Diagnostic> {
        let Record { line, fields } = &header.record;
        let note =
            |problem: String, cure: String| Diagnostic::new(file, problem, cure).at_line(*line);
        let width = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
        let (mut places, mut warnings) = (Vec::<(Column, usize)>::new(), Vec::new());
        let mut others = Vec::new();
        for (index, heading) in fields[..width].iter().enumerate() {
            let key = heading_key(heading);
            if let Some(column) = columns.iter().find(|column| column.answers_to(&key)) {
                if let Some((_, other)) = places.iter().find(|(placed, _)| placed == column) {
                    let (one, two) = (quoted(&fields[*other]), quoted(heading));
                    let problem = format!("{one} and {two} both mean {}", column.name);
                    return Err(note(problem, "remove or rename one".into()).in_column(index + 1));
                }
                places.push((*column, index));
            } else if !heading.is_empty() {
                let cure = match columns.iter().find(|column| column.resembles(&key)) {
                    Some(column) => format!("if you meant {}, rename it", column.name),
                    None => format!("the known ones are {}", names(columns)),
                };
                let problem = format!("skipping the unknown column {}", quoted(heading));
                warnings.push(note(problem, cure).in_column(index + 1));
                others.push((heading.clone(), index));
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
        Ok(Self {
            separator: header.separator,
            skipped_lines: *line,
            places,
            width,
            others,
            warnings,
        })
    }
}

fn names(columns: &[Column]) -> String {
    columns.iter().map(|column| column.name).collect::<Vec<_>>().join(", ")
}

/// Whether some field is a number, which marks a row rather than a header.
pub(crate) fn has_numbers(record: &Record) -> bool {
    record.fields.iter().any(|field| crate::number::parse(field).is_ok())
}

/// Whether a line is a comment. `#1 Punch` is a name, and `#,Name` heads a column of numbers.
pub(crate) fn is_comment(line: &str) -> bool {
    let rest = line.trim_start().strip_prefix('#');
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// The top lines under each separator that the file may use.
fn top_readings(text: &str) -> Vec<Reading> {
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
            let records = records::split(line, separator, number).unwrap_or_default();
            readings.extend(records.into_iter().map(|record| Reading {
                separator,
                record,
                is_comment,
            }));
        }
        // Decimal commas split a line too, so the reading with the most numbers goes first.
        readings[first..].sort_by_key(|reading| {
            let fields = reading.record.fields.iter();
            std::cmp::Reverse(fields.filter(|field| crate::number::parse(field).is_ok()).count())
        });
    }
    readings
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

//! From what a spreadsheet stores in a cell to the text that its author would have typed.

use calamine::Data;

use super::format::{Format, Notation};
use crate::diagnostic::quoted;
use crate::number::simple_fraction;
use crate::records::trim;
use crate::{SheetCell, error_value};

pub(super) fn from_data(data: &Data, format: &Format) -> SheetCell {
    let formatted = |value| number(value, format.notation, &format.dress(value));
    match data {
        Data::Int(value) => formatted(*value as f64),
        Data::Float(value) => formatted(*value),
        Data::Error(kind) => error(&kind.to_string()),
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
            if moment.is_duration() || moment.as_f64() < 1.0 {
                let hour = moment.as_f64() as u64 * 24 + u64::from(hour);
                date(&format!("{hour}:{minute:02}"))
            } else {
                date(&format!("{year}-{month:02}-{day:02}"))
            }
        }
        Data::DateTimeIso(shown) | Data::DurationIso(shown) => date(shown),
        Data::String(typed) => text(typed),
        other => text(&other.to_string()),
    }
}

/// An error that was pasted or saved as text is an error still.
pub(super) fn text(text: &str) -> SheetCell {
    match trim(text) {
        text if error_value::is_error(text) => error(text),
        text if text.strip_prefix('=').is_some_and(names_a_cell) => {
            let problem = "this spreadsheet formula is stored as text, so it has no result";
            let cure = "format the cell as General and type it again, or drop the = if the \
                        formula is not the spreadsheet's";
            flawed(text, problem.to_owned(), cure)
        }
        text => plain(text),
    }
}

/// Whether a formula has a reference such as `B2` or `$B$2`.
fn names_a_cell(formula: &str) -> bool {
    formula.replace('$', "").split(|c: char| !c.is_alphanumeric()).any(|word| {
        let row = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        (1..=3).contains(&(word.len() - row.len())) && row.parse::<u32>().is_ok()
    })
}

fn plain(text: &str) -> SheetCell {
    let mut text = trim(text).to_owned();
    if text.contains(['\r', '\u{a0}']) {
        text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    }
    SheetCell { text, ..SheetCell::default() }
}

/// A number with all its digits, and with whatever else it has in `shown` that changes its meaning:
/// a plus, a percent sign or dice. Units and currencies do not.
pub(super) fn number(value: f64, notation: Notation, shown: &str) -> SheetCell {
    let shown = trim(shown);
    let is_after_minus = |rest: &str| rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
    if !value.is_finite() {
        return error("#NUM!");
    } else if has_dice(shown) {
        return plain(shown);
    } else if value > 0.0 && shown.strip_prefix(['-', '−']).is_some_and(is_after_minus) {
        let problem = format!("the cell holds {}, but its format adds a minus", decimal(value));
        return flawed(shown, problem, "clear the format, and type the sign that you mean");
    }
    let mut text = match notation {
        Notation::Plain if shown.contains('%') => decimal(value) + "%",
        Notation::Plain => decimal(value),
        Notation::Percent => decimal(value * 100.0) + "%",
        Notation::Fraction => simple_fraction(value)
            .map_or_else(|| decimal(value), |(above, below)| format!("{above}/{below}")),
        Notation::Boolean => return plain(&(value != 0.0).to_string()),
    };
    if shown.starts_with('+') && value >= 0.0 && !text.contains('/') {
        text.insert(0, '+');
    }
    SheetCell { text, is_number: true, flaw: None }
}

/// `d20` or `3d6`, but not `Round2`.
fn has_dice(shown: &str) -> bool {
    shown.match_indices(['d', 'D']).any(|(at, _)| {
        !shown[..at].ends_with(char::is_alphabetic)
            && shown[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    })
}

pub(super) fn error(shown: &str) -> SheetCell {
    let (problem, cure) = error_value::words(shown);
    flawed(shown, problem, cure)
}

pub(super) fn date(shown: &str) -> SheetCell {
    let problem = format!("the spreadsheet turned this into the date or time {}", quoted(shown));
    let cure = "type a range like 9..18, or format the column as text and type the cell again";
    flawed(shown, problem, cure)
}

pub(super) fn formula_without_result(formula: &str) -> SheetCell {
    let problem = "this spreadsheet formula has no stored result".to_owned();
    let cure = "open the workbook in a spreadsheet program, recalculate it (Ctrl+Shift+F9 in \
                LibreOffice) and save it again, or type the value";
    flawed(&format!("={formula}"), problem, cure)
}

pub(super) fn merged(shown: &str) -> SheetCell {
    let problem = "this text is merged with the cell on its left, and may be meant for either";
    flawed(shown, problem.to_owned(), "unmerge them, and type it where it belongs")
}

fn flawed(shown: &str, problem: String, cure: &str) -> SheetCell {
    // With no text it would pass for a blank.
    let shown = if trim(shown).is_empty() { "?" } else { shown };
    SheetCell { flaw: Some((problem, cure.to_owned())), ..plain(shown) }
}

/// The number at the 15 digits that spreadsheets show, which hide the noise of binary arithmetic.
fn decimal(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        return (value as i64).to_string();
    }
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

//! From what a spreadsheet stores in a cell to the text that its author would have typed.

use calamine::Data;

use crate::SheetCell;
use crate::diagnostic::quoted;
use crate::records::trim;

/// The part of a number format that changes what a number means.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Notation {
    #[default]
    Plain,
    Percent,
    Fraction,
    /// LibreOffice may save a truth value as a number with a format that spells it.
    Boolean,
}

impl Notation {
    /// The notation of one of Excel's built-in formats.
    pub fn of_id(id: u32) -> Self {
        match id {
            9 | 10 | 67 | 68 => Self::Percent,
            12 | 13 | 69 | 70 => Self::Fraction,
            _ => Self::Plain,
        }
    }

    /// The notation of a format code such as `0.0%` or `# ?/?`.
    pub fn of_code(code: &str) -> Self {
        if code == r#""TRUE";"TRUE";"FALSE""# {
            return Self::Boolean;
        }
        let mut chars = code.chars();
        while let Some(c) = chars.next() {
            match c {
                '%' => return Self::Percent,
                '/' => return Self::Fraction,
                '"' => _ = chars.find(|&c| c == '"'),
                '[' => _ = chars.find(|&c| c == ']'),
                '\\' | '_' | '*' => _ = chars.next(),
                _ => {}
            }
        }
        Self::Plain
    }
}

pub(super) fn from_data(data: &Data, notation: Notation) -> SheetCell {
    match data {
        Data::Int(value) => number(*value as f64, notation),
        Data::Float(value) => number(*value, notation),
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
        other => text(&other.to_string()),
    }
}

pub(super) fn text(text: &str) -> SheetCell {
    let text = trim(text).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    SheetCell { text, ..SheetCell::default() }
}

pub(super) fn number(value: f64, notation: Notation) -> SheetCell {
    if !value.is_finite() {
        return error("#NUM!");
    }
    let text = match notation {
        Notation::Plain => decimal(value),
        Notation::Percent => decimal(value * 100.0) + "%",
        Notation::Fraction => fraction(value).unwrap_or_else(|| decimal(value)),
        Notation::Boolean => return text(&(value != 0.0).to_string()),
    };
    SheetCell { text, is_number: true, flaw: None }
}

pub(super) fn error(shown: &str) -> SheetCell {
    let problem = format!("the spreadsheet shows the error {}", quoted(shown));
    flawed(shown, problem, "mend its formula there, or format the column as text and retype it")
}

pub(super) fn date(shown: &str) -> SheetCell {
    let problem = format!("the spreadsheet turned this into the date or time {}", quoted(shown));
    let cure = "type a range like 9..18, or format the column as text and type the cell again";
    flawed(shown, problem, cure)
}

pub(super) fn formula_without_result(formula: &str) -> SheetCell {
    let problem = "this spreadsheet formula has no stored result".to_owned();
    let cure = "open the workbook in a spreadsheet program and save it again, or type the value";
    flawed(&format!("={formula}"), problem, cure)
}

fn flawed(shown: &str, problem: String, cure: &str) -> SheetCell {
    // With no text it would pass for a blank.
    let shown = if trim(shown).is_empty() { "?" } else { shown };
    SheetCell { flaw: Some((problem, cure.to_owned())), ..text(shown) }
}

/// The number at the 15 digits that spreadsheets show, which hide the noise of binary arithmetic.
fn decimal(value: f64) -> String {
    let rounded: f64 = format!("{value:.14e}").parse().unwrap_or(value);
    // Adding zero turns -0 into 0.
    (rounded + 0.0).to_string()
}

/// The simplest fraction that is `value` to about 15 digits, by continued fractions. `None` for a
/// whole number, or if no fraction of a modest size is that close.
fn fraction(value: f64) -> Option<String> {
    let (mut previous, mut current, mut rest) = ((0.0, 1.0), (1.0, 0.0), value.abs());
    while current.1 < 1e9 {
        let whole = rest.floor();
        let next = (whole * current.0 + previous.0, whole * current.1 + previous.1);
        (previous, current, rest) = (current, next, (rest - whole).recip());
        let (numerator, denominator) = (f64::copysign(current.0, value), current.1);
        if (numerator / denominator - value).abs() <= 1e-14 * value.abs() {
            return (denominator > 1.0).then(|| format!("{numerator}/{denominator}"));
        }
    }
    None
}

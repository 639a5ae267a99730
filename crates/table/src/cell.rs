//! One cell, read as a name or a number.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::diagnostic::quoted;
use crate::number::{self, NumberError};
use crate::{Decimal, Diagnostic, check_name};

/// A value that knows where it came from.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    file: &'a str,
    line: usize,
    column: &'static str,
    text: &'a str,
}

impl<'a> Cell<'a> {
    /// A value from somewhere other than a table, to be read by the same rules.
    pub fn new(file: &'a str, line: usize, column: &'static str, text: &'a str) -> Self {
        Self { file, line, column, text }
    }

    /// The text, without quotes or the spaces round it. It may hold control characters.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// A diagnostic about this cell. The `problem` follows its value: `"120" is over 100`.
    pub fn error(&self, problem: impl Display, cure: impl Display) -> Diagnostic {
        Diagnostic::new(self.file, format!("{} {problem}", quoted(self.text)), cure)
            .at_line(self.line)
            .in_column(self.column)
    }

    /// The text as a name that is safe to show, with each run of white space as one space.
    pub fn name(&self) -> Result<String, Diagnostic> {
        let name = self.text.split_whitespace().collect::<Vec<_>>().join(" ");
        check_name(&name).map_err(|problem| self.error(problem, "retype the name"))?;
        Ok(name)
    }

    /// An exact number, with a decimal point or comma and perhaps a `%`.
    pub fn decimal(&self) -> Result<Decimal, Diagnostic> {
        number::parse(self.text).map_err(|error| match error {
            NumberError::NotANumber => self.error("is not a number", "write it in digits alone"),
            NumberError::TooManyDigits => self.error("is out of range", "use at most 30 digits"),
        })
    }

    /// A whole number within `range`. `40.0` is 40, but `1,000` could be two things and is refused.
    pub fn whole(&self, range: RangeInclusive<i64>) -> Result<i64, Diagnostic> {
        let number = self.decimal()?;
        if number.may_be_thousands() {
            let problem = "could have a decimal mark or a thousands separator";
            return Err(self.error(problem, "write the whole number with neither"));
        }
        let cure = format!("use a whole number from {} to {}", range.start(), range.end());
        if number.is_percent() || number.numerator() % number.denominator() != 0 {
            return Err(self.error("is not a whole number", cure));
        }
        match i64::try_from(number.numerator() / number.denominator()) {
            Ok(value) if range.contains(&value) => Ok(value),
            Ok(value) if value < 0 && *range.start() >= 0 => Err(self.error("is negative", cure)),
            _ => Err(self.error("is out of range", cure)),
        }
    }
}

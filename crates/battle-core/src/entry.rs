//! One cell of a book, which knows where it came from.

use std::fmt::Display;
use std::sync::Arc;

use battle_formula::{Mistake, Span};
use battle_table::Diagnostic;

use crate::Error;

/// A sheet, or whatever stands in for one.
#[derive(Debug)]
pub(crate) struct Origin {
    pub file: String,
    pub sheet: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub text: String,
    /// A workbook stored it as a number, so a `.` in it is surely a decimal mark.
    pub is_number: bool,
    /// The problem and the cure, if the cell cannot be read.
    pub flaw: Option<(String, String)>,
    pub origin: Arc<Origin>,
    pub heading: String,
    /// The row from 1 and the column from 0, unless the value was set from outside the book.
    pub cell: Option<(usize, usize)>,
}

impl Entry {
    /// A value from outside any sheet, which diagnostics call `name`.
    pub fn given(name: &str, heading: &str, text: &str) -> Self {
        Self {
            text: text.trim().to_owned(),
            is_number: false,
            flaw: None,
            origin: Arc::new(Origin { file: name.to_owned(), sheet: String::new() }),
            heading: heading.to_owned(),
            cell: None,
        }
    }

    pub fn span(&self) -> Span {
        0..self.text.len()
    }

    /// A mistake in the cell as a whole.
    pub fn mistake(&self, problem: impl Display, cure: impl Display) -> Mistake {
        Mistake::new(&self.span(), problem, cure)
    }

    /// An error that this cell led to, as its own mistake.
    pub fn blamed_for(&self, error: &Error) -> Mistake {
        let of_file = |cause: &Diagnostic| self.mistake(cause.problem(), cause.cure());
        match error {
            Error::Invalid { problem, cure } => self.mistake(problem, cure),
            Error::File(cause) => of_file(cause),
            Error::Book(causes) if !causes.is_empty() => of_file(&causes[0]),
            other => {
                let words = other.to_string();
                let (problem, cure) =
                    words.split_once("; ").unwrap_or((&words, "change this cell"));
                self.mistake(problem, cure)
            }
        }
    }

    /// The text as a name, with each run of white space as one space.
    pub fn words(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn diagnostic(&self, Mistake { span, problem, cure }: Mistake) -> Diagnostic {
        let diagnostic = Diagnostic::new(&self.origin.file, problem, cure);
        let diagnostic = match self.cell {
            Some((row, column)) => {
                diagnostic.in_cell(&self.origin.sheet, column, row, &self.heading)
            }
            None => diagnostic,
        };
        diagnostic.pointing_at(&self.text, span)
    }
}

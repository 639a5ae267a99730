//! The limits on a workbook, and every reason why a whole file or sheet cannot be read.

use std::fmt::Display;

use crate::Diagnostic;
use crate::diagnostic::quoted;

/// The most rows that a sheet may have under its header, empty ones and comments aside.
pub const MAX_SHEET_ROWS: usize = 200_000;

/// Until the header is found, titles and comments count as rows too.
pub(super) const MAX_LINES: usize = MAX_SHEET_ROWS + 20_000;

/// Blanks count up to the last filled cell of each row, as they take memory too.
pub(super) const MAX_SHEET_CELLS: usize = 5_000_000;

/// A workbook can store a long text once and show it in every cell.
pub(super) const MAX_SHEET_TEXT_BYTES: usize = 50 << 20;

pub(super) const MAX_WORKBOOK_BYTES: usize = 50 << 20;
pub(super) const MAX_UNPACKED_BYTES: u64 = 500 << 20;

pub(super) enum Refusal {
    Empty,
    NotAWorkbook,
    Encrypted,
    Damaged(String),
    TooLarge,
    UnpacksTooLarge,
    UnpacksOtherwise,
    NoSuchSheet,
    TooManyRows,
    TooManyCells,
    TooMuchText,
    UnclosedQuote { line: usize },
}

impl Refusal {
    pub fn damaged(reason: impl Display) -> Self {
        Self::Damaged(reason.to_string())
    }

    pub fn about(self, file: &str) -> Diagnostic {
        const SAVE_AGAIN: &str = "open it in a spreadsheet program and save it again as .xlsx";
        const SLIM_DOWN: &str = "copy the sheets that are needed to a new workbook";
        const CLEAR_STRAYS: &str = "delete whatever lies outside the table";
        let say = |problem: &str, cure| Diagnostic::new(file, problem, cure);
        match self {
            Self::Empty => say("the file is empty", "save the workbook again"),
            Self::NotAWorkbook => say(
                "this is not an .xlsx, .xlsm, .xls or .ods workbook",
                "save it as one from a spreadsheet program, or name it .csv if it is CSV text",
            ),
            Self::Encrypted => say("the workbook has a password", "save a copy without one"),
            Self::Damaged(reason) => {
                say(&format!("this is damaged or not a workbook ({})", quoted(&reason)), SAVE_AGAIN)
            }
            Self::TooLarge => say("the workbook is over the limit of 50 MiB", SLIM_DOWN),
            Self::UnpacksTooLarge => {
                say("the workbook unpacks past the limit of 500 MiB", SLIM_DOWN)
            }
            Self::UnpacksOtherwise => say(
                "the workbook does not unpack as it declares, so it is damaged or past the limit of 500 MiB",
                SAVE_AGAIN,
            ),
            Self::NoSuchSheet => say("there is no such sheet", "add it"),
            Self::TooManyRows => {
                say("the sheet is over the limit of 200,000 rows", "remove the rows not needed")
            }
            Self::TooManyCells => say(
                "the sheet is over the limit of 5,000,000 cells, counting blanks between the others",
                CLEAR_STRAYS,
            ),
            Self::TooMuchText => say("the sheet is over the limit of 50 MiB of text", CLEAR_STRAYS),
            Self::UnclosedQuote { line } => {
                say("a quote is never closed", "close it or remove it").at_line(line)
            }
        }
    }
}

/// Whatever a library fails to parse is damage.
impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::damaged(error)
    }
}

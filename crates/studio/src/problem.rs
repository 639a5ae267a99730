//! Errors and warnings, in the parts that the page lays out.

use battle_core::Error;
use battle_query::Failure;
use battle_table::{Diagnostic, printable};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Problem {
    file: Option<String>,
    sheet: Option<String>,
    cell: Option<String>,
    line: Option<usize>,
    text: String,
    /// The cell's text, with carets under the mistake.
    excerpt: Option<String>,
}

impl Problem {
    pub fn all_in(failure: &Failure) -> Vec<Self> {
        let text = match failure {
            Failure::BadInput(Error::Book(mistakes)) => {
                return mistakes.iter().map(Self::from).collect();
            }
            Failure::BadInput(Error::File(mistake)) => return vec![mistake.into()],
            _ => failure.to_string(),
        };
        vec![Self { text, ..Self::default() }]
    }
}

impl From<&Diagnostic> for Problem {
    fn from(mistake: &Diagnostic) -> Self {
        let shown = |text: &str| printable(text).into_owned();
        Self {
            file: Some(shown(mistake.file())),
            sheet: mistake.sheet().map(shown),
            cell: mistake.cell().map(shown),
            line: mistake.line(),
            text: shown(&format!("{}; {}", mistake.problem(), mistake.cure())),
            excerpt: mistake.to_string().split_once('\n').map(|(_, lines)| lines.to_owned()),
        }
    }
}

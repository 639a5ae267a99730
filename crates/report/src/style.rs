//! How a result is to be written.

use std::fmt;

use battle_core::Error;
use serde::Serialize;

use crate::sheet::Sheet;

/// An output format. Every result has text and JSON; the others suit some results only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// For people.
    #[default]
    Text,
    /// One JSON object.
    Json,
    /// One table, safe to open in a spreadsheet.
    Csv,
    /// A Graphviz graph.
    Dot,
    /// A Mermaid flowchart.
    Mermaid,
    /// A picture.
    Svg,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Format {
    /// Refuses a format that is not among `allowed`.
    pub fn check(self, allowed: &[Format]) -> Result<Self, Error> {
        if allowed.contains(&self) { Ok(self) } else { Err(self.refuse(allowed)) }
    }

    pub(crate) fn refuse(self, allowed: &[Format]) -> Error {
        let names: Vec<_> = allowed.iter().map(Format::to_string).collect();
        Error::invalid(
            format!("this cannot be written as {self}"),
            format!("choose from {}", names.join(", ")),
        )
    }
}

/// A format, and how probabilities look in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// The format.
    pub format: Format,
    /// Decimals from 0.01 up, and significant digits below. JSON and CSV keep all their digits,
    /// unless they are simulated.
    pub precision: usize,
    /// Show fractions, where the result has them.
    pub exact: bool,
    /// Give every probability `precision` decimals, even one that then shows as 0 or 1.
    pub fixed: bool,
}

impl Style {
    /// The formats that every table of results has.
    pub const TABLE_FORMATS: &[Format] = &[Format::Text, Format::Json, Format::Csv];

    /// Four digits and no fractions.
    pub fn new(format: Format) -> Self {
        Self { format, precision: 4, exact: false, fixed: false }
    }

    /// The seam between results and formats: makes only the view that was asked for.
    pub(crate) fn render<J: Serialize>(
        &self,
        text: impl FnOnce() -> String,
        json: impl FnOnce() -> J,
        csv: impl FnOnce() -> Sheet,
    ) -> Result<String, Error> {
        match self.format {
            Format::Text => Ok(text()),
            Format::Json => Ok(to_json(&json()) + "\n"),
            Format::Csv => Ok(csv().finish()),
            other => Err(other.refuse(Self::TABLE_FORMATS)),
        }
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results have string keys and no failing serialisers")
}

/// A JSON object from any of the views, with the key `warnings` added.
pub fn with_warnings(json: &str, warnings: &[String]) -> String {
    match json.trim_end().strip_suffix('}') {
        Some(open) => format!("{open},\"warnings\":{}}}\n", to_json(&warnings)),
        None => json.to_owned(),
    }
}

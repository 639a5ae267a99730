//! A sweep's values and odds, under the names that a view gives them.

use battle_analysis::{Summary, Value};
use serde_json::json;

pub(crate) struct Series<'a> {
    /// Each parameter's name and values.
    pub axes: Vec<(String, Vec<Value>)>,
    /// The last axis changes fastest.
    pub cells: &'a [(Vec<Value>, Summary)],
}

impl Series<'_> {
    pub fn parameters(&self) -> impl Iterator<Item = String> {
        self.axes.iter().map(|(name, _)| name.clone())
    }
}

/// A value that was tried. A whole number has no decimal point.
pub(crate) fn datum(value: &Value) -> serde_json::Value {
    plain(value.to_f64())
}

pub(crate) fn plain(value: f64) -> serde_json::Value {
    match value {
        whole if whole.fract() == 0.0 && whole.abs() < 1e15 => json!(whole as i64),
        other => json!(other),
    }
}

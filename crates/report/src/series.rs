//! A sweep's values and odds, whatever kind of number it varies.

use std::fmt::Display;

use battle_analysis::{Summary, book};
use serde_json::{Value, json};

/// A value that was tried: a duel's whole number, or what was typed into a book's cell.
pub(crate) trait Tried: Copy + Display {
    fn number(self) -> f64;

    /// A whole number has no decimal point.
    fn json(self) -> Value {
        match self.number() {
            whole if whole.fract() == 0.0 => json!(whole as i64),
            other => json!(other),
        }
    }
}

impl Tried for i64 {
    fn number(self) -> f64 {
        self as f64
    }
}

impl Tried for book::Value {
    fn number(self) -> f64 {
        self.to_f64()
    }
}

pub(crate) struct Series<'a, V> {
    /// Each parameter's name and values.
    pub axes: Vec<(String, Vec<V>)>,
    /// The last axis changes fastest.
    pub cells: &'a [(Vec<V>, Summary)],
}

impl<'a, V> Series<'a, V> {
    pub fn new(
        axes: impl IntoIterator<Item = (String, Vec<V>)>,
        cells: &'a [(Vec<V>, Summary)],
    ) -> Self {
        Self { axes: axes.into_iter().collect(), cells }
    }

    pub fn parameters(&self) -> impl Iterator<Item = String> {
        self.axes.iter().map(|(name, _)| name.clone())
    }
}

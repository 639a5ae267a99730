//! What a book's fights are measured by, and what best play is after.

use battle_formula::name_key;

use super::Book;
use super::draft::columns::{MEASURE, VALUE};
use super::draft::page::Cells;
use super::parsed::scores::Measured;
use crate::Error;
use crate::entry::Entry;
use crate::fighter::find_name;

impl Book {
    /// The names of its measures.
    pub fn measures(&self) -> Vec<String> {
        self.draft.measures.names(&MEASURE)
    }

    /// The same book with one more measure, or with another formula for the one of this name.
    #[must_use]
    pub fn with_measure(mut self, name: &str, formula: &str) -> Self {
        let known = self.measures().iter().position(|own| name_key(own) == name_key(name));
        let page = &mut self.draft.measures;
        let row = known.unwrap_or_else(|| {
            page.rows.push(Cells::default());
            page.rows.len() - 1
        });
        for (column, text) in [(MEASURE, name), (VALUE, formula)] {
            page.set(
                row,
                column.name(),
                Entry::given(&format!("the measure {name}"), column.name(), text),
            );
        }
        self
    }

    /// The same book, whose fights work out only the measure with this name, or with `None`, none.
    /// A solver then keeps track of no more than that needs.
    pub fn going_by(self, name: Option<&str>) -> Result<Self, Error> {
        let names = self.measures();
        if name.is_some() && names.is_empty() {
            let cure = "add a sheet Measures with the headings Measure and Value, or --measure NAME=FORMULA";
            return Err(Error::invalid("the book has no measures", cure));
        }
        let row = name.map(|name| find_name("measure", name, names.iter().map(String::as_str)));
        Ok(Self { measured: Measured::Only(row.transpose()?), ..self })
    }

    /// The measure that it [goes by](Self::going_by).
    pub fn by(&self) -> Option<String> {
        let Measured::Only(row) = self.measured else { return None };
        self.measures().into_iter().nth(row?)
    }

    /// The same book, in which best play is after the mean of a measure or a formula in place of
    /// wins minus losses. A minus sign before a measure's name asks for the least of it.
    #[must_use]
    pub fn with_goal(mut self, goal: &str) -> Self {
        self.draft.goal = Some(Entry::given("the goal", "", goal).into());
        self
    }
}

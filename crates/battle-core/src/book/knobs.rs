//! The Knobs sheet: the numbers that a designer lets the tool change.

use std::sync::Arc;

use battle_formula::Mistake;
use battle_table::{Column, Decimal};

use super::draft::columns::{CELL, MAX, MIN, OF_KNOBS, STEP};
use super::draft::page::Cells;
use super::draft::setting::Sheet;
use super::draft::sheets::read_optional_page;
use super::findings::Findings;
use super::parsed::spelling;
use super::{Address, Book};
use crate::entry::Entry;
use crate::{Diagnostic, Error};

/// A cell, and the numbers that it may hold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Knob {
    /// The cell.
    pub cell: Address,
    /// The least, the most, and the step between them, with any `%`.
    pub range: [String; 3],
    entry: Arc<Entry>,
}

impl Knob {
    /// An error that its range led to, as its row's own.
    pub fn blamed_for(&self, error: &Error) -> Diagnostic {
        self.entry.diagnostic(self.entry.blamed_for(error))
    }
}

impl Book {
    /// Reads the Knobs sheet, if there is one with the headings Cell and Min.
    pub fn knobs(&self) -> Result<Vec<Knob>, Error> {
        let mut findings = Findings::default();
        let page = self.draft.grids.with_workbook(|workbook| {
            read_optional_page(workbook, "Knobs", OF_KNOBS, &mut findings)
        });
        let mut knob = |row: &Cells| {
            let entry = page.cell_or_blank(row, &CELL);
            let cell = findings
                .take(&entry, self.address(&entry.text).map_err(|error| entry.blamed_for(&error)));
            let [min, max, step] = [MIN, MAX, STEP].map(|column| {
                let entry = page.cell_or_blank(row, &column);
                findings.take(&entry, number(&entry, &column))
            });
            Some(Knob { cell: cell?, range: [min?, max?, step?], entry })
        };
        let knobs = page.rows.iter().filter_map(&mut knob).collect();
        findings.finish().map(|_| knobs)
    }

    /// Whether a cell of the `whole` book that this was picked from is one that this fight may read:
    /// a rule, a grid's, or that of a fighter who
    /// takes part or of one of its moves.
    pub fn is_touched_by(&self, whole: &Self, cell: &Address) -> bool {
        let is_playing = |row: usize| {
            self.draft.playing().any(|(_, own)| own.place == whole.draft.billings[row].place)
        };
        cell.sheets().any(|sheet| match sheet {
            Sheet::Fighters(row) => is_playing(row),
            Sheet::Moves(row) => self
                .draft
                .playing()
                .any(|(own, _)| self.draft.moves_of(Some(own)).iter().any(|it| it.0 == row)),
            _ => true,
        })
    }
}

fn number(entry: &Entry, column: &Column) -> Result<String, Mistake> {
    spelling::whole_cell(entry)?;
    match Decimal::parse(&entry.text) {
        None if entry.text.is_empty() && *column == STEP => Ok("1".into()),
        None => Err(entry
            .mistake(format!("{} must be a number", column.name()), "write one, like 20 or 0.5")),
        Some(number) => {
            Ok(format!("{}{}", number.to_f64(), if number.is_percent() { "%" } else { "" }))
        }
    }
}

//! Gathers a book's errors and warnings, so that one run reports them all.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use battle_formula::Mistake;
use battle_table::Diagnostic;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::draft::columns::FIGHTER;
use crate::Error;
use crate::entry::Entry;

/// Sheet, row, column and byte. A cell that many fighters share is reported once for each place.
type Place = (String, Option<(usize, usize)>, usize);

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    errors: BTreeMap<Place, Diagnostic>,
    warnings: BTreeMap<Place, Diagnostic>,
}

fn place(entry: &Entry, byte: usize) -> Place {
    (format!("{}\n{}", entry.origin.file, entry.origin.sheet).to_lowercase(), entry.cell, byte)
}

fn add(found: &mut BTreeMap<Place, Diagnostic>, entry: &Entry, mistake: Mistake) {
    found.entry(place(entry, mistake.span.start)).or_insert_with(|| entry.diagnostic(mistake));
}

impl Findings {
    pub fn error(&mut self, entry: &Entry, mistake: Mistake) {
        add(&mut self.errors, entry, mistake);
    }

    pub fn warn(&mut self, entry: &Entry, mistake: Mistake) {
        add(&mut self.warnings, entry, mistake);
    }

    /// The value, unless there was a mistake in reading it, which is noted.
    pub fn take<T>(&mut self, entry: &Entry, read: Result<T, Mistake>) -> Option<T> {
        read.map_err(|mistake| self.error(entry, mistake)).ok()
    }

    /// Notes an error about a whole sheet.
    pub fn sheet_error(&mut self, error: Diagnostic) {
        self.errors.insert((error.to_string().to_lowercase(), None, 0), error);
    }

    /// Notes a warning about a whole sheet.
    pub fn sheet_warning(&mut self, warning: Diagnostic) {
        self.warnings.insert((warning.to_string().to_lowercase(), None, 0), warning);
    }

    pub fn add(&mut self, other: Self) {
        self.errors.extend(other.errors);
        self.warnings.extend(other.warnings);
    }

    /// Forgets what was found in those of `all` the rows that are not `used`.
    pub fn forget_rows<'r, Row: Deref<Target = IndexMap<String, Arc<Entry>>> + 'r>(
        &mut self,
        all: impl IntoIterator<Item = &'r Row>,
        used: impl IntoIterator<Item = &'r Row>,
    ) {
        if self.errors.is_empty() && self.warnings.is_empty() {
            return;
        }
        // The last cell that was typed is the row's own, where a Fighter cell may be the one above.
        let place_of = |row: &Row| {
            let typed = row.values().filter_map(|entry| Some((entry, entry.cell?.0)));
            typed
                .max_by_key(|&(_, number)| number)
                .map(|(entry, number)| (place(entry, 0).0, number))
        };
        // If its name is wrong, nobody can tell whether a row was meant to take part.
        let is_named = |row: &&Row| {
            row.get(FIGHTER.name()).is_none_or(|name| {
                self.errors.range(place(name, 0)..place(name, usize::MAX)).next().is_none()
            })
        };
        let mut unused: FxHashSet<_> =
            all.into_iter().filter(is_named).filter_map(place_of).collect();
        used.into_iter().filter_map(place_of).for_each(|place| _ = unused.remove(&place));
        for found in [&mut self.errors, &mut self.warnings] {
            found.retain(|(sheet, cell, _), _| {
                cell.is_none_or(|(row, _)| !unused.contains(&(sheet.clone(), row)))
            });
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Whether there is no error at all, and no warning about this cell.
    pub fn has_nothing_against(&self, entry: &Entry) -> bool {
        let mut warnings = self.warnings.range(place(entry, 0)..place(entry, usize::MAX));
        !self.has_errors() && warnings.next().is_none()
    }

    /// The warnings, unless there are errors.
    pub fn finish(self) -> Result<Vec<Diagnostic>, Error> {
        if self.has_errors() {
            return Err(Error::Book(self.errors.into_values().collect()));
        }
        Ok(self.warnings.into_values().collect())
    }
}

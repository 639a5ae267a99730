//! The sheets that formulas look values up in.

use std::sync::{Arc, Mutex, PoisonError};

use battle_formula::name_key;
use battle_table::{Diagnostic, Header, Sheet, SheetCell, Workbook};
use rustc_hash::FxHashMap;

use super::sheets::{Lookalikes, is_own};
use crate::entry::Entry;

type ReadSheet = Result<Arc<Sheet>, Diagnostic>;

/// A cell of a grid: the index among its sheet's rows, and the column.
pub type Place = [usize; 2];

/// The other sheets, each read when a formula first names it.
#[derive(Clone)]
pub struct Grids {
    pub names: Vec<String>,
    source: Arc<Mutex<(Workbook, FxHashMap<String, ReadSheet>)>>,
    /// The sheets in which a cell has been set, by name.
    pub changed: FxHashMap<String, Arc<Sheet>>,
    /// The sheets that are neither grids nor notes, as they repeat one of the book's own.
    pub(super) lookalikes: Lookalikes,
    /// Those of the books that this one includes. Their names are among `names` too.
    included: Vec<Arc<Grids>>,
}

impl Default for Grids {
    fn default() -> Self {
        Self::new(Workbook::from_csv("", []), Lookalikes::default())
    }
}

impl Grids {
    pub(super) fn new(workbook: Workbook, lookalikes: Lookalikes) -> Self {
        let names = workbook.sheet_names().into_iter().filter(|name| !is_own(name)).collect();
        let source = Mutex::new((workbook, FxHashMap::default())).into();
        Self { names, source, changed: FxHashMap::default(), lookalikes, included: Vec::new() }
    }

    /// Adds those of another book's grids whose names are free.
    pub(super) fn include(&mut self, mut other: Self) {
        other.names.retain(|name| self.find(&name_key(name)).is_none());
        self.names.extend(other.names.iter().cloned());
        self.included.push(other.into());
    }

    /// The names of the sheets that are an included book's.
    pub fn included_names(&self) -> impl Iterator<Item = &String> {
        self.included.iter().flat_map(|other| &other.names)
    }

    fn lender(&self, name: &String) -> Option<&Self> {
        self.included.iter().find(|other| other.names.contains(name)).map(|other| &**other)
    }

    /// Lends out the workbook that all the sheets are in.
    pub fn with_workbook<T>(&self, read: impl FnOnce(&mut Workbook) -> T) -> T {
        read(&mut self.source.lock().unwrap_or_else(PoisonError::into_inner).0)
    }

    pub fn find(&self, key: &str) -> Option<&String> {
        self.names.iter().find(|name| name_key(name) == key)
    }

    pub fn sheet(&self, key: &str) -> Option<ReadSheet> {
        let name = self.find(key)?;
        self.changed.get(name).cloned().map(Ok).or_else(|| self.lender(name)?.sheet(key)).or_else(
            || {
                let (workbook, read) =
                    &mut *self.source.lock().unwrap_or_else(PoisonError::into_inner);
                let sheet = || workbook.sheet(name, Header::Grid).map(Arc::new);
                Some(read.entry(name.clone()).or_insert_with(sheet).clone())
            },
        )
    }

    /// The grids that formulas have named so far, in the workbook's order.
    pub fn named(&self) -> Vec<Arc<Sheet>> {
        self.names.iter().filter_map(|name| self.latest(name)).collect()
    }

    fn latest(&self, name: &String) -> Option<Arc<Sheet>> {
        let own =
            || self.source.lock().unwrap_or_else(PoisonError::into_inner).1.get(name)?.clone().ok();
        self.changed
            .get(name)
            .cloned()
            .or_else(|| self.lender(name).map_or_else(own, |other| other.latest(name)))
    }

    /// What a cell holds, unless it is blank.
    pub fn text_at(&self, key: &str, [row, column]: Place) -> Option<String> {
        let sheet = self.sheet(key)?.ok()?;
        Some(sheet.rows.get(row)?.cells.get(column)?.text.clone()).filter(|text| !text.is_empty())
    }

    /// Types `entry` into a cell, or returns `None` if there is no such cell.
    pub fn set(&mut self, key: &str, [row, column]: Place, entry: Entry) -> Option<()> {
        let mut sheet = Arc::unwrap_or_clone(self.sheet(key)?.ok()?);
        let cells = &mut sheet.rows.get_mut(row)?.cells;
        cells.resize_with(cells.len().max(column + 1), SheetCell::default);
        let cell = &mut cells[column];
        (cell.text, cell.is_number, cell.flaw) = (entry.text, entry.is_number, entry.flaw);
        self.changed.insert(self.find(key)?.clone(), sheet.into());
        Some(())
    }
}

/// The column that holds the labels of a grid's rows.
pub fn corner(grid: &Sheet) -> usize {
    let starts = grid.rows.iter().filter_map(|row| row.cells.iter().position(is_filled));
    starts.min().unwrap_or(0)
}

/// The labels of a grid's rows and of its columns, each after its part of a [`Place`].
pub fn labels(grid: &Sheet) -> [Vec<(usize, &str)>; 2] {
    let corner = corner(grid);
    let down = grid.rows.iter().enumerate();
    let down = down.filter_map(|(at, row)| Some((at, row.cells.get(corner)?)));
    let along = grid.header.cells.iter().enumerate().skip(corner + 1);
    [Vec::from_iter(down), Vec::from_iter(along)].map(|cells| {
        let filled = cells.into_iter().filter(|(_, cell)| is_filled(cell));
        filled.map(|(at, cell)| (at, cell.text.as_str())).collect()
    })
}

fn is_filled(cell: &SheetCell) -> bool {
    !cell.text.is_empty()
}

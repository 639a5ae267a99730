//! Which files a book is read from.

use std::path::PathBuf;

use battle_formula::name_key;
use battle_table::{Diagnostic, Workbook};
use rustc_hash::FxHashSet;

use super::Draft;
use super::grids::OWN_SHEETS;

impl Draft {
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.of_used_sheets(|book, sheet| Some(book.file_of(sheet)?.to_owned()));
        files.extend(self.attack_files.iter().cloned());
        files.dedup();
        files
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        self.of_used_sheets(Workbook::encoding_note)
    }

    /// Whether a sheet has a meaning of its own, or some cell seems to call it as a grid.
    pub fn is_used(&self) -> impl Fn(&str) -> bool + use<> {
        let rows = self.fighters.rows.iter().chain(&self.moves.rows);
        let before_brackets = rows.flat_map(|row| row.values()).flat_map(|entry| {
            entry.text.rsplit('(').skip(1).map(|before| {
                let is_gap = |c: char| c.is_whitespace() || c.is_ascii_punctuation() && c != '_';
                name_key(before.trim_end().rsplit(is_gap).next().unwrap_or_default())
            })
        });
        let keys: FxHashSet<_> = before_brackets.chain(OWN_SHEETS.map(String::from)).collect();
        move |sheet| keys.contains(&name_key(sheet))
    }

    fn of_used_sheets<T>(&self, find: impl Fn(&Workbook, &str) -> Option<T>) -> Vec<T> {
        let is_used = self.is_used();
        self.grids.with_workbook(|workbook| {
            let used = workbook.sheet_names().into_iter().filter(|name| is_used(name));
            used.filter_map(|name| find(workbook, &name)).collect()
        })
    }
}

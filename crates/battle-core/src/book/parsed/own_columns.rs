//! The columns that a designer has added: which of them are read, and what their cells hold.
//!
//! A column that no formula reads is never looked at, so it may hold anything.

use battle_formula::{Kind, Name};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::names::{Held, Names};
use crate::book::draft::Draft;
use crate::book::draft::page::Cells;

/// A stat, or a value of moves, whether or not it has a column.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Stat(String),
    Value(String),
}

impl From<&Name> for Key {
    fn from(name: &Name) -> Self {
        match name.owner.as_deref() {
            Some("move") => Self::Value(name.key.clone()),
            _ => Self::Stat(name.key.clone()),
        }
    }
}

/// The filled cells of each column that is read or assigned, each with the index of its row.
pub struct OwnColumns(pub IndexMap<Key, Vec<(usize, Held)>>);

impl OwnColumns {
    /// Reads the columns with these keys, and all that their cells name in turn.
    pub fn read(draft: &Draft, names: &Names, mut wanted: Vec<Key>) -> Self {
        let mut columns = IndexMap::new();
        while let Some(key) = wanted.pop() {
            columns.entry(key).or_insert_with_key(|key| {
                let (rows, key): (&[Cells], _) = match key {
                    Key::Stat(key) if !names.stats.contains_key(key) => (&[], key),
                    Key::Stat(key) => (&draft.fighters.rows, key),
                    Key::Value(key) => (&draft.moves.rows, key),
                };
                let cells =
                    rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.get(key)?)));
                let cells: Vec<_> =
                    cells.map(|(at, entry)| (at, names.held(entry, &draft.grids))).collect();
                wanted.extend(named_in(&cells));
                cells
            });
        }
        Self(columns)
    }

    /// All that is read when these are.
    pub fn reads(&self, mut wanted: Vec<Key>) -> FxHashSet<Key> {
        let mut reads = FxHashSet::default();
        while let Some(key) = wanted.pop() {
            if !reads.contains(&key) {
                wanted.extend(self.0.get(&key).into_iter().flat_map(|cells| named_in(cells)));
                reads.insert(key);
            }
        }
        reads
    }
}

pub fn named_in(cells: &[(usize, Held)]) -> FxHashSet<Key> {
    let mut keys = FxHashSet::default();
    for formula in cells.iter().filter_map(|(_, held)| held.formula()) {
        formula.expr.visit(&mut |part| {
            if let Kind::Name(name) = &part.kind {
                keys.insert(name.into());
            }
        });
    }
    keys
}

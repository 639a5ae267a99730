//! The cells of grids that one fight can look up, which in a large chart are few.

use std::collections::BTreeSet;

use battle_formula::name_key;

use super::draft::grids::{corner, labels};
use super::{Address, Book};

/// Part of a row of a grid.
#[derive(Clone, Debug)]
pub struct GridRow {
    /// The grid's name.
    pub grid: String,
    /// The row's label.
    pub label: String,
    /// Its cells, each after its column's label.
    pub cells: Vec<(String, Address)>,
}

impl Book {
    /// The cells that this fight's formulas may read, in the book's order. A label that is worked
    /// out in the fight could be any.
    pub fn looked_up(&self) -> Vec<GridRow> {
        let lookups = self.compiled(|_, program, _, _| program.lookups).unwrap_or_default();
        let mut found = Vec::new();
        for grid in self.draft.grids.named() {
            let own = lookups.iter().filter(|(key, _)| *key == name_key(&grid.name));
            let own: BTreeSet<_> = own.map(|(_, indices)| *indices).collect();
            let ([rows, columns], first) = (labels(&grid), corner(&grid) + 1);
            let is_read = |row, column: usize| {
                let columns = [Some(column - first), None];
                [Some(row), None].iter().any(|&r| columns.iter().any(|&c| own.contains(&[r, c])))
            };
            for row in rows {
                let read = columns.iter().filter(|column| is_read(row.0, column.0));
                let cells = read.map(|&at| (at.1.into(), Address::in_grid(&grid.name, [row, at])));
                let (cells, label) = (cells.collect(), row.1.into());
                found.push(GridRow { grid: grid.name.clone(), label, cells });
            }
        }
        found.retain(|row| !row.cells.is_empty());
        found
    }
}

//! Reads a sheet as a function of its row and column labels.

use std::collections::BTreeSet;
use std::sync::Arc;

use battle_formula::{Expr, Grid, Kind, Meaning, Mistake, Scope, Type, Value, lower};
use battle_table::Sheet;

use super::scope::{Compiler, text};
use crate::book::draft::grids::corner;
use crate::book::draft::page::{entries, origin};
use crate::book::parsed::spelling;
use crate::entry::Entry;

impl Compiler<'_, '_> {
    pub fn read_grid(&mut self, sheet: &Sheet) -> Grid {
        let (origin, mut grid) = (origin(sheet, self.findings), Grid::default());
        let corner = corner(sheet);
        for (column, entry) in
            entries(&origin, &sheet.header, &sheet.header).filter(|e| e.0 > corner)
        {
            self.add_label(&mut grid, 1, &entry, column - corner - 1);
        }
        let has_label =
            |column: usize| sheet.header.cells.get(column).is_some_and(|c| !c.text.is_empty());
        let mut kinds = BTreeSet::new();
        for row in &sheet.rows {
            let (mut cells, mut has_own_label) = (Vec::new(), false);
            for (column, entry) in entries(&origin, &sheet.header, row) {
                if column == corner {
                    let index = grid.cells.len();
                    self.add_label(&mut grid, 0, &entry, index);
                    has_own_label = true;
                } else if has_own_label && has_label(column) {
                    cells.resize(column - corner - 1, None);
                    let Meaning { node, kind } = self.grid_cell(&Arc::new(entry));
                    kinds.insert(kind.held());
                    cells.push(Some(node));
                } else {
                    let cure = "label its row and its column, or move it to another sheet";
                    self.findings
                        .error(&entry, entry.mistake("this cell of a grid lacks a label", cure));
                }
            }
            grid.cells.push(cells);
        }
        // Where it has both words and numbers, only play can tell which is looked up.
        let is_mixed = kinds.contains(&Type::Text) && kinds.len() > 1;
        grid.kind = kinds.pop_last().filter(|_| !is_mixed).unwrap_or_default();
        grid
    }

    fn add_label(&mut self, grid: &mut Grid, axis: usize, entry: &Entry, index: usize) {
        let label = match spelling::whole_cell(entry) {
            Ok(Some(Expr { kind: Kind::Number(number), .. })) => {
                // A column of text may have it among its words.
                grid.labels[axis].insert(Value::Text(self.text(&number.as_text())), index);
                Value::Number(number)
            }
            Ok(Some(Expr { kind: Kind::Range(_), .. })) => {
                let mistake =
                    entry.mistake("a label is one number or text", "give each number a label");
                return self.findings.error(entry, mistake);
            }
            Err(mistake) => return self.findings.error(entry, mistake),
            Ok(_) => Value::Text(self.text(&entry.words())),
        };
        if grid.labels[axis].insert(label, index).is_some() {
            self.findings
                .error(entry, entry.mistake("this label is given twice", "remove or rename one"));
        }
    }

    /// A number, dice or text. A grid serves every fighter, so its words are never stats.
    fn grid_cell(&mut self, entry: &Arc<Entry>) -> Meaning {
        let is_plain = |expr: &Expr| {
            let mut names_a_sheet = false;
            expr.visit(&mut |part| {
                names_a_sheet |=
                    matches!(&part.kind, Kind::Call(name, _) if !battle_formula::is_function(name));
            });
            expr.names().is_empty() && !names_a_sheet
        };
        let read = spelling::whole_cell(entry).and_then(|found| {
            match found.map_or_else(|| spelling::parse_text(entry), Ok) {
                Ok(expr) if is_plain(&expr) => Ok(Some(expr)),
                _ if entry.text.starts_with(char::is_alphabetic)
                    && !entry.text.contains(['+', '*', '/']) =>
                {
                    Ok(None)
                }
                Ok(expr) => Err(Mistake::new(
                    &expr.span,
                    "a grid holds numbers, dice or words",
                    "move the formula to a stat",
                )),
                Err(mistake) => Err(mistake),
            }
        });
        match self.findings.take(entry, read) {
            None => Meaning::BROKEN,
            Some(None) => text(self.text(&entry.words())),
            Some(Some(expr)) => {
                let was_dead = std::mem::take(&mut self.is_dead);
                let meaning = self.in_cell(entry, |compiler| lower(&expr, compiler));
                self.is_dead = was_dead;
                meaning
            }
        }
    }
}

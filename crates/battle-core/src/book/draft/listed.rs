//! A book's rows as they were typed, for showing.

use battle_table::{Decimal, printable};

use super::Draft;
use super::columns::{COUNT, FIGHTER, MOVE};
use super::page::{Cells, Page};

/// A row of Fighters. A cell is its heading and its text; names and blank cells are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// The fighter's name.
    pub name: String,
    /// How many of it there are.
    pub copies: usize,
    /// Its other cells.
    pub cells: Vec<(String, String)>,
    /// The name and the cells of each of its moves and triggers.
    pub moves: Vec<(String, Vec<(String, String)>)>,
}

fn shown(page: &Page, row: &Cells) -> Vec<(String, String)> {
    let cells = page
        .headings
        .iter()
        .filter(|(key, _)| ![FIGHTER.name(), MOVE.name()].contains(&key.as_str()));
    let text = |text: &str| printable(&text.replace('\n', "; ")).into_owned();
    cells
        .filter_map(|(key, heading)| Some((text(&heading.words()), text(&row.get(key)?.text))))
        .collect()
}

impl Draft {
    pub fn listed(&self) -> Vec<Listed> {
        let each = self.playing().map(|(row, billing)| {
            let count = self.fighters.rows[row]
                .get(COUNT.name())
                .and_then(|entry| Decimal::parse(&entry.text));
            let moves = self.moves_of(Some(row)).into_iter();
            Listed {
                name: billing.name.clone(),
                copies: count.map_or(1, |count| count.to_f64() as usize),
                cells: shown(&self.fighters, &self.fighters.rows[row]),
                moves: moves
                    .map(|(at, name)| (name, shown(&self.moves, &self.moves.rows[at])))
                    .collect(),
            }
        });
        each.collect()
    }
}

//! A book as its cells, before any of them is understood.

pub mod columns;
pub mod grids;
mod include;
mod lineup;
pub mod listed;
mod lists;
pub mod page;
pub mod roster;
pub mod run;
pub mod setting;
mod several;
mod sheet_names;
pub mod sheets;
mod sources;
pub mod usual_words;

use std::path::PathBuf;
use std::sync::Arc;

use battle_formula::text_key;
use battle_table::{Column, Diagnostic, Workbook};

use self::columns::FIGHTER;
pub use self::grids::Grids;
pub use self::include::Opener;
pub use self::lineup::{Billing, ListedSides};
pub use self::page::is_one_slip;
use self::page::{Cells, Page};
use crate::book::findings::Findings;
use crate::entry::Entry;

#[derive(Clone, Default)]
pub struct Draft {
    /// The workbook or folder.
    pub name: String,
    pub fighters: Page,
    /// One for each row of `fighters`.
    pub billings: Vec<Billing>,
    /// Each side as Fighters has it, whoever is picked.
    pub listed_sides: Arc<ListedSides>,
    /// A blank Fighter cell holds that of the row above.
    pub moves: Page,
    pub rules: Page,
    /// These two have no headings unless the book has such a sheet.
    pub encounters: Page,
    pub measures: Page,
    /// What best play is after: a measure's name, or a formula.
    pub goal: Option<Arc<Entry>>,
    /// The encounters that are played, if this is a run.
    pub run: Vec<run::Leg>,
    /// The files of the books that it includes, and what was assumed in reading them.
    pub included: Arc<(Vec<PathBuf>, Vec<Diagnostic>)>,
    /// The columns of Fighters in each of the books that were put together, if there are several.
    pub joined: Arc<Vec<include::Columns>>,
    pub grids: Arc<Grids>,
    /// What is wrong with the sheets' layout.
    pub findings: Findings,
    /// The files that it was made from, if it is no workbook's.
    pub attack_files: Arc<[PathBuf]>,
}

impl Draft {
    pub fn read(mut workbook: Workbook) -> Self {
        let name = workbook.name().to_owned();
        let (([fighters, mut moves, rules, encounters, measures], findings), lookalikes) =
            sources::read(&mut workbook);

        let mut above = None;
        for row in &mut moves.rows {
            above = row.get(FIGHTER.name()).cloned().or(above);
            row.extend(above.clone().map(|owner| (FIGHTER.name().to_owned(), owner)));
        }
        let billings = Billing::of_all(&fighters.rows);
        Self {
            name,
            listed_sides: ListedSides::new(&fighters.rows).into(),
            fighters,
            billings,
            moves,
            rules,
            grids: Grids::new(workbook, lookalikes).into(),
            findings,
            encounters,
            measures,
            ..Self::default()
        }
    }

    /// A sheet that no fight needs, and so is read only when it is asked for.
    pub fn page(
        &self,
        title: &str,
        known: &[Column],
        required: &[Column],
        findings: &mut Findings,
    ) -> Page {
        self.grids.with_workbook(|workbook| {
            self.grids.lookalikes.report(workbook, title, findings);
            sheets::read_page(workbook, title, known, required, findings)
        })
    }

    /// The keys of the fighters that a Moves row belongs to, by their own names or their side's, or
    /// `None` for everyone.
    pub fn owners(&self, row: &Cells, is_fighter: impl Fn(&str) -> bool) -> Option<Vec<String>> {
        match row.get(include::OWNERS) {
            Some(keys) => Some(keys.text.lines().map(str::to_owned).collect()),
            None => self.owners_as_typed(row, is_fighter),
        }
    }

    /// The same from its Fighter cell alone, as if the book included no other.
    pub fn owners_as_typed(
        &self,
        row: &Cells,
        is_fighter: impl Fn(&str) -> bool,
    ) -> Option<Vec<String>> {
        let names = row.get(FIGHTER.name()).map(|entry| entry.words()).unwrap_or_default();
        // A name may hold a comma of its own.
        let whole = text_key(&names);
        let keys: Vec<_> = match is_fighter(&whole) || self.listed_sides.members(&whole).is_some() {
            true => vec![whole],
            false if names.split(',').any(|name| text_key(name) == "everyone") => return None,
            false => names.split(',').map(text_key).filter(|key| !key.is_empty()).collect(),
        };
        let fighters =
            |key: String| self.listed_sides.members(&key).map_or(vec![key], <[_]>::to_vec);
        Some(keys.into_iter().flat_map(fighters).collect())
    }
}

//! Which sheets and files a book is read from.

use std::path::PathBuf;

use battle_formula::{name_key, text_key};
use battle_table::{Column, Diagnostic, Workbook};
use rustc_hash::FxHashSet;

use super::Draft;
use super::columns::*;
use super::page::Page;
use super::sheets::{Lookalikes, OWN_SHEETS, is_own, read_optional_page, read_page};
use crate::book::findings::Findings;

/// Fighters, Moves, Rules, Encounters and Measures, with what is wrong with their layout.
type Pages = ([Page; 5], Findings);

const OPTIONAL: [(&str, &[Column]); 2] = [("Encounters", OF_ENCOUNTERS), ("Measures", OF_MEASURES)];

/// Gives each sheet its part in the book, and reads those that every fight needs.
pub(super) fn read(workbook: &mut Workbook) -> (Pages, Lookalikes) {
    let mut lookalikes = Lookalikes::find(workbook);
    lookalikes.settle(workbook, "Fighters");
    lookalikes.settle(workbook, "Moves");
    // Only these two tell which other sheets are the book's, and so have a say in its encoding.
    workbook.decode_together(is_own);
    let mut found = read_fighters_and_moves(workbook);
    let called = called_in(&found.0);
    let is_called = |sheet: &str| called.contains(&name_key(sheet));
    lookalikes.name_grids(workbook, is_called);
    lookalikes.settle(workbook, "Rules");
    lookalikes.settle(workbook, "Checks");
    let is_optional =
        |sheet: &str| OPTIONAL.iter().any(|(title, _)| name_key(title) == name_key(sheet));
    if workbook.decode_together(|sheet| is_own(sheet) || is_called(sheet) || is_optional(sheet)) {
        found = read_fighters_and_moves(workbook);
    }

    let ([fighters, moves], mut findings) = found;
    let rules = read_page(workbook, "Rules", OF_RULES, &[RULE, VALUE], &mut findings);
    for title in ["Fighters", "Moves", "Rules"] {
        lookalikes.report(workbook, title, &mut findings);
    }
    refuse_orphans(&moves, &mut findings);
    let [encounters, measures] = OPTIONAL.map(|(title, known)| match is_called(title) {
        true => Page::default(),
        false => read_optional_page(workbook, title, known, &mut findings),
    });
    (([fighters, moves, rules, encounters, measures], findings), lookalikes)
}

fn read_fighters_and_moves(workbook: &mut Workbook) -> ([Page; 2], Findings) {
    let mut findings = Findings::default();
    let fighters = read_page(workbook, "Fighters", OF_FIGHTERS, &[FIGHTER, HP], &mut findings);
    let moves = read_page(workbook, "Moves", OF_MOVES, &[FIGHTER, MOVE], &mut findings);
    ([fighters, moves], findings)
}

/// A blank Fighter cell is that of the row above. If that row has been turned into a comment, its
/// fighter's other moves would go to the fighter before.
fn refuse_orphans(moves: &Page, findings: &mut Findings) {
    let (mut remarks, mut owner) = (moves.remarks.iter().peekable(), None);
    let Some((header, column)) = moves.headings.get(FIGHTER.name()).and_then(|one| one.cell) else {
        return;
    };
    let is_first = moves.headings.values().all(|one| one.cell.is_none_or(|(_, at)| at >= column));
    for row in moves.rows.iter().filter(|_| is_first) {
        let number = row.values().find_map(|entry| entry.cell).map_or(0, |(number, _)| number);
        let above = std::iter::from_fn(|| remarks.next_if(|(at, _)| *at < number));
        // Prose has a space after its `#`, or is one cell.
        let names = above.filter(|(at, _)| *at > header).filter_map(|(_, remark)| {
            let (name, _) = remark.strip_prefix('#')?.split_once(", ")?;
            name.starts_with(char::is_alphanumeric).then_some(name)
        });
        match (row.get(FIGHTER.name()), names.last(), &owner) {
            (Some(own), ..) => owner = Some(own.words()),
            (None, Some(name), Some(owner)) if text_key(name) != text_key(owner) => {
                let blank = moves.cell_or_blank(row, &FIGHTER);
                let problem = format!(
                    "the row above is a comment, so this move could be {name}'s or {owner}'s"
                );
                findings.error(&blank, blank.mistake(problem, "type the fighter's name"));
            }
            _ => {}
        }
    }
}

/// The keys of the names that some cell seems to call.
fn called_in<'a>(pages: impl IntoIterator<Item = &'a Page>) -> FxHashSet<String> {
    let entries = pages.into_iter().flat_map(|page| &page.rows).flat_map(|row| row.values());
    let before_brackets = entries.flat_map(|entry| entry.text.rsplit('(').skip(1)).map(|before| {
        let is_gap = |c: char| c.is_whitespace() || c.is_ascii_punctuation() && c != '_';
        name_key(before.trim_end().rsplit(is_gap).next().unwrap_or_default())
    });
    before_brackets.filter(|key| !key.is_empty()).collect()
}

impl Draft {
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.of_used_sheets(|book, sheet| Some(book.file_of(sheet)?.to_owned()));
        files.extend(self.attack_files.iter().chain(&self.included.0).cloned());
        files.dedup();
        files
    }

    pub fn notes(&self) -> Vec<Diagnostic> {
        let mut notes = self.of_used_sheets(Workbook::encoding_note);
        notes.extend(self.of_used_sheets(Workbook::hidden_rows_note));
        notes.extend(self.included.1.iter().cloned());
        notes
    }

    /// Whether a sheet has a meaning of its own, or some cell seems to call it as a grid.
    pub fn is_used(&self) -> impl Fn(&str) -> bool + use<> {
        let mut keys = called_in([&self.fighters, &self.moves, &self.encounters, &self.measures]);
        let optional = OPTIONAL.iter().zip([&self.encounters, &self.measures]);
        keys.extend(
            optional
                .filter(|(_, page)| !page.headings.is_empty())
                .map(|((title, _), _)| name_key(title)),
        );
        keys.extend(OWN_SHEETS.into_iter().chain(["Knobs"]).map(name_key));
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

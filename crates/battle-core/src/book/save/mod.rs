//! Writes a book as a workbook or a folder, for a person to go on with.

mod notes;
mod sheets;

use std::path::{Path, PathBuf};

use battle_formula::name_key;
use battle_table::{Diagnostic, NewSheet, NewWorkbook};

use super::Book;
use super::draft::Draft;
use super::findings::Findings;
use super::parsed::{Parsed, rules};
use crate::Error;
use crate::entry::Entry;

/// What [`Book::save`] wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// The workbook or the folder.
    pub path: PathBuf,
    /// Fighters, Moves, and any others.
    pub sheets: Vec<SavedSheet>,
    /// The sheets that were left out, as they cannot be read and the book does not use them.
    pub warnings: Vec<Diagnostic>,
}

/// One sheet of a [`Saved`] book.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedSheet {
    /// What it is called.
    pub name: String,
    /// The file that holds it.
    pub file: PathBuf,
    /// How many rows it has, apart from headings, titles and comments.
    pub rows: usize,
}

impl Saved {
    /// What a workbook that was made of these sheets has written.
    pub fn of(path: &Path, workbook: &NewWorkbook, sheets: &[NewSheet]) -> Self {
        let sheets = sheets.iter().enumerate().map(|(index, sheet)| SavedSheet {
            name: sheet.name.clone(),
            file: workbook.file_of(index).unwrap_or_default(),
            rows: sheet.cells().count(),
        });
        Self { path: path.to_owned(), sheets: sheets.collect(), warnings: Vec::new() }
    }
}

impl Book {
    /// Writes the book with all its changes: as a workbook if `path` ends in .xlsx, and else as a
    /// folder of CSV files. It appears whole or not at all, and nothing is ever overwritten.
    ///
    /// The copy has the text of every sheet, and plays the same fights. It is read back before it
    /// is written, and refused if it would not. If two were [picked](Self::between), it has
    /// only them. It cannot hold a mirror match, or a fight that is [under way](Self::starting_at).
    /// What it includes becomes a part of it. A mistake in a formula is copied as it is.
    ///
    /// ```
    /// use battle_core::Book;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("harder.xlsx");
    /// Book::sample("ogre")?.with("ogre.hp", "80")?.save(&path)?;
    /// assert_eq!(Book::open(&path)?.encounter()?.max_hp(1), 80);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Saved, Error> {
        let (path, draft) = (path.as_ref(), self.as_cells()?);
        let is_sound = self.check().is_ok();
        if !is_sound {
            sheets::refuse_flaws(&draft)?;
        }
        let (sheets, warnings) = sheets::of(&draft)?;
        let workbook = NewWorkbook::new(path, &sheets)?;

        let copy = Self::from_workbook(workbook.read_back()?, &mut Self::workbook_at);
        check_same(path, &sheets, &sheets::of(&copy.draft)?.0)?;
        if is_sound {
            copy.check()?;
        }
        workbook.create()?;

        Ok(Saved { warnings, ..Saved::of(path, &workbook, &sheets) })
    }

    /// The cells that say all that this book does.
    fn as_cells(&self) -> Result<Draft, Error> {
        // All fields are named, so that a new one cannot be overlooked.
        let Self { draft, start, first, refill, measured: _ } = self;
        if !start.is_empty() {
            let cure = "write it without that position, and give the position when you use it";
            return Err(Error::invalid("a book cannot start in mid-fight", cure));
        }
        let mut draft = Draft::clone(draft);
        let had_leader = rules::names_a_leader(&draft);
        draft.write_down_includes();
        draft.write_down_pick()?;
        if draft.moves.rows.len() < self.draft.moves.rows.len() {
            keep_statuses(&self.draft, &mut draft);
        }
        if had_leader && !rules::names_a_leader(&draft) {
            draft.set_rule("First", "");
        }
        if let Some(first) = first {
            draft.set_rule("First", first);
        }
        if let Some(refill) = refill {
            draft.set_rule("Refill", &refill.to_string());
        }
        Ok(draft)
    }
}

/// A status needs no column while some move assigns it. If that move has gone with its fighter,
/// those who read the status need one.
fn keep_statuses(whole: &Draft, cut: &mut Draft) {
    let [before, after] =
        [whole, cut].map(|draft| Parsed::new(draft, &mut Findings::default()).names.stats);
    for (key, stat) in before.iter().filter(|(key, _)| !after.contains_key(*key)) {
        let cells = cut.fighters.rows.iter().chain(&cut.moves.rows).flat_map(|row| row.values());
        let mut words =
            cells.flat_map(|entry| entry.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        if words.any(|word| name_key(word) == *key) {
            for row in 0..cut.fighters.rows.len() {
                cut.fighters.set(row, key, Entry::given("the pick", &stat.label, "0"));
            }
        }
    }
}

/// Refuses a copy in which a row of Fighters, Moves or Rules would read otherwise.
fn check_same(path: &Path, written: &[NewSheet], read: &[NewSheet]) -> Result<(), Diagnostic> {
    for sheet in written.iter().filter(|sheet| sheets::PAGES.contains(&sheet.name.as_str())) {
        let copy = read.iter().find(|copy| copy.name == sheet.name);
        let mut copied = copy.into_iter().flat_map(NewSheet::cells);
        if let Some(row) = sheet.cells().find(|&row| copied.next() != Some(row)) {
            let start = row.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
            let problem = format!("the row that starts with \"{start}\" would not read back");
            let cure = match start.starts_with('#') {
                true => "rename it, since a # starts a comment",
                false => "retype any odd characters in it",
            };
            let file = path.display().to_string();
            return Err(Diagnostic::new(&file, problem, cure).in_sheet(&sheet.name));
        }
    }
    Ok(())
}

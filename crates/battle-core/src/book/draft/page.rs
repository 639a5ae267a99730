//! A sheet whose cells are filed under their headings.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use battle_formula::name_key;
use battle_table::{Column, Diagnostic, Sheet, SheetRow};
use indexmap::IndexMap;

use crate::book::findings::Findings;
use crate::entry::{Entry, Origin};

/// Cells by the key of their column: a known column's own name, which has a capital, or else the
/// heading as a formula would name it, which has none. Copies share them until one is changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells(Arc<IndexMap<String, Arc<Entry>>>);

impl Deref for Cells {
    type Target = IndexMap<String, Arc<Entry>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Cells {
    fn deref_mut(&mut self) -> &mut Self::Target {
        Arc::make_mut(&mut self.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub headings: Cells,
    /// Blank cells are left out.
    pub rows: Vec<Cells>,
    /// Titles and comments, each with the number of its row.
    pub remarks: Arc<[(usize, String)]>,
}

/// A heading without its bracketed unit: `Speed (m/s)` is `Speed`.
pub fn bare(heading: &str) -> &str {
    heading.split(['(', '[']).next().unwrap_or_default().trim()
}

/// The key of a heading. It is a known column's only if no other of `all` has a better claim.
pub fn key_of(heading: &str, known: &[Column], all: &[&str]) -> String {
    let is_own_name =
        |column: &Column, heading: &str| name_key(bare(heading)) == name_key(column.name());
    let column = known.iter().find(|column| {
        column.matches(heading)
            && (is_own_name(column, heading) || !all.iter().any(|other| is_own_name(column, other)))
    });
    column.map_or_else(|| name_key(bare(heading)), |column| column.name().to_owned())
}

/// Whether two names differ by one letter added, dropped, changed or swapped with the next.
pub fn is_one_slip(a: &str, b: &str) -> bool {
    let (a, b) = (name_key(a), name_key(b));
    a.len().abs_diff(b.len()) <= 4 && strsim::osa_distance(&a, &b) == 1
}

/// Whether a key is that of a known column.
pub fn is_known(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_uppercase())
}

/// The cells of a row that are not blank, each with its column.
pub fn entries<'a>(
    origin: &'a Arc<Origin>,
    header: &'a SheetRow,
    row: &'a SheetRow,
) -> impl Iterator<Item = (usize, Entry)> + 'a {
    let filled =
        row.cells.iter().enumerate().filter(|(_, c)| !c.text.is_empty() || c.flaw.is_some());
    filled.map(|(column, cell)| {
        let heading = header.cells.get(column).filter(|_| header.number != row.number);
        let entry = Entry {
            text: cell.text.clone(),
            is_number: cell.is_number,
            flaw: cell.flaw.clone(),
            origin: origin.clone(),
            heading: heading.map(|heading| heading.text.clone()).unwrap_or_default(),
            cell: Some((row.number, column)),
        };
        (column, entry)
    })
}

/// The sheet's name for its cells. Its own warnings go to `findings`.
pub fn origin(sheet: &Sheet, findings: &mut Findings) -> Arc<Origin> {
    sheet.warnings.iter().for_each(|warning| findings.sheet_warning(warning.clone()));
    Arc::new(Origin { file: sheet.file.clone(), sheet: sheet.name.clone() })
}

/// Whether a flawed heading is a spreadsheet's error or formula, which may stand for any of ours.
fn is_lost(heading: &Entry) -> bool {
    !heading.text.starts_with(|c: char| c.is_ascii_digit())
}

impl Page {
    /// `required` columns that the sheet lacks leave the page with no rows.
    pub fn new(
        sheet: &Sheet,
        known: &[Column],
        required: &[Column],
        findings: &mut Findings,
    ) -> Self {
        let origin = origin(sheet, findings);
        let mut page = Self { remarks: sheet.remarks.as_slice().into(), ..Self::default() };
        let all: Vec<_> = sheet.header.cells.iter().map(|cell| cell.text.as_str()).collect();
        let mut keys = vec![None; all.len()];
        for (column, heading) in entries(&origin, &sheet.header, &sheet.header) {
            let key = match key_of(&heading.text, known, &all) {
                // No formula can name `#`, a date, or the second of two columns of notes.
                key if key.is_empty() || (heading.flaw.is_some() && !is_lost(&heading)) => {
                    format!("#{column}")
                }
                key if !is_known(&key) && page.headings.contains_key(&key) => {
                    format!("{key}#{column}")
                }
                key => key,
            };
            if let Some((problem, cure)) = heading.flaw.as_ref().filter(|_| is_lost(&heading)) {
                findings.error(&heading, heading.mistake(problem, cure));
            } else if let Some(other) = page.headings.get(&key) {
                let problem = format!("this heading means the same as \"{}\"", other.text);
                findings.error(&heading, heading.mistake(problem, "remove or rename one"));
            } else {
                page.headings.insert(key.clone(), heading.into());
                keys[column] = Some(key);
            }
        }
        if let Some(missing) = required.iter().find(|c| !page.headings.contains_key(c.name())) {
            let problem = format!("the header has no {} column", missing.name());
            let error = Diagnostic::new(&sheet.file, problem, "add it").in_sheet(&sheet.name);
            findings.sheet_error(error.at_line(sheet.header.number));
            return page;
        }
        for row in &sheet.rows {
            // What an empty column parts from the table is a note beside it.
            let is_parted = row.cells.get(all.len()).is_some_and(|cell| cell.text.is_empty());
            let mut cells = Cells::default();
            for (column, entry) in entries(&origin, &sheet.header, row) {
                if let Some(Some(key)) = keys.get(column) {
                    cells.insert(key.clone(), entry.into());
                } else if all.get(column).is_none_or(|heading| heading.is_empty())
                    && (column <= all.len() || !is_parted)
                {
                    let cure = "give its column a heading, or in a CSV file put quotes round any \
                                cell that holds the separator";
                    findings.error(&entry, entry.mistake("this cell has no heading", cure));
                }
            }
            page.rows.extend((!cells.is_empty()).then_some(cells));
        }
        page
    }

    /// Refuses each heading that is one slip from a missing one, as its cells would be skipped in
    /// silence. Returns the other headings that are not known.
    pub fn refuse_slips(&self, known: &[Column], findings: &mut Findings) -> Vec<&Entry> {
        let mut others = Vec::new();
        for (_, heading) in self.headings.iter().filter(|(key, _)| !is_known(key)) {
            let mut missing =
                known.iter().map(Column::name).filter(|name| !self.headings.contains_key(*name));
            match missing.find(|name| is_one_slip(name, bare(&heading.text))) {
                Some(meant) => {
                    let problem = format!("this heading is one slip from {meant}");
                    findings.error(heading, heading.mistake(problem, format!("write {meant}")));
                }
                None => others.push(&**heading),
            }
        }
        others
    }

    /// The words in each row's cell of a column.
    pub fn names(&self, column: &Column) -> Vec<String> {
        self.rows
            .iter()
            .map(|row| row.get(column.name()).map(|entry| entry.words()).unwrap_or_default())
            .collect()
    }

    /// A row's cell in a known column, even if it is blank, for a diagnostic to point at.
    pub fn cell_or_blank(&self, row: &Cells, column: &Column) -> Arc<Entry> {
        row.get(column.name()).cloned().unwrap_or_else(|| {
            let heading = self.headings.get(column.name()).and_then(|heading| heading.cell);
            let mut blank = Entry::given("", column.name(), "");
            if let Some(other) =
                row.values().find(|entry| entry.cell.is_some()).or(row.values().next())
            {
                blank.origin = other.origin.clone();
                blank.cell = other.cell.zip(heading).map(|((row, _), (_, column))| (row, column));
            }
            blank.into()
        })
    }

    /// Puts `text` in a row's cell, adding the column if the sheet lacks it.
    pub fn set(&mut self, row: usize, key: &str, entry: Entry) {
        let heading = || Entry { text: entry.heading.clone(), ..entry.clone() }.into();
        self.headings.entry(key.to_owned()).or_insert_with(heading);
        if entry.text.is_empty() {
            self.rows[row].shift_remove(key);
        } else {
            self.rows[row].insert(key.to_owned(), entry.into());
        }
    }
}

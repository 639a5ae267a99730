//! Finds the sheets that have a meaning of their own, by their names or else by their headings.

use std::path::Path;

use battle_formula::name_key;
use battle_table::{Column, Diagnostic, Header, Sheet, SheetCell, SheetRow, Workbook};
use rustc_hash::FxHashSet;

use super::columns::*;
use super::page::Page;
use super::{is_one_slip, sheet_names};
use crate::book::findings::Findings;

pub const OWN_SHEETS: [&str; 4] = ["Fighters", "Moves", "Rules", "Checks"];

pub fn is_own(sheet: &str) -> bool {
    OWN_SHEETS.iter().any(|title| name_key(title) == name_key(sheet))
}

/// Whether a CSV file stands for its folder, by being named for one of the book's own sheets.
pub fn stands_for_book(file: &Path) -> bool {
    let is_text =
        |end: &std::ffi::OsStr| ["csv", "tsv", "txt"].iter().any(|e| end.eq_ignore_ascii_case(e));
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    file.extension().is_some_and(is_text)
        && OWN_SHEETS.iter().any(|title| sheet_names::may_be(&stem, title))
}

/// Opens a workbook or a folder. A folder of downloads may hold several books, each with its own
/// Fighters, and a file that is named picks one.
pub fn open(path: &Path) -> Result<Workbook, Diagnostic> {
    let mut workbook = Workbook::open(path)?;
    if workbook.is_folder() && !path.is_dir() {
        let names = workbook.sheet_names();
        let books = names.iter().filter_map(|name| sheet_names::book_of(name, "Fighters"));
        let books: Vec<_> = books.collect();
        let book = |stem: &str| sheet_names::book_among(stem, &books);
        let picked = book(&path.file_stem().unwrap_or_default().to_string_lossy());
        let has_plain_book = books.iter().any(String::is_empty);
        workbook
            .retain_files(|stem| book(stem) == picked || book(stem).is_none() && !has_plain_book);
    }
    Ok(workbook)
}

/// A sheet of another name that looks like one of the book's own.
#[derive(Clone, Debug)]
struct Lookalike {
    sheet: String,
    title: &'static str,
    /// If not, only its name is like that one's.
    has_headings: bool,
}

/// The sheets that are not known by their names alone.
#[derive(Clone, Debug, Default)]
pub struct Lookalikes(Vec<Lookalike>);

/// A `_` before a sheet's name sets it aside, as a draft or as source data.
fn is_set_aside(sheet: &str) -> bool {
    sheet.starts_with('_')
}

/// The sheet that has this title, however it is spelt.
pub fn named(workbook: &Workbook, title: &str) -> Option<String> {
    let names = workbook.sheet_names().into_iter();
    let called_so = names.filter(|name| name_key(name) == name_key(title));
    called_so.min_by_key(|name| (!name.eq_ignore_ascii_case(title), is_set_aside(name)))
}

const CHECK: Column = Column::required("Check").aliases(&["Name"]);

/// The headings by which each of the book's own sheets is told.
const TELLING: [(&str, [Column; 2]); 4] = [
    ("Moves", [FIGHTER, MOVE]),
    ("Fighters", [FIGHTER.aliases(&["Name"]), HP]),
    ("Rules", [RULE, VALUE]),
    ("Checks", [CHECK, MEASURE]),
];

/// Results that were saved as CSV beside a book have one of these.
const OF_RESULTS: [Column; 3] =
    [Column::extra("Probability"), Column::extra("Passed"), Column::extra("Scripted")];

/// Which of the book's own sheets has headings like those in these rows.
fn title_by_headings(rows: &[SheetRow]) -> Option<&'static str> {
    rows.iter().find_map(|row| {
        let has = |column: &Column| row.cells.iter().any(|cell| column.matches(&cell.text));
        let is_more_than_notes = |title: &str| match title {
            "Moves" => OF_MOVES.iter().filter(|column| has(column)).count() > 2,
            "Rules" => gives_a_rule(rows),
            _ => true,
        };
        let mut found = TELLING.iter().filter(|(_, columns)| columns.iter().all(has));
        let (title, _) = found.find(|(title, _)| is_more_than_notes(title))?;
        (!OF_RESULTS.iter().any(has)).then_some(*title)
    })
}

fn gives_a_rule(rows: &[SheetRow]) -> bool {
    let is_rule =
        |cell: &SheetCell| RULES.iter().any(|rule| name_key(rule) == name_key(&cell.text));
    rows.iter().any(|row| row.cells.len() > 1 && row.cells.iter().any(is_rule))
}

/// Which of them an export is named for. `House-rules.txt` may well be prose, but a table that is
/// named so is read, and its mistakes are reported.
fn title_by_name(sheet: &str, rows: &[SheetRow]) -> Option<&'static str> {
    let (title, columns) = TELLING.iter().find(|(title, _)| sheet_names::may_be(sheet, title))?;
    let is_heading = |cell: &SheetCell| columns.iter().any(|column| column.matches(&cell.text));
    let is_table = rows.iter().any(|row| row.cells.iter().any(is_heading));
    let is_needed = ["Fighters", "Moves"].contains(title);
    (is_needed || is_table || *title == "Rules" && gives_a_rule(rows)).then_some(title)
}

impl Lookalikes {
    /// Looks at the top of every other sheet.
    pub fn find(workbook: &mut Workbook) -> Self {
        let taken = OWN_SHEETS.map(|title| named(workbook, title));
        let columns: Vec<_> = TELLING.iter().flat_map(|(_, columns)| *columns).collect();
        let others = workbook.sheet_names().into_iter();
        let others = others
            .filter(|name| !is_set_aside(name) && !taken.iter().flatten().any(|own| own == name));
        let found = others.filter_map(|sheet| {
            let rows = workbook.top_rows(&sheet, Header::Naming(&columns));
            let by_headings = title_by_headings(&rows);
            let by_name = || title_by_name(&sheet, &rows).filter(|_| workbook.is_folder());
            let title = by_headings.or_else(by_name)?;
            Some(Lookalike { sheet, title, has_headings: by_headings.is_some() })
        });
        Self(found.collect())
    }

    /// If no sheet has this title, gives it to the one that is most like it. Any other with its
    /// headings is left, for [`Self::report`].
    pub fn settle(&mut self, workbook: &mut Workbook, title: &str) {
        let rank = |one: &Lookalike| (one.has_headings, sheet_names::may_be(&one.sheet, title));
        // Of equals, `max_by_key` keeps the last that it sees.
        let likes = self.0.iter().enumerate().rev().filter(|(_, one)| one.title == title);
        if named(workbook, title).is_none()
            && let Some((best, _)) = likes.max_by_key(|(_, one)| rank(one))
        {
            workbook.rename(&self.0.remove(best).sheet, title);
        }
        self.0.retain(|one| one.title != title || one.has_headings);
    }

    /// Sets apart the sheets that formulas call, which are grids whatever their headings, and gives
    /// each export its sheet's name.
    pub fn name_grids(&mut self, workbook: &mut Workbook, is_called: impl Fn(&str) -> bool) {
        let is_folder = workbook.is_folder();
        let called = |sheet: &str| {
            let names = if is_folder { sheet_names::readings(sheet) } else { vec![sheet] };
            names.into_iter().find(|name| is_called(name) && !is_own(name)).map(str::to_owned)
        };
        // In `Types - Moves`, Types is the book's name.
        let is_export =
            |one: &Lookalike| one.has_headings && sheet_names::may_be(&one.sheet, one.title);
        self.0.retain(|one| is_export(one) || called(&one.sheet).is_none());
        if !is_folder {
            return;
        }
        let names = workbook.sheet_names();
        let is_free = |sheet: &&String| !self.0.iter().any(|one| one.sheet == **sheet);
        let exports = names.iter().filter(is_free).filter(|sheet| !is_set_aside(sheet));
        let wanted = exports.map(|sheet| {
            let likeliest = sheet_names::likeliest(sheet);
            let is_plain = is_called(likeliest) && !is_called(sheet);
            (sheet, called(sheet).filter(|_| !is_plain).unwrap_or_else(|| likeliest.to_owned()))
        });
        let mut keys: FxHashSet<_> = names.iter().map(|name| name_key(name)).collect();
        let own_keys = keys.clone();
        for (sheet, new) in
            wanted.filter(|(_, new)| !is_own(new) && !own_keys.contains(&name_key(new)))
        {
            // Two files for a grid both get its name, so that reading it names both.
            if keys.insert(name_key(&new)) || is_called(&new) {
                workbook.rename(sheet, &new);
            }
        }
    }

    /// Refuses each further sheet with the headings of this one. It could be more rows or an old
    /// copy, and either guess would give wrong odds for the other.
    pub fn report(&self, workbook: &Workbook, title: &str, findings: &mut Findings) {
        let own = named(workbook, title).and_then(|own| workbook.file_of(&own)?.file_name());
        let own = own
            .filter(|_| workbook.is_folder())
            .map_or("another sheet".into(), |own| own.to_string_lossy());
        for Lookalike { sheet, .. } in self.0.iter().filter(|one| one.title == title) {
            let file = workbook.file_of(sheet).map(|file| file.display().to_string());
            let problem = format!("this sheet has the headings of {title}, and so has {own}");
            let cure =
                "move the rows into one of them, or put _ before the name of the one to leave out";
            let error = Diagnostic::new(file.as_deref().unwrap_or(workbook.name()), problem, cure);
            findings.sheet_error(error.in_sheet(sheet));
        }
    }
}

pub fn read_page(
    workbook: &mut Workbook,
    title: &str,
    known: &[Column],
    required: &[Column],
    findings: &mut Findings,
) -> Page {
    let sheet = read_sheet(workbook, title, known, findings);
    sheet.map_or_else(Page::default, |sheet| Page::new(&sheet, known, required, findings))
}

/// A sheet that is somebody's notes unless it has the first two of these headings.
pub fn read_optional_page(
    workbook: &mut Workbook,
    title: &str,
    known: &[Column],
    findings: &mut Findings,
) -> Page {
    let rows = named(workbook, title).map(|name| workbook.top_rows(&name, Header::Naming(known)));
    let has =
        |row: &SheetRow, column: &Column| row.cells.iter().any(|cell| column.matches(&cell.text));
    if !rows.iter().flatten().any(|row| known[..2].iter().all(|column| has(row, column))) {
        return Page::default();
    }
    let page = read_page(workbook, title, known, &known[..2], findings);
    page.refuse_slips(known, findings);
    page
}

fn read_sheet(
    workbook: &mut Workbook,
    title: &str,
    known: &[Column],
    findings: &mut Findings,
) -> Option<Sheet> {
    let names = workbook.sheet_names();
    let Some(name) = &named(workbook, title) else {
        let problem = format!("there is no sheet called {title}");
        let note = |cure: String| Diagnostic::new(workbook.name(), problem, cure);
        let slip = names.iter().find(|name| is_one_slip(name, title) && !is_set_aside(name));
        match (title, slip.map(|name| format!("rename {name} if that is the one"))) {
            ("Rules" | "Checks", None) => {}
            ("Rules" | "Checks", Some(cure)) => findings.sheet_warning(note(cure)),
            (_, cure) => findings.sheet_error(note(cure.unwrap_or_else(|| {
                format!("add it, which in a folder is the file {}.csv", title.to_lowercase())
            }))),
        }
        return None;
    };
    let sheet = workbook.sheet(name, Header::Naming(known));
    let mut sheet = sheet.map_err(|error| findings.sheet_error(error)).ok()?;
    if sheet.header.cells.is_empty() {
        // Only the Rules sheet can do without a header.
        let starts =
            sheet.rows.iter().filter_map(|row| row.cells.iter().position(|c| !c.text.is_empty()));
        sheet.header.cells.resize_with(starts.min().unwrap_or(0), SheetCell::default);
        sheet.header.cells.extend(known.iter().map(|column| {
            let mut heading = SheetCell::default();
            heading.text = column.name().to_owned();
            heading
        }));
    }
    Some(sheet)
}

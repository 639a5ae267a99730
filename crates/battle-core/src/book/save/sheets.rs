//! A book's cells, laid out as sheets.

use std::sync::Arc;

use battle_formula::name_key;
use battle_table::{
    Column, Decimal, Diagnostic, Header, NewColumn, NewRow, NewSheet, Sheet, SheetCell, SheetRow,
};

use super::notes;
use crate::book::draft::columns::*;
use crate::book::draft::page::{Cells, Page, is_known};
use crate::book::draft::sheets::named;
use crate::book::draft::{Draft, roster};
use crate::damage::plain_range;
use crate::entry::Entry;
use crate::{Error, MAX_VALUE};

/// The sheets whose cells a draft holds. Any other is copied from the workbook.
pub const PAGES: [&str; 5] = ["Fighters", "Moves", "Rules", "Encounters", "Measures"];

/// The known columns in which `9-18` is a range.
const AMOUNTS: &[Column] = &[DAMAGE, HEAL, HITS];

/// What a converted attack has in each column that its file may well not have had.
const UNSAID: [(Column, &str); 4] =
    [(PP, "0"), (FIRST_USAGE, "0"), (CRIT_CHANCE, "0%"), (CRIT_MULTIPLIER, "2")];

/// Every sheet, with a warning for each that is left out.
pub fn of(draft: &Draft) -> Result<(Vec<NewSheet>, Vec<Diagnostic>), Error> {
    // A sheet with a fault in its layout has lost cells already.
    draft.findings.clone().finish()?;

    let pages =
        [&draft.fighters, &tidied(&draft.moves), &draft.rules, &draft.encounters, &draft.measures];
    let pages = PAGES.into_iter().zip(pages).filter(|(_, page)| !page.headings.is_empty());
    let mut sheets: Vec<_> = pages.map(|(name, page)| from_page(name, page)).collect();
    let (is_used, mut warnings) = (draft.is_used(), Vec::new());
    let is_other =
        |page: &str| PAGES[3..].contains(&page) && sheets.iter().all(|sheet| sheet.name != page);
    let own: Vec<_> = PAGES.into_iter().filter(|page| !is_other(page)).collect();
    draft.grids.with_workbook(|workbook| {
        let pages = own.iter().filter_map(|page| named(workbook, page));
        let pages: Vec<_> = pages.collect();
        let is_page = |name: &String| pages.contains(name);
        for name in workbook.sheet_names().into_iter().filter(|name| !is_page(name)) {
            // Notes need not be a table.
            let changed = draft.grids.changed.get(&name).map(|sheet| Ok(Sheet::clone(sheet)));
            let as_table = changed.unwrap_or_else(|| workbook.sheet(&name, Header::Grid));
            match as_table.or_else(|_| workbook.sheet(&name, Header::Naming(&[]))) {
                Ok(sheet) => sheets.push(from_sheet(&name, &sheet, is_used(&name))),
                Err(error) if is_used(&name) => return Err(error),
                Err(error) => {
                    let problem = format!("leaving out this sheet, as {}", error.problem());
                    let warning = Diagnostic::new(error.file(), problem, "copy it by hand");
                    warnings.push(warning.in_sheet(&name));
                }
            }
        }
        Ok(())
    })?;
    for name in draft
        .grids
        .included_names()
        .filter(|name| is_used(name) && !own.iter().any(|page| name_key(page) == name_key(name)))
    {
        sheets.extend(
            draft
                .grids
                .sheet(&name_key(name))
                .transpose()?
                .map(|grid| from_sheet(name, &grid, true)),
        );
    }
    Ok((sheets, warnings))
}

/// Refuses cells that cannot be read, whose text could pass for a value in a copy.
pub fn refuse_flaws(draft: &Draft) -> Result<(), Error> {
    let mut findings = draft.findings.clone();
    let pages = [&draft.fighters, &draft.moves, &draft.rules, &draft.encounters, &draft.measures];
    for entry in pages.iter().flat_map(|page| &page.rows).flat_map(|row| row.values()) {
        if let Some((problem, cure)) = &entry.flaw {
            findings.error(entry, entry.mistake(problem, cure));
        }
    }
    findings.finish().map(drop)
}

/// Moves as a person would type them: a fighter's name that was left blank is blank again, and
/// attack files bring no columns that say nothing.
fn tidied(moves: &Page) -> Page {
    let is_converted = |entry: &Entry| entry.origin.file == roster::NAME;
    let (mut page, mut above) = (moves.clone(), None);
    for row in &mut page.rows {
        let owner = row.get(FIGHTER.name()).cloned();
        if owner.as_ref().zip(above.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b)) {
            row.shift_remove(FIGHTER.name());
        }
        above = owner;
    }
    for (key, unsaid) in UNSAID.map(|(column, text)| (column.name(), text)) {
        let mut cells = page.rows.iter().filter_map(|row| row.get(key));
        if page.headings.get(key).is_some_and(|heading| is_converted(heading))
            && cells.all(|entry| entry.text == unsaid)
        {
            page.headings.shift_remove(key);
        }
    }
    page
}

fn from_page(name: &str, page: &Page) -> NewSheet {
    let columns =
        page.headings.iter().map(|(key, heading)| notes::column(name, key, &heading.text));
    let rows = page.rows.iter().map(|row| {
        let text = |key: &String| {
            let entry = row.get(key)?;
            let takes_range = is_one_of(key, AMOUNTS) || !is_known(key);
            let range = dotted_range(&entry.text).filter(|_| takes_range && entry.flaw.is_none());
            Some(range.unwrap_or_else(|| typed(&entry.text, entry.is_number)))
        };
        (number_of(row), page.headings.keys().map(|key| text(key).unwrap_or_default()).collect())
    });
    lay_out(name, (number_of(&page.headings), columns.collect()), rows, &page.remarks)
}

/// The number of the row that these cells were read from, or 0 if they were given.
fn number_of(cells: &Cells) -> usize {
    cells.values().filter_map(|entry| Some(entry.cell?.0)).max().unwrap_or(0)
}

fn from_sheet(name: &str, sheet: &Sheet, is_used: bool) -> NewSheet {
    let name = if name.eq_ignore_ascii_case("checks") { "Checks" } else { name };
    let text = |cell: &SheetCell| {
        let is_of_grid = is_used
            && name != "Checks"
            && !name.eq_ignore_ascii_case("knobs")
            && cell.flaw.is_none();
        let range = dotted_range(&cell.text).filter(|_| is_of_grid);
        range.unwrap_or_else(|| typed(&cell.text, cell.is_number && is_used))
    };
    let texts = |row: &SheetRow| -> Vec<_> { row.cells.iter().map(text).collect() };
    let headings = texts(&sheet.header).into_iter().map(|heading| match is_used {
        true => notes::column(name, &name_key(&heading), &heading),
        false => NewColumn::new(heading),
    });
    let rows = sheet.rows.iter().map(|row| (row.number, texts(row)));
    lay_out(name, (sheet.header.number, headings.collect()), rows, &sheet.remarks)
}

/// Puts each remark back above the row that it stood above. Rows come with their old numbers.
fn lay_out(
    name: &str,
    (header, columns): (usize, Vec<NewColumn>),
    rows: impl Iterator<Item = (usize, Vec<String>)>,
    remarks: &[(usize, String)],
) -> NewSheet {
    let mut remarks = remarks.iter().peekable();
    let mut above = |row: usize| {
        let next = || remarks.next_if(|(number, _)| *number < row).map(|(_, text)| text.clone());
        std::iter::from_fn(next).collect::<Vec<_>>()
    };
    let mut sheet = NewSheet::new(name);
    (sheet.titles, sheet.columns) = (above(header), columns);
    for (number, cells) in rows {
        sheet.rows.extend(above(number).into_iter().map(NewRow::Comment));
        sheet.rows.push(NewRow::Cells(cells));
    }
    sheet.rows.extend(above(usize::MAX).into_iter().map(NewRow::Comment));
    sheet
}

/// `9-18` in a spelling that no spreadsheet takes for a date.
fn dotted_range(text: &str) -> Option<String> {
    let (low, high) =
        plain_range(text).filter(|(low, high)| low <= high && *high <= MAX_VALUE.into())?;
    Some(format!("{low}..{high}"))
}

/// A cell's text, which must carry all its meaning. One more digit keeps the number 1.125 from
/// looking like a thousand and more.
fn typed(text: &str, is_number: bool) -> String {
    let is_doubtful = |number: Decimal| number.may_be_thousands() && !number.is_percent();
    let padding = if is_number && Decimal::parse(text).is_some_and(is_doubtful) { "0" } else { "" };
    format!("{text}{padding}")
}

//! Finds the sheets that have a meaning of their own.

use battle_formula::name_key;
use battle_table::{Column, Diagnostic, Header, Sheet, SheetCell, Workbook};

use super::is_one_slip;
use super::page::Page;
use crate::book::findings::Findings;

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

fn read_sheet(
    workbook: &mut Workbook,
    title: &str,
    known: &[Column],
    findings: &mut Findings,
) -> Option<Sheet> {
    let names = workbook.sheet_names();
    let Some(name) = names.iter().find(|name| name_key(name) == name_key(title)) else {
        let problem = format!("there is no sheet called {title}");
        let note = |cure: String| Diagnostic::new(workbook.name(), problem, cure);
        let slip = names.iter().find(|name| is_one_slip(name, title));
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

//! Writes a bestiary as a book.

use std::path::Path;

use battle_core::{Book, Error, Saved};
use battle_import::{Bestiary, Sheet, UNTRANSLATED, import};
use battle_table::{Diagnostic, NewColumn, NewRow, NewSheet, NewWorkbook};
use battle_table::{decode_up_to, printable, read_up_to};

use super::Found;
use crate::{Finding, Session};

/// Some thirty times the size of the public file.
const MAX_BYTES: usize = 32 << 20;

impl Session<'_> {
    pub(super) fn import(&self, file: &Path, path: &Path) -> Found {
        let Bestiary { fighters, moves, summary, .. } = read(file, path).map_err(Error::from)?;
        let saved = write(path, [fighters, moves].map(laid_out))?;
        self.note(format_args!(
            "{} of the {} monsters can fight; for {}, the column {UNTRANSLATED} lists what is left out",
            summary.can_fight, summary.monsters, summary.with_untranslated
        ));
        if !summary.cannot_fight.is_empty() {
            let names = summary.cannot_fight.join(", ");
            self.note(format_args!("these have no attack, and only pass: {}", printable(&names)));
        }
        Ok(Finding::Saved { saved, next: "odds --fighters \"NAME, 3 NAME\"" })
    }
}

fn read(file: &Path, path: &Path) -> Result<Bestiary, Diagnostic> {
    NewWorkbook::check_path(path)?;
    let name = file.display().to_string();
    import(&decode_up_to(&name, &read_up_to(file, MAX_BYTES)?, MAX_BYTES)?)
        .map_err(|error| Diagnostic::new(&name, error.place() + &error.problem, error.cure))
}

fn laid_out(sheet: Sheet) -> NewSheet {
    let mut new = NewSheet::new(sheet.name);
    new.columns = sheet.headings.iter().map(NewColumn::new).collect();
    new.rows = sheet.rows.into_iter().map(NewRow::Cells).collect();
    new
}

fn write(path: &Path, sheets: [NewSheet; 2]) -> Result<Saved, Error> {
    let workbook = NewWorkbook::new(path, &sheets)?;
    Book::from_workbook(workbook.read_back()?, &mut Book::workbook_at).check_layout()?;
    workbook.create()?;
    Ok(Saved::of(path, &workbook, &sheets))
}

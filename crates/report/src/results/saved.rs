//! A book that has just been written.

use std::path::Path;

use battle_core::{Error, Saved, SavedSheet};
use battle_table::printable;
use serde_json::json;

use crate::Style;
use crate::columns::{columns, headings};
use crate::sheet::{Cell, Sheet};

/// Its sheets, and in text, the command to go on with, less its `--battle`.
pub fn saved(saved: &Saved, command: &str, style: &Style) -> Result<String, Error> {
    let shown = |path: &Path| printable(&path.to_string_lossy()).into_owned();
    let cells = |sheet: &SavedSheet| [printable(&sheet.name).into_owned(), shown(&sheet.file)];
    style.render(
        || {
            let row = |sheet: &SavedSheet| [&cells(sheet)[..], &[sheet.rows.to_string()]].concat();
            let rows = saved.sheets.iter().map(row);
            let table = columns([headings(&["Sheet", "File", "Rows"])].into_iter().chain(rows), 2);
            let path = shown(&saved.path);
            let quote = if path.contains(' ') { "\"" } else { "" };
            format!("Wrote {path}\n\n{table}\nNext: project1 {command} --battle {quote}{path}{quote}\n")
        },
        || {
            let sheet = |SavedSheet { name, file, rows, .. }: &SavedSheet| {
                json!({"sheet": name, "file": file.to_string_lossy(), "rows": rows})
            };
            let sheets: Vec<_> = saved.sheets.iter().map(sheet).collect();
            json!({"path": saved.path.to_string_lossy(), "sheets": sheets})
        },
        || {
            let row = |sheet: &SavedSheet| {
                cells(sheet).map(Cell::text).into_iter().chain([Cell::number(sheet.rows)])
            };
            Sheet::new(["sheet", "file", "rows"]).with_rows(saved.sheets.iter().map(row))
        },
    )
}

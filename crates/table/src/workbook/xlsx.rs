//! Reads .xlsx and .xlsm sheets, a cell at a time.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Style, XlsxFormulaMetadata};

use super::Spreadsheet;
use super::archive::Archive;
use super::cells::{Cells, Merge};
use super::refusal::Refusal;
use super::value::{self, Notation};

pub(super) struct Xlsx(calamine::Xlsx<Cursor<Vec<u8>>>);

impl Xlsx {
    pub fn open(archive: Archive) -> Result<Self, Refusal> {
        let book = Self(calamine::Xlsx::new(archive.into_inner())?);
        if book.0.sheets_metadata().is_empty() { Err(Refusal::NotAWorkbook) } else { Ok(book) }
    }

    fn read_values(&mut self, sheet: &str, cells: &mut Cells) -> Result<(), Refusal> {
        let mut reader = self.0.worksheet_cells_reader(sheet)?;
        let notations: Vec<_> = reader.styles().iter().map(notation).collect();
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            let (row, column) = cell.get_position();
            let notation = notations.get(style).copied().unwrap_or_default();
            let cell = value::from_data(&cell.get_value().clone().into(), notation);
            cells.put(row as usize, column as usize, cell)?;
        }
        Ok(())
    }

    /// A second pass, as `calamine` gives a cell with its style or with its formula, not both.
    fn read_missing_results(&mut self, sheet: &str, cells: &mut Cells) -> Result<(), Refusal> {
        let mut reader = self.0.worksheet_cells_reader(sheet)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let (DataRef::Empty, Some(formula)) = (&cell.value, &cell.formula) else { continue };
            let formula = match formula {
                XlsxFormulaMetadata::Normal { formula }
                | XlsxFormulaMetadata::Shared { formula, .. } => formula,
                _ => "…",
            };
            let (row, column) = cell.pos;
            cells.put(row as usize, column as usize, value::formula_without_result(formula))?;
        }
        Ok(())
    }
}

impl Spreadsheet for Xlsx {
    fn sheet_names(&self) -> Vec<String> {
        let sheets = self.0.sheets_metadata().iter();
        let worksheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet);
        worksheets.map(|sheet| sheet.name.clone()).collect()
    }

    fn cells(&mut self, sheet: &str) -> Result<Cells, Refusal> {
        if !self.sheet_names().iter().any(|name| name == sheet) {
            return Err(Refusal::NoSuchSheet);
        }
        let mut cells = Cells::default();
        self.read_values(sheet, &mut cells)?;
        self.read_missing_results(sheet, &mut cells)?;
        for area in self.0.merge_cells_by_sheet_name(sheet)? {
            cells.merge(Merge {
                rows: area.start.0 as usize..=area.end.0 as usize,
                columns: area.start.1 as usize..=area.end.1 as usize,
            })?;
        }
        Ok(cells)
    }
}

fn notation(style: &Style) -> Notation {
    let Some(format) = &style.number_format else { return Notation::Plain };
    match Notation::of_code(&format.format_code) {
        Notation::Plain => format.format_id.map(Notation::of_id).unwrap_or_default(),
        notation => notation,
    }
}

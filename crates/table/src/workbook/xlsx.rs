//! Reads .xlsx and .xlsm sheets, a cell at a time.

use std::io::Cursor;
use std::sync::Arc;

use calamine::{DataRef, Reader, SheetType, Style, XlsxFormulaMetadata};

use super::Spreadsheet;
use super::archive::Archive;
use super::cells::{Cells, Extent, Merge};
use super::format::{Format, Notation};
use super::package::Package;
use super::refusal::Refusal;
use super::value;

pub(super) struct Xlsx {
    book: calamine::Xlsx<Cursor<Arc<[u8]>>>,
    package: Package,
}

impl Xlsx {
    pub fn open(archive: Archive) -> Result<Self, Refusal> {
        let book = calamine::Xlsx::new(archive.clone().into_inner())?;
        if book.sheets_metadata().is_empty() {
            return Err(Refusal::NotAWorkbook);
        }
        Ok(Self { book, package: Package::open(archive)? })
    }

    fn read_values(&mut self, sheet: &str, cells: &mut Cells) -> Result<(), Refusal> {
        let mut reader = self.book.worksheet_cells_reader(sheet)?;
        let (formats, general) =
            (Vec::from_iter(reader.styles().iter().map(format)), Format::default());
        while !cells.has_enough()
            && let Some((cell, style)) = reader.next_cell_with_style_id()?
        {
            let (row, column) = cell.get_position();
            let format = formats.get(style).unwrap_or(&general);
            let cell = value::from_data(&cell.get_value().clone().into(), format);
            cells.put(row as usize, column as usize, cell)?;
        }
        Ok(())
    }

    /// Another pass, as `calamine` gives a cell with its style or with its formula, not both.
    fn read_missing_results(&mut self, sheet: &str, cells: &mut Cells) -> Result<(), Refusal> {
        let mut reader = self.book.worksheet_cells_reader(sheet)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            // A program that cannot calculate stores 0 or no text, and leaves it to the next.
            let is_missing = match &cell.value {
                DataRef::Empty => true,
                DataRef::Float(value) => self.package.awaits_calculation && *value == 0.0,
                DataRef::String(text) => self.package.awaits_calculation && text.is_empty(),
                _ => false,
            };
            let Some(formula) = cell.formula.as_ref().filter(|_| is_missing) else { continue };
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
        let sheets = self.book.sheets_metadata().iter();
        let worksheets = sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet);
        worksheets.map(|sheet| sheet.name.clone()).collect()
    }

    fn cells(&mut self, sheet: &str, extent: Extent) -> Result<Cells, Refusal> {
        if !self.sheet_names().iter().any(|name| name == sheet) {
            return Err(Refusal::NoSuchSheet);
        }
        let mut cells = Cells::new(extent);
        self.read_values(sheet, &mut cells)?;
        if extent == Extent::Top {
            return Ok(cells);
        }
        let survey = self.package.survey(sheet, &mut cells)?;
        if survey.has_formulas {
            self.read_missing_results(sheet, &mut cells)?;
        }
        let merges = survey.has_merges.then(|| self.book.merge_cells_by_sheet_name(sheet));
        for area in merges.transpose()?.unwrap_or_default() {
            cells.merge(Merge {
                rows: area.start.0 as usize..=area.end.0 as usize,
                columns: area.start.1 as usize..=area.end.1 as usize,
            })?;
        }
        Ok(cells)
    }
}

fn format(style: &Style) -> Format {
    let Some(stored) = &style.number_format else { return Format::default() };
    let built_in = stored.format_id.map(Format::of_id);
    (built_in.filter(|format| format.notation != Notation::Plain))
        .unwrap_or_else(|| Format::of_code(&stored.format_code))
}

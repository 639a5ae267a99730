//! Sheets by name, from a spreadsheet file or from CSV files.
//!
//! Each format has a reader that yields [`header::Line`]s; [`header`] makes a sheet of them.

mod archive;
mod cells;
mod csv;
mod folder;
mod header;
mod held;
mod ods;
mod refusal;
mod value;
mod xls;
mod xlsx;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use self::cells::Cells;
use self::folder::CsvFile;
use self::ods::Ods;
use self::refusal::{MAX_WORKBOOK_BYTES, Refusal};
use self::xls::Xls;
use self::xlsx::Xlsx;
use crate::text::{COMPOUND_FILE_SIGNATURE, ZIP_SIGNATURE, read_up_to};
use crate::{Diagnostic, Header, Sheet};

pub use self::held::HeldFile;
pub use self::refusal::MAX_SHEET_ROWS;

/// An .xlsx, .xlsm, .xls or .ods file, or a folder with one CSV file a sheet.
///
/// A sheet is read only when asked for, so notes and charts are left alone.
///
/// ```
/// use battle_table::{Column, Header, Workbook};
///
/// let saved = b"My team\nName;HP;Motto\nBulbasaur;45;Grow, grow\n".to_vec();
/// let mut book = Workbook::from_csv("team", [("Members".to_owned(), saved)]);
/// let columns = [Column::required("Name"), Column::required("HP")];
/// let sheet = book.sheet("Members", Header::Naming(&columns))?;
/// assert_eq!(sheet.rows[0].number, 3);
/// assert_eq!(sheet.rows[0].cells[2].text, "Grow, grow");
/// # Ok::<(), battle_table::Diagnostic>(())
/// ```
pub struct Workbook {
    name: String,
    source: Source,
}

enum Source {
    Csv(Vec<CsvFile>),
    /// With its file, unless it is in memory.
    Spreadsheet(Box<dyn Spreadsheet>, Option<PathBuf>),
}

/// A file that holds several sheets.
trait Spreadsheet: Send {
    fn sheet_names(&self) -> Vec<String>;
    fn cells(&mut self, sheet: &str) -> Result<Cells, Refusal>;
}

impl Workbook {
    /// Opens a workbook file or a folder of CSV files. A .csv, .tsv or .txt file stands for the
    /// folder that it is in. A workbook's format is told by its contents, not by its extension.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        if let Some(folder) = folder::named_by(path) {
            let source = Source::Csv(folder::csv_files(folder)?);
            return Ok(Self { name: folder.display().to_string(), source });
        }
        let name = path.display().to_string();
        if path.metadata().is_ok_and(|file| file.len() > MAX_WORKBOOK_BYTES as u64) {
            return Err(Refusal::TooLarge.about(&name));
        }
        Self::from_spreadsheet(name, read_up_to(path, MAX_WORKBOOK_BYTES)?, Some(path.to_owned()))
    }

    pub(crate) fn from_spreadsheet(
        name: String,
        bytes: Vec<u8>,
        path: Option<PathBuf>,
    ) -> Result<Self, Diagnostic> {
        let file = contained(|| open_spreadsheet(bytes)).map_err(|refusal| refusal.about(&name))?;
        Ok(Self { name, source: Source::Spreadsheet(file, path) })
    }

    /// Whether the path's extension, in any case, is a workbook's.
    pub fn is_workbook(path: &Path) -> bool {
        has_extension(path, &["xlsx", "xlsm", "xls", "ods"])
    }

    /// CSV sheets held in memory, by name. Diagnostics call each file `NAME/SHEET.csv`.
    pub fn from_csv(name: &str, sheets: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files = sheets.into_iter().map(|(sheet, bytes)| CsvFile::in_memory(name, sheet, bytes));
        Self { name: name.to_owned(), source: Source::Csv(files.collect()) }
    }

    /// The file or folder, as diagnostics show it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A workbook's sheets in its own order, without chart sheets. For CSV files, their stems,
    /// sorted, without lock files and hidden ones.
    pub fn sheet_names(&self) -> Vec<String> {
        match &self.source {
            Source::Csv(files) => folder::sheet_names(files),
            Source::Spreadsheet(file, _) => file.sheet_names(),
        }
    }

    /// The file that holds a sheet, unless it is in memory.
    pub fn file_of(&self, sheet: &str) -> Option<&Path> {
        match &self.source {
            Source::Csv(files) => folder::find(&self.name, files, sheet).ok()?.path(),
            Source::Spreadsheet(_, path) => path.as_deref(),
        }
    }

    /// The [`encoding_note`](crate::encoding_note) of a sheet that is a CSV file.
    pub fn encoding_note(&self, sheet: &str) -> Option<Diagnostic> {
        let Source::Csv(files) = &self.source else { return None };
        folder::find(&self.name, files, sheet).ok()?.encoding_note()
    }

    /// Reads one of the [`sheet_names`](Self::sheet_names). Two CSV files that would be the same
    /// sheet, such as `Moves.csv` and `moves.txt`, are an error.
    pub fn sheet(&mut self, name: &str, header: Header<'_>) -> Result<Sheet, Diagnostic> {
        let book = &self.name;
        let sheet = match &mut self.source {
            Source::Csv(files) => folder::find(book, files, name).and_then(|file| {
                let lines = csv::lines(&file.name, &file.text()?, header)?;
                header::arrange(&file.name, name, lines, &[], header)
            }),
            Source::Spreadsheet(file, _) => contained(|| file.cells(name))
                .map_err(|refusal| refusal.about(book))
                .and_then(|cells| {
                    let (lines, merges) = cells.into_lines();
                    header::arrange(book, name, lines, &merges, header)
                }),
        };
        sheet.map_err(|error| error.in_sheet(name))
    }
}

impl std::fmt::Debug for Workbook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Workbook").field("name", &self.name).finish_non_exhaustive()
    }
}

fn open_spreadsheet(bytes: Vec<u8>) -> Result<Box<dyn Spreadsheet>, Refusal> {
    if bytes.len() > MAX_WORKBOOK_BYTES {
        Err(Refusal::TooLarge)
    } else if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
        Ok(Box::new(Xls::open(bytes)?))
    } else if bytes.starts_with(ZIP_SIGNATURE) {
        let archive = archive::open(bytes)?;
        if Ods::is_format_of(&archive) {
            Ok(Box::new(Ods::open(archive)?))
        } else {
            Ok(Box::new(Xlsx::open(archive)?))
        }
    } else if bytes.is_empty() {
        Err(Refusal::Empty)
    } else {
        Err(Refusal::NotAWorkbook)
    }
}

/// `calamine` trusts some of a file's lengths and indices, and may panic if they are wrong.
fn contained<T>(read: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(Refusal::damaged("malformed data")))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
}

//! Sheets by name, from a spreadsheet file or from CSV files.
//!
//! Each format has a reader that yields lines; [`arrange`] makes a sheet of them.

mod archive;
mod arrange;
mod cells;
mod csv;
mod folder;
mod format;
mod held;
mod line;
mod ods;
mod package;
mod refusal;
mod value;
mod xls;
mod xlsx;
mod xml;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use self::cells::{Cells, Extent};
use self::folder::CsvFile;
use self::ods::Ods;
use self::refusal::{MAX_WORKBOOK_BYTES, Refusal};
use self::xls::Xls;
use self::xlsx::Xlsx;
use crate::text::{COMPOUND_FILE_SIGNATURE, ZIP_SIGNATURE, read_up_to};
use crate::{Decoder, Diagnostic, Header, Sheet, SheetRow};

pub use self::held::HeldFile;
pub use self::refusal::MAX_SHEET_ROWS;

/// An .xlsx, .xlsm, .xls or .ods file or template, or a folder with one CSV file a sheet.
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
    /// For its CSV files, once it is known which belong together.
    decoder: Option<Decoder>,
    /// The name that a spreadsheet gives each sheet that has been renamed, by its new one.
    own_names: HashMap<String, String>,
    /// What there is to say about the hidden rows of each sheet that has been read.
    hidden: HashMap<String, Diagnostic>,
}

enum Source {
    Csv(Vec<CsvFile>),
    /// With its file, unless it is in memory.
    Spreadsheet(Box<dyn Spreadsheet>, Option<PathBuf>),
}

/// A file that holds several sheets.
trait Spreadsheet: Send {
    fn sheet_names(&self) -> Vec<String>;
    fn cells(&mut self, sheet: &str, extent: Extent) -> Result<Cells, Refusal>;
}

impl Workbook {
    fn new(name: String, source: Source) -> Self {
        Self { name, source, decoder: None, own_names: HashMap::new(), hidden: HashMap::new() }
    }

    /// Opens a workbook file or a folder of CSV files. A .csv, .tsv or .txt file stands for the
    /// folder that it is in. A workbook's format is told by its contents, not by its extension.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        if let Some(folder) = folder::named_by(path) {
            let source = Source::Csv(folder::csv_files(folder)?);
            return Ok(Self::new(folder.display().to_string(), source));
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
        Ok(Self::new(name, Source::Spreadsheet(file, path)))
    }

    /// Whether the path's extension, in any case, is a workbook's.
    pub fn is_workbook(path: &Path) -> bool {
        has_extension(path, &["xlsx", "xlsm", "xls", "ods", "xltx", "xltm", "xlt", "ots"])
    }

    /// CSV sheets held in memory, by name. Diagnostics call each file `NAME/SHEET.csv`.
    pub fn from_csv(name: &str, sheets: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let files = sheets.into_iter().map(|(sheet, bytes)| CsvFile::in_memory(name, sheet, bytes));
        Self::new(name.to_owned(), Source::Csv(files.collect()))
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
            Source::Spreadsheet(file, _) => {
                let new_name = |own: String| {
                    let renamed = self.own_names.iter().find(|(_, old)| **old == own);
                    renamed.map_or(own, |(new, _)| new.clone())
                };
                file.sheet_names().into_iter().map(new_name).collect()
            }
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
        folder::find(&self.name, files, sheet).ok()?.encoding_note(self.decoder)
    }

    /// Says which rows are hidden or filtered out, of a sheet that has been read. They are read too.
    pub fn hidden_rows_note(&self, sheet: &str) -> Option<Diagnostic> {
        self.hidden.get(sheet).cloned()
    }

    /// From now on, decodes every CSV file by one guess from these sheets. Returns whether that
    /// guess is new, so that sheets may read otherwise than before.
    pub fn decode_together(&mut self, is_used: impl Fn(&str) -> bool) -> bool {
        let Source::Csv(files) = &self.source else { return false };
        let used = || files.iter().filter(|file| is_used(&file.sheet));
        let decoder = Some(folder::decoder_of(used()));
        let decoder = decoder.filter(|_| used().any(|file| file.encoding_note(decoder).is_some()));
        std::mem::replace(&mut self.decoder, decoder) != decoder
    }

    /// Gives a sheet another name. Diagnostics still show its file, or its name in a spreadsheet.
    pub fn rename(&mut self, sheet: &str, new: &str) {
        match &mut self.source {
            Source::Csv(files) => {
                let is_it = |file: &&mut CsvFile| file.sheet.to_lowercase() == sheet.to_lowercase();
                files.iter_mut().filter(is_it).for_each(|file| file.sheet = new.to_owned());
            }
            Source::Spreadsheet(..) => _ = self.own_names.insert(new.to_owned(), sheet.to_owned()),
        }
    }

    /// Whether its sheets are CSV files.
    pub fn is_folder(&self) -> bool {
        matches!(self.source, Source::Csv(_))
    }

    /// Forgets the CSV files that are another book's.
    pub fn retain_files(&mut self, is_own: impl Fn(&str) -> bool) {
        if let Source::Csv(files) = &mut self.source {
            files.retain(|file| is_own(&file.sheet));
        }
    }

    /// The first rows of a sheet, without comments, to tell what it is for. They cost little
    /// however large it is, and there are none if it cannot be read. Only their ASCII is sure.
    pub fn top_rows(&mut self, name: &str, header: Header<'_>) -> Vec<SheetRow> {
        let lines = match &mut self.source {
            Source::Csv(files) => (files.iter().find(|file| file.sheet == name))
                .and_then(|file| csv::lines(&file.top()?, header, Extent::Top).ok()),
            Source::Spreadsheet(file, _) => {
                let name = self.own_names.get(name).map_or(name, String::as_str);
                contained(|| file.cells(name, Extent::Top)).ok().map(|cells| cells.into_lines().0)
            }
        };
        lines.into_iter().flatten().filter(|line| !line.is_comment).map(|line| line.row).collect()
    }

    /// Reads one of the [`sheet_names`](Self::sheet_names). Two CSV files that would be the same
    /// sheet, such as `Moves.csv` and `moves.txt`, are an error.
    pub fn sheet(&mut self, name: &str, header: Header<'_>) -> Result<Sheet, Diagnostic> {
        let (book, own_name) = (&self.name, self.own_names.get(name).map_or(name, String::as_str));
        let sheet = match &mut self.source {
            Source::Csv(files) => folder::find(book, files, name).and_then(|file| {
                let lines = csv::lines(&file.text(self.decoder)?, header, Extent::All);
                let lines = lines.map_err(|refusal| refusal.about(&file.name))?;
                arrange::arrange(&file.name, name, lines, &[], header)
            }),
            Source::Spreadsheet(file, _) => contained(|| file.cells(own_name, Extent::All))
                .map_err(|refusal| refusal.about(book))
                .and_then(|cells| {
                    let (hidden, (lines, merges)) = (cells.hidden_rows(), cells.into_lines());
                    let sheet = arrange::arrange(book, own_name, lines, &merges, header)?;
                    let note = note_hidden_rows(&sheet, |number| hidden.contains(&number));
                    self.hidden.extend(note.map(|note| (name.to_owned(), note)));
                    Ok(sheet)
                }),
        };
        sheet.map_err(|error| error.in_sheet(own_name))
    }
}

fn note_hidden_rows(sheet: &Sheet, is_hidden: impl Fn(usize) -> bool) -> Option<Diagnostic> {
    let mut hidden = sheet.rows.iter().map(|row| row.number).filter(|&number| is_hidden(number));
    let problem = match (hidden.next()?, hidden.count()) {
        (first, 0) => format!("row {first} is hidden, and is read like any other"),
        (first, more) => {
            format!("row {first} and {more} more are hidden, and are read like any other")
        }
    };
    let cure = "to leave a row out, put # in its first column";
    Some(Diagnostic::new(&sheet.file, problem, cure).in_sheet(&sheet.name))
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

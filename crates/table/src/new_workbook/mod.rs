//! Writes sheets as an .xlsx file or a folder of CSV files.

mod csv;
mod disk;
mod sheet;
mod xlsx;

use std::fmt::Display;
use std::path::{Path, PathBuf};

pub use self::sheet::{NewColumn, NewRow, NewSheet};
use crate::workbook::has_extension;
use crate::{Diagnostic, Workbook};

/// A workbook that is complete in memory, and can be [read back](Self::read_back) before it is
/// [created](Self::create).
///
/// ```
/// use battle_table::{Header, NewColumn, NewRow, NewSheet, NewWorkbook, Workbook};
///
/// let mut sheet = NewSheet::new("Team");
/// sheet.columns = vec![NewColumn::new("Name"), NewColumn::new("Damage")];
/// sheet.rows.push(NewRow::Cells(vec!["=Mew".into(), "9-18".into()]));
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("team.xlsx");
/// NewWorkbook::new(&path, &[sheet])?.create()?;
/// let sheet = Workbook::open(&path)?.sheet("Team", Header::Grid)?;
/// assert_eq!(sheet.rows[0].cells[0].text, "=Mew");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NewWorkbook {
    path: PathBuf,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    Xlsx(Vec<u8>),
    /// Each file's name and bytes.
    Folder(Vec<(String, Vec<u8>)>),
}

const CSV: &str = ".csv";

impl NewWorkbook {
    /// A workbook if `path` ends in .xlsx, and else a folder. Nothing is written yet.
    pub fn new(path: &Path, sheets: &[NewSheet]) -> Result<Self, Diagnostic> {
        Self::check_path(path)?;
        let contents = if has_extension(path, &["xlsx"]) {
            let cure = "mend that, or drop .xlsx to write a folder";
            Contents::Xlsx(
                xlsx::render(sheets)
                    .map_err(|error| refuse(path, error.to_string().trim_end_matches('.'), cure))?,
            )
        } else {
            let file = |sheet: &NewSheet| sheet.safe_name().to_lowercase() + CSV;
            Contents::Folder(sheets.iter().map(|one| (file(one), csv::render(one))).collect())
        };
        Ok(Self { path: path.to_owned(), contents })
    }

    /// Refuses a path that is taken, or that names a kind of file that cannot be written. An empty
    /// folder is not taken.
    pub fn check_path(path: &Path) -> Result<(), Diagnostic> {
        let is_empty_folder = path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
        let is_xlsx = has_extension(path, &["xlsx"]);
        let is_other_file = (Workbook::is_workbook(path) && !is_xlsx)
            || has_extension(path, &["csv", "tsv", "txt", "toml", "json"]);
        if is_empty_folder && !is_xlsx {
            Ok(())
        } else if path.symlink_metadata().is_ok() {
            Err(refuse(path, "this already exists, and is never overwritten", "choose a new name"))
        } else if is_other_file {
            let cure = "end the name in .xlsx, or give it no extension for a folder of CSV files";
            Err(refuse(path, "sheets cannot be written as this kind of file", cure))
        } else if !disk::parent(path).is_dir() {
            Err(refuse(path, "the folder that is to hold this does not exist", "make it first"))
        } else {
            Ok(())
        }
    }

    /// The workbook as it will read once it is created.
    pub fn read_back(&self) -> Result<Workbook, Diagnostic> {
        let name = self.path.display().to_string();
        match self.contents.clone() {
            Contents::Xlsx(bytes) => Workbook::from_spreadsheet(name, bytes, None),
            Contents::Folder(files) => {
                let sheet = |file: String| file[..file.len() - CSV.len()].to_owned();
                let sheets = files.into_iter().map(|(file, bytes)| (sheet(file), bytes));
                Ok(Workbook::from_csv(&name, sheets))
            }
        }
    }

    /// The file that is to hold the sheet with this index.
    pub fn file_of(&self, sheet: usize) -> Option<PathBuf> {
        match &self.contents {
            Contents::Xlsx(_) => Some(self.path.clone()),
            Contents::Folder(files) => Some(self.path.join(&files.get(sheet)?.0)),
        }
    }

    /// Writes it whole or not at all, and never over anything.
    pub fn create(&self) -> Result<(), Diagnostic> {
        Self::check_path(&self.path)?;
        let created = match &self.contents {
            Contents::Xlsx(bytes) => disk::create_file(&self.path, bytes),
            Contents::Folder(files) => disk::create_folder(&self.path, files),
        };
        created.map_err(|error| {
            let problem = format!("this cannot be written: {}", error.kind());
            refuse(&self.path, problem, "check the path and its permissions")
        })
    }
}

fn refuse(path: &Path, problem: impl Display, cure: &str) -> Diagnostic {
    Diagnostic::new(&path.display().to_string(), problem, cure)
}

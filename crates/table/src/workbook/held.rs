//! Takes a workbook's files into memory, so that it no longer depends on the disk.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::folder::CsvFile;
use super::refusal::MAX_WORKBOOK_BYTES;
use super::{Source, Workbook, has_extension};
use crate::Diagnostic;
use crate::text::read_up_to;

/// A file with its bytes, or with none if it is left on disk.
pub type HeldFile = (PathBuf, Option<Vec<u8>>);

impl Workbook {
    /// The files that it was opened from. A CSV file that is not wanted, or cannot be read, is left
    /// on disk, so that it is an error only for whoever asks for its sheet.
    pub fn hold(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<HeldFile>, Diagnostic> {
        match &self.source {
            Source::Csv(files) => {
                let hold = |file: &CsvFile| {
                    let bytes = file.path().is_none_or(&is_wanted).then(|| file.bytes().ok());
                    (file.name.clone().into(), bytes.flatten().map(Cow::into_owned))
                };
                Ok(files.iter().map(hold).collect())
            }
            Source::Spreadsheet(_, path) => (path.iter())
                .map(|path| Ok((path.clone(), Some(read_up_to(path, MAX_WORKBOOK_BYTES)?))))
                .collect(),
        }
    }

    /// The workbook called `name` that [held](Self::hold) these files.
    pub fn from_held(name: &str, files: &[HeldFile]) -> Result<Self, Diagnostic> {
        if let [(path, Some(bytes))] = files
            && !has_extension(path, super::folder::EXTENSIONS)
        {
            return Self::from_spreadsheet(name.to_owned(), bytes.clone(), None);
        }
        let files = files.iter().cloned().map(|(path, bytes)| CsvFile::held(path, bytes));
        Ok(Self::new(name.to_owned(), Source::Csv(files.collect())))
    }
}

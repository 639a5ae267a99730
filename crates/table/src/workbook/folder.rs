//! Which CSV files are the sheets of a book.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use super::has_extension;
use super::refusal::{MAX_SHEET_TEXT_BYTES, Refusal};
use crate::decoder::skim;
use crate::text::read_up_to;
use crate::{Decoder, Diagnostic};

pub(super) const EXTENSIONS: &[&str] = &["csv", "tsv", "txt"];

pub(super) struct CsvFile {
    /// As diagnostics show it.
    pub name: String,
    pub sheet: String,
    contents: Contents,
}

enum Contents {
    OnDisk(PathBuf),
    InMemory(Vec<u8>),
}

impl CsvFile {
    pub fn in_memory(book: &str, sheet: String, bytes: Vec<u8>) -> Self {
        Self { name: format!("{book}/{sheet}.csv"), sheet, contents: Contents::InMemory(bytes) }
    }

    /// The file at `path`, whose bytes may have been read already.
    pub fn held(path: PathBuf, bytes: Option<Vec<u8>>) -> Self {
        let sheet = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = path.display().to_string();
        Self { name, sheet, contents: bytes.map_or(Contents::OnDisk(path), Contents::InMemory) }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Contents::OnDisk(path) = &self.contents { Some(path) } else { None }
    }

    /// With no decoder from its book, its encoding is guessed from it alone.
    pub fn text(&self, decoder: Option<Decoder>) -> Result<String, Diagnostic> {
        let bytes = self.bytes()?;
        let decoder = decoder.unwrap_or_else(|| decoder_of([self]));
        decoder.decode(&self.name, &bytes, MAX_SHEET_TEXT_BYTES)
    }

    pub fn encoding_note(&self, decoder: Option<Decoder>) -> Option<Diagnostic> {
        decoder.unwrap_or_else(|| decoder_of([self])).note(&self.name, &self.bytes().ok()?)
    }

    /// Enough of its start to hold a header, however large or damaged the rest is.
    pub fn top(&self) -> Option<String> {
        const BYTES: usize = 1 << 16;
        Some(match &self.contents {
            Contents::OnDisk(path) => skim(&read_up_to(path, BYTES - 1).ok()?),
            Contents::InMemory(bytes) => skim(&bytes[..bytes.len().min(BYTES)]),
        })
    }

    pub fn bytes(&self) -> Result<Cow<'_, [u8]>, Diagnostic> {
        match &self.contents {
            Contents::OnDisk(path) => read_up_to(path, MAX_SHEET_TEXT_BYTES).map(Cow::Owned),
            Contents::InMemory(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}

/// One decoder for all these files. Any that cannot be read has no say.
pub(super) fn decoder_of<'a>(files: impl IntoIterator<Item = &'a CsvFile>) -> Decoder {
    let contents = files.into_iter().filter_map(|file| file.bytes().ok());
    Decoder::of(contents.filter(|bytes| bytes.len() <= MAX_SHEET_TEXT_BYTES))
}

/// The folder that `path` is, or that it is a CSV file in.
pub(super) fn named_by(path: &Path) -> Option<&Path> {
    if path.is_dir() {
        return Some(path);
    }
    let folder = path.parent().filter(|_| path.is_file() && has_extension(path, EXTENSIONS))?;
    Some(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
}

pub(super) fn csv_files(folder: &Path) -> Result<Vec<CsvFile>, Diagnostic> {
    let mut paths = (folder.read_dir())
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>())
        .map_err(|error| {
            let cure = "check the path and its permissions";
            Diagnostic::new(&folder.display().to_string(), error, cure)
        })?;
    paths.sort();
    let files = paths.into_iter().filter_map(|path| {
        let sheet = path.file_stem()?.to_string_lossy().into_owned();
        let is_hidden_or_lock = sheet.starts_with('.') || sheet.starts_with("~$");
        // A broken link stays, so that reading it fails rather than the sheet going missing.
        let is_file = path.is_file() || !path.exists();
        (has_extension(&path, EXTENSIONS) && is_file && !is_hidden_or_lock)
            .then(|| CsvFile::held(path, None))
    });
    Ok(files.collect())
}

pub(super) fn sheet_names(files: &[CsvFile]) -> Vec<String> {
    let mut names: Vec<_> = files.iter().map(|file| file.sheet.clone()).collect();
    names.sort_by_key(|name| name.to_lowercase());
    names.dedup_by_key(|name| name.to_lowercase());
    names
}

pub(super) fn find<'a>(
    book: &str,
    files: &'a [CsvFile],
    sheet: &str,
) -> Result<&'a CsvFile, Diagnostic> {
    let mut found = files.iter().filter(|file| file.sheet.to_lowercase() == sheet.to_lowercase());
    match (found.next(), found.next()) {
        (Some(file), None) => Ok(file),
        (Some(one), Some(other)) => {
            let problem = format!("{} and {} are both this sheet", one.name, other.name);
            Err(Diagnostic::new(book, problem, "remove or rename one"))
        }
        (None, _) => Err(Refusal::NoSuchSheet.about(book)),
    }
}

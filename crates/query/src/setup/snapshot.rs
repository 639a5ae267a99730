//! A fight's files as they were at one moment.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use battle_core::{Book, Error, Roster};
use battle_table::{HeldFile, Workbook, read_bytes};
use serde::{Deserialize, Serialize};

use crate::{Origin, Source};

/// A folder may hold large CSV files that are no part of the book. A small one may be a grid that
/// a later change calls on.
const MAX_UNUSED_BYTES: u64 = 1 << 20;

/// The bytes of a book or of attack files, which later changes on disk do not touch. They are parsed
/// once, however many requests use them.
#[derive(Debug, Deserialize, Serialize)]
pub struct Snapshot {
    /// The book, the battle file, or the folder of the attack files.
    path: PathBuf,
    is_book: bool,
    files: Vec<HeldFile>,
    /// Each book that it includes, by the path that leads there, with its name and files.
    #[serde(default)]
    included: Vec<(PathBuf, String, Vec<HeldFile>)>,
    #[serde(skip)]
    parsed: OnceLock<Result<Source, Error>>,
}

impl Snapshot {
    /// Reads [whatever is at a path](Origin::at).
    pub fn take(path: &Path) -> Result<Self, Error> {
        let (path, roster) = match Origin::at(path) {
            Origin::Data(folder) => (folder.clone(), Roster::from_dir(folder)?),
            Origin::Battle(file) if file != path => return Self::take(&file),
            _ if Book::is_at(path) => return Self::of_book(path),
            _ => (path.to_owned(), Roster::from_file(path)?),
        };
        let hold = |file: PathBuf| read_bytes(&file).map(|bytes| (file, Some(bytes)));
        let files = roster.files.into_iter().map(hold).collect::<Result<_, _>>()?;
        Ok(Self { path, is_book: false, files, included: Vec::new(), parsed: OnceLock::new() })
    }

    fn of_book(path: &Path) -> Result<Self, Error> {
        let (used, workbook) =
            (LazyCell::new(|| Book::open(path).map(|it| it.files())), Book::workbook_at(path)?);
        // One CSV file may be an attack file, which only opening the book can tell.
        if workbook.is_folder() && path.is_file() {
            used.as_ref().map_err(Error::clone)?;
        }
        let is_small = |file: &Path| file.metadata().is_ok_and(|it| it.len() <= MAX_UNUSED_BYTES);
        let is_used = |file: &Path| used.iter().flatten().any(|one| one == file);
        let hold = |workbook: &Workbook| workbook.hold(|file| is_small(file) || is_used(file));
        let (name, files, mut included) = (workbook.name().into(), hold(&workbook)?, Vec::new());
        Book::from_workbook(workbook, &mut |path| {
            let other = Book::workbook_at(path)?;
            included.push((path.to_owned(), other.name().to_owned(), hold(&other)?));
            Ok(other)
        });
        Ok(Self { path: name, is_book: true, files, included, parsed: OnceLock::new() })
    }

    /// A book of sheets, each a name and its CSV text. `name` stands in diagnostics.
    pub fn of_sheets(name: &str, sheets: Vec<(String, String)>) -> Self {
        let hold = |(sheet, text): (String, String)| {
            (format!("{name}/{sheet}.csv").into(), Some(text.into()))
        };
        let files = sheets.into_iter().map(hold).collect();
        Self {
            path: name.into(),
            is_book: true,
            files,
            included: Vec::new(),
            parsed: OnceLock::new(),
        }
    }

    pub(super) fn is_book(&self) -> bool {
        self.is_book
    }

    pub(super) fn source(&self) -> Result<Source, Error> {
        let parse = || match self.is_book {
            true => {
                let workbook = Workbook::from_held(&self.path.to_string_lossy(), &self.files)?;
                let open = &mut |path: &Path| match self.included.iter().find(|held| held.0 == path)
                {
                    Some((_, name, files)) => Workbook::from_held(name, files),
                    None => Book::workbook_at(path),
                };
                Ok(Source::Book(Book::from_workbook(workbook, open).into()))
            }
            false => Roster::from_held(&self.path, &self.files).map(Source::Files),
        };
        self.parsed.get_or_init(parse).clone()
    }
}

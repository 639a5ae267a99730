//! Finds and reads the fighters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use battle_core::{Book, Error, Roster};
use serde::{Deserialize, Serialize};

use crate::{Session, Snapshot, Source};

/// Where the fighters come from.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// Pikachu and Blastoise.
    #[default]
    Builtin,
    /// The [default attack files](Roster::DEFAULT_FILES) of the working directory, or if it has
    /// neither, the built-in ones.
    WorkingDirectory,
    /// The default attack files of this folder.
    Data(PathBuf),
    /// A book or a TOML battle file.
    Battle(PathBuf),
    /// The [sample](battle_core::Sample) of this name.
    Sample(String),
    /// Files that are in memory.
    Snapshot(Arc<Snapshot>),
    /// A book that has been read already, which cannot be serialised.
    #[serde(skip)]
    Book(Box<Book>),
}

impl Origin {
    /// Whatever is at a path: a book, a battle file, or the default attack files or their folder.
    pub fn at(path: &Path) -> Self {
        let is_attack_file = Roster::DEFAULT_FILES.iter().any(|file| path.ends_with(file));
        let folder = path.parent().filter(|_| is_attack_file && path.is_file()).unwrap_or(path);
        let has = |file: &str| folder.join(file).is_file();
        let is_book = || {
            let has_fighters = |book: Book| !book.fighters().is_empty();
            ["fighters.csv", "Fighters.csv"].into_iter().any(has)
                || Book::open(folder).is_ok_and(has_fighters)
        };
        match Roster::DEFAULT_FILES.into_iter().any(has) && (is_attack_file || !is_book()) {
            true => Self::Data(folder.into()),
            false => Self::Battle(path.into()),
        }
    }

    /// Whether it is a book, and not attack files.
    pub fn is_book(&self) -> bool {
        match self {
            Self::Builtin | Self::WorkingDirectory | Self::Data(_) => false,
            Self::Battle(path) => Book::is_at(path),
            Self::Snapshot(snapshot) => snapshot.is_book(),
            Self::Sample(_) | Self::Book(_) => true,
        }
    }

    /// The fighters, with nothing changed.
    pub(crate) fn read(&self, session: &Session<'_>) -> Result<Source, Error> {
        Ok(match self {
            Self::Builtin => Source::Files(Roster::builtin()),
            Self::WorkingDirectory => Source::Files(of_working_directory(session)?),
            Self::Data(folder) => Source::Files(Roster::from_dir(folder)?),
            Self::Battle(path) if self.is_book() => Source::Book(Book::open(path)?.into()),
            Self::Battle(path) => Source::Files(Roster::from_file(path)?),
            Self::Sample(name) => Source::Book(Book::sample(name)?.into()),
            Self::Snapshot(snapshot) => snapshot.source()?,
            Self::Book(book) => Source::Book(book.clone()),
        })
    }
}

fn of_working_directory(session: &Session<'_>) -> Result<Roster, Error> {
    let [a, b] = Roster::DEFAULT_FILES;
    match [a, b].map(|file| Path::new(file).exists()) {
        [false, false] => Ok(Roster::builtin()),
        [true, true] => {
            session.note(format_args!("using {a} and {b} from the working directory"));
            Roster::from_dir("")
        }
        [has_a, _] => {
            let (found, missing) = if has_a { (a, b) } else { (b, a) };
            Err(Error::invalid(
                format!("the working directory has {found} but not {missing}"),
                format!("add {missing}, or move {found} away to use the built-in fighters"),
            ))
        }
    }
}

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
    /// The same for attack files.
    #[serde(skip)]
    Files(Box<Roster>),
}

impl Origin {
    /// Whatever is at a path: a book, a battle file, or the default attack files or their folder.
    pub fn at(path: &Path) -> Self {
        let is_attack_file = Roster::DEFAULT_FILES.iter().any(|file| path.ends_with(file));
        let folder = path.parent().filter(|_| is_attack_file && path.is_file()).unwrap_or(path);
        let has = |file: &str| folder.join(file).is_file();
        match Roster::DEFAULT_FILES.into_iter().any(has)
            && (is_attack_file || !holds_a_book(folder))
        {
            true => Self::Data(folder.into()),
            false => Self::battle(path),
        }
    }

    /// A book or a battle file. A folder that is no book stands for the only battle file in it.
    pub fn battle(path: &Path) -> Self {
        Self::Battle(<[_; 1]>::try_from(battle_files_in(path)).map_or(path.into(), |[only]| only))
    }

    /// Whether it is a book, and not attack files.
    pub fn is_book(&self) -> bool {
        match self {
            Self::Builtin | Self::WorkingDirectory | Self::Data(_) | Self::Files(_) => false,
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
            Self::Battle(path) if self.is_book() => Source::Book(book_at(path)?.into()),
            Self::Battle(path) => Source::Files(Roster::from_file(path)?),
            Self::Sample(name) => Source::Book(Book::sample(name)?.into()),
            Self::Snapshot(snapshot) => snapshot.source()?,
            Self::Book(book) => Source::Book(book.clone()),
            Self::Files(roster) => Source::Files(Roster::clone(roster)),
        })
    }
}

fn holds_a_book(folder: &Path) -> bool {
    ["fighters.csv", "Fighters.csv"].into_iter().any(|file| folder.join(file).is_file())
        || Book::open(folder).is_ok_and(|book| !book.fighters().is_empty())
}

/// The TOML files of a folder that is no book.
fn battle_files_in(folder: &Path) -> Vec<PathBuf> {
    let is_toml =
        |file: &PathBuf| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.map(|entry| entry.path()).filter(is_toml).collect();
    if !files.is_empty() && holds_a_book(folder) {
        files.clear();
    }
    files.sort();
    files
}

fn book_at(path: &Path) -> Result<Book, Error> {
    match &battle_files_in(path)[..] {
        files @ [first, _, ..] => Err(Error::invalid(
            format!("{} holds {} battle files, and no book", path.display(), files.len()),
            format!("name one of them, like {}", first.display()),
        )),
        _ => Book::open(path),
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

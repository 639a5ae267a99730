//! Follows the book on disk, and keeps its last two good versions.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use battle_core::{Book, Diagnostic, Error, Limits};
use battle_query::{Origin, Session, Setup, Source, Unwatched};
use serde::Serialize;
use tokio::sync::watch;

use crate::problem::Problem;
use crate::stamp::Stamp;
use crate::version::Version;

/// The files are read once they look the same twice running.
const LOOK_EVERY: Duration = Duration::from_millis(25);

/// In the middle of a save a file is missing, locked or half written, so errors must last this long.
const ERRORS_AFTER: Duration = Duration::from_millis(500);

/// A lock can go with no other change, so a broken book is read again, ever less often.
const RETRY_AT_LEAST_EVERY: Duration = Duration::from_secs(8);

/// A book, and the warnings of any attack files that it was made from.
type Reading = Result<(Arc<Version>, Vec<Problem>), Error>;

/// A book on disk.
pub struct Followed {
    path: PathBuf,
    setup: Setup,
    is_strict: bool,
}

/// How the book on disk stands.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    path: String,
    /// The option that the command names that path with.
    flag: &'static str,
    /// Counts the good versions.
    revision: u64,
    /// The last revision in which a cell changed, and those cells.
    changed_in: u64,
    changes: Vec<Change>,
    /// The book had two sides before those changes and after, so its fight is the same one even
    /// if a side has another name or place.
    is_one_fight: bool,
    /// Those of attack files, which the book made from them lacks.
    warnings: Vec<Problem>,
    /// What is wrong with the files now.
    problems: Vec<Problem>,
    #[serde(skip)]
    pub latest: Option<Arc<Version>>,
    /// The version that `changes` are from.
    #[serde(skip)]
    pub before: Option<Arc<Version>>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Change {
    name: String,
    before: Option<String>,
    after: Option<String>,
    is_row: bool,
}

impl Followed {
    pub fn new(setup: Setup, is_strict: bool) -> Result<Self, Error> {
        let (Origin::Battle(path) | Origin::Data(path)) = setup.origin.clone() else {
            return Err(Error::invalid("there are no files to follow", "name some with --battle"));
        };
        path.metadata().map_err(|error| {
            Diagnostic::new(
                &path.display().to_string(),
                error,
                "check the path and its permissions",
            )
        })?;
        Ok(Self { path, setup, is_strict })
    }

    /// Reads the book, and again on a thread of its own for as long as anyone listens.
    pub fn start(self) -> watch::Receiver<Option<Saved>> {
        let flag = if matches!(self.setup.origin, Origin::Data(_)) { "--data" } else { "--battle" };
        let mut saved = Saved { path: self.path.display().to_string(), flag, ..Saved::default() };
        let stamp = Stamp::of(&self.path, &[]);
        saved.take(self.read_whole());
        let (sender, receiver) = watch::channel(Some(saved.clone()));
        std::thread::spawn(move || self.follow(stamp, saved, &sender));
        receiver
    }

    fn follow(&self, mut seen: Stamp, mut saved: Saved, sender: &watch::Sender<Option<Saved>>) {
        let (mut known, mut changed_at) = (saved.files(), Instant::now());
        // How long after the last change the next read is due.
        let mut due = saved.latest.is_none().then_some(ERRORS_AFTER);
        while !sender.is_closed() {
            sleep(LOOK_EVERY);
            let (now, waited) = (Stamp::of(&self.path, &known), changed_at.elapsed());
            if now != seen {
                (seen, changed_at, due) = (now, Instant::now(), Some(Duration::ZERO));
                continue;
            }
            if due.is_none_or(|due| waited < due) {
                continue;
            }
            let book = self.read_whole();
            if Stamp::of(&self.path, &known) != seen {
                continue;
            }
            due = book.is_err().then(|| waited + waited.clamp(LOOK_EVERY, RETRY_AT_LEAST_EVERY));
            if (book.is_ok() || waited >= ERRORS_AFTER) && saved.take(book) {
                // If this brings in more files, they count as a change, and none is missed.
                known = saved.files();
                sender.send_replace(Some(saved.clone()));
            }
        }
    }

    /// A book that has no mistakes, and will not go back to the disk.
    fn read_whole(&self) -> Reading {
        let plain = Setup::from(self.setup.origin.clone());
        let source = self.session(&plain).source()?;
        let book = source.book();
        // Sheets are read when first needed, and a comparison needs them all.
        book.differences(&book)?;
        let (origin, warnings) = match source {
            Source::Files(roster) => {
                let warnings = roster.warnings.iter().map(Problem::from).collect();
                (Origin::Files(roster.into()), warnings)
            }
            Source::Book(book) => (Origin::Book(book), Vec::new()),
        };
        let given = Setup { origin, ..self.setup.clone() };
        let session = self.session(&given);
        let started = session.source()?.book();
        session.warn(started.check()?)?;
        if started.sides().len() <= 2 {
            started.encounter()?;
        }
        Ok((Version::new(book, given.clone(), &started), warnings))
    }

    fn session<'a>(&self, setup: &'a Setup) -> Session<'a> {
        Session::new(setup, Limits::default(), self.is_strict, &Unwatched)
    }
}

impl Saved {
    /// Takes in a reading of the files, and says whether that is news.
    fn take(&mut self, reading: Reading) -> bool {
        let (version, warnings) = match reading {
            Ok(read) => read,
            Err(error) => {
                let before = std::mem::replace(&mut self.problems, Problem::all_in(&error.into()));
                return before != self.problems;
            }
        };
        let book = &version.book;
        let changes = self.latest.as_ref().and_then(|old| old.book.differences(book).ok());
        let has_two_sides = |book: &Book| book.sides().len() == 2;
        let is_one_fight =
            has_two_sides(book) && self.latest.iter().all(|old| has_two_sides(&old.book));
        let old = self.latest.replace(version);
        self.revision += 1;
        (self.warnings, self.problems) = (warnings, Vec::new());
        // Saving twice must not wipe out the comparison.
        if let Some(changes) = changes.filter(|changes| !changes.is_empty()) {
            let each = changes.into_iter().map(|cell| Change {
                name: cell.name,
                before: cell.before,
                after: cell.after,
                is_row: cell.is_row,
            });
            (self.before, self.changed_in, self.changes) = (old, self.revision, each.collect());
            self.is_one_fight = is_one_fight;
        }
        true
    }

    fn files(&self) -> Vec<PathBuf> {
        self.latest.as_ref().map(|latest| latest.book.files()).unwrap_or_default()
    }
}

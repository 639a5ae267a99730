//! The player's directories. Trouble here never stops play: it becomes a [`Notice`].

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;

use super::disk;
use super::document::{self, SIZE_LIMIT, Unreadable};
use super::notice::Notice;
use super::records::{Record, SavedGames};

/// Another game holds the lock for milliseconds, unless it was stopped while holding it.
const LOCK_TRIES: u32 = 500;
const LOCK_PAUSE: Duration = Duration::from_millis(10);

pub struct Store {
    /// The directories for configuration and for data. None if the user has no home.
    dirs: Option<(PathBuf, PathBuf)>,
    notices: Vec<Notice>,
}

impl Store {
    /// Works out the directories, and touches nothing yet.
    pub fn new(data_dir: Option<PathBuf>) -> Self {
        let usual = || {
            let base = etcetera::base_strategy::choose_native_strategy().ok()?;
            Some((base.config_dir().join("pacman-plus"), base.data_dir().join("pacman-plus")))
        };
        Self { dirs: data_dir.map(|dir| (dir.clone(), dir)).or_else(usual), notices: Vec::new() }
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Warns now, before there is anything to lose, if games cannot be saved.
    pub fn check_writable(&mut self) {
        let probe = self.path::<SavedGames>().and_then(|path| {
            lock(&path)?;
            disk::check_writable(&path)
        });
        if let Err(error) = probe {
            self.complain::<SavedGames>("write", &error);
        }
    }

    /// The record on disk, or an empty one if there is none that can be read.
    pub fn load<R: Record>(&mut self) -> R {
        let loaded = self.path::<R>().and_then(|path| match read(&path)? {
            Ok(record) => Ok(record),
            Err(_) => {
                let _lock = lock(&path).inspect_err(|_| self.note_stuck::<R>(&path))?;
                self.read_or_set_aside(&path)
            }
        });
        loaded.unwrap_or_else(|error| {
            self.complain::<R>("read", &error);
            R::default()
        })
    }

    /// Reads, changes and writes a record under a lock, so that games running at once lose none
    /// of each other's changes. Returns the new record, or None if it could not be written.
    pub fn update<R: Record, T>(&mut self, change: impl FnOnce(&mut R) -> T) -> Option<(R, T)> {
        let updated = self.path::<R>().and_then(|path| {
            let _lock = lock(&path)?;
            let mut record = self.read_or_set_aside(&path)?;
            let result = change(&mut record);
            disk::replace(&path, &document::encode(&record)?)?;
            Ok((record, result))
        });
        updated.inspect_err(|error| self.complain::<R>("write", error)).ok()
    }

    /// Like [`Store::update`], for a record of which the caller keeps a copy. If the disk fails,
    /// the copy changes all the same.
    pub fn update_copy<R: Record, T>(&mut self, copy: &mut R, change: impl Fn(&mut R) -> T) -> T {
        match self.update(&change) {
            Some((record, result)) => {
                *copy = record;
                result
            }
            None => change(copy),
        }
    }

    /// Brings a copy up to date with what other games have stored, if they have stored anything.
    pub fn refresh<R: Record + PartialEq>(&mut self, copy: &mut R) {
        let stored = self.load();
        if stored != R::default() {
            *copy = stored;
        }
    }

    fn path<R: Record>(&self) -> io::Result<PathBuf> {
        let (config, data) = self.dirs.as_ref().ok_or(io::Error::other("no home directory"))?;
        Ok(if R::IS_CONFIG { config } else { data }.join(R::FILE))
    }

    /// Call this with the lock held.
    fn read_or_set_aside<R: Record>(&mut self, path: &Path) -> io::Result<R> {
        let problem = match read(path)? {
            Ok(record) => return Ok(record),
            Err(problem) => problem,
        };
        let (suffix, summary, cure) = match problem {
            Unreadable::Damaged(_) => ("damaged", "is damaged", "mend it"),
            Unreadable::Newer { .. } => ("newer", "is from a newer release", "upgrade pacman-plus"),
        };
        let name = (1..u32::MAX)
            .map(|number| format!("{}.{suffix}-{number}", R::FILE))
            .find(|name| path.with_file_name(name).symlink_metadata().is_err())
            .ok_or(io::Error::other("no free name to keep it under"))?;
        fs::rename(path, path.with_file_name(&name)).inspect_err(|_| self.note_stuck::<R>(path))?;
        self.notices.push(Notice {
            brief: format!("{} {summary}: kept aside as {name}", R::FILE),
            detail: format!(
                "{} {problem} and was kept aside as {name}; to use it, {cure} and rename it back",
                path.display()
            ),
        });
        Ok(R::default())
    }

    fn note_stuck<R: Record>(&mut self, path: &Path) {
        self.notices.push(Notice {
            brief: format!("{} is damaged or from a newer release: left as it is", R::FILE),
            detail: format!("{} is damaged or from a newer release; move it away", path.display()),
        });
    }

    fn complain<R: Record>(&mut self, verb: &str, error: &io::Error) {
        let path = self.path::<R>().unwrap_or_else(|_| R::FILE.into());
        self.notices.push(Notice {
            brief: format!("Cannot {verb} {}, but play goes on. Try --data-dir DIR.", R::FILE),
            detail: format!(
                "cannot {verb} {}: {error}; choose a writable directory with --data-dir DIR",
                path.display()
            ),
        });
    }
}

/// The outer error is the disk's, and the inner one the content's.
fn read<R: Record>(path: &Path) -> io::Result<Result<R, Unreadable>> {
    // Opening a named pipe would wait for ever.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Ok(Err(Unreadable::Damaged("it is not a regular file".to_owned())));
    }
    match disk::read(path, SIZE_LIMIT) {
        Ok(bytes) => Ok(document::decode(&bytes)),
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(Ok(R::default())),
            ErrorKind::FileTooLarge => Ok(Err(Unreadable::Damaged(error.to_string()))),
            _ => Err(error),
        },
    }
}

/// Creates and locks the directory of `path`, until the returned file is dropped. The lock is on
/// a file of its own, because the records are replaced by renaming.
fn lock(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.with_file_name(""))?;
    let file =
        File::options().create(true).append(true).read(true).open(path.with_file_name(".lock"))?;
    for _ in 0..LOCK_TRIES {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                return Err(error);
            }
            _ => return Ok(file),
        }
    }
    Err(io::Error::other("another pacman-plus is holding the directory's lock"))
}

//! Tells whether a book's files have changed, without opening them.
//!
//! Paths are looked at afresh each time, so a file or a folder that was replaced by a rename, a
//! link that points elsewhere and a network drive all work. The system's change events miss those.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use battle_table::Workbook;

/// Each file that could be part of a book, as it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp(Vec<(PathBuf, Option<Marks>)>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Marks {
    length: u64,
    modified: Option<SystemTime>,
    identity: [i64; 3],
}

impl Stamp {
    /// `known` are the files that the book at `path` was last read from.
    pub fn of(path: &Path, known: &[PathBuf]) -> Self {
        let folder = match path.parent() {
            _ if path.is_dir() => Some(path),
            _ if Workbook::is_workbook(path) => None,
            Some(parent) if parent.as_os_str().is_empty() => Some(Path::new(".")),
            parent => parent,
        };
        // A sheet that is added, or that a broken book names, is not among the known ones.
        // It may as well be added to a folder that the book includes.
        let others = known.iter().filter(|file| is_sheet(file)).filter_map(|file| file.parent());
        let folders: BTreeSet<_> = folder.into_iter().chain(others).collect();
        let entries = folders.into_iter().flat_map(Path::read_dir).flatten();
        let mut files: Vec<_> =
            entries.flatten().map(|entry| entry.path()).filter(|file| is_sheet(file)).collect();
        files.extend(known.iter().cloned().chain((!path.is_dir()).then(|| path.to_owned())));
        files.sort();
        files.dedup();
        let marks = |file: &Path| file.metadata().ok().as_ref().map(Marks::from);
        Self(files.into_iter().map(|file| (file.clone(), marks(&file))).collect())
    }
}

/// Excel's lock files start with `~$`, and LibreOffice's with `.~lock.`.
fn is_sheet(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    [".csv", ".tsv", ".txt"].iter().any(|extension| name.ends_with(extension))
        && !name.starts_with('.')
        && !name.starts_with("~$")
}

impl From<&Metadata> for Marks {
    fn from(file: &Metadata) -> Self {
        // A copy that keeps its length and its time still has another inode or change time.
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            [file.ino() as i64, file.ctime(), file.ctime_nsec()]
        };
        #[cfg(not(unix))]
        let identity = [0; 3];
        Self { length: file.len(), modified: file.modified().ok(), identity }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn lock_files_are_no_change_and_a_lookalike_is_one() {
        let folder = tempfile::tempdir().unwrap();
        let (book, at) = (folder.path(), |name| folder.path().join(name));
        fs::write(at("fighters.csv"), "10").unwrap();
        let before = Stamp::of(book, &[]);
        for name in ["~$fighters.csv", ".~lock.fighters.csv#", "lu123.tmp", "A1B2C3D4"] {
            fs::write(at(name), "20").unwrap();
        }
        assert_eq!(Stamp::of(book, &[]), before);

        let time = at("fighters.csv").metadata().unwrap().modified().unwrap();
        let new = fs::File::options().write(true).open(at("lu123.tmp")).unwrap();
        new.set_modified(time).unwrap();
        fs::rename(at("lu123.tmp"), at("fighters.csv")).unwrap();
        assert_eq!(Stamp::of(book, &[]) != before, cfg!(unix));
    }
}

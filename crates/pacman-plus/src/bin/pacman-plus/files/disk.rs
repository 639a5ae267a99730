//! Reads with a limit, and writes that happen whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

pub const MIB: u64 = 1 << 20;

/// Reads a file, but gives up with [`io::ErrorKind::FileTooLarge`] after `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let message = format!("it is larger than the limit of {} MiB", limit / MIB);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Replaces a file atomically: after a crash it holds either the old bytes or the new ones.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = draft(path)?;
    draft.write_all(bytes)?;
    draft.commit()
}

/// Fails if [`replace`] could not begin, and changes nothing.
pub fn check_writable(path: &Path) -> io::Result<()> {
    draft(path)?.discard()
}

fn draft(path: &Path) -> io::Result<AtomicWriteFile> {
    // A symbolic link, as dotfile managers make, must stay a link.
    AtomicWriteFile::open(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_game_killed_while_it_writes_leaves_nothing_behind() {
        let dir = tempfile::tempdir().unwrap();
        let mut draft = draft(&dir.path().join("save.json")).unwrap();
        draft.write_all(b"half").unwrap();
        assert_eq!(fs::read_dir(&dir).unwrap().count(), 0);
    }
}

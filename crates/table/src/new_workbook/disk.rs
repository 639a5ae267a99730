//! Makes files that appear whole or not at all, and never in the place of others.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// The folder that holds `path`.
pub(super) fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A writer that replaces a file atomically would not do here: it cannot refuse to.
pub(super) fn create_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Opened by hand so that it gets the usual permissions, not a temporary file's private ones.
    let mut draft =
        tempfile::Builder::new().make_in(parent(path), |draft| File::create_new(draft))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path).map(drop).map_err(|failure| failure.error)
}

pub(super) fn create_folder(path: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    // An empty folder may be someone's working directory, so it is filled and not replaced.
    if path.is_dir() {
        return fill(path, files);
    }
    let mut draft = tempfile::tempdir_in(parent(path))?;
    fill(draft.path(), files)?;
    // Renaming a folder fails if a file, or a folder that holds any, has taken the name meanwhile.
    fs::rename(draft.path(), path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// The first file comes last, so that a reader that needs it finds all of them or fails.
fn fill(folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    for (index, (name, bytes)) in files.iter().enumerate().rev() {
        create_file(&folder.join(name), bytes).inspect_err(|_| {
            files[index + 1..].iter().for_each(|(made, _)| _ = fs::remove_file(folder.join(made)));
        })?;
    }
    Ok(())
}

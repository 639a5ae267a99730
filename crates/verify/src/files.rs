//! Finds and reads the outputs to mark.

use std::path::{Path, PathBuf};

use battle_core::{Diagnostic, Error};
use battle_table::{decode_up_to, printable, read_up_to};
use walkdir::{DirEntry, WalkDir};

/// The largest output that is read: 128 MiB.
pub const MAX_OUTPUT_BYTES: usize = 128 << 20;

/// What one program printed.
#[derive(Clone, Debug)]
pub struct Output {
    name: String,
    contents: Contents,
}

#[derive(Clone, Debug)]
enum Contents {
    OnDisk(PathBuf),
    InMemory(Vec<u8>),
}

impl Output {
    /// The file at a path, or every file in and under a folder, by name. Hidden files are left out.
    pub fn all_at(path: &Path) -> Result<Vec<Self>, Error> {
        let of_file = |path: &Path| Self {
            name: printable(&path.display().to_string()).into_owned(),
            contents: Contents::OnDisk(path.to_owned()),
        };
        if !path.is_dir() {
            return Ok(vec![of_file(path)]);
        }
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let files =
            entries.filter_entry(|entry| !is_hidden(entry)).filter_map(|entry| match entry {
                Ok(entry) => entry.file_type().is_file().then(|| of_file(entry.path())),
                // What cannot be opened gets a row that says so, lest a student go missing.
                Err(error) => error.path().filter(|_| error.loop_ancestor().is_none()).map(of_file),
            });
        match files.collect::<Vec<_>>() {
            files if files.is_empty() => {
                let folder = path.display().to_string();
                Err(Diagnostic::new(&folder, "this folder has no files to mark", "check the path")
                    .into())
            }
            files => Ok(files),
        }
    }

    /// An output that is in memory, in any encoding that a file may have.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: printable(name).into_owned(), contents: Contents::InMemory(bytes) }
    }

    /// Its path or name, safe to show on a terminal.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> Result<String, Diagnostic> {
        let bytes = match &self.contents {
            Contents::OnDisk(path) => &read_up_to(path, MAX_OUTPUT_BYTES)?,
            Contents::InMemory(bytes) => bytes,
        };
        decode_up_to(&self.name, bytes, MAX_OUTPUT_BYTES).map_err(|why| {
            let cure = "save what the program prints as a text file";
            Diagnostic::new(&self.name, why.problem(), cure)
        })
    }
}

/// Also what archives and file managers leave behind.
fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() > 0
        && (name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&&*name))
}

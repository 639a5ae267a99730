//! Where results and notes go.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use battle_core::Error;
use battle_report::Format;

use crate::failure::Failure;

/// Writes a line to standard error. There is nowhere to report that this failed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes to the file if there is one, and else to standard output.
pub fn deliver(text: &str, file: Option<&Path>) -> Result<(), Failure> {
    deliver_with(file, |out| Ok(out.write_all(text.as_bytes())))
}

/// [`deliver`] for a result that is written as it is made, and may yet be refused.
pub fn deliver_with(
    file: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>, Error>,
) -> Result<(), Failure> {
    let mut refusal = None;
    let fill = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out).map_err(|error| io::Error::other(refusal.insert(error).clone()))??;
        out.flush()
    };
    let written = match file {
        Some(file) => replace(file, fill).map_err(|error| cannot_write(file, error).into()),
        None => fill(&mut io::stdout().lock()).map_err(Failure::from),
    };
    refusal.map_or(written, |error| Err(error.into()))
}

/// Refuses a file that plainly cannot be written, before any time is spent on its contents.
pub fn check_writable(file: &Path) -> Result<(), Error> {
    if file.is_dir() {
        Err(cannot_write(file, "it is a directory"))
    } else if !folder(file).is_dir() {
        Err(cannot_write(file, "its folder does not exist"))
    } else {
        Ok(())
    }
}

/// The format that a file's extension stands for.
pub fn format_of(file: &Path) -> Option<Format> {
    Some(match file.extension()?.to_str()?.to_lowercase().as_str() {
        "txt" => Format::Text,
        "json" => Format::Json,
        "csv" => Format::Csv,
        "dot" | "gv" => Format::Dot,
        "mmd" | "mermaid" => Format::Mermaid,
        "svg" => Format::Svg,
        _ => return None,
    })
}

fn cannot_write(file: &Path, why: impl Display) -> Error {
    Error::invalid(format!("cannot write {}: {why}", file.display()), "choose another file")
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes beside the file and renames over it, so that it is whole or as it was.
fn replace(file: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(file).ok();
    match &existing {
        // A device or a pipe must be written to, not replaced.
        Some(other) if !other.is_file() => return fill(&mut fs::File::create(file)?),
        Some(locked) if locked.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        _ => {}
    }
    let file = fs::canonicalize(file).unwrap_or(file.to_owned());
    // Opened by hand so that it gets the usual permissions, not a temporary file's private ones.
    let mut draft =
        tempfile::Builder::new().make_in(folder(&file), |path| fs::File::create_new(path))?;
    fill(&mut draft)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(file).map(drop).map_err(|failure| failure.error)
}

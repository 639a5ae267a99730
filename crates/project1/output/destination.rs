//! What the path after `-o` leads to.

use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use same_file::Handle;

/// The name that stands for standard output.
pub const STDOUT: &str = "-";

pub enum Destination {
    Stdout,
    Stderr,
    /// A device, a pipe or a file that the shell has opened, to be added to and never replaced.
    Stream(PathBuf),
    /// A file to be replaced or made. It is no link, so that any link to it stays one.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path.as_os_str() == STDOUT {
            return Ok(Self::Stdout);
        }
        // This also refuses a circle of links, so the walk below ends.
        let existing = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let mut end = path.to_owned();
        while let (false, Ok(target)) = (is_descriptor(&end), end.read_link()) {
            end = folder(&end).join(target);
        }
        let refuse = |why: &str| Err(io::Error::other(why));
        match existing {
            Some(found) if found.is_dir() => refuse("it is a directory"),
            None if is_descriptor(&end) => refuse("it is not open"),
            None if end.to_string_lossy().ends_with(path::is_separator) => {
                refuse("it names a directory")
            }
            None if !folder(&end).is_dir() => refuse("its folder does not exist"),
            None => Ok(Self::File(end)),
            Some(_) if is_descriptor(&end) && end.ends_with("1") => Ok(Self::Stdout),
            Some(_) if is_descriptor(&end) && end.ends_with("2") => Ok(Self::Stderr),
            Some(found) if is_descriptor(&end) || !found.is_file() => Ok(Self::Stream(end)),
            Some(_) if is_open_as(Handle::stdout(), &end) => Ok(Self::Stdout),
            Some(_) if is_open_as(Handle::stderr(), &end) => Ok(Self::Stderr),
            Some(found) if found.permissions().readonly() => refuse("it is read-only"),
            // Replacing a file takes only the right to write to its folder, which is too little.
            Some(_) => std::fs::File::options().append(true).open(&end).map(|_| Self::File(end)),
        }
    }
}

/// Whether two paths lead to one ordinary file. Anything else might block when opened.
pub fn is_same_file(output: &Path, input: &Path) -> bool {
    output.as_os_str() != STDOUT
        && output.is_file()
        && input.is_file()
        && same_file::is_same_file(output, input).unwrap_or(false)
}

fn is_open_as(stream: io::Result<Handle>, file: &Path) -> bool {
    stream.is_ok_and(|stream| Handle::from_path(file).is_ok_and(|file| file == stream))
}

/// Whether this is like `/dev/fd/3`, which stands for something that is open already.
fn is_descriptor(path: &Path) -> bool {
    folder(path).canonicalize().is_ok_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

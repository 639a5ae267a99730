//! Where results and notes go.

mod destination;
mod extension;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use battle_core::Error;
use battle_report::Format;

use self::destination::Destination;
pub use self::extension::{check_extension, format_of};
use crate::failure::Failure;

/// Writes a line to standard error. There is nowhere to report that this failed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes to the file if there is one, and else to standard output.
pub fn deliver(text: &str, file: Option<&Path>) -> Result<(), Failure> {
    deliver_with(file, |out| Ok(out.write_all(text.as_bytes())))
}

/// [`deliver`] for a result in this format. Excel garbles a CSV file that has no byte-order mark,
/// whereas the programs that read a stream would take one for part of the first heading.
pub fn deliver_as(format: Format, text: &str, file: Option<&Path>) -> Result<(), Failure> {
    let is_marked = format == Format::Csv && file.is_some_and(|file| !is_stream(file));
    deliver(&format!("{}{text}", if is_marked { "\u{feff}" } else { "" }), file)
}

/// [`deliver`] for a result that is written as it is made, and may yet be refused.
pub fn deliver_with(
    file: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<io::Result<()>, battle_query::Failure>,
) -> Result<(), Failure> {
    let mut refusal = None;
    let fill = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out).map_err(|error| io::Error::other(refusal.insert(error).clone()))??;
        out.flush()
    };
    let file = file.unwrap_or(Path::new(destination::STDOUT));
    let written = Destination::of(file).and_then(|found| write_to(found, fill)).map_err(|error| {
        let is_named =
            file.as_os_str() != destination::STDOUT && error.kind() != io::ErrorKind::BrokenPipe;
        if is_named { cannot_write(file, error).into() } else { Failure::from(error) }
    });
    refusal.map_or(written, |error| Err(error.into()))
}

fn write_to(
    destination: Destination,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    match destination {
        Destination::Stdout => fill(&mut io::stdout().lock()),
        Destination::Stderr => fill(&mut io::stderr().lock()),
        Destination::Stream(path) => fill(&mut File::options().append(true).open(path)?),
        Destination::File(path) => {
            let mut draft = AtomicWriteFile::open(path)?;
            fill(&mut draft)?;
            draft.commit()
        }
    }
}

/// Whether what is written there goes on to a terminal or another program, so that the name says
/// nothing of the format.
pub fn is_stream(file: &Path) -> bool {
    Destination::of(file).is_ok_and(|found| !matches!(found, Destination::File(_)))
}

/// Refuses a file that cannot be written, before any time is spent on its contents.
pub fn check_writable(file: &Path) -> Result<(), Error> {
    let tried = Destination::of(file).and_then(|destination| match destination {
        Destination::File(path) => AtomicWriteFile::open(path)?.discard(),
        // Opening a pipe would wait for its reader, and closing it would send the reader away.
        _ => Ok(()),
    });
    tried.map_err(|error| cannot_write(file, error))
}

/// Refuses a file that is one of the `inputs`, under any name.
pub fn check_not_among(file: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let is_it = |input: &&PathBuf| destination::is_same_file(file, input);
    inputs.iter().find(is_it).map_or(Ok(()), |input| {
        let why = format!("that would overwrite {}, an input of this run", input.display());
        Err(cannot_write(file, why))
    })
}

fn cannot_write(file: &Path, why: impl Display) -> Error {
    Error::invalid(format!("cannot write {}: {why}", file.display()), "choose another file")
}

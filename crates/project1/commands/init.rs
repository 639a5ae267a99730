//! The command that writes a new book.

use battle_core::{Book, Error, Sample};
use battle_report::results;
use battle_table::NewWorkbook;

use super::{Context, Done};
use crate::args::InitArgs;
use crate::setup;

impl Context<'_> {
    pub(super) fn init(&self, args: &InitArgs) -> Done {
        NewWorkbook::check_path(&args.path).map_err(Error::from)?;
        let (book, is_unfinished) = self.original(args)?;
        let book = setup::changed(book, &self.cli.battle, &self.notes)?;
        // A formula from an attack file may need a stat, which only the book has a place for.
        let checked = book.check();
        let is_to_be_mended = checked.is_err() && is_unfinished && !self.cli.battle.strict;
        if !is_to_be_mended {
            self.notes.warn(checked?)?;
        }
        let saved = book.save(&args.path)?;
        if is_to_be_mended && let Err(Error::Book(mistakes)) = Book::open(&saved.path)?.check() {
            self.notes.note("the book is written, but cannot be played until these are mended");
            self.notes.warn(mistakes)?;
        }
        saved.warnings.iter().for_each(|left_out| self.notes.note(left_out));
        self.print(results::saved(&saved, book.sides().len(), &self.style)?)
    }

    /// The book to write, and whether it has cells that could not be played before.
    fn original(&self, args: &InitArgs) -> Result<(Book, bool), Error> {
        let battle = &self.cli.battle;
        let paths: Vec<_> =
            [&args.from, &battle.battle, &battle.data].into_iter().flatten().collect();
        match (&args.template, &paths[..]) {
            (name, []) => {
                Ok((Book::sample(name.as_deref().unwrap_or(Sample::ALL[0].name()))?, false))
            }
            (None, [path]) => {
                let converted = Book::convert(path)?;
                converted.notes.iter().chain(&converted.gains).for_each(|one| self.notes.note(one));
                self.notes.warn(&converted.warnings)?;
                Ok((converted.book, !converted.gains.is_empty()))
            }
            _ => Err(Error::invalid(
                "there is more than one thing to make the book from",
                "give one of --template, --from, --battle and --data",
            )),
        }
    }
}

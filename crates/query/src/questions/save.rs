//! Writes a new book.

use std::path::Path;

use battle_core::{Book, Error};
use battle_table::NewWorkbook;

use super::Found;
use crate::{Finding, Origin, Session, setup};

impl Session<'_> {
    pub(super) fn save(&self, path: &Path) -> Found {
        NewWorkbook::check_path(path).map_err(Error::from)?;
        let (book, is_unfinished) = self.original()?;
        let book = setup::changed(book, self.setup, self)?;
        // A formula from an attack file may need a stat, which only the book has a place for.
        let checked = book.check();
        let is_to_be_mended = checked.is_err() && is_unfinished && !self.is_strict;
        if !is_to_be_mended {
            self.warn(checked?)?;
        }
        let saved = book.save(path)?;
        if is_to_be_mended && let Err(Error::Book(mistakes)) = Book::open(&saved.path)?.check() {
            self.note("the book is written, but cannot be played until these are mended");
            self.warn(mistakes)?;
        }
        saved.warnings.iter().for_each(|left_out| self.note(left_out));
        let next = match book.sides().len() {
            _ if !book.encounters().is_empty() => "odds --encounters all",
            ..=2 => "odds",
            _ => "matrix",
        };
        Ok(Finding::Saved { saved, next })
    }

    /// The book to write, and whether it has cells that could not be played before.
    fn original(&self) -> Result<(Book, bool), Error> {
        let (Origin::Data(path) | Origin::Battle(path)) = &self.setup.origin else {
            return Ok((self.setup.origin.read(self)?.book(), false));
        };
        let converted = Book::convert(path)?;
        converted.notes.iter().chain(&converted.gains).for_each(|one| self.note(one));
        self.warn(&converted.warnings)?;
        Ok((converted.book, !converted.gains.is_empty()))
    }
}

//! The questions that test a book: its checks, an edit to it, and each of its numbers.

use std::path::Path;

use battle_analysis::{OddsOptions, check, diff, sensitivity, tune};
use battle_core::{Book, Error};
use battle_table::{NewWorkbook, printable};

use super::Found;
use crate::setup::Amounts;
use crate::{Finding, Session, Setup};

impl Session<'_> {
    pub(super) fn check(&self, options: &OddsOptions) -> Found {
        let book = self.source()?.book();
        let review =
            self.watcher.counting("Checking", |progress| check(&book, options, progress))?;
        self.warn(&review.warnings)?;
        review
            .checks
            .iter()
            .flat_map(|row| row.check.encounter.untranslated())
            .for_each(|note| self.note(note));
        self.warn_if_unsettled(review.checks.iter().map(|row| &row.odds))?;
        Ok(Finding::Review(review))
    }

    pub(super) fn tune(
        &self,
        vary: &[String],
        path: Option<&Path>,
        options: &OddsOptions,
    ) -> Found {
        path.map(NewWorkbook::check_path).transpose().map_err(Error::from)?;
        let book = self.source()?.book();
        self.warn(book.check()?)?;
        let tuned =
            self.watcher.counting("Tuning", |progress| tune(&book, vary, options, progress))?;
        let fights = tuned.after.iter().map(|row| &row.check.encounter);
        fights.flat_map(|fight| fight.untranslated()).for_each(|note| self.note(note));
        self.warn_if_unsettled(tuned.after.iter().map(|row| &row.odds))?;
        if let Some(saved) = path.map(|path| tuned.book.save(path)).transpose()? {
            saved.warnings.iter().for_each(|left_out| self.note(left_out));
        }
        Ok(Finding::Tuned(tuned))
    }

    pub(super) fn diff(&self, before: &Setup, options: &OddsOptions) -> Found {
        let read = |setup: &Setup| -> Result<Book, Error> {
            let book = self.source_of(setup, Amounts::Set)?.book();
            self.warn(book.check()?)?;
            book.untranslated().iter().for_each(|note| self.note(note));
            Ok(book)
        };
        let (old, new) = (read(before)?, read(self.setup)?);
        let diff =
            self.watcher.counting("Comparing", |progress| diff(&old, &new, options, progress))?;
        let all = diff.pairings.iter().flat_map(|shift| shift.before.iter().chain(&shift.after));
        self.warn_if_unsettled(all)?;
        Ok(Finding::Diff(diff))
    }

    pub(super) fn sensitivity(&self, only: &[String], options: &OddsOptions) -> Found {
        let source = self.source()?;
        let (fight, book) = (self.fight_of(&source)?, source.book());
        let found = self
            .watcher
            .counting("Nudging", |progress| sensitivity(&book, only, options, progress))?;
        self.warn(found.unsolved.iter().map(|(setting, error)| {
            format!("{} is left out, as it cannot be solved: {error}", printable(setting))
        }))?;
        let ends = found.parameters.iter().flat_map(|one| &one.ends).map(|end| &end.odds);
        self.warn_if_unsettled(ends.chain([&found.odds]))?;
        Ok(Finding::Sensitivity { fight, sensitivity: found })
    }
}

//! The commands that test a book: its checks, an edit to it, and each of its numbers.

use std::path::Path;

use battle_analysis::book;
use battle_core::{Book, Error};
use battle_report::results;
use battle_table::printable;

use super::{Context, Done};
use crate::args::{BattleArgs, CheckArgs, DiffArgs, SensitivityArgs};
use crate::failure::Failure;
use crate::progress::with_count;

impl Context<'_> {
    pub(super) fn check(&self, args: &CheckArgs) -> Done {
        let battle = self.cli.battle.reading(args.book.as_deref())?;
        let (book, options) =
            (self.source_of(&battle)?.book(), args.odds.options(&battle, self.limits));
        let review = with_count("Checking", |progress| book::check(&book, &options, progress))?;
        self.notes.warn(&review.warnings)?;
        self.warn_if_unsettled(review.checks.iter().map(|row| &row.odds))?;
        let failure = (review.failures() > 0).then(|| {
            let rows = review.checks.iter().filter(|row| row.verdict != book::Verdict::Passed);
            let names: Vec<_> = rows.map(|row| row.check.name.as_str()).collect();
            Failure::NoAnswer(format!("Not passed: {}", names.join("; ")))
        });
        self.print_then(results::book::review(&review, &self.style)?, failure)
    }

    pub(super) fn diff(&self, args: &DiffArgs) -> Done {
        let read = |path: &Path| -> Result<(BattleArgs, Book), Error> {
            let battle = self.cli.battle.reading(Some(path))?;
            let book = self.source_of(&battle)?.book();
            self.notes.warn(book.check()?)?;
            Ok((battle, book))
        };
        let ((old_args, old), (new_args, new)) = (read(&args.old)?, read(&args.new)?);
        // If either is a book, both may be simulated.
        let battle = if old_args.names_a_book() { old_args } else { new_args };
        let options = args.odds.options(&battle, self.limits);
        let diff = with_count("Comparing", |progress| book::diff(&old, &new, &options, progress))?;
        let all = diff.pairings.iter().flat_map(|shift| shift.before.iter().chain(&shift.after));
        self.warn_if_unsettled(all)?;
        self.print(results::book::diff(&options, &diff, &self.style)?)
    }

    pub(super) fn sensitivity(&self, args: &SensitivityArgs) -> Done {
        let battle = self.cli.battle.reading(args.book.as_deref())?;
        let (source, options) = (self.source_of(&battle)?, args.odds.options(&battle, self.limits));
        // For its warnings, and to refuse a roster.
        self.fight_of(&source)?;
        let book = source.book();
        let found = with_count("Nudging", |progress| book::sensitivity(&book, &options, progress))?;
        self.notes.warn(found.unsolved.iter().map(|(setting, error)| {
            format!("{} is left out, as it cannot be solved: {error}", printable(setting))
        }))?;
        let ends = found.parameters.iter().flat_map(|one| &one.ends).map(|end| &end.odds);
        self.warn_if_unsettled(ends.chain([&found.odds]))?;
        let encounter = book.encounter()?;
        self.table_or_chart(args.output.as_deref(), |style| {
            results::book::sensitivity(&encounter, &options, &found, style)
        })
    }
}

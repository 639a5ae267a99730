//! The command that turns best play into rules.

use battle_analysis::{OddsOptions, book};
use battle_core::Error;
use battle_report::results;
use battle_table::{NewWorkbook, printable};

use super::{Context, Done};
use crate::args::StrategyArgs;
use crate::progress::with_spinner;

impl Context<'_> {
    pub(super) fn strategy(&self, args: &StrategyArgs) -> Done {
        let path = args.output.as_deref();
        path.map(NewWorkbook::check_path).transpose().map_err(Error::from)?;
        let source = self.source()?;
        // This reports what is wrong with the fight in the words of its own files.
        self.fight_of(&source)?;
        let (book, mut options) = (source.book(), OddsOptions::default());
        options.limits = self.limits;
        let encounter = book.encounter()?;
        let side = encounter.find_side(&args.side)?;
        let found = with_spinner("Looking for rules", || {
            book::strategy(&book, side, args.rules, &options)
        })?;
        self.warn_if_unsettled([&found.by_rules, &found.scripted, &found.optimal])?;
        let result = results::book::strategy(&encounter, &found, &self.style)?;
        if let Some(saved) = path.map(|path| found.book.save(path)).transpose()? {
            saved.warnings.iter().for_each(|left_out| self.notes.note(left_out));
            self.notes.note(format!("wrote {}", printable(&saved.path.to_string_lossy())));
        }
        self.print(result)
    }
}

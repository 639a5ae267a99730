//! Turns best play into rules.

use std::path::Path;

use battle_analysis::{OddsOptions, strategy};
use battle_core::Error;
use battle_table::NewWorkbook;

use super::Found;
use crate::{Finding, Session};

impl Session<'_> {
    pub(super) fn strategy(
        &self,
        side: &str,
        rules: usize,
        path: Option<&Path>,
        options: &OddsOptions,
    ) -> Found {
        path.map(NewWorkbook::check_path).transpose().map_err(Error::from)?;
        if path.is_some() && !self.setup.at.is_empty() {
            let cure = "drop -o to see the rules from that position, or drop --at";
            return Err(Error::invalid("a book cannot hold a fight that is under way", cure).into());
        }
        let source = self.source()?;
        let fight = self.fight_of(&source)?;
        let (book, side) = (source.book(), fight.find_side(side)?);
        let found =
            self.watcher.during("Looking for rules", || strategy(&book, side, rules, options))?;
        self.warn_if_unsettled([&found.by_rules, &found.scripted, &found.optimal])?;
        // A cancelled search may have settled for poor rules.
        let path = path.filter(|_| !self.limits.cancel.is_cancelled());
        if let Some(saved) = path.map(|path| found.book.save(path)).transpose()? {
            saved.warnings.iter().for_each(|left_out| self.note(left_out));
        }
        Ok(Finding::Strategy { fight, strategy: found })
    }
}

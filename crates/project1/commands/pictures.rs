//! The command that writes the report page.

use std::path::Path;

use battle_analysis::Play;
use battle_core::Pair;
use battle_query::{Fight, Session, Watcher};
use battle_report::{PageOptions, book_page_with, page_with};

use super::{Context, Done};
use crate::output::deliver;

impl Context<'_> {
    pub(super) fn report(&self, depth: Option<u32>, play: Pair<Play>, file: &Path) -> Done {
        let mut options = PageOptions::default();
        (options.depth, options.play, options.limits) = (depth, play, self.limits);
        let (setup, Self { style, limits, .. }) = (self.cli.battle.setup()?, self);
        let watcher: &dyn Watcher = &self.terminal;
        let session = Session::new(&setup, *limits, self.cli.battle.strict, watcher);
        let source = session.source()?;
        let fight = session.fight_of(&source)?;
        let page = watcher.during("Writing the report", || match &fight {
            Fight::Duel(battle) => page_with(battle, &options, style),
            Fight::Book(_) => book_page_with(&source.book(), &options, style),
        });
        deliver(&session.conclude(None, page.map_err(Into::into))?, Some(file))
    }
}

//! The command that writes the report page.

use std::path::Path;

use battle_query::{Fight, Session, Watcher};
use battle_report::{book_page, page};

use super::{Context, Done};
use crate::output::deliver;

impl Context<'_> {
    pub(super) fn report(&self, depth: Option<u32>, file: &Path) -> Done {
        let (setup, Self { style, limits, .. }) = (self.cli.battle.setup()?, self);
        let watcher: &dyn Watcher = &self.terminal;
        let session = Session::new(&setup, *limits, self.cli.battle.strict, watcher);
        let source = session.source()?;
        let fight = session.fight_of(&source)?;
        let page = watcher.during("Writing the report", || match &fight {
            Fight::Duel(battle) => page(battle, depth, style, limits),
            Fight::Book(_) => book_page(&source.book(), depth, style, limits),
        });
        deliver(&session.conclude(None, page.map_err(Into::into))?, Some(file))
    }
}

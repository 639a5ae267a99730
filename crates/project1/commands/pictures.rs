//! The commands that draw.

use std::path::Path;

use battle_core::Error;
use battle_report::{Tree, page};
use battle_search::Tie;

use super::{Context, Done};
use crate::failure::Failure;
use crate::output::deliver;
use crate::progress::with_spinner;

impl Context<'_> {
    pub(super) fn tree(
        &self,
        level: Option<u32>,
        merged: bool,
        path: Option<&str>,
        file: Option<&Path>,
    ) -> Done {
        let style = file.map_or(Ok(self.style), |file| self.style_for(file))?;
        if let Some(asked) = self.cli.output.format().filter(|&asked| asked != style.format) {
            let problem =
                format!("--format says {asked} but the file's name says {}", style.format);
            return Err(Error::invalid(problem, "drop --format or rename the file").into());
        }
        let (battle, level) = (self.battle()?, level.unwrap_or(0));
        let tree = with_spinner("Drawing", || {
            Ok::<_, Failure>(match path {
                Some(fighter) => Tree::path(
                    &battle,
                    &self.search(&battle, fighter)?.easiest(Tie::MostProbable)?,
                )?,
                None if merged => Tree::merged(&battle, level, &self.limits)?,
                None => Tree::full(&battle, level, &self.limits)?,
            })
        })?;
        deliver(&tree.render(&style)?, file)
    }

    pub(super) fn report(&self, depth: Option<u32>, file: &Path) -> Done {
        let battle = self.battle()?;
        deliver(
            &with_spinner("Writing the report", || {
                page(&battle, depth, &self.style, &self.limits)
            })?,
            Some(file),
        )
    }
}

//! The commands that draw the fight, or write it for another program.

use std::path::Path;

use battle_analysis::book::export_drn;
use battle_analysis::{OddsOptions, Play};
use battle_core::{Error, Pair};
use battle_report::{PageOptions, Tree, book_page_with, page_with, prism};
use battle_search::Tie;

use super::{Context, Done};
use crate::args::LanguageArg;
use crate::failure::Failure;
use crate::output::{deliver, deliver_with};
use crate::progress::with_spinner;
use crate::setup::Fight;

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
        let (fight, level, limits) = (self.fight()?, level.unwrap_or(0), &self.limits);
        let tree = with_spinner("Drawing", || {
            Ok::<_, Failure>(match (&fight, path) {
                (Fight::Duel(battle), Some(fighter)) => {
                    Tree::path(battle, &self.search(battle, fighter)?.easiest(Tie::MostProbable)?)
                }
                (Fight::Duel(battle), None) if merged => Tree::merged(battle, level, limits),
                (Fight::Duel(battle), None) => Tree::full(battle, level, limits),
                (Fight::Book(fight), Some(side)) => Tree::book_path(
                    fight,
                    &self.search_book(fight, side, Tie::MostProbable)?,
                    limits,
                ),
                (Fight::Book(fight), None) => Tree::of_book(fight, level, merged, limits),
            }?)
        })?;
        self.deliver(tree.render(&style)?, &style, file)
    }

    pub(super) fn report(&self, depth: Option<u32>, play: Pair<Play>, file: &Path) -> Done {
        let (source, mut options) = (self.source()?, PageOptions::default());
        (options.depth, options.play, options.limits) = (depth, play, self.limits);
        let fight = self.fight_of(&source)?;
        let page = with_spinner("Writing the report", || match &fight {
            Fight::Duel(battle) => page_with(battle, &options, &self.style),
            Fight::Book(_) => book_page_with(&source.book(), &options, &self.style),
        })?;
        deliver(&page, Some(file))
    }

    pub(super) fn export(
        &self,
        language: LanguageArg,
        play: Pair<Play>,
        file: Option<&Path>,
    ) -> Done {
        let source = self.source()?;
        match (language, self.fight_of(&source)?) {
            (LanguageArg::Prism, Fight::Duel(battle)) => deliver(&prism(&battle, play)?, file),
            (LanguageArg::Prism, Fight::Book(_)) => {
                let problem = "the PRISM model is for plain duels, and this fight says more";
                Err(Error::invalid(problem, "use export drn, which Storm reads").into())
            }
            (LanguageArg::Drn, _) => {
                let (encounter, mut options) = (source.book().encounter()?, OddsOptions::default());
                (options.play, options.limits) = (play, self.limits);
                deliver_with(file, |out| {
                    with_spinner("Exporting", || export_drn(&encounter, &options, out))
                })
            }
        }
    }
}

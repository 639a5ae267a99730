//! The questions that draw the fight, or write it for another program.

use battle_core::Error;
use battle_search::Tie;

use super::Found;
use crate::{Fight, Finding, Language, Session};

impl Session<'_> {
    pub(super) fn tree(&self, level: u32, merged: bool, path: Option<&str>) -> Found {
        let fight = self.fight()?;
        let Some(side) = path else { return Ok(Finding::Tree { fight, level, merged }) };
        self.watcher.during("Drawing", || match fight {
            Fight::Duel(battle) => {
                let win = self.search(&battle, side)?.easiest(Tie::MostProbable)?;
                Ok(Finding::DuelPath { battle, win })
            }
            Fight::Book(encounter) => {
                let win = self.search_book(&encounter, side, Tie::MostProbable)?;
                Ok(Finding::Path { encounter, win })
            }
        })
    }

    pub(super) fn report(&self, depth: Option<u32>) -> Found {
        let source = self.source()?;
        Ok(Finding::Page { fight: self.fight_of(&source)?, source, depth })
    }

    pub(super) fn export(&self, language: Language) -> Found {
        let source = self.source()?;
        match (language, self.fight_of(&source)?) {
            (Language::Prism, Fight::Duel(battle)) => Ok(Finding::Prism(battle)),
            (Language::Prism, Fight::Book(_)) => {
                let problem = "the PRISM model is for plain duels, and this fight says more";
                Err(Error::invalid(problem, "use export drn, which Storm reads").into())
            }
            (Language::Drn, _) => Ok(Finding::Drn(source.book().encounter()?)),
        }
    }
}

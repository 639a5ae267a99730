//! The questions that draw the fight, or write it for another program.

use battle_core::Error;
use battle_search::{Details, Tie};

use super::Found;
use crate::{Finding, Language, Session};

impl Session<'_> {
    pub(super) fn tree(&self, level: u32, merged: bool, path: Option<&str>) -> Found {
        let fight = self.fight()?;
        let Some(side) = path else { return Ok(Finding::Tree { fight, level, merged }) };
        let win = self
            .watcher
            .during("Drawing", || self.search(&fight, side, Tie::MostProbable, Details::Without))?;
        Ok(Finding::Path { fight, win })
    }

    pub(super) fn report(&self, depth: Option<u32>) -> Found {
        let source = self.source()?;
        // For its warnings, and to refuse a roster.
        self.fight_of(&source)?;
        Ok(Finding::Page { book: source.book(), depth })
    }

    pub(super) fn export(&self, language: Language) -> Found {
        let fight = self.fight()?;
        match (language, fight.as_duel()) {
            (Language::Prism, Some(battle)) => Ok(Finding::Prism(battle.clone())),
            (Language::Prism, None) => {
                let problem = "the PRISM model is for plain duels, and this fight says more";
                Err(Error::invalid(problem, "use export drn, which Storm reads").into())
            }
            (Language::Drn, _) => Ok(Finding::Drn(fight)),
        }
    }
}

//! Attack files as the fight that a small book compiles to.

use super::Book;
use crate::{Battle, Encounter, Error, Roster};

impl Battle {
    /// The same duel, compiled. [`Encounter::as_duel`] gives it back.
    pub fn encounter(&self) -> Result<Encounter, Error> {
        Book::from(self).encounter_of(self.clone())
    }
}

impl Roster {
    /// The [battle](Self::battle) between the only two fighters, compiled.
    pub fn encounter(&self) -> Result<Encounter, Error> {
        let duel = self.battle()?;
        Book::from(self).encounter_of(duel)
    }
}

impl Book {
    /// Attack files give their own warnings, and their outcomes are worked out already.
    fn encounter_of(&self, duel: Battle) -> Result<Encounter, Error> {
        self.compiled(|_, program, opening, _| {
            Encounter::new(program, opening, Some(duel), Vec::new())
        })
    }
}

//! The built-in trainers.

use crate::smart::Smart;
use crate::{Action, Battle, Dice, Trainer};

/// The built-in trainers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// Picks uniformly among fight, heal and swap where each is possible, then a target uniformly.
    Random,
    /// Always fights, and replaces with its first living member.
    Aggressive,
    /// Searches ahead over moves and rolls, against a model drawn from the other side's moves.
    /// Its choice depends on the battle alone, so it can also advise a person.
    Smart,
}

impl Strategy {
    /// Every strategy, weakest first.
    pub const ALL: &[Self] = &[Self::Random, Self::Aggressive, Self::Smart];

    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Aggressive => "aggressive",
            Self::Smart => "smart",
        }
    }

    /// A trainer that plays this way, with its own `dice` for choices that it leaves to chance.
    pub fn trainer(self, dice: Dice) -> Box<dyn Trainer> {
        match self {
            Self::Random => Box::new(Random(dice)),
            Self::Aggressive => Box::new(Aggressive),
            Self::Smart => Box::new(Smart::default()),
        }
    }
}

struct Random(Dice);

impl Trainer for Random {
    fn choose(&mut self, battle: &Battle) -> Action {
        let actions = battle.actions();
        let kinds: Vec<_> = actions.chunk_by(|a, b| a.same_kind(*b)).collect();
        let action = self.0.pick(&kinds).and_then(|targets| self.0.pick(targets));
        action.copied().unwrap_or(Action::Fight)
    }
}

struct Aggressive;

impl Trainer for Aggressive {
    fn choose(&mut self, battle: &Battle) -> Action {
        // The list starts with the fight or, after a faint, with the first living member.
        battle.actions().first().copied().unwrap_or(Action::Fight)
    }
}

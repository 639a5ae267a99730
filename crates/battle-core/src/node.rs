//! The nodes of a fight's tree. A plain duel has a child for each damage, and any other fight one
//! for each distinct position.

use std::sync::Arc;

use battle_solve::{End, cost};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::encounter::register::LEVEL;
use crate::{Battle, Encounter, Error, Hindrance, Limits, Position, Side, Stat, State, Step};

/// A node of a fight's tree. It means something only to the fight that made it, and its methods
/// may panic if given another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The level and the state, in a [plain duel](Encounter::as_duel).
    Duel(u32, State),
    /// In any other fight.
    Book(Arc<Position>),
}

impl From<Position> for Node {
    fn from(position: Position) -> Self {
        Self::Book(position.into())
    }
}

impl Node {
    /// The fight before anything has happened, initiative included.
    pub fn opening(fight: &Encounter) -> Self {
        fight.as_duel().map_or_else(|| fight.opening().clone().into(), |d| Self::Duel(0, d.start()))
    }

    /// The steps to the nodes of level 0.
    pub fn roots(fight: &Encounter, limits: &Limits) -> Result<Vec<Step>, Error> {
        Ok(match fight.as_duel() {
            Some(battle) => vec![Step::to_start(battle)],
            None => fight.roots(limits)?.into_iter().map(|it| Step::to_root(fight, it)).collect(),
        })
    }

    /// The steps to its children under scripted play, in tree order. An ending has none.
    pub fn children(&self, fight: &Encounter, budget: &mut Budget) -> Result<Vec<Step>, Error> {
        let mut steps = Vec::new();
        match self {
            &Self::Duel(level, state) => {
                let battle = duel(fight);
                let children = battle.children(state, level);
                steps.extend(children.map(|(branch, _)| Step::along(battle, level, state, branch)));
                budget.spend(steps.len() as u64 * cost::FRACTION)?;
            }
            Self::Book(before) => {
                fight.expand([&**before].into_iter(), budget, |_, children, _| {
                    steps.extend(children.into_iter().map(|it| Step::after(fight, before, it)));
                    Ok(())
                })?;
            }
        }
        Ok(steps)
    }

    /// Its position, unless it is a plain duel's.
    #[inline]
    pub fn position(&self) -> Option<&Position> {
        match self {
            Self::Duel(..) => None,
            Self::Book(position) => Some(position),
        }
    }

    /// The side that has won, if either has.
    pub fn winner(&self) -> Option<Side> {
        match self {
            Self::Duel(_, state) => state.winner(),
            Self::Book(position) => position.winner(),
        }
    }

    /// How the fight has ended, if it has.
    pub fn end(&self) -> Option<End> {
        self.position().map_or_else(|| Some(End::Win(self.winner()?.into())), Position::end)
    }

    /// Who is to pick, unless the fight is over or both sides pick at once.
    pub fn actor(&self, fight: &Encounter) -> Option<usize> {
        match self {
            Self::Duel(_, state) if state.winner().is_some() => None,
            Self::Duel(level, _) => Some(duel(fight).actor(*level) as usize),
            Self::Book(position) => fight.actor(position),
        }
    }

    /// A fighter's HP.
    pub fn hp(&self, fight: &Encounter, fighter: usize) -> u32 {
        match self {
            Self::Duel(_, state) => state.hp[fighter],
            Self::Book(position) => fight.hp(position, fighter),
        }
    }

    /// A fighter's PP, whether or not it can change.
    pub fn pp(&self, fight: &Encounter, fighter: usize) -> i64 {
        match self {
            Self::Duel(_, state) => state.pp[fighter] as i64,
            Self::Book(position) => fight.pp(position, fighter),
        }
    }

    /// The numbers that it shows, fighter by fighter and HP first. They are the same ones at every
    /// node.
    pub fn stats<'a>(&'a self, fight: &'a Encounter) -> SmallVec<[Stat<'a>; 4]> {
        let amounts = |fighter| {
            [("HP", self.hp(fight, fighter).into()), ("PP", self.pp(fight, fighter))]
                .map(|(name, value)| Stat { fighter, name, value, text: None })
        };
        match self {
            Self::Duel(..) => (0..2).flat_map(amounts).collect(),
            Self::Book(position) => fight.stats(position).collect(),
        }
    }

    /// The name of each move that a fighter cannot use, in table order, and why.
    pub fn unusable(
        &self,
        fight: &Encounter,
        fighter: usize,
    ) -> Result<Vec<(String, Hindrance)>, Error> {
        match self {
            &Self::Duel(level, state) => {
                let battle = duel(fight).taken_up_at(state)?;
                let turn = level + u32::from(battle.actor(level) != Side::BOTH[fighter]);
                Ok(battle
                    .unusable(turn)
                    .into_iter()
                    .map(|(name, why)| (name.into(), why))
                    .collect())
            }
            Self::Book(position) => fight.unusable(position, fighter),
        }
    }

    /// The fight that starts here, and the level to take it up at.
    pub fn taken_up(&self, fight: &Encounter) -> Result<(Encounter, u32), Error> {
        Ok(match self {
            &Self::Duel(level, state) => (duel(fight).taken_up_at(state)?.encounter()?, level),
            Self::Book(position) => (fight.taken_up_at((**position).clone()), 0),
        })
    }

    /// Its level and its state in the one [duel that stands for](Encounter::duels) its fight.
    pub fn in_duel(&self, fight: &Encounter, duel: &Battle) -> (u32, State) {
        match self {
            &Self::Duel(level, state) => (level, state),
            Self::Book(position) => {
                // A position stops counting at the last FirstUsage.
                let level = position.registers[LEVEL] as u32;
                let turn = duel.actor(level) as usize;
                let is_later = fight.actor(position).is_some_and(|actor| actor != turn);
                let hp = [0, 1].map(|fighter| self.hp(fight, fighter));
                let pp = [0, 1].map(|fighter| self.pp(fight, fighter) as u64);
                (level + u32::from(is_later), State { hp, pp })
            }
        }
    }
}

fn duel(fight: &Encounter) -> &Battle {
    fight.as_duel().expect("the node is of this fight")
}

//! All that can change in a fight.

use std::collections::BTreeMap;

use super::evaluate::Value;
use super::sheets::{Book, HP};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ending {
    /// The side that won, 0 or 1.
    Win(usize),
    BothFall,
    TimeUp,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub fighters: Vec<FighterState>,
    pub level: i64,
    pub round: i64,
    /// The order of every round, where initiative is rolled once.
    pub order: Vec<usize>,
    /// Those yet to finish a turn in this round; it is the turn of the first.
    pub waiting: Vec<usize>,
    pub ending: Option<Ending>,
    /// The HP that the move under way has taken off so far; 0 between moves.
    pub dealt_by_move: i64,
    /// Set while `hit` triggers run.
    pub incoming: Option<i64>,
    /// What `let` has named in the cell under way.
    pub named: BTreeMap<String, Value>,
}

/// Moves are indices into [`Book::moves`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FighterState {
    /// One for each of [`Book::stored`].
    pub stats: Vec<i64>,
    /// Counted only for moves with a limit.
    pub times_used: BTreeMap<usize, i64>,
    /// How many more of the fighter's turns must end before the move is back; never 0.
    pub cooldowns: BTreeMap<usize, i64>,
    pub last_move: Option<usize>,
    pub choice: Option<usize>,
    pub pending: Option<Pending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Pending {
    Again,
    Then(usize),
    Skip,
}

impl Position {
    pub fn hp(&self) -> Vec<i64> {
        self.fighters.iter().map(|fighter| fighter.stats[HP]).collect()
    }

    pub fn hp_of(&self, fighter: usize) -> i64 {
        self.fighters[fighter].stats[HP]
    }

    pub fn stands(&self, fighter: usize) -> bool {
        self.hp_of(fighter) > 0
    }

    /// Keeps only the stats and uses, and the level and round that it took.
    pub fn ended(self, ending: Ending) -> Self {
        let fighters = (self.fighters.into_iter())
            .map(|fighter| FighterState {
                stats: fighter.stats,
                times_used: fighter.times_used,
                ..FighterState::default()
            })
            .collect();
        let (level, round) = (self.level, self.round);
        Self { fighters, level, round, ending: Some(ending), ..Self::default() }
    }
}

impl Book {
    pub(super) fn before_first_round(&self) -> Position {
        let fighters = self.fighters.iter().map(|fighter| FighterState {
            stats: fighter.stored.iter().map(|stat| stat.start).collect(),
            ..FighterState::default()
        });
        Position { fighters: fighters.collect(), ..Position::default() }
    }

    fn standing(&self, position: &Position, side: usize) -> Vec<usize> {
        let everyone = 0..self.fighters.len();
        everyone.filter(|&one| self.fighters[one].side == side && position.stands(one)).collect()
    }

    pub(super) fn allies(&self, position: &Position, user: usize) -> Vec<usize> {
        self.standing(position, self.fighters[user].side)
    }

    pub(super) fn foes(&self, position: &Position, user: usize) -> Vec<usize> {
        self.standing(position, 1 - self.fighters[user].side)
    }

    pub(super) fn are_enemies(&self, one: usize, other: usize) -> bool {
        self.fighters[one].side != self.fighters[other].side
    }

    /// The ending, if a side has fallen.
    pub(super) fn verdict(&self, position: &Position) -> Option<Ending> {
        match [0, 1].map(|side| self.standing(position, side).is_empty()) {
            [false, false] => None,
            [false, true] => Some(Ending::Win(0)),
            [true, false] => Some(Ending::Win(1)),
            [true, true] => Some(Ending::BothFall),
        }
    }

    /// Sets a stat, within its bounds. Nothing raises the fallen.
    pub(super) fn store(&self, position: &mut Position, fighter: usize, stat: usize, value: i64) {
        if stat != HP || position.stands(fighter) {
            let bounds = self.fighters[fighter].stored[stat];
            position.fighters[fighter].stats[stat] =
                value.clamp(bounds.min, bounds.max.unwrap_or(i64::MAX));
        }
    }

    pub(super) fn add(&self, position: &mut Position, fighter: usize, stat: usize, change: i64) {
        self.store(position, fighter, stat, position.fighters[fighter].stats[stat] + change);
    }
}

//! What a solver needs to know of a game.

use std::hash::Hash;

use crate::Chance;

/// A game of chance between two players. [The crate's page](crate) has an example.
pub trait Game: Sync {
    /// All that decides what can happen next. Equal positions are solved once, so it pays to leave
    /// out whatever no longer matters.
    type Position: Clone + Eq + Hash + Send + Sync;

    /// Why a position could not be played. It is reported only if the position can be reached.
    type Error: Send;

    /// The position at level 0.
    fn start(&self) -> Self::Position;

    /// What happens in a position.
    fn step<C: Chance>(
        &self,
        position: &Self::Position,
    ) -> Result<Step<Self::Position, C>, Self::Error>;
}

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The one who comes first in every result.
    First,
    /// The other.
    Second,
}

/// How a game can end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum End {
    /// This player wins.
    Win(Player),
    /// It is over, and neither has won.
    Tie,
    /// It was stopped for its length, and neither has won.
    TimeUp,
}

impl End {
    pub(crate) const COUNT: usize = 4;
    pub(crate) const ALL: [Self; Self::COUNT] =
        [Self::Win(Player::First), Self::Win(Player::Second), Self::Tie, Self::TimeUp];

    #[inline]
    pub(crate) fn index(self) -> usize {
        match self {
            Self::Win(player) => player as usize,
            Self::Tie => 2,
            Self::TimeUp => 3,
        }
    }
}

/// What happens in a position, where `P` is a position and `C` a [`Chance`].
///
/// Each list of chances must sum to 1. An entry whose chance is 0 is never followed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Step<P, C> {
    /// The game is over.
    End(End),
    /// Chance picks the next position. This takes no time.
    Chance(Vec<(C, P)>),
    /// Both players pick an option, neither seeing the other's. This takes one level.
    Choice {
        /// For each player, how often it picks each of its options when it plays by script.
        scripts: [Vec<C>; 2],
        /// The position after each pair of options, the second player's changing fastest.
        next: Vec<P>,
    },
}

impl<P, C: Chance> Step<P, C> {
    /// A [choice](Step::Choice) in which only `player` has options: each with how often its script
    /// picks it, and where it leads.
    pub fn turn(player: Player, options: impl IntoIterator<Item = (C, P)>) -> Self {
        let (script, next) = options.into_iter().unzip();
        let mut scripts = [vec![C::one()], vec![C::one()]];
        scripts[player as usize] = script;
        Self::Choice { scripts, next }
    }
}

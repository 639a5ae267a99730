//! The easiest win: the fewest levels, then the highest probability, then tree order.

use std::fmt;

use battle_core::{Battle, Encounter, Error, Limits, Probability, Side, Step, UBig};
use serde::{Deserialize, Serialize};

use crate::duel::easiest::WinSearch;
use crate::general;

/// How to choose among the shortest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tie {
    /// The most probable, compared exactly; then the first in tree order.
    #[default]
    #[serde(rename = "probable")]
    MostProbable,
    /// The first in tree order, which is the one that a BFS meets first.
    First,
}

/// Whether to count all the shortest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Details {
    /// No.
    Without,
    /// Yes, unless that alone would pass a limit.
    IfAffordable,
    /// Yes.
    With,
}

/// A path from level 0 to a win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Win {
    /// The step to its node at level 0.
    pub root: Step,
    /// The step on each level.
    pub steps: Vec<Step>,
    /// The chance of exactly this path.
    pub probability: Probability,
    /// All the wins that are as short, if they were [asked for](Details).
    pub all: Option<ShortestWins>,
}

impl Win {
    /// The level of the knock-out.
    pub fn level(&self) -> u32 {
        self.steps.len() as u32
    }
}

/// All of a side's shortest wins together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShortestWins {
    /// How many paths there are.
    pub sequences: UBig,
    /// The sum of their probabilities.
    pub probability: Probability,
}

/// Why a fighter can never win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoWin {
    /// None of its attacks can deal damage.
    NoDamage,
    /// It cannot pay for enough damage.
    RunsDry,
    /// The foe is sure to knock it out first.
    KnockedOutFirst,
    /// Nothing in the book can fell the other side.
    CannotFell,
    /// No way in which the scripts and the dice can go leads to its win.
    NoPath,
}

impl fmt::Display for NoWin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoDamage => "none of its attacks can deal damage",
            Self::RunsDry => "its PP runs dry before it has dealt enough damage",
            Self::CannotFell => "nothing can fell the other side",
            Self::NoPath => "no way in which the scripts and the dice can go leads there",
            Self::KnockedOutFirst => "it is always knocked out first",
        })
    }
}

/// Why a search returned no win.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WinError {
    /// There is none.
    #[error("the fighter can never win: {0}")]
    Never(NoWin),
    /// The search passed a limit.
    #[error(transparent)]
    Refused(#[from] Error),
}

/// The easiest win for a side under scripted play.
///
/// ```
/// use battle_core::{Book, Limits, Side};
/// use battle_search::{Details, Tie, find_win};
///
/// let fighters = "Fighter,HP\nMonk,4\nBandit,4";
/// let moves = "Fighter,Move,Hits,Accuracy,Damage\nMonk,Flurry,2,50,2\nBandit,Stab,,,4";
/// let fight = Book::from_csv("inn", [("Fighters", fighters), ("Moves", moves)]).encounter()?;
/// let win = find_win(&fight, Side::A, Tie::MostProbable, Details::Without, &Limits::default())?;
/// assert_eq!(win.steps[0].text, "Monk used Flurry on Bandit: -4 HP, out.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_win(
    fight: &Encounter,
    winner: Side,
    tie: Tie,
    details: Details,
    limits: &Limits,
) -> Result<Win, WinError> {
    let Some(battle) = fight.as_duel() else {
        let win = general::easiest::easiest_win(fight, winner, tie, limits)?;
        return Ok(Win { all: win.all.filter(|_| details != Details::Without), ..win });
    };
    let search = WinSearch::new(battle, winner, limits)?;
    let win = search.easiest(tie)?;
    let all = match details {
        Details::With => Some(search.all()?),
        Details::IfAffordable => search.all().ok(),
        Details::Without => None,
    };
    Ok(Win { all, ..win })
}

/// [`find_win`] for a duel, within the default [`Limits`].
pub fn easiest_win(battle: &Battle, winner: Side, tie: Tie) -> Result<Win, WinError> {
    find_win(&battle.encounter()?, winner, tie, Details::Without, &Limits::default())
}

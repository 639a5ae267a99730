//! A fight as the explorer sees it, whether it is a duel or a book's.

mod book;
mod duel;

use std::hash::Hash;
use std::rc::Rc;

use battle_core::{End, Error, Pair, Probability};
use serde::Serialize;

pub(super) use self::book::{BookStage, Picks};
pub(super) use self::duel::{DuelStage, Moment};

/// What is the same at every position. `views/types.js` describes these types to the script.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cast<'a> {
    pub sides: Pair<&'a str>,
    pub fighters: Vec<Fighter<'a>>,
    /// -1 where the start comes before level 0.
    pub first_level: i32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Fighter<'a> {
    pub name: &'a str,
    pub side: usize,
    pub max_hp: u32,
    /// HP first.
    pub stats: Vec<&'a str>,
}

#[derive(Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub(super) struct Status {
    /// Whose turn it is, or how the fight has ended.
    pub status: String,
    pub is_over: bool,
    pub actor: Option<usize>,
    /// For a book, whose formulas can read it.
    pub round: Option<i64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Move {
    /// `Cleric used Cure on Knight`, or nothing for the opening of a fight.
    pub told: String,
    /// `Cure on Knight`.
    pub label: String,
    pub side: Option<usize>,
    /// How often it is picked.
    pub share: Odds,
    /// Best play picks it.
    pub is_best: bool,
    /// The outcomes are only some of many, and their chances are shares among these.
    pub is_sampled: bool,
    pub outcomes: Vec<Outcome>,
}

#[derive(Serialize)]
pub(super) struct Outcome {
    pub text: String,
    /// Once the move is picked.
    pub chance: Odds,
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mark {
    Crit,
    Miss,
    Knockout,
}

/// A chance, with its fraction if it is known to be one.
#[derive(Serialize)]
pub(super) struct Odds(pub f64, pub Option<String>);

impl From<&Probability> for Odds {
    fn from(chance: &Probability) -> Self {
        Self(chance.to_f64(), Some(format!("{}/{}", chance.numerator(), chance.denominator())))
    }
}

/// The marks whose conditions hold.
fn marks(is_crit: bool, is_miss: bool, is_knockout: bool) -> Vec<Mark> {
    let all = [(is_crit, Mark::Crit), (is_miss, Mark::Miss), (is_knockout, Mark::Knockout)];
    all.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect()
}

/// What can happen at a position.
pub(super) struct Menu<Spot> {
    pub moves: Vec<Rc<Move>>,
    /// Where each outcome leads, straight through all the moves.
    pub targets: Vec<Spot>,
}

/// How one fighter stands in a fight that cannot end.
pub(super) struct Plight {
    /// Its name and stats.
    pub fighter: String,
    /// Each move that it cannot use, with the reason.
    pub unusable: Vec<(String, battle_core::Hindrance)>,
    pub usable: Vec<String>,
}

pub(super) trait Stage {
    type Spot: Clone + Eq + Hash;

    /// About how many outcomes a search for one fight can look at before it shows in the time that
    /// a page takes.
    const SEARCH_SIZE: usize;

    fn cast(&self) -> Cast<'_>;
    fn start(&self) -> Self::Spot;
    fn end(&self, spot: &Self::Spot) -> Option<End>;
    fn status(&self, spot: &Self::Spot) -> Status;
    /// The stats of the [cast](Self::cast), in order.
    fn values(&self, spot: &Self::Spot) -> Vec<i64>;
    /// The share of its full HP that each side has.
    fn health(&self, spot: &Self::Spot) -> Pair<f64>;
    fn menu(&self, spot: &Self::Spot) -> Result<Menu<Self::Spot>, Error>;
    /// Whether the fight is proved never to end, without looking ahead.
    fn cannot_end(&self, spot: &Self::Spot) -> bool;
    /// What is the same when a fight has come round in a circle. `None` if looking ahead can prove
    /// no more than [`Self::cannot_end`] does.
    fn essence(&self, spot: &Self::Spot) -> Option<Self::Spot>;
    fn plights(&self, spot: &Self::Spot) -> Vec<Plight>;
}

/// The position at the end of a path of outcomes.
pub(super) fn follow<S: Stage>(stage: &S, path: &[usize]) -> Result<S::Spot, Error> {
    path.iter().enumerate().try_fold(stage.start(), |spot, (step, &outcome)| {
        stage.menu(&spot)?.targets.into_iter().nth(outcome).ok_or_else(|| {
            let problem = format!("step {} of this path is not in this fight", step + 1);
            Error::invalid(problem, "go back, or start again")
        })
    })
}

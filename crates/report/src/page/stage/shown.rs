//! What the explorer shows of a fight.

use std::rc::Rc;

use battle_core::{Pair, Probability, StatKind};
use serde::Serialize;

/// What is the same at every position. `views/types.js` describes these types to the script.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::page) struct Cast<'a> {
    pub sides: Pair<&'a str>,
    pub fighters: Vec<Fighter<'a>>,
    /// -1 where the start comes before level 0.
    pub first_level: i32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::page) struct Fighter<'a> {
    pub name: &'a str,
    pub side: usize,
    pub max_hp: u32,
    /// HP first.
    pub stats: Vec<String>,
    /// That of each stat, or none for one that means nothing in this fight.
    pub kinds: Vec<Option<StatKind>>,
}

#[derive(Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub(in crate::page) struct Status {
    /// Whose turn it is, or how the fight has ended.
    pub status: String,
    pub is_over: bool,
    pub actor: Option<usize>,
    /// For a book, whose formulas can read it.
    pub round: Option<i64>,
    /// It lies between two rolls of one level.
    pub is_under_way: bool,
    /// In a run, the encounter's name, and the foes who are not in it.
    pub encounter: Option<String>,
    pub absent: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::page) struct Move {
    /// `Cleric used Cure on Knight`, or nothing where no one fighter picks.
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
    /// What each side picks, if it has a pick here.
    #[serde(skip)]
    pub picks: Pair<Option<Pick>>,
}

/// One side's part in a move.
pub(in crate::page) struct Pick {
    pub name: Option<String>,
    pub targets: Vec<usize>,
    pub along_with: Vec<battle_analysis::Teammate>,
    /// How often its script picks that.
    pub share: f64,
}

#[derive(Serialize)]
pub(in crate::page) struct Outcome {
    /// What the move itself does.
    pub text: String,
    /// All else that happens, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<Line>,
    /// Once the move is picked.
    pub chance: Odds,
    pub marks: Vec<Mark>,
}

#[derive(Serialize)]
pub(in crate::page) struct Line {
    pub side: Option<usize>,
    pub text: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::page) enum Mark {
    Crit,
    Miss,
    Knockout,
}

/// A chance, with its fraction if it is known to be one.
#[derive(Serialize)]
pub(in crate::page) struct Odds(pub f64, pub Option<String>);

impl From<&Probability> for Odds {
    fn from(chance: &Probability) -> Self {
        Self(chance.to_f64(), Some(format!("{}/{}", chance.numerator(), chance.denominator())))
    }
}

/// The marks whose conditions hold.
pub(in crate::page) fn marks(is_crit: bool, is_miss: bool, is_knockout: bool) -> Vec<Mark> {
    let all = [(is_crit, Mark::Crit), (is_miss, Mark::Miss), (is_knockout, Mark::Knockout)];
    all.into_iter().filter_map(|(holds, mark)| holds.then_some(mark)).collect()
}

/// What can happen at a position.
pub(in crate::page) struct Menu<Spot> {
    pub moves: Vec<Rc<Move>>,
    /// Where each outcome leads, straight through all the moves.
    pub targets: Vec<Spot>,
}

/// How one fighter stands in a fight that cannot end.
pub(in crate::page) struct Plight {
    /// Its name and stats.
    pub fighter: String,
    /// Each move that it cannot use, with the reason.
    pub unusable: Vec<(String, battle_core::Hindrance)>,
    pub usable: Vec<String>,
}

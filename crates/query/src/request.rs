//! What can be asked. Each question is one of the command's, which documents it in full.

use std::path::PathBuf;

use battle_analysis::{Method, Play};
use battle_core::Pair;
use battle_search::{Details, Order, Tie};
use serde::{Deserialize, Serialize};

use crate::Setup;

/// A question about a fight.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// The fight.
    #[serde(default)]
    pub setup: Setup,
    /// What is asked.
    pub question: Question,
    /// Whether a warning is an error.
    #[serde(default)]
    pub strict: bool,
    /// In place of the default [`Limits::max_memory`](battle_core::Limits::max_memory).
    pub max_memory: Option<u64>,
    /// In place of the default [`Limits::max_work`](battle_core::Limits::max_work).
    pub max_work: Option<u64>,
}

impl Request {
    /// A request under the default limits.
    pub fn new(setup: Setup, question: Question) -> Self {
        Self { setup, question, strict: false, max_memory: None, max_work: None }
    }
}

/// What is asked. A `side` is the name of a side or of a fighter.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(tag = "ask", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are the command's options")]
pub enum Question {
    /// `part1`: the nodes of a level. They are found as the answer is written.
    Layer { level: u32, leaves: bool, merged: bool },
    /// `part2`: visit every node down to a level.
    Walk { level: u32, order: Order, force: bool },
    /// `part3`: a side's easiest win.
    Win { side: String, tie: Tie, details: Details },
    /// Mark what other programs printed.
    Verify { part: Part, submissions: Vec<Submission> },
    /// The number of nodes on each level.
    Count { level: u32 },
    /// Who wins, and how soon.
    Odds {
        solving: Solving,
        level: u32,
        exact: bool,
        /// The breakdown by move. Only a book has it if it is merely affordable.
        #[serde(default = "no_details")]
        details: Details,
    },
    /// The moves of a position, best first.
    Advise {
        side: Option<String>,
        level: u32,
        /// The side that is advised is smart, whatever this says.
        #[serde(default)]
        solving: Solving,
    },
    /// Best play as a few rules. A book that plays by them is written to any `output`.
    Strategy {
        side: String,
        rules: usize,
        output: Option<PathBuf>,
        #[serde(default)]
        solving: Solving,
    },
    /// The odds over one or two cells.
    Sweep { vary: Vec<Varied>, solving: Solving },
    /// The value of `CELL[=FROM..TO]` at which a side's chance crosses a target.
    Balance { vary: String, target: f64, side: Option<String>, solving: Solving },
    /// The odds of every ordered pairing.
    Matrix {
        solving: Solving,
        /// Whoever a book puts first by name still is, as in the odds of each pairing alone.
        #[serde(default)]
        keeps_leader: bool,
    },
    /// The book's warnings and its Checks sheet.
    Check { solving: Solving },
    /// Numbers under which the checks pass, in the cells of `vary` or else of the Knobs sheet. The
    /// changed book is written to any `output`. If it is cancelled, it answers with its best so far.
    Tune { vary: Vec<String>, output: Option<PathBuf>, solving: Solving },
    /// What has changed since `before`.
    Diff { before: Box<Setup>, solving: Solving },
    /// What each number and move does to the odds.
    Sensitivity {
        /// The fighters, moves and columns to keep to, or none for all.
        #[serde(default)]
        only: Vec<String>,
        solving: Solving,
    },
    /// A picture down to `level`, or of the easiest win of the side named by `path`.
    Tree { level: u32, merged: bool, path: Option<String> },
    /// The HTML page, whose explorer goes down to `depth`.
    Report { depth: Option<u32>, play: Pair<Play>, effort: Option<u64> },
    /// A model for another tool to check.
    Export { language: Language, play: Pair<Play> },
    /// `init`: write the fight as a new book.
    Save { path: PathBuf },
    /// Write the monsters of a 5e-database `file` as a new book. The setup plays no part.
    Import { file: PathBuf, path: PathBuf },
}

fn no_details() -> Details {
    Details::Without
}

/// How odds are to be found. See [`OddsOptions`](battle_analysis::OddsOptions).
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Solving {
    /// How each side plays.
    pub play: Pair<Play>,
    /// The level to stop at.
    pub within: Option<u32>,
    /// The error to get below.
    pub tolerance: Option<f64>,
    /// By default, exact for attack files in which nobody is smart, and else auto.
    pub method: Option<Method>,
    /// How many fights a simulation plays.
    pub runs: Option<u64>,
    /// What its random numbers come from.
    pub seed: u64,
    /// The steps of work for smart play that cannot be solved.
    pub effort: Option<u64>,
}

/// One axis of a sweep.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Varied {
    /// `CELL=FROM..TO[:STEP]`.
    Range(String),
    /// A cell's name, and the numbers to try in it.
    Listed(String, Vec<String>),
}

/// The part of the course that an output is for.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The nodes at this level.
    Layer(u32),
    /// The number of nodes down to this level.
    Walk(u32),
    /// This side's easiest win.
    Win(String),
}

/// What is to be marked.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Submission {
    /// A file, or a folder of them.
    Path(PathBuf),
    /// A name, and what was printed.
    Printed(String, Vec<u8>),
}

/// The language of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    /// For PRISM and Storm; plain duels only.
    Prism,
    /// Storm's explicit format.
    Drn,
}

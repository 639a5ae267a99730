//! What a request comes to.

use battle_analysis::{self as analysis, Counsel, ExactOdds, Odds, OddsOptions, Pairing};
use battle_core::{Address, Battle, Book, Encounter, Error, Rules, Saved};
use battle_report::Terms;
use battle_report::results::WalkTimes;
use battle_search::{Leaves, LevelCount, Order, Win};
use battle_verify::{Mark, Output, Verdict};

use crate::cure::Circumstances;
use crate::{Failure, Remark};

/// A result, which can be [rendered](Self::render) in any format that it has.
pub struct Answer {
    /// The result itself.
    pub finding: Finding,
    /// All that was said on the way to it.
    pub remarks: Vec<Remark>,
    /// How it was found.
    pub options: OddsOptions,
    pub(crate) circumstances: Circumstances,
}

/// A result, with what it was computed from.
///
/// Layers, trees, pages and models can be huge, and so are only planned here, and made as they are written.
#[expect(missing_docs, reason = "these are the results of the questions of the same names")]
#[expect(clippy::large_enum_variant, reason = "there is one for a whole request")]
pub enum Finding {
    Layer { fight: Encounter, level: u32, leaves: Leaves, merged: bool },
    Walk { vertices: usize, order: Order, nodes: u64, peak: usize, times: WalkTimes },
    Win { fight: Encounter, win: Win },
    Marks { outputs: Vec<Output>, marks: Vec<Mark> },
    Count(Vec<LevelCount>),
    Odds { fight: Encounter, odds: Odds, exact: Option<ExactOdds> },
    Advice { fight: Encounter, counsel: Counsel },
    Strategy { fight: Encounter, strategy: analysis::Strategy },
    Sweep { fight: Encounter, terms: Terms, sweep: analysis::Sweep },
    Balance { fight: Encounter, terms: Terms, cell: Address, target: f64, found: analysis::Balance },
    Matrix { sides: Vec<String>, rules: Option<Rules>, by: Option<String>, pairings: Vec<Pairing> },
    Review(analysis::Review),
    Tuned(analysis::Tuned),
    Diff(analysis::Diff),
    Sensitivity { fight: Encounter, sensitivity: analysis::Sensitivity },
    Tree { fight: Encounter, level: u32, merged: bool },
    Path { fight: Encounter, win: Win },
    Page { book: Book, depth: Option<u32> },
    Prism(Battle),
    Drn(Encounter),
    Saved { saved: Saved, next: &'static str },
}

impl Answer {
    /// What the result falls short in: a check that did not pass, an output that is wrong or holds
    /// nothing to mark, or a target that no value crosses.
    pub fn shortfall(&self) -> Option<Failure> {
        let uncrossed = || {
            let cure = "try another parameter, or other values with --vary PARAMETER=FROM..TO";
            Failure::NoAnswer(format!("No value crosses the target; {cure}."))
        };
        match &self.finding {
            Finding::Balance { found, .. } => found.crossings.is_empty().then(uncrossed),
            Finding::Review(review) => not_passed(&review.checks),
            Finding::Tuned(tuned) => not_passed(&tuned.after),
            Finding::Marks { outputs, marks } => shortfall_of(outputs, marks),
            _ => None,
        }
    }
}

fn not_passed(checks: &[analysis::Checked]) -> Option<Failure> {
    let rows = checks.iter().filter(|row| row.verdict != analysis::Verdict::Passed);
    let names: Vec<_> = rows.map(|row| row.check.name.as_str()).collect();
    (!names.is_empty()).then(|| Failure::NoAnswer(format!("Not passed: {}", names.join("; "))))
}

fn shortfall_of(outputs: &[Output], marks: &[Mark]) -> Option<Failure> {
    let having = |verdict| outputs.iter().zip(marks).filter(move |row| row.1.verdict == verdict);
    match (having(Verdict::Nothing).next(), having(Verdict::Wrong).count()) {
        (Some((output, mark)), _) => {
            let problem = format!("{} holds nothing to mark", output.name());
            Some(Error::invalid(problem, mark.problem.as_deref().unwrap_or_default()).into())
        }
        (None, 0) => None,
        (None, wrong) => Some(Failure::NoAnswer(format!("Wrong: {wrong} of {}", marks.len()))),
    }
}

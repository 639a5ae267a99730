//! Validates a book, warns of what looks unmeant, and runs its Checks sheet.

use battle_core::{Book, Check, Diagnostic, Encounter, Error, Limits, Measure, Pair};
use indexmap::{IndexMap, IndexSet};

use crate::chances::Ending;
use crate::match_ups::{MatchUps, Pairs, pairs_among};
use crate::odds::{Stop, Summary};
use crate::options::{Method, OddsOptions, Play};
use crate::plan::summary;
use crate::tuning::batch::solve_jobs;

/// The work of looking for endless fights where no sampled one seemed to be: for one match-up, and
/// for all of a roster's together.
const GLANCE_WORK: u64 = 30_000_000;
const ALL_GLANCES_WORK: u64 = 300_000_000;

/// How far rounding alone can move a chance, as a share of it. A mean has more terms.
const CHANCE_ROUNDING: f64 = 1e-14;
const MEAN_ROUNDING: f64 = 1e-10;

/// The result of [`check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// All that looks unmeant.
    pub warnings: Vec<Diagnostic>,
    /// How each row of the Checks sheet came out.
    pub checks: Vec<Checked>,
    /// Where idle moves and endless fights were looked for: each pair of sides once, or in a large
    /// roster a sample and those that its checks name.
    pub match_ups: MatchUps,
}

/// A row of the Checks sheet, run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The row.
    pub check: Check,
    /// How the sides played.
    pub play: Pair<Play>,
    /// The odds of its fight.
    pub odds: Summary,
    /// Its measure. Rounds have none if no fight ends.
    pub value: Option<f64>,
    /// Whether that keeps within its limits.
    pub verdict: Verdict,
}

/// How a measure stands to its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is within them.
    Passed,
    /// It is below Min.
    TooLow,
    /// It is above Max.
    TooHigh,
    /// Its error bound or interval lies on both sides of one.
    Straddles,
    /// It is the rounds of a fight that was never seen to end.
    NeverEnds,
}

impl Review {
    /// How many checks did not pass.
    pub fn failures(&self) -> usize {
        self.checks.iter().filter(|row| row.verdict != Verdict::Passed).count()
    }
}

pub(crate) fn play_of(row: &Check, options: &OddsOptions) -> Pair<Play> {
    let of = |side: usize, is_free| match (is_free, row.smart[side]) {
        (false, _) => Play::Random,
        (true, false) => Play::Optimal,
        (true, true) => Play::Smart,
    };
    row.optimal.map_or(options.play, |[first, second]| [of(0, first), of(1, second)])
}

impl Checked {
    pub(crate) fn new(row: &Check, options: &OddsOptions, odds: Summary) -> Self {
        let (value, verdict) = judge(row, &odds);
        Self { check: row.clone(), play: play_of(row, options), odds, value, verdict }
    }

    /// The ending whose chance is measured, unless it is the rounds that are.
    pub fn ending(&self) -> Option<Ending> {
        ending(self.check.measure)
    }
}

enum Job<'a> {
    Solve(&'a Encounter, Pair<Play>),
    /// Looks for endless fights between two sides, with this much work unless they seem likely.
    Survey(&'a Pair<String>, u64),
}

/// Validates a book, and runs its checks on all cores. Rows with the same fight and play share one
/// solve, and `options.play` is for those whose Play is blank. `progress` gets how many fights are
/// done, and how many there are.
///
/// ```
/// use battle_analysis::{OddsOptions, Verdict, check};
/// use battle_core::Book;
///
/// let sheets = [
///     ("Fighters", "Fighter,HP\nMonk,4\nBandit,4"),
///     ("Moves", "Fighter,Move,Uses,Accuracy,Damage\nEveryone,Stab,,50,4\nMonk,Pray,0"),
///     ("Checks", "Check,Measure,Min,Max\nFair,wins,45%,55%"),
/// ];
/// let review = check(&Book::from_csv("inn", sheets), &OddsOptions::default(), |_, _| ())?;
/// assert_eq!(review.checks[0].verdict, Verdict::TooHigh);
/// assert_eq!(review.warnings[0].problem(), "Pray can never be used");
/// # Ok::<(), battle_core::Error>(())
/// ```
pub fn check(
    book: &Book,
    options: &OddsOptions,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Review, Error> {
    let mut warnings = IndexSet::<_>::from_iter(book.check()?);
    let book = &book.clone().going_by(None)?;
    if book.sides().len() < 2 {
        book.encounter()?;
    }
    let sheet = book.checks()?;
    let match_ups = match_ups(book, &sheet.rows);
    let play = |row: &Check| play_of(row, options);
    let key = |row: &Check| (row.fight, play(row));
    let fights: IndexMap<_, _> = sheet.rows.iter().map(|row| (key(row), row)).collect();
    let plain = fights.get_index_of(&(0, [Play::Random; 2])).filter(|_| options.within.is_none());

    let work = match (fights.len(), match_ups.tried.len() as u64) {
        // With nothing else to solve, the one fight is played out for the faults that it may meet.
        (0, 1) => u64::MAX,
        (_, count) => GLANCE_WORK.min(ALL_GLANCES_WORK / count),
    };
    let solves = fights.values().map(|row| Job::Solve(&row.encounter, play(row)));
    let surveys =
        match_ups.tried.iter().filter(|_| plain.is_none()).map(|pair| Job::Survey(pair, work));
    let jobs: Vec<_> = solves.chain(surveys).collect();
    let done = solve_jobs(&jobs, options, progress, |job, shared| match *job {
        Job::Solve(fight, play) => {
            let (odds, _) = summary(fight, &OddsOptions { play, ..*shared }, &options.limits)?;
            Ok((Some(odds), fight.warnings().to_vec()))
        }
        Job::Survey(sides, work) => Ok((None, survey(book, sides, work, shared, &options.limits)?)),
    })?;

    let (solved, more): (Vec<_>, Vec<_>) = done.into_iter().unzip();
    warnings.extend(more.into_iter().flatten().chain(sheet.warnings));
    warnings.extend(book.idle_moves(&match_ups.tried, &options.limits)?);
    if let Some(index) = plain {
        warnings.extend(endlessness(book, &fights[index].encounter, solved[index].as_ref()));
    }
    let checks = sheet.rows.iter().filter_map(|row| {
        let odds = solved[fights.get_index_of(&key(row))?]?;
        Some(Checked::new(row, options, odds))
    });
    Ok(Review { checks: checks.collect(), warnings: warnings.into_iter().collect(), match_ups })
}

fn match_ups(book: &Book, checks: &[Check]) -> MatchUps {
    let (sides, mut pairs) = (IndexSet::<_>::from_iter(book.sides()), Pairs::default());
    pairs.add(&Vec::from_iter(0..sides.len()), sides.len());
    pairs.chosen.extend(checks.iter().filter_map(|check| {
        let [a, b] = check.encounter.side_names().map(|name| sides.get_index_of(name));
        Some([a?.min(b?), a?.max(b?)])
    }));
    let tried = pairs.chosen.iter().map(|pair| pair.map(|side| sides[side].clone())).collect();
    MatchUps { tried, possible: pairs_among(sides.len()), is_sample: pairs.is_sample }
}

/// The warnings about one match-up under scripted play.
fn survey(
    book: &Book,
    [first, second]: &Pair<String>,
    work: u64,
    shared: &OddsOptions,
    whole: &Limits,
) -> Result<Vec<Diagnostic>, Error> {
    let fight = book.match_up(first, second)?.encounter()?;
    let mut options = OddsOptions { play: [Play::Random; 2], within: None, ..*shared };
    if work < whole.max_work && !fight.seems_to_stall() {
        (options.method, options.limits.max_work) = (Method::Exact, work);
    }
    let odds = match summary(&fight, &options, &options.limits) {
        Err(Error::TooLarge { .. }) => None,
        solved => Some(solved?.0),
    };
    Ok(fight.warnings().iter().cloned().chain(endlessness(book, &fight, odds.as_ref())).collect())
}

/// A warning if a fight with these scripted `odds` can go on for ever, or seems to.
fn endlessness(book: &Book, fight: &Encounter, odds: Option<&Summary>) -> Option<Diagnostic> {
    let [first, second] = fight.side_names();
    let endless = odds.map_or(0.0, |odds| {
        // It is a difference, in which rounding may leave a trace of the other draws.
        let endless = odds.chances.draws().endless;
        if endless > odds.chances.draw * MEAN_ROUNDING { endless } else { 0.0 }
    });
    let is_known = odds.is_some_and(|odds| odds.stop == Stop::Settled);
    let problem = if endless > 0.0 {
        let chance = battle_core::Probability::from_f64(endless)?;
        let (bound, how) = match odds.is_some_and(|odds| odds.sample.is_some()) {
            true => ("", " in simulation"),
            false => (if is_known { "" } else { "at least " }, ""),
        };
        let chance = if endless > 1.0 - 1e-9 { "1".into() } else { format!("{chance:.3}") };
        format!(
            "{first} against {second} can go on for ever, with a chance of {bound}{chance}{how}"
        )
    } else if !is_known && fight.seems_to_stall() {
        format!("{first} against {second} may go on for ever, as a simulated fight seemed to")
    } else {
        return None;
    };
    let cure = "leave each side a move that always does harm, or set Rounds in Rules";
    Some(Diagnostic::new(book.name(), problem, cure))
}

fn ending(measure: Measure) -> Option<Ending> {
    match measure {
        Measure::Wins(side) => Some(Ending::Win(side)),
        Measure::Draw => Some(Ending::Draw),
        _ => None,
    }
}

/// A row's measure, and how it stands.
pub(crate) fn judge(check: &Check, odds: &Summary) -> (Option<f64>, Verdict) {
    if let Some(mean) = odds.by {
        let unknown =
            if odds.chances.unfollowed() > 0.0 { Verdict::Straddles } else { Verdict::NeverEnds };
        // As with a chance, no interval could ever clear a limit that is all that was seen.
        let seen = |limit: Option<f64>, bounds| {
            if limit == mean.value { [limit.unwrap_or(0.0); 2] } else { bounds }
        };
        let judged = |bounds| {
            verdict(check, [check.min, check.max].map(|limit| seen(limit, bounds)), MEAN_ROUNDING)
        };
        return (mean.value, mean.bounds().map_or(unknown, judged));
    }
    let Some(ending) = ending(check.measure) else {
        let of_mean = |mean| verdict(check, [[mean; 2]; 2], MEAN_ROUNDING);
        // Best play that gives the chances alone says nothing of the length.
        let is_won = odds.chances.wins != [0.0; 2];
        let unknown = if is_won { Verdict::Straddles } else { Verdict::NeverEnds };
        return (odds.mean_rounds, odds.mean_rounds.map_or(unknown, of_mean));
    };
    let estimate = odds.chances.of(ending);
    let bounds = match (odds.sample, ending) {
        (Some(sample), Ending::Win(side)) => sample.wins[side],
        (Some(sample), Ending::Draw) => sample.draw,
        (None, _) => [estimate.value - estimate.error, estimate.value + estimate.error],
    };
    // No bound or interval could ever clear a limit of 0 or 1, so those go by the estimate. That is
    // 1 where the solver followed all but a trace of the fights, and saw no other ending.
    let is_sure = estimate.rest == 0.0 && estimate.error < 1e-8;
    let point = [if is_sure { 1.0 } else { estimate.value }; 2];
    let against = |limit| if matches!(limit, Some(0.0 | 1.0)) { point } else { bounds };
    (Some(estimate.value), verdict(check, [check.min, check.max].map(against), CHANCE_ROUNDING))
}

/// Takes the least and the most that the measure may be, as Min sees it and as Max does.
fn verdict(check: &Check, [for_min, for_max]: [[f64; 2]; 2], rounding: f64) -> Verdict {
    let min = check.min.map_or(f64::NEG_INFINITY, |min| min - min.abs() * rounding);
    let max = check.max.map_or(f64::INFINITY, |max| max + max.abs() * rounding);
    if for_min[1] < min {
        Verdict::TooLow
    } else if for_max[0] > max {
        Verdict::TooHigh
    } else if for_min[0] < min || for_max[1] > max {
        Verdict::Straddles
    } else {
        Verdict::Passed
    }
}

//! Finds numbers that make a book's checks pass.
//!
//! The [`bench`] solves only the fights that a change touches, each once. [`search`] follows the
//! slopes that a [`model`] has measured, and then takes back what it can of the changes.

mod bench;
mod model;
mod search;

use battle_core::{Address, Book, Error};

use self::bench::Bench;
use self::search::Search;
use crate::check::{Checked, Verdict};
use crate::options::OddsOptions;
use crate::tuning::{Axis, Value};

/// The most knobs that can be tuned at once.
const MAX_KNOBS: usize = 200;

/// One number that [`tune`] has changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// Its cell.
    pub cell: Address,
    /// What that held.
    pub before: String,
    /// What it holds now, as [`Book::with_cell`] takes it.
    pub after: Value,
}

/// The result of [`tune`]: an answer, or the nearest to one that was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// In the order of the knobs.
    pub changes: Vec<Change>,
    /// The book with those changes.
    pub book: Book,
    /// Each check before the changes.
    pub before: Vec<Checked>,
    /// The same after them. Unless it was cut short, none of a simulation's fights was searched on.
    pub after: Vec<Checked>,
    /// If it has not passed, pairs of checks by their indices, where what helps one hurts the other.
    pub conflicts: Vec<[usize; 2]>,
    /// If it has not passed, each knob that is at its Max (true) or at its Min.
    pub at_limits: Vec<(Address, bool)>,
    /// How many fights were solved.
    pub fights: usize,
    /// It was cancelled, and this is the best so far.
    pub is_cut_short: bool,
}

impl Tuned {
    /// Whether every check passes.
    pub fn has_passed(&self) -> bool {
        self.after.iter().all(|row| row.verdict == Verdict::Passed)
    }
}

/// Looks for values of some cells under which every check passes, preferring few and small changes.
///
/// The cells are `vary`, each as [`Axis::parse`] reads it, or with none, the book's
/// [knobs](Book::knobs). It solves at most 400 times as many fights as [`check`](crate::check())
/// does, and if it finds no answer there may still be one. `progress` gets how many it has solved,
/// and that limit. If it is cancelled once it has begun to search, it returns the best so far.
pub fn tune(
    book: &Book,
    vary: &[String],
    options: &OddsOptions,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<Tuned, Error> {
    let checks = book.checks()?.rows;
    if checks.iter().all(|check| check.min.or(check.max).is_none()) {
        let cure = "add a sheet Checks with the headings Check, Measure, Min and Max";
        return Err(Error::invalid("the book has no checks to pass", cure));
    }
    let bench = Bench::new(book, &checks, knobs(book, vary)?, options, &progress)?;
    let before = bench.verdicts(&bench.start())?;
    let mut search = Search::new(&bench, &before);
    let is_cut_short = match search.run() {
        Err(_) if options.limits.cancel.is_cancelled() => true,
        done => done.map(|()| false)?,
    };
    let fresh = (!is_cut_short).then(|| bench.verdicts(&search.best.setting));
    let fresh = fresh.filter(|_| !options.limits.cancel.is_cancelled()).transpose()?;
    let is_cut_short = fresh.is_none();
    let after = fresh
        .unwrap_or_else(|| bench.known_verdicts(&search.best.setting).unwrap_or(before.clone()));
    let mut tuned = Tuned {
        changes: bench.changes(&search.best.setting),
        book: bench.book_at(&search.best.setting)?,
        before,
        after,
        conflicts: Vec::new(),
        at_limits: Vec::new(),
        fights: bench.solved(),
        is_cut_short,
    };
    if !tuned.has_passed() {
        (tuned.conflicts, tuned.at_limits) =
            (search.conflicts(), bench.at_limits(&search.best.setting));
    }
    Ok(tuned)
}

fn knobs(book: &Book, vary: &[String]) -> Result<Vec<Axis>, Error> {
    let checked = |text: &str| {
        let axis = Axis::read(book, text)?;
        for value in [0, 1, axis.count()].map(|index| axis.value(index)) {
            crate::tuning::axis::set(book, axis.address(), value)?.check()?;
        }
        Ok(axis)
    };
    let of_sheet = |knob: &battle_core::Knob| {
        let [min, max, step] = &knob.range;
        checked(&format!("{}={min}..{max}:{step}", knob.cell))
            .map_err(|error: Error| knob.blamed_for(&error).into())
    };
    let axes: Vec<_> = match vary {
        [] => {
            book.knobs()?.iter().take(MAX_KNOBS + 1).map(of_sheet).collect::<Result<_, Error>>()?
        }
        _ => vary.iter().map(|text| checked(text)).collect::<Result<_, _>>()?,
    };
    let repeated = (1..axes.len()).find(|&at| {
        axes[..at].iter().any(|other| other.address().is_same_cell(axes[at].address()))
    });
    match (axes.len(), repeated) {
        (0, _) => Err(Error::invalid(
            "there is nothing to tune",
            "add a sheet Knobs with the headings Cell, Min and Max, or --vary CELL=FROM..TO",
        )),
        (_, Some(at)) => {
            Err(Error::invalid(format!("two knobs change {}", axes[at].address()), "remove one"))
        }
        (count, _) if count > MAX_KNOBS => Err(Error::invalid(
            format!("this is past the limit of {MAX_KNOBS} knobs"),
            "tune fewer at a time",
        )),
        _ => Ok(axes),
    }
}

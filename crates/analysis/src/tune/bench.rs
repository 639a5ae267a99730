//! Solves the checks' fights under any setting of the knobs, and remembers each.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use battle_core::budget::Budget;
use battle_core::{Address, Book, Check, Error, Job, Limit};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::Change;
use crate::check::{Checked, play_of};
use crate::odds::Summary;
use crate::options::OddsOptions;
use crate::plan::summary;
use crate::tuning::axis::{Axis, Value, set};
use crate::tuning::batch::solve_each;

/// The most fights that are solved, for each that the checks have.
const MOST_ROUNDS: usize = 400;

/// The runs of a simulation while searching. All settings share their dice, so differences between
/// them are much finer than that.
const ROUGH_RUNS: u64 = 20_000;

/// For each knob, the index of its value, or `None` for what the book has.
pub(super) type Setting = Vec<Option<i64>>;

/// A fight, with the setting of the knobs that touch it.
type Case = (usize, Setting);

pub(super) struct Knob {
    axis: Axis,
    /// The index of its last value.
    pub last: i64,
    /// Where the book's own number is among the indices, if it has one.
    pub origin: Option<f64>,
}

pub(super) struct Bench<'a> {
    book: &'a Book,
    pub checks: &'a [Check],
    pub knobs: Vec<Knob>,
    pub options: &'a OddsOptions,
    /// The first check of each fight, and which knobs touch that.
    fights: Vec<(&'a Check, Vec<bool>)>,
    fight_of: Vec<usize>,
    /// `None` where the book is not valid with that setting, or the fight is too large.
    known: Mutex<FxHashMap<Case, Option<Summary>>>,
    solved: AtomicUsize,
    progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl<'a> Bench<'a> {
    pub fn new(
        book: &'a Book,
        checks: &'a [Check],
        axes: Vec<Axis>,
        options: &'a OddsOptions,
        progress: &'a (dyn Fn(usize, usize) + Sync),
    ) -> Result<Self, Error> {
        let mut firsts = IndexMap::new();
        let fight_of = checks.iter().map(|check| {
            let entry = firsts.entry((check.fight, play_of(check, options)));
            let index = entry.index();
            entry.or_insert(check);
            index
        });
        let fight_of = fight_of.collect();
        let fights = firsts.into_values().map(|check| {
            let picked = check.made_from(book)?;
            Ok((
                check,
                axes.iter().map(|axis| picked.is_touched_by(book, axis.address())).collect(),
            ))
        });
        let fights = fights.collect::<Result<_, Error>>()?;
        let knobs = axes.into_iter().map(|axis| {
            let present = book.number_at(axis.address()).and_then(|number| Value::parse(&number));
            Knob {
                last: axis.count() - 1,
                origin: present.map(|it| axis.place_of(it.to_f64())),
                axis,
            }
        });
        Ok(Self {
            book,
            checks,
            knobs: knobs.collect(),
            options,
            fights,
            fight_of,
            known: Mutex::default(),
            solved: AtomicUsize::new(0),
            progress,
        })
    }

    pub fn start(&self) -> Setting {
        vec![None; self.knobs.len()]
    }

    pub fn solved(&self) -> usize {
        self.solved.load(Ordering::Relaxed)
    }

    pub fn budget(&self) -> usize {
        MOST_ROUNDS * self.fights.len()
    }

    pub fn touches(&self, knob: usize, check: usize) -> bool {
        self.fights[self.fight_of[check]].1[knob]
    }

    pub fn book_at(&self, setting: &Setting) -> Result<Book, Error> {
        let mut changed = self
            .knobs
            .iter()
            .zip(setting)
            .filter_map(|(knob, index)| Some((&knob.axis, (*index)?)));
        changed.try_fold(self.book.clone(), |book, (axis, index)| {
            set(&book, axis.address(), axis.value(index))
        })
    }

    pub fn changes(&self, setting: &Setting) -> Vec<Change> {
        let each = self.knobs.iter().zip(setting).filter_map(|(Knob { axis, .. }, index)| {
            let cell = axis.address().clone();
            let before =
                self.book.cell(&cell).or_else(|| self.book.number_at(&cell)).unwrap_or_default();
            Some(Change { before, after: axis.value((*index)?).as_for(&cell), cell })
        });
        each.collect()
    }

    pub fn at_limits(&self, setting: &Setting) -> Vec<(Address, bool)> {
        let each = self.knobs.iter().zip(setting).filter_map(|(knob, index)| {
            let place = index.map(|index| index as f64).or(knob.origin)?;
            (place <= 0.0 || place >= knob.last as f64)
                .then(|| (knob.axis.address().clone(), place > 0.0))
        });
        each.collect()
    }

    fn case(&self, fight: usize, setting: &Setting) -> Case {
        (
            fight,
            setting
                .iter()
                .zip(&self.fights[fight].1)
                .map(|(index, &touches)| index.filter(|_| touches))
                .collect(),
        )
    }

    fn solve(&self, (fight, setting): &Case, options: &OddsOptions) -> Result<Summary, Error> {
        let check = self.fights[*fight].0;
        let encounter = check.made_from(&self.book_at(setting)?)?.encounter()?;
        let odds = summary(
            &encounter,
            &OddsOptions { play: play_of(check, self.options), ..*options },
            &self.options.limits,
        );
        // A cancelled solver may still give bounds.
        Budget::new(Job::ManyBattles, &options.limits).afford(0)?;
        (self.progress)(
            (self.solved.fetch_add(1, Ordering::Relaxed) + 1).min(self.budget()),
            self.budget(),
        );
        Ok(odds?.0)
    }

    fn known(&self) -> std::sync::MutexGuard<'_, FxHashMap<Case, Option<Summary>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The odds of each check under each setting, roughly if they are simulated, unless one has none.
    pub fn look(&self, settings: &[Setting]) -> Result<Vec<Option<Vec<Summary>>>, Error> {
        let cases = settings
            .iter()
            .flat_map(|setting| (0..self.fights.len()).map(|fight| self.case(fight, setting)));
        let new: IndexSet<_> = cases.filter(|case| !self.known().contains_key(case)).collect();
        let rough = OddsOptions {
            seed: !self.options.seed,
            runs: self.options.runs.or(Some(ROUGH_RUNS)),
            ..*self.options
        };
        let found =
            solve_each(new.len(), &rough, |at, shared| match self.solve(&new[at], shared) {
                // It is tried again with all the memory.
                Err(error @ Error::TooLarge { limit: Limit::Memory(_), .. })
                    if shared.limits != rough.limits =>
                {
                    Err(error)
                }
                odds => Budget::new(Job::ManyBattles, &shared.limits).afford(0).map(|()| odds.ok()),
            })?;
        self.known().extend(new.into_iter().zip(found));
        Ok(settings.iter().map(|setting| self.known_odds(setting)).collect())
    }

    fn known_odds(&self, setting: &Setting) -> Option<Vec<Summary>> {
        self.fight_of.iter().map(|&fight| *self.known().get(&self.case(fight, setting))?).collect()
    }

    fn judged(&self, odds: impl Iterator<Item = Summary>) -> Vec<Checked> {
        self.checks
            .iter()
            .zip(odds)
            .map(|(check, odds)| Checked::new(check, self.options, odds))
            .collect()
    }

    /// The checks as the search saw them.
    pub fn known_verdicts(&self, setting: &Setting) -> Option<Vec<Checked>> {
        Some(self.judged(self.known_odds(setting)?.into_iter()))
    }

    /// The checks as `check` finds them.
    pub fn verdicts(&self, setting: &Setting) -> Result<Vec<Checked>, Error> {
        let odds = solve_each(self.fights.len(), self.options, |fight, shared| {
            self.solve(&self.case(fight, setting), shared)
        })?;
        Ok(self.judged(self.fight_of.iter().map(|&fight| odds[fight])))
    }
}

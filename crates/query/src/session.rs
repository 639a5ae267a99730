//! One request while it is worked on.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;

use battle_analysis::{Method, OddsOptions, Play};
use battle_core::{Battle, Encounter, Error, Limits};

use crate::cure::Circumstances;
use crate::setup::Amounts;
use crate::{Answer, Failure, Question, Remark, Request, Setup, Solving, Source, Watcher};

/// Answers a request.
pub fn ask(request: &Request, watcher: &dyn Watcher) -> Result<Answer, Failure> {
    let mut limits = Limits::default();
    limits.max_memory = request.max_memory.unwrap_or(limits.max_memory);
    limits.max_work = request.max_work.unwrap_or(limits.max_work);
    let wants_measures =
        matches!(request.question, Question::Odds { .. } | Question::Report { .. });
    let session =
        Session { wants_measures, ..Session::new(&request.setup, limits, request.strict, watcher) };
    let (finding, options) =
        session.conclude(Some(&request.question), session.find(&request.question))?;
    let circumstances = session.circumstances(Some(&request.question));
    Ok(Answer { finding, options, circumstances, remarks: session.remarks() })
}

/// The steps that all questions share, for work that is no [`Question`]: reading the fight, making
/// remarks, and explaining a refusal.
pub struct Session<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) limits: Limits,
    pub(crate) is_strict: bool,
    /// Measures can add to what a solver keeps track of, so they are left out unless they are shown.
    pub(crate) wants_measures: bool,
    pub(crate) watcher: &'a dyn Watcher,
    remarks: RefCell<Vec<Remark>>,
    /// The duel once it is read, so that a refusal can say what applies to it.
    duel: OnceCell<Battle>,
}

impl<'a> Session<'a> {
    /// A session in which nothing has been read or said. If it `is_strict`, a warning is an error.
    pub fn new(
        setup: &'a Setup,
        mut limits: Limits,
        is_strict: bool,
        watcher: &'a dyn Watcher,
    ) -> Self {
        limits.cancel = watcher.cancel();
        Self {
            setup,
            limits,
            is_strict,
            wants_measures: true,
            watcher,
            remarks: RefCell::default(),
            duel: OnceCell::new(),
        }
    }

    /// The limits, with the watcher's token.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Reads the fighters, and applies the setup to them.
    pub fn source(&self) -> Result<Source, Error> {
        self.source_of(self.setup, Amounts::Set)
    }

    pub(crate) fn source_of(&self, setup: &Setup, amounts: Amounts) -> Result<Source, Error> {
        let source = Source::new(setup, amounts, self)?;
        self.watcher.read(&source.files())?;
        Ok(source)
    }

    pub(crate) fn fight(&self) -> Result<Encounter, Error> {
        self.fight_of(&self.source()?)
    }

    /// The fight between the only two sides.
    pub fn fight_of(&self, source: &Source) -> Result<Encounter, Error> {
        let fight = source.fight(self)?;
        if let Some(battle) = fight.as_duel() {
            self.duel.get_or_init(|| battle.clone());
        }
        Ok(fight)
    }

    /// The names of the sides, of which a roster has more than two, if the setup has no mistake.
    pub fn sides(&self) -> Result<Vec<String>, Error> {
        let source = self.source()?;
        let book = source.book();
        let sides = book.sides();
        match source {
            Source::Book(_) if sides.len() > 2 => match book.check() {
                Ok(warnings) => self.warn(warnings)?,
                // A mistake in a row stops only the fights that use it.
                Err(_) => book.check_layout()?,
            },
            Source::Files(_) if sides.len() > 2 => {}
            _ => drop(self.fight_of(&source)?),
        }
        Ok(sides)
    }

    /// The solvers' options, with the defaults for this fight.
    pub fn options(&self, solving: &Solving) -> OddsOptions {
        let mut options = OddsOptions::default();
        (options.play, options.limits) = (solving.play, self.limits);
        (options.within, options.tolerance) = (solving.within, solving.tolerance);
        (options.runs, options.seed, options.effort) = (solving.runs, solving.seed, solving.effort);
        let may_simulate = self.setup.origin.is_book() || solving.play.contains(&Play::Smart);
        let usual = if may_simulate { Method::Auto } else { Method::Exact };
        options.method = solving.method.unwrap_or(usual);
        options
    }

    /// Says what was done, where that may not be plain.
    pub fn note(&self, message: impl Display) {
        self.say(Remark { is_warning: false, message: message.to_string() });
    }

    /// Says what may be wrong, once each. In a strict session, any of it is an error.
    pub fn warn(&self, warnings: impl IntoIterator<Item = impl Display>) -> Result<(), Error> {
        let mut has_warned = false;
        for message in warnings.into_iter().map(|warning| warning.to_string()) {
            has_warned |= self.say(Remark { is_warning: true, message });
        }
        if has_warned && self.is_strict {
            return Err(Error::invalid(
                "--strict makes a warning an error",
                "mend it, or drop --strict",
            ));
        }
        Ok(())
    }

    /// Returns whether the remark is new.
    fn say(&self, remark: Remark) -> bool {
        let is_new = !self.remarks.borrow().iter().any(|said| said.message == remark.message);
        // A cancelled solver would blame the limit on work.
        if is_new && !(remark.is_warning && self.limits.cancel.is_cancelled()) {
            self.watcher.remark(&remark);
            self.remarks.borrow_mut().push(remark);
        }
        is_new
    }

    /// All that has been said.
    pub fn remarks(&self) -> Vec<Remark> {
        self.remarks.borrow().clone()
    }

    /// Ends a piece of work. Whatever came of it is void if it was cancelled, and a refusal gets its
    /// cure.
    pub fn conclude<T>(
        &self,
        question: Option<&Question>,
        result: Result<T, Failure>,
    ) -> Result<T, Failure> {
        let has_best_so_far = result.is_ok() && matches!(question, Some(Question::Tune { .. }));
        if self.limits.cancel.is_cancelled() && !has_best_so_far {
            return Err(Failure::Cancelled);
        }
        result.map_err(|failure| self.circumstances(question).with_cure(failure))
    }

    fn circumstances(&self, question: Option<&Question>) -> Circumstances {
        let (is_book, duel) = (self.setup.origin.is_book(), self.duel.get().cloned());
        Circumstances { question: question.cloned(), is_book, duel }
    }
}

//! The question that is put to the solvers.

use battle_core::range::check_level;
use battle_core::{Error, Limits, Pair};
use serde::{Deserialize, Serialize};

/// Below this, rounding would be larger than the bound.
const MIN_TOLERANCE: f64 = 1e-14;

/// How a fighter picks its attacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Play {
    /// Uniformly among the usable ones.
    #[default]
    #[serde(rename = "scripted", alias = "random")]
    Random,
    /// Seeing the whole state, to maximise its chance to win minus its chance to lose. Among equal
    /// moves it prefers the higher chance to win, then the fewest expected levels, then file order.
    Optimal,
    /// Optimal where that can be solved. Elsewhere a strong way to play is learnt within the
    /// [effort](OddsOptions::effort), and then measured on fresh fights.
    Smart,
}

/// Whether odds are worked out, or estimated by playing many fights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Simulates a book's fight under scripted play if solving it would take longer than that, and
    /// more than a tenth of the limit of work. A plain duel is always solved.
    #[default]
    Auto,
    /// Never simulates.
    Exact,
    /// Always simulates. Neither side may play optimally, and smart play is learnt even where it
    /// could be solved.
    Simulate,
}

/// How hard to try for something beside the odds from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// It may give up once it has cost far more than those do.
    Brief,
    /// It uses all that the limits allow.
    Full,
}

/// The question put to [`odds`](crate::odds()) and the functions built on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OddsOptions {
    /// How each side plays.
    pub play: Pair<Play>,
    /// The error to get below. The default is 1e-12, or 1e-9 with optimal play.
    pub tolerance: Option<f64>,
    /// Stop at this level, and leave the rest undecided.
    pub within: Option<u32>,
    /// The level at which the battle's starting HP and PP stand; its parity says who acts. `within`
    /// and the levels of the result still count from level 0.
    pub level: u32,
    /// What the job may use.
    pub limits: Limits,
    /// Whether to solve or to simulate.
    pub method: Method,
    /// How many fights a simulation plays. The default is as many as bring each chance within 0.002
    /// of the truth, 99 times in 100.
    pub runs: Option<u64>,
    /// What the random numbers of a simulation come from. The default is 0.
    pub seed: u64,
    /// The steps of work for learning and measuring [smart play](Play::Smart). The default is 5e10.
    pub effort: Option<u64>,
    /// Whether the [breakdown](crate::Figures::breakdown) by move is wanted. Only where a duel's
    /// own solvers give the odds may it take much more work.
    pub breakdown: Option<Effort>,
    /// Gives the answer by the general solver even where a duel's would do, so that each can be
    /// checked against the other.
    pub has_no_shortcuts: bool,
}

impl OddsOptions {
    pub(crate) fn is_uniform(&self) -> bool {
        self.play == [Play::Random; 2]
    }

    /// The sides that do not follow their scripts.
    pub(crate) fn optimal(&self) -> Pair<bool> {
        self.play.map(|play| play != Play::Random)
    }

    /// Whether some side is smart, and none has to be optimal.
    pub(crate) fn may_learn(&self) -> bool {
        self.play.contains(&Play::Smart)
            && !self.play.contains(&Play::Optimal)
            && self.method != Method::Exact
    }

    /// The same question with each smart side optimal.
    pub(crate) fn at_best(&self) -> Self {
        Self {
            play: self.play.map(|play| if play == Play::Smart { Play::Optimal } else { play }),
            ..*self
        }
    }

    /// What a solver may drop. With a level limit the user is often after a tiny chance, so that
    /// is far less than the tolerance.
    pub(crate) fn negligible(&self, tolerance: f64) -> f64 {
        if self.within.is_some() { tolerance * 1e-15 } else { tolerance }
    }

    /// Refuses to simulate what is wanted as fractions.
    pub(crate) fn check_for_fractions(&self) -> Result<(), Error> {
        if self.method != Method::Simulate {
            return Ok(());
        }
        Err(Error::invalid("a simulation gives no exact fractions", "ask for one or the other"))
    }

    /// Checks the options, and returns the tolerance in force.
    pub(crate) fn check(&self) -> Result<f64, Error> {
        self.within.map(check_level).transpose()?;
        let level = check_level(self.level)?;
        if let Some(last) = self.within.filter(|&last| last < level) {
            let problem =
                format!("a fight that starts at level {level} cannot stop at level {last}");
            return Err(Error::invalid(problem, format!("stop at level {level} or later")));
        }
        if self.effort.is_some_and(|effort| effort < 1_000_000) {
            return Err(Error::invalid(
                "the effort is in steps of work, and this is too few to learn from",
                "give 1e6 or more; 5e10 takes about half a minute",
            ));
        } else if self.runs == Some(0) {
            return Err(Error::invalid("a simulation cannot have 0 runs", "use 1 or more"));
        } else if self.method == Method::Simulate && self.play.contains(&Play::Optimal) {
            let cure = "solve it exactly, or play smart in its place";
            return Err(Error::invalid("optimal play cannot be simulated", cure));
        }
        match self.tolerance.unwrap_or(if self.is_uniform() { 1e-12 } else { 1e-9 }) {
            tolerance if (MIN_TOLERANCE..1.0).contains(&tolerance) => Ok(tolerance),
            tolerance => Err(Error::invalid(
                format!("the tolerance cannot be {tolerance:e}"),
                "use a value from 1e-14 to below 1; anything finer takes exact fractions",
            )),
        }
    }
}

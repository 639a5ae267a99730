//! Who wins, and how soon.

use battle_core::{Limit, Limits, Pair, Probability, Side};
use battle_solve::Exceeded;
use battle_solve::{Late, Sample};

use crate::chances::Chances;
use crate::measures::{Figures, Mean};

/// Fights that are this rare beside those that end would have to last a hundred times as long as
/// the mean to move it by a thousandth.
const NEGLIGIBLE: f64 = 1e-5;

/// Why the solver stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The question is answered to the tolerance.
    Settled,
    /// The fight is too slow to settle within this limit. The bounds still hold.
    Limit(Limit),
}

impl Stop {
    /// Why a general solver stopped, having been given [`Limits::for_solver`].
    pub(crate) fn of_solver(exceeded: Option<Exceeded>, limits: &Limits) -> Self {
        exceeded.map_or(Self::Settled, |exceeded| Self::Limit(limits.met(exceeded)))
    }

    /// The limit that was met, if the fight did not settle.
    pub fn limit(self) -> Option<Limit> {
        match self {
            Self::Settled => None,
            Self::Limit(limit) => Some(limit),
        }
    }
}

/// How smart play was found, where best play was not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Learnt {
    /// The fights that it was learnt from, none of which is among those that measured it.
    pub fights: u64,
    /// The other side follows its script, so best play does at least as well as this.
    pub is_floor: bool,
    /// Nothing better than the side's own script was found, so that is how it plays.
    pub keeps_script: bool,
}

/// The answer for a whole fight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// Who wins.
    pub chances: Chances,
    /// For each level from 0, each side's chance to win on exactly that level.
    pub knockouts: Vec<Pair<f64>>,
    /// The HP that each side can expect to have left when it wins, if it was seen to win and few
    /// fights are undecided.
    pub remaining_hp: Pair<Option<f64>>,
    /// For each fighter, ascending by HP, the chance that the fight ends with it on exactly that
    /// much; 0 HP is its chance of falling. Like `knockouts` it covers the fights that were
    /// followed to their end.
    pub final_hp: Vec<Vec<(u32, f64)>>,
    /// For each level from 0, the chance that the fight ends on it with no winner. A duel has none.
    pub stalemates: Vec<f64>,
    /// The fights that end after all those levels, if a slow fight was solved directly.
    pub late: Late,
    /// The mean rounds of the fights that end, counting a round once it has begun, unless
    /// [`Odds::mean_levels`] is not known either.
    pub mean_rounds: Option<f64>,
    /// For best play in simultaneous turns, the most that best replies to the mixes would gain.
    pub exploitability: Option<f64>,
    /// Why the solver stopped.
    pub stop: Stop,
    /// How far the figures can be trusted, if they are simulated. Each is then that of the fights
    /// played, and those cut off for length are undecided.
    pub sample: Option<Sample>,
    /// It was simulated to save time, and [`Method::Exact`](crate::Method::Exact) may well fit the
    /// limits.
    pub may_be_solvable: bool,
    /// The measures, the goal, the encounters and the breakdown.
    pub figures: Figures,
    /// It is there if smart play was learnt, and not solved.
    pub learnt: Option<Learnt>,
}

/// [`Odds`] without the table of levels, for results that hold many.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Who wins.
    pub chances: Chances,
    /// [`Odds::mean_levels`].
    pub mean_levels: Option<f64>,
    /// [`Odds::mean_rounds`].
    pub mean_rounds: Option<f64>,
    /// [`Odds::exploitability`].
    pub exploitability: Option<f64>,
    /// Why the solver stopped.
    pub stop: Stop,
    /// [`Odds::sample`].
    pub sample: Option<Sample>,
    /// [`Figures::by`].
    pub by: Option<Mean>,
    /// [`Figures::goal`].
    pub goal: Option<Mean>,
    /// [`Odds::learnt`].
    pub learnt: Option<Learnt>,
}

impl Summary {
    /// The mean of the measure that the book goes by, which is NaN if it is not known, or else a
    /// side's chance to win.
    pub fn figure(&self, side: Side) -> f64 {
        self.by.map_or(self.chances.wins[side], |mean| mean.value.unwrap_or(f64::NAN))
    }

    /// What best play is after, as a side sees it: the goal, or else its wins minus its losses.
    pub fn worth(&self, side: Side) -> f64 {
        let [first, second] = self.chances.wins;
        self.goal.map_or(first - second, |mean| mean.value.unwrap_or(f64::NAN)) * [1.0, -1.0][side]
    }
}

/// The chance of each ending. The four fractions sum to 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExactOdds {
    /// Each side's chance to win.
    pub wins: Pair<Probability>,
    /// The chance that neither side wins. Under a level limit it leaves out endless fights.
    pub draw: Probability,
    /// The part of `draw` in which both sides fall.
    pub both_fall: Probability,
    /// The part of `draw` in which the limit on rounds is reached.
    pub time_up: Probability,
    /// The chance that the fight passes the level limit; 0 without one.
    pub undecided: Probability,
}

/// How much of [`Odds`] the caller will read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Full,
    /// Only [`Odds::summary`], so `final_hp` is left empty.
    Summary,
}

impl Odds {
    /// The mean length of the fights that end, unless none was seen to, or so many are undecided
    /// that they could change it.
    pub fn mean_levels(&self) -> Option<f64> {
        let weighted: f64 = self.by_level().map(|(level, chance)| f64::from(level) * chance).sum();
        let ended = self.ended().filter(|_| self.undecided_that_matters() == 0.0);
        ended.map(|ended| (weighted + self.late.levels) / ended)
    }

    /// The first level by which this share, from 0 to 1, of the fights that end have ended. It is
    /// not known if the undecided fights could change it, or if it is among the [late](Self::late).
    pub fn percentile(&self, share: f64) -> Option<u32> {
        let (ended, undecided) = (self.ended()?, self.undecided_that_matters());
        let reaching = |wanted| quantile(self.by_level(), wanted);
        reaching(ended * share)
            .filter(|&level| reaching((ended + undecided) * share) == Some(level))
    }

    /// The chance of the undecided fights, unless it is too small to show in any length.
    fn undecided_that_matters(&self) -> f64 {
        let undecided = self.chances.unfollowed();
        if undecided > NEGLIGIBLE * self.ended().unwrap_or(0.0) { undecided } else { 0.0 }
    }

    /// Forgets the means that the undecided fights could change.
    pub(crate) fn without_unknown_means(mut self) -> Self {
        if self.undecided_that_matters() > 0.0 {
            (self.mean_rounds, self.remaining_hp) = (None, [None; 2]);
            // Endless fights count towards the goal, so it can be known though few fights end.
            let goal = self.figures.goal.filter(|_| self.chances.unfollowed() <= NEGLIGIBLE);
            self.figures.forget_means();
            self.figures.goal = goal.or(self.figures.goal);
        } else if self.may_never_end() {
            self.figures.breakdown = None;
        }
        self
    }

    pub(crate) fn may_never_end(&self) -> bool {
        // It is a difference, in which rounding may leave a trace of the other draws.
        self.chances.draws().endless > 1e-10 * self.chances.draw
    }

    /// The same odds for a fight that starts this many levels later.
    pub(crate) fn delayed(mut self, levels: u32) -> Self {
        self.knockouts.splice(..0, std::iter::repeat_n([0.0; 2], levels as usize));
        self.late.levels += self.late.chance() * f64::from(levels);
        self
    }

    /// The headline figures.
    pub fn summary(&self) -> Summary {
        let Self { chances, mean_rounds, exploitability, stop, sample, .. } = *self;
        let mean_levels = self.mean_levels();
        Summary {
            chances,
            mean_levels,
            mean_rounds,
            exploitability,
            stop,
            sample,
            by: self.figures.by,
            goal: self.figures.goal,
            learnt: self.learnt,
        }
    }

    fn by_level(&self) -> impl Iterator<Item = (u32, f64)> {
        let stalemates = self.stalemates.iter().copied().chain(std::iter::repeat(0.0));
        (0..).zip(self.knockouts.iter().zip(stalemates).map(|([a, b], neither)| a + b + neither))
    }

    fn ended(&self) -> Option<f64> {
        let ended = self.by_level().map(|(_, chance)| chance).sum::<f64>() + self.late.chance();
        Some(ended).filter(|&ended| ended > 0.0)
    }
}

/// The first value by which the chances add up to `wanted`.
pub fn quantile<T>(chances: impl Iterator<Item = (T, f64)>, wanted: f64) -> Option<T> {
    // The slack keeps rounding from moving a share that falls exactly on a value.
    let mut left = wanted * (1.0 - 1e-13);
    let found = chances.filter(|&(_, chance)| chance > 0.0).find(|(_, chance)| {
        left -= chance;
        left <= 0.0
    });
    found.map(|(value, _)| value)
}

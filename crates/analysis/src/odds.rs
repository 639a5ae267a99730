//! Who wins, and how soon.

use battle_core::range::check_level;
use battle_core::{Battle, Error, Limit, Limits, Pair, Side};

use crate::Chances;

/// Below this, rounding would be larger than the bound.
const MIN_TOLERANCE: f64 = 1e-14;

/// How a fighter picks its attacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Play {
    /// Uniformly among the usable ones.
    #[default]
    Random,
    /// Seeing the whole state, to maximise its chance to win minus its chance to lose. Among equal
    /// moves it prefers the higher chance to win, then the fewest expected levels, then file order.
    Optimal,
}

/// The question put to [`odds`] and the functions built on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OddsOptions {
    /// How each side plays.
    pub play: Pair<Play>,
    /// The error to get below. The default is 1e-12, or 1e-9 with optimal play.
    pub tolerance: Option<f64>,
    /// Stop at this level, and leave the rest undecided.
    pub within: Option<u32>,
    /// What the job may use.
    pub limits: Limits,
}

impl OddsOptions {
    pub(crate) fn is_uniform(&self) -> bool {
        self.play == [Play::Random; 2]
    }

    /// Checks the options, and returns the tolerance in force.
    pub(crate) fn check(&self) -> Result<f64, Error> {
        self.within.map(check_level).transpose()?;
        match self.tolerance.unwrap_or(if self.is_uniform() { 1e-12 } else { 1e-9 }) {
            tolerance if (MIN_TOLERANCE..1.0).contains(&tolerance) => Ok(tolerance),
            tolerance => Err(Error::invalid(
                format!("the tolerance cannot be {tolerance:e}"),
                "use a value from 1e-14 to below 1; anything finer takes exact fractions",
            )),
        }
    }
}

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
    /// The limit that was met, if the fight did not settle.
    pub fn limit(self) -> Option<Limit> {
        match self {
            Self::Settled => None,
            Self::Limit(limit) => Some(limit),
        }
    }
}

/// The answer for a whole fight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// Who wins.
    pub chances: Chances,
    /// For each level from 0, each side's chance to win on exactly that level.
    pub knockouts: Vec<Pair<f64>>,
    /// The HP that each side can expect to have left when it wins, if it was seen to win.
    pub remaining_hp: Pair<Option<f64>>,
    /// Why the solver stopped.
    pub stop: Stop,
}

/// [`Odds`] without the table of levels, for results that hold many.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// Who wins.
    pub chances: Chances,
    /// [`Odds::mean_levels`].
    pub mean_levels: Option<f64>,
    /// Why the solver stopped.
    pub stop: Stop,
}

/// Each side's chance to win, and how long the fight lasts.
///
/// Under random play this takes time in proportion to the levels times one fighter's states, and
/// memory for one level of them. Optimal play needs 16 bytes for each pair of the two fighters'
/// states, and is refused if that passes the limits.
pub fn odds(battle: &Battle, options: &OddsOptions) -> Result<Odds, Error> {
    let tolerance = options.check()?;
    if options.is_uniform() {
        crate::race::odds(battle, options, tolerance)
    } else {
        crate::joint::odds(battle, options, tolerance)
    }
}

impl Odds {
    /// The mean length of the fights that end, if any was seen to.
    pub fn mean_levels(&self) -> Option<f64> {
        let weighted: f64 = self.by_level().map(|(level, chance)| f64::from(level) * chance).sum();
        self.ended().map(|ended| weighted / ended)
    }

    /// The first level by which this share, from 0 to 1, of the fights that end have ended.
    pub fn percentile(&self, share: f64) -> Option<u32> {
        // The slack keeps rounding from moving a share that falls exactly on a level.
        let mut left = self.ended()? * share * (1.0 - 1e-13);
        let mut levels = self.by_level().filter(|&(_, chance)| chance > 0.0);
        let last = levels.find(|(_, chance)| {
            left -= chance;
            left <= 0.0
        });
        last.map(|(level, _)| level)
    }

    /// The headline figures.
    pub fn summary(&self) -> Summary {
        Summary { chances: self.chances, mean_levels: self.mean_levels(), stop: self.stop }
    }

    fn by_level(&self) -> impl Iterator<Item = (u32, f64)> {
        (0..).zip(self.knockouts.iter().map(|[a, b]| a + b))
    }

    fn ended(&self) -> Option<f64> {
        Some(self.by_level().map(|(_, chance)| chance).sum()).filter(|&ended| ended > 0.0)
    }
}

/// Collects a fight's knock-outs level by level, for either solver.
pub(crate) struct Ledger {
    knockouts: Vec<Pair<f64>>,
    hp_left: Pair<f64>,
    /// The chance of the draws found so far.
    pub draw: f64,
}

/// What a solver knows about the probability that it has not accounted for.
pub(crate) struct Remainder {
    /// The chance that the fight is still going on.
    pub live: f64,
    /// The error of the solver's shortcuts.
    pub error: f64,
    /// For each ending, whether those two might end that way.
    pub open: [bool; 3],
    pub stop: Stop,
}

impl Ledger {
    pub fn new() -> Self {
        Self { knockouts: vec![[0.0; 2]], hp_left: [0.0; 2], draw: 0.0 }
    }

    /// The last level recorded.
    pub fn level(&self) -> u32 {
        self.knockouts.len() as u32 - 1
    }

    /// Records the next level: `winner`'s chance to win on it, and that chance weighted by its HP.
    pub fn record(&mut self, winner: Side, chance: f64, hp_left: f64) {
        let mut level = [0.0; 2];
        level[winner] = chance;
        self.knockouts.push(level);
        self.hp_left[winner] += hp_left;
    }

    pub fn wins(&self) -> Pair<f64> {
        // The small late terms go first, so that they are not rounded away.
        Side::BOTH.map(|side| self.knockouts.iter().rev().map(|level| level[side]).sum())
    }

    /// Why to stop before playing another level, if there is a reason.
    pub fn reason_to_stop(&self, within: Option<u32>, is_settled: bool) -> Option<Stop> {
        if is_settled || within == Some(self.level()) {
            return Some(Stop::Settled);
        }
        let last = battle_core::MAX_LEVEL;
        (self.level() == last).then_some(Stop::Limit(Limit::Levels(last)))
    }

    pub fn close(self, within: Option<u32>, remainder: Remainder) -> Odds {
        let Remainder { live, error, open, stop } = remainder;
        let wins = self.wins();
        let chances = match within {
            None => Chances::new([wins[0], wins[1], self.draw], live + error, open),
            Some(last) => {
                let (cut_off, error) =
                    if last == self.level() { (live, error) } else { (0.0, live + error) };
                Chances::within(wins, self.draw + cut_off, error, [open[0], open[1]])
            }
        };
        let remaining_hp = Side::BOTH.map(|s| (wins[s] > 0.0).then(|| self.hp_left[s] / wins[s]));
        Odds { chances, knockouts: self.knockouts, remaining_hp, stop }
    }
}

/// Turns running out of work into a reason to stop; any other error stays one.
pub(crate) fn stop_for(error: Error) -> Result<Stop, Error> {
    match error {
        Error::TooLarge { limit: limit @ Limit::Work(_), .. } => Ok(Stop::Limit(limit)),
        error => Err(error),
    }
}

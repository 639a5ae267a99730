//! Cuts off a resource that can grow for ever, with a true bound on the error.
//!
//! Formulas only compare such a stat with constants, so above the highest of those its amount
//! changes nothing until it is spent down again. Past a ceiling it is therefore cut, and marked as
//! being at least what it holds. If a marked stat comes down to those constants, the fight is lost
//! track of. The ceiling is raised until the chance of that is negligible.

use battle_solve::lattice::{self, Solved};
use battle_solve::{Failure, Options};

use super::dense::{Dense, Trouble};
use super::position::Position;
use super::program::Program;
use super::summary::{Sight, Usage};

/// How many of its largest falls the first ceiling is above a stat's horizon, and by what factor
/// each later one is further.
const FIRST_HEADROOM: i64 = 4;
const GROWTH: i64 = 3;

#[derive(Clone, Debug)]
pub struct Hoard {
    pub index: usize,
    /// No formula tells the values above this apart.
    horizon: i64,
    /// The most that it can lose at one time.
    fall: i64,
}

impl Hoard {
    /// The register as a hoard, if it both rises and falls, and only by adding and taking away.
    pub fn new(program: &Program, index: usize, usage: &Usage) -> Option<Self> {
        let Sight::UpTo { horizon, period: 1 } = usage.sight else { return None };
        let (fall, rises) = (-usage.shifts.low, usage.shifts.high >= 1.0 && !usage.is_set);
        let hoard = Self {
            index,
            horizon: horizon.max(program.registers[index].min),
            fall: fall.min(1e9) as i64,
        };
        let has_room = program.registers[index]
            .max
            .is_none_or(|max| max > hoard.ceiling(GROWTH * FIRST_HEADROOM));
        (rises && (1.0..1e9).contains(&fall) && has_room).then_some(hoard)
    }

    fn ceiling(&self, headroom: i64) -> i64 {
        self.horizon.saturating_add(self.fall.saturating_mul(headroom))
    }
}

impl Dense<'_> {
    /// The odds under scripted play.
    pub fn odds(&self, options: &Options) -> Result<Solved<Position>, Failure<Trouble>> {
        let (mut options, mut headroom, mut spent) = (*options, FIRST_HEADROOM, 0);
        loop {
            let mut solved = lattice::odds(&Dense { headroom: Some(headroom), ..*self }, &options)?;
            options.max_work = options.max_work.saturating_sub(solved.work);
            options.trial_work = options.trial_work.map(|work| work.saturating_sub(solved.work));
            spent += solved.work;
            if !solved.has_lost_track {
                solved.work = spent;
                return Ok(solved);
            }
            headroom = headroom.saturating_mul(GROWTH);
        }
    }

    pub(super) fn with_first_ceilings(&self) -> Self {
        Self { headroom: Some(FIRST_HEADROOM), ..*self }
    }

    pub(super) fn cut_hoards(&self, position: &mut Position) {
        let Some(headroom) = self.headroom else { return };
        for hoard in &self.encounter.0.folding.hoards {
            let (ceiling, cut) = (hoard.ceiling(headroom), (hoard.index, hoard.horizon));
            if position.registers[hoard.index] > ceiling {
                position.registers[hoard.index] = ceiling;
                if let Err(place) = position.cuts.binary_search(&cut) {
                    position.cuts.insert(place, cut);
                }
            }
        }
    }
}

//! Cuts off a resource that can grow for ever, with a true bound on the error.
//!
//! Formulas only compare such a stat with constants, so above the highest of those its amount
//! changes nothing until it is spent down again. Past a ceiling it is therefore cut, and marked as
//! being at least what it holds. If a marked stat comes near those constants, the fight is lost
//! track of. The ceiling is raised until the chance of that is negligible.

use battle_formula::Binary;
use battle_solve::lattice::{self, Solved};
use battle_solve::{Failure, Options};

use super::dense::{Dense, Trouble};
use super::position::Position;
use super::program::{Action, Pp, Program};

/// How many of its largest falls the first ceiling is above a stat's horizon, and by what factor
/// each later one is further.
const FIRST_HEADROOM: i64 = 4;
const GROWTH: i64 = 3;

#[derive(Clone, Debug)]
pub struct Hoard {
    index: usize,
    owner: usize,
    /// No formula tells the values above this apart.
    horizon: i64,
    /// The most that it can lose between one position and the next.
    fall: i64,
}

impl Hoard {
    /// The register as a hoard, if it both rises and falls, and only by adding and taking away.
    pub fn new(program: &Program, index: usize, horizon: i64) -> Option<Self> {
        let owner = program.fighters.iter().position(|one| one.registers.contains(&index))?;
        let (mut fall, mut rises) = (0.0, false);
        for instruction in program.fighters.iter().flat_map(|fighter| fighter.instructions()) {
            if instruction.written().contains(&index) {
                let amount = instruction.formula.node.bounds(&[], &[]);
                let (low, high) = match instruction.action {
                    Action::Assign(_, Some(Binary::Add)) => (amount.low, amount.high),
                    Action::Assign(_, Some(Binary::Subtract)) => (-amount.high, -amount.low),
                    _ => return None,
                };
                (fall, rises) = (fall + (-low.floor()).max(0.0), rises || high >= 1.0);
            }
        }
        if matches!(program.fighters[owner].pp, Pp::In(pp) if pp == index) {
            let changes = || program.fighters[owner].moves.iter().map(|one| one.pp);
            fall += -changes().min().unwrap_or(0).min(0) as f64;
            rises |= changes().any(|change| change > 0);
        }
        let horizon = horizon.max(program.registers[index].min);
        let hoard = Self { index, owner, horizon, fall: fall.min(1e9) as i64 };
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

    /// Each hoard, with its bit in [`Position::cut_hoards`].
    fn hoards(&self) -> impl Iterator<Item = (&Hoard, u32)> {
        self.encounter.0.folding.hoards.iter().zip((0..u32::BITS).map(|bit| 1 << bit))
    }

    pub(super) fn cut_hoards(&self, position: &mut Position) {
        let Some(headroom) = self.headroom else { return };
        for (hoard, bit) in self.hoards() {
            let ceiling = hoard.ceiling(headroom);
            if !position.stands(hoard.owner) {
                position.cut_hoards &= !bit;
            } else if position.registers[hoard.index] > ceiling {
                position.registers[hoard.index] = ceiling;
                position.cut_hoards |= bit;
            }
        }
    }

    /// Whether a stat that was cut may be read as other than it is before the next position.
    pub(super) fn has_lost_track(&self, key: &Position) -> bool {
        let is_low = |hoard: &Hoard| key.registers[hoard.index] <= hoard.ceiling(1);
        key.cut_hoards != 0
            && self.hoards().any(|(hoard, bit)| key.cut_hoards & bit != 0 && is_low(hoard))
    }
}

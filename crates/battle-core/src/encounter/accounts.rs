//! The breakdown by move: how often each is used, and how much HP it takes and gives.
//!
//! These are sums along the way. Each move has three, and after them each encounter of a run has
//! two: whether it begins, and the HP that the first side loses in it.

use battle_solve::lattice::{AXES, Gain, Region};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Encounter;
use super::op::{Assignment, Op};
use super::path::Path;
use super::position::Position;
use super::program::Program;
use super::register::{LEG, hp};
use crate::Side;

const USES: usize = 0;
const DAMAGE: usize = 1;
const HEALING: usize = 2;
const SUMS_EACH: usize = 3;

const BEGUN: usize = 0;
const LOST: usize = 1;
const SUMS_OF_A_LEG: usize = 2;

/// What one move or trigger does in a fight on average, over all the copies of its row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Account {
    /// The name of its row of Fighters.
    pub fighter: String,
    /// The side of that row.
    pub side: Side,
    /// Its own name.
    pub name: String,
    /// How often it is used.
    pub uses: f64,
    /// The HP that it takes from anyone, without overkill.
    pub damage: f64,
    /// The HP that it gives.
    pub healing: f64,
}

/// Who does how much with which move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// In table order.
    pub moves: Vec<Account>,
    /// For each encounter of a run, the HP that the first side loses in it, over all runs.
    pub hp_lost: Vec<f64>,
}

impl Encounter {
    /// The breakdown that has these mean sums, of which any at the end may be left out.
    pub fn breakdown(&self, sums: &[f64]) -> Breakdown {
        let (program, sum) =
            (self.program(), |at: usize| sums.get(at).map_or(0.0, |sum| sum.max(0.0)));
        let moves = program.accounts.iter().enumerate().map(|(at, [fighter, name])| {
            let [uses, damage, healing] =
                [USES, DAMAGE, HEALING].map(|kind| sum(SUMS_EACH * at + kind));
            let owner = program.fighters.iter().find(|one| one.billed_as == *fighter);
            let side = owner.map_or(Side::A, |owner| owner.side);
            Account { fighter: fighter.clone(), side, name: name.clone(), uses, damage, healing }
        });
        Breakdown {
            moves: moves.collect(),
            hp_lost: (0..program.legs.len()).map(|leg| sum(program.sum_of_losses(leg))).collect(),
        }
    }

    /// The chance that each encounter of a run is reached, from the same sums.
    pub fn reached(&self, sums: &[f64]) -> Vec<f64> {
        let begun = |leg| {
            sums.get(self.program().sum_of_leg(leg, BEGUN)).map_or(0.0, |sum| sum.clamp(0.0, 1.0))
        };
        (0..self.legs().len()).map(|leg| if leg == 0 { 1.0 } else { begun(leg) }).collect()
    }

    /// Whether anyone has a trigger that can run.
    pub fn has_triggers(&self) -> bool {
        self.program().triggers().next().is_some()
    }
}

impl Program {
    pub(super) fn sum_count(&self) -> usize {
        self.sum_of_leg(self.legs.len(), 0)
    }

    /// How many sums a simulation keeps. A run always has them, since they tell how far it gets.
    pub(super) fn kept_sums(&self, are_wanted: bool) -> usize {
        if are_wanted || !self.legs.is_empty() { self.sum_count() } else { 0 }
    }

    fn sum_of_leg(&self, leg: usize, kind: usize) -> usize {
        SUMS_EACH * self.accounts.len() + SUMS_OF_A_LEG * leg + kind
    }

    /// The step that counts a use of a move or a trigger.
    pub(super) fn count_use(account: u32) -> Op {
        Op::Count((SUMS_EACH * account as usize + USES) as u32)
    }

    /// The step that counts an encounter as reached.
    pub(super) fn count_leg(&self, leg: usize) -> Op {
        Op::Count(self.sum_of_leg(leg, BEGUN) as u32)
    }

    /// Whether a sum is one of a run's, which are kept even with no breakdown.
    pub(super) fn is_of_a_leg(&self, sum: u32) -> bool {
        sum as usize >= self.sum_of_leg(0, 0)
    }

    /// The sums that count a loss of HP from a register in some encounter, or else a gain.
    #[inline]
    fn sums_of(
        &self,
        (account, index): (u32, usize),
        is_loss: bool,
        leg: i64,
    ) -> impl Iterator<Item = usize> + use<> {
        let is_own = self.sides[Side::A].members.has(index - hp(0));
        let of_leg =
            (is_loss && is_own && !self.legs.is_empty()).then(|| self.sum_of_losses(leg as usize));
        [Self::sum_of_move(account, is_loss)].into_iter().chain(of_leg)
    }

    /// The sum of a move's damage, or else of its healing.
    pub(super) fn sum_of_move(account: u32, is_loss: bool) -> usize {
        SUMS_EACH * account as usize + if is_loss { DAMAGE } else { HEALING }
    }

    /// The sum of the HP that the first side loses in an encounter.
    pub(super) fn sum_of_losses(&self, leg: usize) -> usize {
        self.sum_of_leg(leg, LOST)
    }
}

/// A step that counts, as it was seen before it was taken.
#[derive(Clone, Copy)]
pub enum Entry {
    /// Adds 1 to this sum.
    Count(u32),
    /// The account, the register of the HP, and the least and the most that it held.
    Change(u32, usize, (i64, i64)),
}

impl Entry {
    #[inline]
    pub fn of(op: &Op, path: &Path) -> Option<Self> {
        match op {
            Op::Count(sum) => Some(Self::Count(*sum)),
            Op::Assign(Assignment { account: Some(account), slot, .. }) => {
                let index = slot.register(&path.position.registers);
                Some(Self::Change(*account, index, path.range(index)))
            }
            _ => None,
        }
    }

    /// Adds it to the sums of one fight, once the step has been taken.
    #[inline]
    pub fn post(self, program: &Program, position: &Position, sums: &mut [i64]) {
        match self {
            Self::Count(sum) => sums[sum as usize] += 1,
            Self::Change(account, index, (before, _)) => {
                let loss = before - position.registers[index];
                program
                    .sums_of((account, index), loss > 0, position.registers[LEG])
                    .for_each(|at| sums[at] += loss.abs());
            }
        }
    }
}

/// The gains of one key's paths, by region, axis, sum and option.
#[derive(Default)]
pub struct Gains {
    /// The option whose paths are being followed.
    pub option: u32,
    found: IndexMap<(Region, usize, usize, u32), [f64; 2], FxBuildHasher>,
}

impl Gains {
    /// Counts a step that a path of this chance has just taken.
    pub fn post(&mut self, program: &Program, entry: Entry, path: &Path, chance: f64) {
        let (account, index, (low, high)) = match entry {
            Entry::Count(sum) => {
                return self.add((path.region, AXES - 1), sum as usize, [chance, 0.0]);
            }
            Entry::Change(account, index, before) => (account, index, before),
        };
        let (axis, after) = (path.axis_of(index).unwrap_or(AXES - 1), path.range(index));
        // Where a whole range has become one value, the loss rises with the counter.
        let (least, rise) = (low - after.0, (high - after.1) - (low - after.0));
        let first = i64::from(path.region.low[axis]);
        for is_loss in [true, false] {
            let mut region = path.region;
            match (is_loss, rise > 0) {
                (true, _) if least + rise <= 0 => continue,
                (false, _) if least >= 0 => continue,
                (true, true) => region.low[axis] += (-least).max(0) as u32,
                (false, true) => region.high[axis] -= (least + rise).max(0) as u32,
                (_, false) => {}
            }
            let (weight, slope) = (if is_loss { chance } else { -chance }, rise.min(1));
            let amount = [least - slope * first, slope].map(|term| weight * term as f64);
            program
                .sums_of((account, index), is_loss, path.position.registers[LEG])
                .for_each(|sum| self.add((region, axis), sum, amount));
        }
    }

    fn add(&mut self, (region, axis): (Region, usize), sum: usize, [base, slope]: [f64; 2]) {
        let known = self.found.entry((region, axis, sum, self.option)).or_default();
        *known = [known[0] + base, known[1] + slope];
    }

    pub fn finish(self) -> Vec<Gain> {
        let each = self.found.into_iter().map(|((region, axis, sum, option), [base, slope])| {
            Gain { region, account: sum as u32, axis, base, slope, option }
        });
        each.collect()
    }
}

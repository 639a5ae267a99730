//! Makes positions equal when nothing that can yet happen tells them apart.

use std::ops::Range;

use super::hoards::Hoard;
use super::position::{Position, Stage};
use super::program::{Holds, Program};
use super::register::{self, ROUND};
use super::summary::{Sight, Usage};
use super::twins;
use crate::MAX_VALUE;

/// A stat with fewer values than this costs less as part of a key than as a counter.
const FEWEST_COUNTED: i64 = 24;

#[derive(Clone, Debug)]
pub struct Folding {
    pub usages: Vec<Usage>,
    /// The registers of which less than all is seen.
    partly_seen: Vec<(usize, Sight)>,
    /// The rows whose copies differ in nothing but HP, and are treated alike.
    pub twins: Vec<Range<usize>>,
    pub hoards: Vec<Hoard>,
}

impl Folding {
    pub fn new(program: &Program, start: &Position) -> Self {
        let usages = program.usages();
        let stats = register::hp(program.fighters.len())..usages.len();
        let hoards = stats.clone().filter_map(|index| Hoard::new(program, index, &usages[index]));
        let is_partly_seen = |&index: &usize| match usages[index].sight {
            Sight::All => false,
            Sight::Nothing => true,
            // What can come back down must be known however high it goes, and so must what goes
            // round in a cycle until it stops at a Max.
            Sight::UpTo { period, .. } => {
                usages[index].shifts.low >= 0.0
                    && (period == 1 || program.registers[index].max.is_none())
            }
        };
        let partly_seen = [ROUND].into_iter().chain(stats).filter(is_partly_seen);
        Self {
            twins: twins::find(program, start, &usages),
            partly_seen: partly_seen.map(|index| (index, usages[index].sight)).collect(),
            hoards: hoards.collect(),
            usages,
        }
    }

    /// Whether folding leaves a register as it is, for a fighter who stands.
    pub fn keeps(&self, program: &Program, index: usize) -> bool {
        self.partly_seen.iter().all(|&(other, _)| other != index)
            && !program.liveness().follows(index)
    }

    /// The registers that can be a lattice's counters, those with the most values last. Beside HP,
    /// they are the stats that are only added to and taken from, and compared with constants.
    pub fn counters(&self, program: &Program, sorts_twins: bool) -> Vec<usize> {
        let values = |index: usize| {
            program.registers[index].max.map(|max| max - program.registers[index].min)
        };
        let is_counter = |&index: &usize| match program.registers[index].holds {
            Holds::Hp(fighter) => {
                !sorts_twins || !self.twins.iter().any(|row| row.contains(&fighter))
            }
            _ => {
                let register = &program.registers[index];
                values(index).is_some_and(|values| values >= FEWEST_COUNTED)
                    && (register.min >= 0 && register.max <= Some(MAX_VALUE.into()))
                    && matches!(self.usages[index].sight, Sight::UpTo { period: 1, .. })
                    && self.hoards.iter().all(|hoard| hoard.index != index)
                    && self.keeps(program, index)
            }
        };
        let mut counters: Vec<_> =
            (register::hp(0)..program.registers.len()).filter(is_counter).collect();
        // HP takes nearly all its values, where a stat that is spent in steps takes few.
        counters.sort_by_key(|&index| {
            (matches!(program.registers[index].holds, Holds::Hp(_)), values(index))
        });
        counters
    }

    pub fn fold(&self, program: &Program, position: &mut Position) {
        self.forget(program, position);
        if position.stage != Stage::Running {
            self.twins.iter().for_each(|row| twins::sort(program, row, position));
        }
    }

    /// Folds, but leaves each twin in its own place.
    pub fn forget(&self, program: &Program, position: &mut Position) {
        if position.end().is_some() {
            let stats = register::hp(program.fighters.len())..position.registers.len();
            return stats
                .filter(|index| !program.scoring.kept.contains(index))
                .for_each(|index| position.registers[index] = 0);
        }
        let registers = &mut position.registers;
        for &(index, sight) in &self.partly_seen {
            registers[index] = match sight {
                Sight::UpTo { horizon, period } if registers[index] > horizon => {
                    let base = horizon.max(program.registers[index].min - 1) + 1;
                    base + (registers[index] - base).rem_euclid(period)
                }
                Sight::Nothing => program.registers[index].start,
                _ => continue,
            };
        }
        program.liveness().clear_stats(program, position);
        if position.stage != Stage::Pick || position.reaction.is_some() {
            return;
        }
        for fighter in (program.gone(position) - program.code.traits.lingering).iter() {
            let own = program.fighters[fighter].registers.clone();
            position.cuts.retain(|(index, _)| !own.contains(index));
            own.for_each(|index| position.registers[index] = program.registers[index].start);
        }
        for (uses, (wait, _)) in program.moves().filter_map(|one| one.uses.zip(one.cooldown)) {
            position.registers[wait] *= i64::from(position.registers[uses] > 0);
        }
    }
}

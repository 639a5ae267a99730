//! Chooses the stats that a lattice's axes count.
//!
//! A fight may have more of them than there are axes. But fighters who are hurt one after another,
//! as those of a bench are, can share an axis: each hands it on as it falls.

use battle_solve::lattice::AXES;
use battle_solve::sampling::{CutOff, Luck};
use rustc_hash::FxHashSet;

use super::Encounter;
use super::group::{Group, MAX_FIGHTERS};
use super::op::Op;
use super::path::Axes;
use super::position::Position;
use super::program::Holds;

/// How many fights show which stats vary together, and how far each is followed.
const SAMPLED_FIGHTS: u64 = 24;
const CUT_OFF: CutOff = CutOff { levels: 300, work: 1_000_000 };

/// For each axis, the registers that take turns on it.
#[derive(Clone, Debug, Default)]
pub struct Relays(pub [Vec<u32>; AXES]);

impl Relays {
    /// Each axis counts the first of its fighters who has not fallen, or else the last.
    pub fn at(&self, position: &Position) -> Axes {
        self.0.each_ref().map(|relay| {
            let current = relay.iter().find(|&&index| position.registers[index as usize] > 0);
            current.or(relay.last()).copied()
        })
    }
}

/// What sampled fights show of one register.
#[derive(Clone, Default)]
struct Seen {
    values: FxHashSet<i64>,
    /// The others that were neither at their start nor at 0 at some time when it was not either.
    varies_with: Group,
    /// At how many picks it was above 0.
    lifetime: u32,
}

impl Encounter {
    /// `counters` are the registers that can be counted, those with the most values last.
    pub(super) fn relays(&self, counters: &[usize]) -> Relays {
        let relays = match counters.len() {
            ..=AXES => counters.iter().map(|&index| vec![index as u32]).collect(),
            _ => self.shared_axes(counters),
        };
        let mut axes = Relays::default();
        axes.0.iter_mut().rev().zip(relays.into_iter().rev()).for_each(|(axis, own)| *axis = own);
        axes
    }

    fn shared_axes(&self, counters: &[usize]) -> Vec<Vec<u32>> {
        let program = self.program();
        let has_range = |index: &usize| program.registers[*index].max > Some(1);
        let counters: Vec<_> =
            counters.iter().copied().rev().filter(has_range).take(MAX_FIGHTERS).collect();
        let seen = self.sample_counters(&counters);
        let is_raised = |index: usize| {
            let raises = |op: &Op| matches!(op, Op::Assign(one) if one.revives && one.slot.registers.contains(&index));
            program.code.ops.iter().any(raises)
        };
        let hands_on: Vec<_> = counters
            .iter()
            .map(|&it| matches!(program.registers[it].holds, Holds::Hp(_)) && !is_raised(it))
            .collect();

        // One who is back for a later encounter would take the axis from one who is still there.
        let is_renewed =
            |at: usize| program.legs.len() > 1 && program.renewed().any(|it| it == counters[at]);
        let mut by_variety: Vec<_> = (0..counters.len()).collect();
        by_variety.sort_by_key(|&at| std::cmp::Reverse(seen[at].values.len()));
        let mut relays = Vec::<Vec<usize>>::new();
        for at in by_variety {
            let can_follow = |&other: &usize| {
                hands_on[at]
                    && hands_on[other]
                    && !seen[at].varies_with.has(other)
                    && is_renewed(at) == is_renewed(other)
            };
            let is_full = relays.len() == AXES;
            match relays.iter_mut().find(|relay| relay.iter().all(can_follow)) {
                Some(relay) => relay.push(at),
                None => relays.extend((!is_full).then(|| vec![at])),
            }
        }
        let in_turn = |mut relay: Vec<usize>| {
            relay.sort_by_key(|&at| seen[at].lifetime);
            relay.into_iter().map(|at| counters[at] as u32).collect()
        };
        relays.into_iter().rev().map(in_turn).collect()
    }

    fn sample_counters(&self, counters: &[usize]) -> Vec<Seen> {
        let (mut seen, start) = (vec![Seen::default(); counters.len()], &self.opening().registers);
        let mut playthrough = self.playthrough();
        for fight in (0..SAMPLED_FIGHTS).filter(|_| !counters.is_empty()) {
            // A fault is for the solver to report.
            let _ = playthrough.watch(Luck::new(0, fight), CUT_OFF, &mut |position| {
                let value = |at: usize| position.registers[counters[at]];
                let varies = |&at: &usize| ![0, start[counters[at]]].contains(&value(at));
                let varying: Group = (0..counters.len()).filter(varies).collect();
                for (at, seen) in seen.iter_mut().enumerate() {
                    seen.values.insert(value(at));
                    seen.lifetime += u32::from(value(at) > 0);
                    if varying.has(at) {
                        seen.varies_with = seen.varies_with | varying;
                    }
                }
            });
        }
        seen
    }
}

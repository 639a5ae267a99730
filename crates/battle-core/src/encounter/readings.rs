//! Merges the values of a roll that nothing tells apart. A d20 then forks into a miss, a hit and a crit.

use battle_formula::{Spread, Value};
use battle_solve::{Chance, Meter};
use smallvec::SmallVec;

use super::op::{Op, Test};
use super::path::Path;
use super::program::Program;

/// How many different readings a value is compared with.
const LATEST: usize = 8;

/// What each formula that reads a local makes of one of its values.
type Reading<'p, C> = SmallVec<[Spread<'p, C>; 2]>;

impl Program {
    /// `path` is about to give the local each value of the spread.
    pub(super) fn merge_read_alike<C: Chance>(
        &self,
        (path, local): (&Path, usize),
        spread: &mut Spread<'_, C>,
        meter: &Meter,
    ) {
        let (mut probe, mut merged, mut readings) =
            (path.clone(), Vec::<(Value, C)>::new(), Vec::new());
        for (value, chance) in spread.iter() {
            let mut reading = Reading::<C>::new();
            probe.assign_local(local, *value);
            if self.read((&mut probe, local), path.position.step + 1, &mut reading, meter).is_none()
            {
                return;
            }
            match merged
                .iter_mut()
                .zip(&readings)
                .rev()
                .take(LATEST)
                .find(|(_, known)| **known == reading)
            {
                Some(((_, sum), _)) => sum.add(chance),
                None => {
                    merged.push((*value, chance.clone()));
                    readings.push(reading);
                }
            }
        }
        *spread = merged.into();
    }

    /// Adds what the steps from this one on make of a local. `None` if any reads it after a change.
    fn read<'p, C: Chance>(
        &'p self,
        (probe, local): (&mut Path, usize),
        step: u32,
        reading: &mut Reading<'p, C>,
        meter: &Meter,
    ) -> Option<()> {
        let is_read_from = |step| self.liveness().may_read(&probe.position, step, local);
        match &self.code.ops[step as usize] {
            _ if !is_read_from(step) => {}
            Op::Assign(one) if !is_read_from(step + 1) => {
                reading.push(probe.spread(&one.formula, meter).ok()?)
            }
            &Op::JumpIf(Test::Holds(ref test) | Test::Lands(_, ref test), wanted, to)
                if self.code.at(to) > step =>
            {
                let truths = probe.spread::<C>(test, meter).ok()?;
                let may = |jumps: bool| {
                    truths.iter().any(|(truth, _)| (truth.is_true() == wanted) == jumps)
                };
                let ways = [may(false).then_some(step + 1), may(true).then_some(self.code.at(to))];
                reading.push(truths);
                ways.into_iter()
                    .flatten()
                    .try_for_each(|next| self.read((probe, local), next, reading, meter))?;
            }
            _ => return None,
        }
        Some(())
    }
}

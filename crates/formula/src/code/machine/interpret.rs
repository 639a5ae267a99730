//! Formulas that have no code, worked out lane by lane.

use std::cell::Cell;

use battle_solve::cost;
use rustc_hash::FxHashMap;

use super::{Lanes, Word};
use crate::code::instruction::RECALLED_READS;
use crate::code::{Code, FUEL_WORK, Interpreted, Operand, Slot};
use crate::{Number, Registers, Value};

/// The work of one formula, beside that of its dice.
const WORK: u64 = 4 * cost::SETUP;

/// The most values that are remembered.
const MOST_RECALLED: usize = 1 << 14;

/// The fractions that formulas have come to, by their index and what they read.
pub type Memory = FxHashMap<(u32, [i64; RECALLED_READS]), [i64; 2]>;

impl<T: Word, const N: usize> Lanes<T, N> {
    /// `None` if a lane has to give up.
    #[inline(never)]
    pub(super) fn interpret(&mut self, code: &Code, to: [Slot; 2], index: u32) -> Option<()> {
        let formula = &code.interpreted[index as usize];
        self.crowd.running.make_list();
        for at in 0..self.crowd.running.count() {
            let lane = usize::from(self.crowd.running.list()[at]);
            let key = formula.reads.map(|reads| (index, reads.map(|slot| self.get(slot, lane))));
            let fuel = Cell::new(self.get(code.fuel, lane) * FUEL_WORK as i64 - WORK as i64);
            let value = match key.and_then(|key| self.memory.get(&key)) {
                Some(&known) => known,
                None => {
                    let value = self.value(formula, lane, &fuel)?;
                    let has_room = self.memory.len() < MOST_RECALLED;
                    self.memory.extend(key.filter(|_| has_room).map(|key| (key, value)));
                    value
                }
            };
            self.set(
                code.fuel,
                lane,
                Some(fuel.get()).filter(|&left| left >= 0)? / FUEL_WORK as i64,
            )?;
            self.set(to[0], lane, value[0])?;
            self.set(to[1], lane, value[1])?;
        }
        Some(())
    }

    fn value(
        &mut self,
        Interpreted { node, locals, .. }: &Interpreted,
        lane: usize,
        fuel: &Cell<i64>,
    ) -> Option<[i64; 2]> {
        let cells = &self.cells;
        let view = View { slot: &|slot| cells.of(slot)[lane].into(), locals, fuel };
        match self.luck.draw(lane, true, |luck| node.draw(&view, luck)).ok()? {
            Value::Text(text) if node.text().is_some() => Some([text.into(), 1]),
            value => {
                let (top, bottom) = value.number().ok()?.parts();
                Some([top.try_into().ok()?, bottom.try_into().ok()?])
            }
        }
    }
}

struct View<'a> {
    slot: &'a dyn Fn(Slot) -> i64,
    locals: &'a [Operand],
    /// In steps of work.
    fuel: &'a Cell<i64>,
}

impl Registers for View<'_> {
    fn register(&self, index: usize) -> i64 {
        (self.slot)(index as Slot)
    }

    fn local(&self, index: usize) -> Value {
        let Some(local) = self.locals.get(index) else { return Value::whole(0) };
        let [top, bottom] = [local.top, local.bottom].map(self.slot);
        match local.is_text {
            true => Value::Text(top as u32),
            false => {
                Value::Number(Number::fraction(top.into(), bottom.into()).unwrap_or(Number::ZERO))
            }
        }
    }

    fn spend(&self, steps: u64) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub_unsigned(steps));
        self.fuel.get() >= 0
    }
}

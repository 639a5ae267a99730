//! Code that rolls the order of turns.

use battle_formula::code::Slot;

use super::Lowering;
use crate::encounter::register::FOE;
use crate::encounter::simulate::rolls::{first_initiative, sure_order};
use crate::encounter::simulate::sprint::Host;

impl Lowering<'_> {
    pub fn initiative(&mut self) {
        let program = self.program;
        self.assembler.host(Host::TurnTo(self.slots.laps, 0, first_initiative()));
        if let Some(order) = sure_order(program) {
            return self.assembler.host(Host::Order(order));
        }
        let sizes = [self.sets.words(), 2 * program.rows.len(), 1];
        let [present, rolls, entrant] = sizes.map(|size| self.assembler.slots(size));
        self.assembler.host(Host::Present(present));
        for (&copies, row) in program.rows.iter().zip(0..) {
            let (absent, roll) = (self.assembler.label(), rolls + 2 * row as Slot);
            self.unless_anyone(copies, present, absent);
            // An index that cannot occur repeats a neighbour.
            let mut cases = Vec::new();
            for copy in copies.iter() {
                let formula = program.fighters[copy].initiative.as_ref();
                cases.resize(copy + 1, formula.map(|formula| &formula.node));
                if formula.is_some_and(|formula| formula.mentions(FOE)) {
                    self.face(copy);
                }
            }
            if cases.iter().any(|case| *case != cases[0]) {
                self.first_standing(entrant, copies, present);
            }
            self.assembler.by_case(entrant, &cases, |assembler, case| {
                let place = assembler.constant(-i64::from(row));
                let value = match case {
                    Some(node) => assembler.value(node),
                    None => assembler.whole(place),
                };
                let value = assembler.number(value);
                assembler.host(Host::Float([roll, value.top, value.bottom]));
                assembler.release();
            });
            self.assembler.host(Host::Lot(roll + 1));
            self.assembler.place(absent);
        }
        self.assembler.host(Host::LineUp([present, rolls]));
    }
}

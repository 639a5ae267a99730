//! Code for changes to stats.

use battle_formula::code::{HUGE, Slot};

use super::Lowering;
use crate::encounter::op::{self, Assignment, Cause};
use crate::encounter::program::Holds;
use crate::encounter::register::DEALT;
use crate::encounter::simulate::sprint::{Change, Host};

impl Lowering<'_> {
    pub fn assign(&mut self, one: &Assignment) {
        let (program, assembler) = (self.program, &mut self.assembler);
        let value = assembler.value(&one.formula.node);
        let index = one.slot.registers[0];
        let bounds =
            |at: usize| [program.registers[at].min, program.registers[at].max.unwrap_or(HUGE)];
        let (whose, is_hp) = match program.registers[index].holds {
            Holds::Hp(fighter) => (Some(fighter), true),
            Holds::InReserve(fighter) => (Some(fighter), false),
            _ => (None, false),
        };
        let is_plain = whose.is_none() && one.slot.by.is_none();
        let (amount, sign) = match one.change {
            _ if program.holds_text(one) => (value.top, 1),
            op::Change::Subtract if !is_plain && assembler.known(value.bottom) == Some(1) => {
                (assembler.floor(value), -1)
            }
            op::Change::Subtract => {
                let opposite = assembler.negated(value);
                (assembler.floor(opposite), 1)
            }
            _ => (assembler.floor(value), 1),
        };
        let (zero, is_kept) = (assembler.constant(0), one.change != op::Change::Set);
        if is_plain {
            let base = if is_kept { index as Slot } else { zero };
            assembler.store(index as Slot, [base, amount], bounds(index));
            return self.totals.refresh(index, assembler);
        }
        let (by, unchanged) = (one.slot.by.map(|by| by as Slot), assembler.label());
        let loss = if one.cause == Cause::Strike(true) { DEALT as Slot } else { self.spare };
        assembler.host(Host::Assign(Box::new(Change {
            registers: one.slot.registers.iter().map(|&at| (at as Slot, bounds(at))).collect(),
            by: by.unwrap_or(zero),
            amount,
            factors: [is_kept.into(), sign],
            spares_fallen: is_hp && !one.revives,
            loss,
            unchanged: whose.map(|_| unchanged),
        })));
        if let Some(whose) = whose {
            let fighter = by.unwrap_or_else(|| assembler.constant(whose as i64));
            assembler.host(Host::Restate(fighter));
            assembler.put(self.slots.stirred, 1);
            assembler.place(unchanged);
            let account = one.account.filter(|_| self.form.keeps_sums);
            account
                .into_iter()
                .for_each(|account| assembler.host(Host::Post { account, fighter, loss }));
        }
        self.totals.refresh_slot(&one.slot, assembler);
    }
}

//! Code for changes to stats.

use battle_formula::code::{HUGE, Operator, Relation, Slot};

use super::Lowering;
use super::sets::Whoever;
use crate::Side;
use crate::encounter::op::{Assignment, Cause, Change};
use crate::encounter::program::{Holds, Program};
use crate::encounter::register::{DEALT, LEG};

/// Which ways an assignment can move a register.
#[derive(Clone, Copy)]
struct Drift {
    may_rise: bool,
    may_fall: bool,
}

impl Lowering<'_> {
    pub fn assign(&mut self, one: &Assignment) {
        let (program, registers) = (self.program, &one.slot.registers);
        let (amount, is_taken) = self.amount(one);
        let (zero, drift) = (self.assembler.constant(0), self.drift(one));
        let (slots, index) = (
            Vec::from_iter(registers.iter().map(|&at| at as Slot)),
            one.slot.by.map_or(zero, |by| by as Slot),
        );
        let holds = program.registers[registers[0]].holds;
        let is_hp = matches!(holds, Holds::Hp(_));
        let old = if one.change != Change::Set || is_hp {
            self.assembler.load(slots.clone(), index)
        } else {
            zero
        };
        let base = if one.change == Change::Set { zero } else { old };
        let mut new = match one.change {
            Change::Set if self.is_in_bounds(one) => amount,
            _ => self.kept_in_bounds((registers, index), [base, amount], is_taken, drift),
        };
        if is_hp && drift.may_rise && !one.revives {
            new = self.assembler.select(old, [new, zero]);
        }
        let whose = |&at: &usize| match program.registers[at].holds {
            Holds::Hp(fighter) | Holds::InReserve(fighter) => Some(fighter),
            _ => None,
        };
        let Some(first) = whose(&registers[0]) else {
            return match one.slot.by {
                Some(_) => self.assembler.save(slots, index, new),
                None => self.assembler.hand_over(slots[0], new),
            };
        };
        let whoever = match one.slot.by {
            Some(_) => (index, registers.iter().filter_map(whose).collect()),
            None => self.certainly(first),
        };
        let (account, is_noted) =
            (one.account.filter(|_| self.form.keeps_sums), one.cause == Cause::Strike(true));
        if account.is_some() || is_noted {
            let loss = self.assembler.operate(Operator::Subtract, old, new);
            self.assembler.copy(if is_noted { DEALT as Slot } else { loss }, loss);
            account.into_iter().for_each(|account| self.post(account, whoever, loss, drift));
        }
        let unchanged = self.assembler.label();
        let may_revive = is_hp && drift.may_rise && one.revives;
        // It is found before the old value is gone.
        let least = match may_revive {
            true if drift.may_fall || slots.contains(&old) => {
                self.assembler.operate(Operator::Min, old, new)
            }
            true => old,
            false => new,
        };
        self.assembler.save(slots, index, new);
        if !is_hp {
            self.note(&self.layout.benched, whoever, new);
            self.rebench(whoever.1);
            self.stir();
        } else if may_revive || drift.may_fall {
            self.assembler.jump_on_constant(Relation::Equal, (least, 0), false, unchanged);
            if may_revive {
                self.note(&self.layout.alive, whoever, new);
                self.restate(whoever.1);
            } else {
                self.fall(whoever);
            }
            if drift.may_fall {
                self.stir();
            }
        }
        self.assembler.place(unchanged);
    }

    /// The whole number that is set or added, or else with the flag, taken.
    fn amount(&mut self, one: &Assignment) -> (Slot, bool) {
        let value = self.assembler.value(&one.formula.node);
        match one.change {
            _ if self.program.holds_text(one) => (value.top, false),
            Change::Subtract if self.assembler.known(value.bottom) != Some(1) => {
                let opposite = self.assembler.negated(value);
                (self.assembler.floor(opposite), false)
            }
            change => (self.assembler.floor(value), change == Change::Subtract),
        }
    }

    fn drift(&self, one: &Assignment) -> Drift {
        let amount = one.formula.node.bounds(&self.assembler.bounds, &[]);
        let (is_above, is_below) = (amount.high > 0.0, amount.low < 0.0);
        // A value that starts out of its bounds is brought within them, and 0 HP may be below them.
        let may_stray =
            one.slot.registers.iter().map(|&at| &self.program.registers[at]).any(|it| {
                let least =
                    if matches!(it.holds, Holds::Hp(_)) { 0 } else { it.start.min(it.fresh) };
                least < it.min || it.max.is_some_and(|max| it.start.max(it.fresh) > max)
            });
        let [may_rise, may_fall] = match one.change {
            _ if may_stray => [true; 2],
            Change::Set => [true; 2],
            Change::Add => [is_above, is_below],
            Change::Subtract => [is_below, is_above],
        };
        Drift { may_rise, may_fall }
    }

    /// Whether it sets one plain register to what is sure to be within its bounds.
    fn is_in_bounds(&self, one: &Assignment) -> bool {
        let value = one.formula.node.bounds(&self.assembler.bounds, &[]);
        let it = &self.program.registers[one.slot.registers[0]];
        one.slot.by.is_none()
            && matches!(it.holds, Holds::Number | Holds::Counter)
            && value.low >= it.min as f64
            && value.high <= it.max.unwrap_or(HUGE / 2) as f64
    }

    /// A sum or a difference, kept within the bounds of the register that an index finds.
    fn kept_in_bounds(
        &mut self,
        (registers, index): (&[usize], Slot),
        terms: [Slot; 2],
        is_taken: bool,
        drift: Drift,
    ) -> Slot {
        let each = registers.iter().map(|&at| &self.program.registers[at]);
        let (lows, highs): (Vec<_>, Vec<_>) =
            each.map(|it| (it.min, it.max.unwrap_or(HUGE))).unzip();
        let loosest = [lows.iter().min(), highs.iter().max()].map(|it| it.copied().unwrap_or(0));
        let mut value = self.assembler.bounded(terms, is_taken, loosest);
        for (bounds, operator, may_pass) in
            [(highs, Operator::Min, drift.may_rise), (lows, Operator::Max, drift.may_fall)]
        {
            if may_pass && bounds.iter().any(|&bound| bound != bounds[0]) {
                let bound = self.assembler.entry(bounds, index);
                value = self.assembler.operate(operator, value, bound);
            }
        }
        value
    }

    /// Adds to the breakdown the HP that someone has lost.
    fn post(&mut self, account: u32, (index, among): Whoever, loss: Slot, drift: Drift) {
        let (program, zero) = (self.program, self.assembler.constant(0));
        let damage =
            if drift.may_rise { self.assembler.operate(Operator::Max, loss, zero) } else { loss };
        if drift.may_rise {
            let healing = self.assembler.operate(Operator::Subtract, damage, loss);
            self.assembler.total(Program::sum_of_move(account, false), healing);
        }
        if !drift.may_fall {
            return;
        }
        self.assembler.total(Program::sum_of_move(account, true), damage);
        let own = among & program.sides[Side::A].members;
        if !program.legs.is_empty() && !own.is_empty() {
            let marks = (0..program.fighters.len()).map(|it| (own == among || own.has(it)).into());
            let is_own = self.assembler.entry(marks, index);
            let lost = self.assembler.select(is_own, [damage, zero]);
            let legs = Vec::from_iter(0..program.legs.len());
            self.assembler.by_case(LEG as Slot, &legs, |assembler, &leg| {
                assembler.total(program.sum_of_losses(leg), lost)
            });
        }
    }
}

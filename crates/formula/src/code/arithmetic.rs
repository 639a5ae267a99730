//! Code for the operators. Fractions are not reduced, and most have a bottom known beforehand, so
//! whole numbers cost one instruction an operator.

use super::{Assembler, Instruction, Operand, Slot, Test};
use crate::{Binary, Unary, Value};

impl<H> Assembler<H> {
    /// The whole number in a slot.
    pub fn whole(&mut self, top: Slot) -> Operand {
        Operand { top, bottom: self.constant(1), is_text: false }
    }

    /// Has the lanes that come here give up.
    pub fn give_up(&mut self) -> Operand {
        self.add(Instruction::GiveUp);
        let zero = self.constant(0);
        self.whole(zero)
    }

    pub(super) fn literal(&mut self, value: Value) -> Option<Operand> {
        let (top, bottom) = match value {
            Value::Number(number) => number.parts(),
            Value::Text(text) => (text.into(), 1),
        };
        let [top, bottom] =
            [top.try_into().ok()?, bottom.try_into().ok()?].map(|it| self.constant(it));
        Some(Operand { top, bottom, is_text: matches!(value, Value::Text(_)) })
    }

    /// The same value, where a number belongs.
    pub fn number(&mut self, value: Operand) -> Operand {
        if value.is_text { self.give_up() } else { value }
    }

    /// A number rounded down.
    pub fn floor(&mut self, value: Operand) -> Slot {
        let Operand { top, bottom, .. } = self.number(value);
        match self.known(bottom) {
            Some(1) => top,
            _ => self.folded([top, bottom], i64::checked_div_euclid, Instruction::Divide),
        }
    }

    /// A number with its sign turned.
    pub fn negated(&mut self, value: Operand) -> Operand {
        let (value, zero) = (self.number(value), self.constant(0));
        Operand { top: self.minus(zero, value.top), ..value }
    }

    /// The difference of two whole numbers.
    pub fn minus(&mut self, a: Slot, b: Slot) -> Slot {
        self.folded([a, b], i64::checked_sub, Instruction::Subtract)
    }

    fn folded(
        &mut self,
        [a, b]: [Slot; 2],
        fold: fn(i64, i64) -> Option<i64>,
        instruction: fn([Slot; 3]) -> Instruction<H>,
    ) -> Slot {
        match self.known(a).zip(self.known(b)).and_then(|(a, b)| fold(a, b)) {
            Some(value) => self.constant(value),
            None => self.result(|to| instruction([to, a, b])),
        }
    }

    fn times(&mut self, a: Slot, b: Slot) -> Slot {
        match [a, b].map(|slot| self.known(slot)) {
            [Some(1), _] => b,
            [_, Some(1)] => a,
            [Some(_), None] => self.times(b, a),
            _ => self.folded([a, b], i64::checked_mul, Instruction::Multiply),
        }
    }

    /// The tops of two numbers over one bottom.
    pub(super) fn tops(&mut self, a: Operand, b: Operand) -> [Slot; 2] {
        let [a, b] = [self.number(a), self.number(b)];
        match a.bottom == b.bottom {
            true => [a.top, b.top],
            false => [self.times(a.top, b.bottom), self.times(b.top, a.bottom)],
        }
    }

    pub(super) fn unary(&mut self, operator: Unary, value: Operand) -> Operand {
        let (x, zero) = (self.number(value), self.constant(0));
        let top = match operator {
            Unary::Negate => return self.negated(x),
            Unary::Percent => {
                let hundred = self.constant(100);
                return Operand { bottom: self.times(x.bottom, hundred), ..x };
            }
            Unary::Abs => {
                let opposite = self.negated(x);
                return self.binary(Binary::Max, x, opposite);
            }
            Unary::Not => self.holds(self.equal(x.top, zero), true),
            _ if self.known(x.bottom) == Some(1) => x.top,
            Unary::Floor => self.floor(x),
            Unary::Ceil => {
                let opposite = self.negated(x);
                let floor = self.floor(opposite);
                self.minus(zero, floor)
            }
            Unary::Round => {
                let half = Operand { top: self.constant(1), bottom: self.constant(2), ..x };
                let size = self.unary(Unary::Abs, x);
                let raised = self.binary(Binary::Add, size, half);
                let up = self.floor(raised);
                let down = self.minus(zero, up);
                let is_negative = self.holds(self.less(x.top, zero), true);
                self.result(|to| Instruction::Select([to, is_negative, down, up]))
            }
        };
        self.whole(top)
    }

    pub(super) fn binary(&mut self, operator: Binary, a: Operand, b: Operand) -> Operand {
        match operator {
            Binary::Add if self.known(a.top) == Some(0) && !a.is_text => self.number(b),
            // Only a constant on the right is read as one.
            Binary::Add | Binary::Min | Binary::Max
                if self.known(a.top).is_some() && self.known(b.top).is_none() =>
            {
                self.binary(operator, b, a)
            }
            Binary::Add => self.over_one_bottom(a, b, Instruction::Add),
            Binary::Subtract => self.over_one_bottom(a, b, Instruction::Subtract),
            Binary::Min => self.over_one_bottom(a, b, Instruction::Min),
            Binary::Max => self.over_one_bottom(a, b, Instruction::Max),
            Binary::Multiply => {
                let [a, b] = [self.number(a), self.number(b)];
                Operand {
                    top: self.times(a.top, b.top),
                    bottom: self.times(a.bottom, b.bottom),
                    ..a
                }
            }
            Binary::Divide => self.quotient(a, b),
            Binary::Mod => {
                let quotient = self.quotient(a, b);
                let times = self.floor(quotient);
                let taken = Operand { top: self.times(times, b.top), ..b };
                self.binary(Binary::Subtract, a, taken)
            }
            Binary::Power => self.give_up(),
            Binary::Equal | Binary::Unequal if a.is_text || b.is_text => {
                let is_same = match a.is_text == b.is_text {
                    true => self.result(|to| Instruction::SameText([to, a.top, b.top])),
                    false => self.constant(0),
                };
                let is_same = self.whole(is_same);
                if operator == Binary::Equal { is_same } else { self.unary(Unary::Not, is_same) }
            }
            Binary::Equal
            | Binary::Unequal
            | Binary::Less
            | Binary::Greater
            | Binary::AtMost
            | Binary::AtLeast => {
                let (test, wanted) = self.comparison(operator, [a, b]);
                let holds = self.holds(test, wanted);
                self.whole(holds)
            }
        }
    }

    /// The test for a comparison of numbers, and the way in which it comes out if that holds.
    pub(super) fn comparison(&mut self, operator: Binary, [a, b]: [Operand; 2]) -> (Test, bool) {
        let [a, b] = self.tops(a, b);
        let test = match operator {
            Binary::Equal | Binary::Unequal => self.equal(a, b),
            Binary::Less | Binary::AtLeast => self.less(a, b),
            _ => self.less(b, a),
        };
        (test, matches!(operator, Binary::Equal | Binary::Less | Binary::Greater))
    }

    pub(super) fn less(&self, a: Slot, b: Slot) -> Test {
        match [a, b].map(|slot| self.known(slot)) {
            [_, Some(edge)] => Test::Within(a, i64::MIN, edge.abs_diff(i64::MIN)),
            [Some(edge), _] => Test::Within(b, edge.wrapping_add(1), edge.abs_diff(i64::MAX)),
            [None, None] => Test::Less(a, b),
        }
    }

    pub(super) fn equal(&self, a: Slot, b: Slot) -> Test {
        match [a, b].map(|slot| self.known(slot)) {
            [_, Some(value)] => Test::Within(a, value, 1),
            [Some(value), _] => Test::Within(b, value, 1),
            [None, None] => Test::Equal(a, b),
        }
    }

    fn holds(&mut self, test: Test, wanted: bool) -> Slot {
        self.result(|to| Instruction::Holds(to, test, wanted))
    }

    fn over_one_bottom(
        &mut self,
        a: Operand,
        b: Operand,
        instruction: fn([Slot; 3]) -> Instruction<H>,
    ) -> Operand {
        let [first, second] = self.tops(a, b);
        let bottom = if a.bottom == b.bottom { a.bottom } else { self.times(a.bottom, b.bottom) };
        Operand { top: self.result(|to| instruction([to, first, second])), bottom, is_text: false }
    }

    fn quotient(&mut self, a: Operand, b: Operand) -> Operand {
        let [above, below] = self.tops(a, b);
        if self.known(below).is_some_and(|below| below > 0) {
            return Operand { top: above, bottom: below, is_text: false };
        }
        let bottom = self.temporary();
        let top = self.result(|top| Instruction::Signed([top, bottom, above, below]));
        Operand { top, bottom, is_text: false }
    }
}

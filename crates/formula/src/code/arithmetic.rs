//! Code for the operators. Fractions are not reduced, and most have a bottom known beforehand, so
//! whole numbers cost one instruction an operator.

use battle_solve::fraction::gcd;

use super::{Assembler, Instruction, Operand, Operator, Relation, Slot};
use crate::{Binary, Unary, Value};

impl Assembler {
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
        self.operate(Operator::Divide, top, bottom)
    }

    /// A number with its sign turned.
    pub fn negated(&mut self, value: Operand) -> Operand {
        let (value, zero) = (self.number(value), self.constant(0));
        Operand { top: self.minus(zero, value.top), ..value }
    }

    fn minus(&mut self, a: Slot, b: Slot) -> Slot {
        self.operate(Operator::Subtract, a, b)
    }

    fn times(&mut self, a: Slot, b: Slot) -> Slot {
        self.operate(Operator::Multiply, a, b)
    }

    /// What each of two numbers must be multiplied by, above and below, to have one bottom.
    fn factors(&mut self, a: Operand, b: Operand) -> [Slot; 2] {
        match [a, b].map(|it| self.known(it.bottom)) {
            [Some(a), Some(b)] => {
                [b, a].map(|it| self.constant(it / gcd(a as u64, b as u64) as i64))
            }
            _ if a.bottom == b.bottom => [self.constant(1); 2],
            _ => [b.bottom, a.bottom],
        }
    }

    /// The tops of two numbers over one bottom.
    pub(super) fn tops(&mut self, a: Operand, b: Operand) -> [Slot; 2] {
        let [a, b] = [self.number(a), self.number(b)];
        let factors = self.factors(a, b);
        [self.times(a.top, factors[0]), self.times(b.top, factors[1])]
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
            Unary::Not => self.holds(Relation::Equal, [x.top, zero], true),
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
                let is_negative = self.holds(Relation::Less, [x.top, zero], true);
                self.select(is_negative, [down, up])
            }
        };
        self.whole(top)
    }

    pub(super) fn binary(&mut self, operator: Binary, a: Operand, b: Operand) -> Operand {
        match operator {
            Binary::Add => self.over_one_bottom(a, b, Operator::Add),
            Binary::Subtract => self.over_one_bottom(a, b, Operator::Subtract),
            Binary::Min => self.over_one_bottom(a, b, Operator::Min),
            Binary::Max => self.over_one_bottom(a, b, Operator::Max),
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
                    true => self.operate(Operator::SameText, a.top, b.top),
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
                let ((relation, wanted), tops) = (relation_of(operator), self.tops(a, b));
                let holds = self.holds(relation, tops, wanted);
                self.whole(holds)
            }
        }
    }

    fn over_one_bottom(&mut self, a: Operand, b: Operand, operator: Operator) -> Operand {
        let ([first, second], [factor, _]) = (self.tops(a, b), self.factors(a, b));
        let bottom = self.times(a.bottom, factor);
        Operand { top: self.operate(operator, first, second), bottom, is_text: false }
    }

    fn quotient(&mut self, a: Operand, b: Operand) -> Operand {
        let [above, below] = self.tops(a, b);
        let [bottom, top] = [below, above].map(|term| self.operate(Operator::Sign, term, below));
        Operand { top, bottom, is_text: false }
    }
}

/// The relation for a comparison of numbers, and the way in which it comes out if that holds.
pub(super) fn relation_of(operator: Binary) -> (Relation, bool) {
    let relation = match operator {
        Binary::Equal | Binary::Unequal => Relation::Equal,
        Binary::Less | Binary::AtLeast => Relation::Less,
        _ => Relation::Greater,
    };
    (relation, matches!(operator, Binary::Equal | Binary::Less | Binary::Greater))
}

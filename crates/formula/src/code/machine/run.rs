//! What each instruction does to the lanes that have come to it.

use std::hint::select_unpredictable;

use super::{Lanes, Stop, Word};
use crate::Value;
use crate::code::instruction::Test;
use crate::code::{Code, HUGE, Instruction, Label, Operator, Relation, SET_BITS, Slot};

/// Runs `$body` with `$holds` as the function of a test, so that each relation has a loop of its own.
macro_rules! relating {
    ($relation:expr, $wanted:expr, $holds:ident => $body:expr) => {
        match $relation {
            Relation::Less => {
                let $holds = |a: T, b: T| (a < b) == $wanted;
                $body
            }
            Relation::Greater => {
                let $holds = |a: T, b: T| (a > b) == $wanted;
                $body
            }
            Relation::Equal => {
                let $holds = |a: T, b: T| (a == b) == $wanted;
                $body
            }
            Relation::Shares => {
                let $holds = |a: T, b: T| (a & b != T::zero()) == $wanted;
                $body
            }
        }
    };
}

impl<T: Word, const N: usize> Lanes<T, N> {
    #[inline(always)]
    pub(super) fn run_on(&mut self, code: &Code) -> Stop {
        use Instruction::*;
        loop {
            let Some(instruction) = code.instructions.get(self.crowd.advance()) else {
                return Stop::Idle;
            };
            let (jumpers, to) = match *instruction {
                Host(own) => return Stop::Host(own),
                JumpIf(Test(relation, [a, b], wanted), to) => {
                    let jumpers = relating!(relation, true, holds => match Self::constant(code, b) {
                        Some(b) => self.sort([a], wanted,  |&[a]| holds(a, b)),
                        None => self.sort([a, b], wanted,  |&[a, b]| holds(a, b)),
                    });
                    (jumpers, to)
                }
                JumpIfLucky(wanted, list, index, to) => {
                    (self.sort_by_luck(&code.lists[list as usize], index, wanted), to)
                }

                Spend([left, amount], to) => {
                    let spend = |left: T, amount| (left.wrapping_sub(&amount), left < amount);
                    if !self.binary(code, [left, left, amount], spend) {
                        continue;
                    }
                    (self.sort([left], true, |&[left]| left < T::zero()), to)
                }
                _ if self.fails(code, instruction) => return Stop::GaveUp,
                _ => continue,
            };
            self.crowd.part(jumpers, to);
        }
    }

    /// Runs an instruction that parts no lanes, and says whether one has to give up.
    #[inline(always)]
    fn fails(&mut self, code: &Code, instruction: &Instruction) -> bool {
        use Instruction::*;
        let zero = T::zero();
        match *instruction {
            Copy(to, from) => {
                return match Self::constant(code, from) {
                    Some(value) => self.update(to, [], |_, []| (value, false)),
                    None => to != from && self.update(to, [from], |_, &[value]| (value, false)),
                };
            }
            Binary(operator, slots) => return self.operate(code, operator, slots),
            Holds(to, Test(relation, [a, b], wanted)) => relating!(relation, wanted, holds => {
                self.map(to, [a, b], |&[a, b]| T::cut(holds(a, b).into()));
            }),
            Select([to, test, a, b]) => {
                self.map(to, [test, a, b], |&[test, a, b]| {
                    select_unpredictable(test != zero, a, b)
                });
            }
            AddIf([to, test, a, b]) => {
                return self.work(to, [test, a, b], |&[test, a, b], _| {
                    a.sum(select_unpredictable(test != zero, b, zero))
                });
            }
            Store(slots, is_taken, [least, most]) => {
                let (least, most) = (T::nearest(least), T::nearest(most));
                let keep = |(value, overflows): (T, bool)| {
                    let kept = value.min(most).max(least);
                    (kept, overflows | (kept.into() >= HUGE))
                };
                return match is_taken {
                    true => self.binary(code, slots, |a, b| keep(a.difference(b))),
                    false => self.binary(code, slots, |a, b| keep(a.sum(b))),
                };
            }

            Load(to, list, index) => self.load(to, &code.lists[list as usize], index),
            Save(from, list, index) => self.save(from, &code.lists[list as usize], index),
            First([to, set], base) => self.map(to, [set, to], |&[set, old]| {
                let first = T::cut(base).wrapping_add(&T::cut(set.trailing_zeros().into()));
                select_unpredictable(set != zero, first, old)
            }),
            Nth(slots, span, base) => self.nth(slots, span, base),
            Least(to, contest, keys, bits) => {
                self.least(to, &code.contests[contest as usize], keys, bits)
            }
            Total(total, slot) => {
                let (values, running) = (self.cells.of(slot), &*self.crowd.running);
                self.totals[total as usize] += match code.constants[slot as usize] {
                    Some(each) => i128::from(each) * running.count() as i128,
                    None if running.is_few() => {
                        running.lanes().map(|lane| i128::from(values[lane].into())).sum()
                    }
                    None => T::total(values, &running.mask),
                };
            }

            TurnTo(kind, index) => self.turn_to(kind, index),
            Roll(slots, lowest) => self.roll(code, slots, T::cut(lowest)),
            Heading([to, count]) => {
                self.work(to, [count], |&[count], lane| {
                    (count.share(lane.luck.get(lane.index).heading()), false)
                });
            }
            Draw(to, list, index) => self.draw(code, to, &code.lists[list as usize], index),
            Interpret(slots, formula) => return self.interpret(code, slots, formula).is_none(),

            Jump(to) => self.crowd.address = to,
            Later(to) => self.crowd.put_off(to),
            Quorum => self.crowd.await_quorum(),
            Call(routine, back, to) => {
                (self.links[routine as usize], self.crowd.address) = (Label(back), to)
            }
            Return(routine) => self.jump(code, self.links[routine as usize]),
            GiveUp | Host(_) | JumpIf(..) | JumpIfLucky(..) | Spend(..) => return true,
        }
        false
    }

    #[inline(always)]
    fn operate(&mut self, code: &Code, operator: Operator, slots: [Slot; 3]) -> bool {
        let ([to, a, b], zero) = (slots, T::zero());
        match operator {
            Operator::Add => return self.binary(code, slots, T::sum),
            Operator::Subtract => return self.binary(code, slots, T::difference),
            Operator::Multiply => return self.work(to, [a, b], |&[a, b], _| a.product(b)),
            Operator::Sign => {
                return self.work(to, [a, b], |&[a, b], _| {
                    let (negated, overflows) = zero.difference(a);
                    (select_unpredictable(b < zero, negated, a), overflows | (b == zero))
                });
            }
            Operator::And => return self.binary(code, slots, |a, b| (a & b, false)),
            Operator::Or => return self.binary(code, slots, |a, b| (a | b, false)),
            Operator::Without => return self.binary(code, slots, |a, b| (a & !b, false)),
            Operator::Divide => self.map(to, [a, b], |&[a, b]| a.quotient(b)),
            Operator::Min => self.map(to, [a, b], |&[a, b]| a.min(b)),
            Operator::Max => self.map(to, [a, b], |&[a, b]| a.max(b)),
            Operator::Count => self.map(to, [a, b], |&[a, b]| T::cut((a & b).count_ones().into())),
            Operator::SameText => self.map(to, [a, b], |&[a, b]| {
                T::cut(Value::is_same_text(a.into() as u32, b.into() as u32).into())
            }),
            Operator::Only => self.map(to, [a, b], |&[a, b]| {
                let place = a.wrapping_sub(&b);
                let is_here = (place >= zero) & (place < T::cut(SET_BITS as i64));
                select_unpredictable(is_here, T::one().wrapping_shl(place.into() as u32), zero)
            }),
        }
        false
    }

    /// A slot's value, if a loop over many lanes need not read it.
    #[inline(always)]
    fn constant(code: &Code, slot: Slot) -> Option<T> {
        if N > 1 { code.constants[slot as usize].map(T::cut) } else { None }
    }

    /// [Works](Self::work) on two slots, of which the second is often a constant.
    #[inline(always)]
    fn binary(
        &mut self,
        code: &Code,
        [to, a, b]: [Slot; 3],
        work: impl Fn(T, T) -> (T, bool),
    ) -> bool {
        match Self::constant(code, b) {
            Some(b) if to == a => self.update(to, [], |a, []| work(a, b)),
            Some(b) => self.work(to, [a], |&[a], _| work(a, b)),
            None if N > 1 && to == a && to != b => self.update(to, [b], |a, &[b]| work(a, b)),
            None => self.work(to, [a, b], |&[a, b], _| work(a, b)),
        }
    }
}

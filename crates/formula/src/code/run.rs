//! What each instruction does to the lanes that have come to it.

use std::cell::Cell;
use std::hint::select_unpredictable;

use battle_solve::cost;
use battle_solve::sampling::Luck;

use super::{Code, Columns, HUGE, Instruction, Lanes, Operand, Slot, Test};
use crate::draw::comes_up;
use crate::{Number, Registers, Value};

/// Makes a slot's name stand for a function from a lane to its value, which reads no memory if it is
/// a constant.
macro_rules! reading {
    ($code:expr, $columns:expr, $slot:ident => $body:expr) => {
        match if N > 1 { $code.constants[$slot as usize] } else { None } {
            Some(value) => {
                let $slot = move |_: usize| value;
                $body
            }
            None => {
                let column = $columns.of($slot);
                let $slot = move |lane: usize| column.get(lane);
                $body
            }
        }
    };
}

/// The same for a test.
macro_rules! testing {
    ($columns:expr, $test:ident => $body:expr) => {
        match $test {
            Test::Less(a, b) => {
                let [a, b] = $columns.each([a, b]);
                let $test = move |lane| a.get(lane) < b.get(lane);
                $body
            }
            Test::Equal(a, b) => {
                let [a, b] = $columns.each([a, b]);
                let $test = move |lane| a.get(lane) == b.get(lane);
                $body
            }
            Test::Within(slot, least, count) => {
                let column = $columns.of(slot);
                let $test = move |lane| (column.get(lane).wrapping_sub(least) as u64) < count;
                $body
            }
            Test::Shares(slot, bits) => {
                let column = $columns.of(slot);
                let $test = move |lane| column.get(lane) & bits != 0;
                $body
            }
        }
    };
}

impl<H> Code<H> {
    /// Runs until some lanes come to an instruction of the host's, or all have left.
    #[inline(always)]
    pub fn run<const N: usize>(&self, lanes: &mut Lanes<N>) -> Option<&H> {
        loop {
            match self.instructions.get(lanes.crowd.advance())? {
                Instruction::Host(own) => return Some(own),
                other => self.execute(other, lanes).unwrap_or_else(|| lanes.crowd.leave()),
            }
        }
    }

    /// `None` if it has to give up.
    #[inline(always)]
    fn execute<const N: usize>(&self, it: &Instruction<H>, lanes: &mut Lanes<N>) -> Option<()> {
        let Lanes { cells, crowd, luck } = lanes;
        let columns = cells.columns();
        macro_rules! each {
            ($to:expr, |$lane:ident| $value:expr) => {{
                let to = columns.of($to);
                crowd.try_each(move |$lane| {
                    to.set($lane, $value);
                    Some(())
                })?
            }};
        }
        macro_rules! binary {
            ($slots:expr, |$a:ident, $b:ident| $value:expr) => {{
                let [to, left, right] = $slots;
                let left = columns.of(left);
                reading!(self, columns, right => each!(to, |lane| {
                    let ($a, $b) = (left.get(lane), right(lane));
                    $value
                }))
            }};
        }
        let listed = |list: u32, index: Slot| {
            let (list, index) = (&self.lists[list as usize..], columns.of(index));
            move |lane| list[index.get(lane) as usize]
        };
        use Instruction::*;
        match *it {
            Copy(to, from) => reading!(self, columns, from => each!(to, |lane| from(lane))),
            Add(slots) => binary!(slots, |a, b| a.checked_add(b)?),
            Subtract(slots) => binary!(slots, |a, b| a.checked_sub(b)?),
            Multiply(slots) => binary!(slots, |a, b| a.checked_mul(b)?),
            Divide(slots) => binary!(slots, |a, b| a.checked_div_euclid(b)?),
            Min(slots) => binary!(slots, |a, b| a.min(b)),
            Max(slots) => binary!(slots, |a, b| a.max(b)),
            And(slots) => binary!(slots, |a, b| a & b),
            SameText(slots) => {
                binary!(slots, |a, b| Value::is_same_text(a as u32, b as u32).into())
            }
            Store(slots, [least, most]) => binary!(slots, |a, b| {
                Some(a.checked_add(b)?.min(most).max(least)).filter(|&stored| stored < HUGE)?
            }),
            Holds(to, test, wanted) => {
                testing!(columns, test => each!(to, |lane| (test(lane) == wanted).into()));
            }
            Select([to, test, a, b]) => {
                let [test, a, b] = columns.each([test, a, b]);
                each!(to, |lane| select_unpredictable(
                    test.get(lane) != 0,
                    a.get(lane),
                    b.get(lane)
                ));
            }
            Signed([top, bottom, a, b]) => {
                let [bottom, a, b] = columns.each([bottom, a, b]);
                each!(top, |lane| {
                    let (a, b) = (a.get(lane), Some(b.get(lane)).filter(|&b| b != 0)?);
                    bottom.set(lane, b.checked_abs()?);
                    a.checked_mul(b.signum())?
                });
            }
            Load(to, list, index) => {
                let slot = listed(list, index);
                each!(to, |lane| columns.cell(slot(lane) as Slot, lane).get());
            }
            Entry(to, list, index) => {
                let entry = listed(list, index);
                each!(to, |lane| entry(lane));
            }
            Draw(to, table) => {
                let table = &self.tables[table as usize];
                each!(to, |lane| table.draw(&mut luck[lane]));
            }
            DrawBy(to, list, index) => {
                let (table, tables) = (listed(list, index), &self.tables[..]);
                each!(to, |lane| tables[table(lane) as usize].draw(&mut luck[lane]));
            }
            Chance([to, top, bottom]) => {
                let [top, bottom] = columns.each([top, bottom]);
                let share = move |lane| top.get(lane) as f64 / bottom.get(lane) as f64;
                each!(to, |lane| comes_up(share(lane), &mut luck[lane]).into());
            }
            Interpret([top, bottom], index) => each!(top, |lane| {
                let value = self.interpret(index, (columns, lane), &mut luck[lane])?;
                columns.cell(bottom, lane).set(value[1]);
                value[0]
            }),
            Jump(to) => crowd.jump(to),
            JumpIf(test, wanted, to) => {
                testing!(columns, test => crowd.jump_if(to, move |lane| test(lane) == wanted));
            }
            JumpIfLucky(wanted, list, index, to) => {
                let bar = listed(list, index);
                crowd.jump_if(to, move |lane| (luck[lane].word() > bar(lane) as u64) == wanted);
            }
            JumpBy(list, index) => {
                let label = listed(list, index);
                let addresses = &self.addresses[..];
                crowd.scatter(move |lane| addresses[label(lane) as usize]);
            }
            Repeat(left, to) => {
                let [left, fuel] = columns.each([left, self.fuel]);
                each!(self.fuel, |lane| {
                    Some(fuel.get(lane) - 2 * cost::EDGE as i64).filter(|&fuel| fuel >= 0)?
                });
                crowd.jump_if(to, move |lane| {
                    left.set(lane, left.get(lane) - 1);
                    left.get(lane) > 0
                });
            }
            Spend(left, amount, to) => {
                let left = columns.of(left);
                crowd.jump_if(to, move |lane| {
                    left.set(lane, left.get(lane) - amount);
                    left.get(lane) < 0
                });
            }
            GiveUp | Host(_) => return None,
        }
        Some(())
    }

    /// A formula's value in one lane, as a fraction.
    #[inline(never)]
    fn interpret<const N: usize>(
        &self,
        index: u32,
        (columns, lane): (Columns<'_, N>, usize),
        luck: &mut Luck,
    ) -> Option<[i64; 2]> {
        let (node, locals) = &self.interpreted[index as usize];
        let view = View { slot: &|slot| columns.cell(slot, lane), locals, fuel: self.fuel };
        view.spend(4 * cost::SETUP).then_some(())?;
        match node.draw(&view, luck).ok()? {
            Value::Text(text) if node.text().is_some() => Some([text.into(), 1]),
            value => {
                let (top, bottom) = value.number().ok()?.parts();
                Some([top.try_into().ok()?, bottom.try_into().ok()?])
            }
        }
    }
}

struct View<'a> {
    slot: &'a dyn Fn(Slot) -> &'a Cell<i64>,
    locals: &'a [Operand],
    fuel: Slot,
}

impl Registers for View<'_> {
    fn register(&self, index: usize) -> i64 {
        (self.slot)(index as Slot).get()
    }

    fn local(&self, index: usize) -> Value {
        let Some(local) = self.locals.get(index) else { return Value::whole(0) };
        let [top, bottom] = [local.top, local.bottom].map(|slot| (self.slot)(slot).get());
        match local.is_text {
            true => Value::Text(top as u32),
            false => {
                Value::Number(Number::fraction(top.into(), bottom.into()).unwrap_or(Number::ZERO))
            }
        }
    }

    fn spend(&self, steps: u64) -> bool {
        let fuel = (self.slot)(self.fuel);
        fuel.set(fuel.get().saturating_sub_unsigned(steps));
        fuel.get() >= 0
    }
}

//! Formulas as flat code on machine integers, for simulation.
//!
//! The code rolls the very values that [`Node::draw`] would, from the same random numbers. Where it
//! cannot, as on a fault or an overflow, it gives up, and its caller starts again with that.

mod arithmetic;
mod assembler;
mod formulas;

use std::cell::Cell;

use battle_solve::cost;
use battle_solve::sampling::Luck;

pub use self::assembler::{Assembler, Label};
pub use self::formulas::is_whole;
use crate::draw::comes_up;
use crate::table::Table;
use crate::{Node, Number, Registers, Value};

/// The index of a machine integer. The formulas' registers are the first.
pub type Slot = u32;

/// Where a value is: a fraction, whose bottom is above 0, or the number of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The numerator.
    pub top: Slot,
    /// The denominator.
    pub bottom: Slot,
    is_text: bool,
}

/// The first slot of each instruction takes its result, and the last of a jump is its address.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Instruction<H> {
    Host(H),
    Copy(Slot, Slot),
    Add([Slot; 3]),
    Subtract([Slot; 3]),
    Multiply([Slot; 3]),
    /// Rounds down, and takes a divisor above 0.
    Divide([Slot; 3]),
    Min([Slot; 3]),
    Max([Slot; 3]),
    Less([Slot; 3]),
    Equal([Slot; 3]),
    Unequal([Slot; 3]),
    SameText([Slot; 3]),
    And([Slot; 3]),
    /// A test, the value if it holds, and the value if not.
    Select([Slot; 4]),
    /// The sum of two, kept from a least to a most.
    Store([Slot; 5]),
    /// A fraction, with any sign moved to its top.
    Signed([Slot; 4]),
    /// The slot that the index in a slot finds in a list of slots.
    Load(Slot, u32, Slot),
    Draw(Slot, u32),
    /// The same for a list of tables.
    DrawBy(Slot, u32, Slot),
    Chance([Slot; 3]),
    /// A formula that has no code, worked out by [`Node::draw`].
    Interpret([Slot; 2], u32),
    Jump(u32),
    JumpIfLess(Slot, Slot, u32),
    JumpUnlessLess(Slot, Slot, u32),
    JumpIfEqual(Slot, Slot, u32),
    /// Jumps if whether the two share a bit is as the flag says.
    JumpIfShared(bool, Slot, Slot, u32),
    JumpUnlessEqual(Slot, Slot, u32),
    /// Jumps if whether a random word is above a [loaded](Self::Load) one is as the flag says.
    JumpIfLucky(bool, u32, Slot, u32),
    /// Jumps to the label that the index in a slot finds in a list.
    JumpBy(u32, Slot),
    /// Counts a slot down, and jumps while it is above 0.
    Repeat(Slot, u32),
    GiveUp,
}

/// A stored number is held below this, far inside an `i64`.
pub const HUGE: i64 = 1 << 60;

/// The steps of work that an instruction takes.
const WORK: u64 = 2 * cost::ARITHMETIC;

/// Assembled code, among which are the host's own instructions `H`.
#[derive(Debug)]
pub struct Code<H> {
    instructions: Vec<Instruction<H>>,
    addresses: Vec<u32>,
    slots: Vec<i64>,
    lists: Vec<u32>,
    tables: Vec<Table<i64>>,
    /// Each with the locals as it sees them.
    interpreted: Vec<(Node, Vec<Operand>)>,
}

/// Where [`Code`] has got to.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    /// The address of the next instruction.
    pub address: u32,
    /// The steps of work so far.
    pub work: u64,
    /// The work past which a formula is given up.
    pub max_work: u64,
}

impl<H> Code<H> {
    /// What each slot must hold at first. The registers are 0.
    pub fn slots(&self) -> &[i64] {
        &self.slots
    }

    /// Where a label was placed.
    #[inline(always)]
    pub fn address(&self, label: Label) -> u32 {
        self.addresses[label.0 as usize]
    }

    /// Runs up to the host's next instruction, unless it has to give up.
    #[inline(always)]
    pub fn run(&self, cursor: &mut Cursor, slots: &mut [i64], luck: &mut Luck) -> Option<&H> {
        macro_rules! at {
            ($slot:expr) => {
                slots[$slot as usize]
            };
        }
        macro_rules! listed {
            ($list:expr, $index:expr) => {
                self.lists[$list as usize + at!($index) as usize]
            };
        }
        loop {
            let instruction = &self.instructions[cursor.address as usize];
            (cursor.address, cursor.work) = (cursor.address + 1, cursor.work + WORK);
            let mut jump_if = |holds: bool, address: u32| {
                if holds {
                    // A branch is foreseen more often than not, where a select would have to wait.
                    cursor.address = std::hint::black_box(address);
                }
            };
            use Instruction::*;
            match *instruction {
                Host(ref own) => return Some(own),
                Copy(to, from) => at!(to) = at!(from),
                Add([to, a, b]) => at!(to) = at!(a).checked_add(at!(b))?,
                Subtract([to, a, b]) => at!(to) = at!(a).checked_sub(at!(b))?,
                Multiply([to, a, b]) => at!(to) = at!(a).checked_mul(at!(b))?,
                Divide([to, a, b]) => at!(to) = at!(a).checked_div_euclid(at!(b))?,
                Min([to, a, b]) => at!(to) = at!(a).min(at!(b)),
                Max([to, a, b]) => at!(to) = at!(a).max(at!(b)),
                Less([to, a, b]) => at!(to) = (at!(a) < at!(b)).into(),
                Equal([to, a, b]) => at!(to) = (at!(a) == at!(b)).into(),
                Unequal([to, a, b]) => at!(to) = (at!(a) != at!(b)).into(),
                And([to, a, b]) => at!(to) = at!(a) & at!(b),
                SameText([to, a, b]) => {
                    at!(to) = Value::is_same_text(at!(a) as u32, at!(b) as u32).into();
                }
                Select([to, test, a, b]) => {
                    at!(to) = std::hint::select_unpredictable(at!(test) != 0, at!(a), at!(b));
                }
                Store([to, a, b, least, most]) => {
                    let stored = at!(a).checked_add(at!(b))?.min(at!(most)).max(at!(least));
                    at!(to) = (stored < HUGE).then_some(stored)?;
                }
                Signed([top, bottom, a, b]) => {
                    let sign = Some(at!(b).signum()).filter(|&sign| sign != 0)?;
                    (at!(top), at!(bottom)) = (at!(a).checked_mul(sign)?, at!(b).checked_abs()?);
                }
                Load(to, list, index) => at!(to) = at!(listed!(list, index)),
                Draw(to, table) => at!(to) = self.tables[table as usize].draw(luck),
                DrawBy(to, list, index) => {
                    at!(to) = self.tables[listed!(list, index) as usize].draw(luck);
                }
                Chance([to, top, bottom]) => {
                    at!(to) = comes_up(at!(top) as f64 / at!(bottom) as f64, luck).into();
                }
                Interpret([top, bottom], index) => {
                    let (value, work) = self.interpret(index, slots, luck, *cursor)?;
                    ([at!(top), at!(bottom)], cursor.work) = (value, work);
                }
                Jump(address) => cursor.address = address,
                JumpIfLess(a, b, address) => jump_if(at!(a) < at!(b), address),
                JumpUnlessLess(a, b, address) => jump_if(at!(a) >= at!(b), address),
                JumpIfEqual(a, b, address) => jump_if(at!(a) == at!(b), address),
                JumpUnlessEqual(a, b, address) => jump_if(at!(a) != at!(b), address),
                JumpIfShared(wanted, a, b, address) => {
                    jump_if((at!(a) & at!(b) != 0) == wanted, address)
                }
                JumpIfLucky(wanted, list, index, address) => {
                    jump_if((luck.word() > at!(listed!(list, index)) as u64) == wanted, address);
                }
                JumpBy(list, index) => {
                    cursor.address = self.addresses[listed!(list, index) as usize];
                }
                Repeat(left, address) => {
                    at!(left) -= 1;
                    jump_if(at!(left) > 0, address);
                    (cursor.work <= cursor.max_work).then_some(())?;
                }
                GiveUp => return None,
            }
        }
    }

    /// A formula's value as a fraction, and the work so far.
    #[inline(never)]
    fn interpret(
        &self,
        index: u32,
        slots: &[i64],
        luck: &mut Luck,
        cursor: Cursor,
    ) -> Option<([i64; 2], u64)> {
        let (node, locals) = &self.interpreted[index as usize];
        let work = Cell::new(cursor.work + 4 * cost::SETUP);
        let view = View { slots, locals, work, max_work: cursor.max_work };
        let value = match node.draw(&view, luck).ok()? {
            Value::Text(text) if node.text().is_some() => [text.into(), 1],
            value => {
                let (top, bottom) = value.number().ok()?.parts();
                [top.try_into().ok()?, bottom.try_into().ok()?]
            }
        };
        Some((value, view.work.get()))
    }
}

struct View<'a> {
    slots: &'a [i64],
    locals: &'a [Operand],
    work: Cell<u64>,
    max_work: u64,
}

impl Registers for View<'_> {
    fn register(&self, index: usize) -> i64 {
        self.slots[index]
    }

    fn local(&self, index: usize) -> Value {
        let Some(local) = self.locals.get(index) else { return Value::whole(0) };
        let [top, bottom] = [local.top, local.bottom].map(|slot| self.slots[slot as usize]);
        match local.is_text {
            true => Value::Text(top as u32),
            false => {
                Value::Number(Number::fraction(top.into(), bottom.into()).unwrap_or(Number::ZERO))
            }
        }
    }

    fn spend(&self, steps: u64) -> bool {
        self.work.set(self.work.get().saturating_add(steps));
        self.work.get() <= self.max_work
    }
}

//! Formulas as flat code on machine integers, for simulation.
//!
//! The code runs many fights at once, each in a lane of its own, as a graphics processor would. An
//! instruction is a loop of vector instructions over all the lanes, and takes effect in those that have
//! come to it. The narrower the integers, the more lanes a vector holds.
//!
//! Each lane rolls the values that [`Node::draw`] would, from the same random numbers. Where one
//! cannot, as on a fault or an overflow, all give up, and the caller starts again with wider integers.

mod arithmetic;
mod assembler;
mod formulas;
mod instruction;
mod machine;
mod prune;
mod rolls;
mod tidy;
mod wholes;

pub use self::assembler::{Assembler, Label};
pub use self::formulas::is_whole;
pub use self::instruction::{Contender, Operator, Relation};
use self::instruction::{Instruction, Interpreted, List};
pub use self::machine::{Lanes, Machine, Medium, Narrow, Solo, Stop, Stowed, Wide, Word};
#[cfg(doc)]
use crate::Node;
use crate::table::Table;

/// The index of a machine integer. The formulas' registers are the first.
pub type Slot = u32;

/// A stored number is held below this, far inside an `i64`.
pub const HUGE: i64 = 1 << 60;

/// How many members of a set one slot holds, so that the narrowest lanes will do.
pub const SET_BITS: usize = 15;

/// The steps of work in a unit of [fuel](Code::fuel).
pub const FUEL_WORK: u64 = 2 * battle_solve::cost::EDGE;

/// Where a value is: a fraction, whose bottom is above 0, or the number of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// The numerator.
    pub top: Slot,
    /// The denominator.
    pub bottom: Slot,
    is_text: bool,
}

/// Assembled code.
#[derive(Debug, Default)]
pub struct Code {
    instructions: Vec<Instruction>,
    /// By label.
    addresses: Vec<u32>,
    /// By slot, its value if it is a constant.
    constants: Vec<Option<i64>>,
    /// The greatest size of a number that it mentions.
    largest: u64,
    fuel: Slot,
    /// Holds the least number that a lane can.
    lowest: Slot,
    /// The slots that the code writes to, but for those of operands.
    lasting: Vec<Slot>,
    routines: usize,
    totals: usize,
    lists: Vec<List>,
    contests: Vec<Vec<Contender>>,
    tables: Vec<Table<i64>>,
    interpreted: Vec<Interpreted>,
}

impl Code {
    /// How many slots a lane has.
    pub fn slots(&self) -> usize {
        self.constants.len()
    }

    /// The slot of the work that a lane may yet do in loops, in units of [`FUEL_WORK`].
    #[inline]
    pub fn fuel(&self) -> Slot {
        self.fuel
    }
}

//! Formulas as flat code on machine integers, for simulation.
//!
//! The code runs many fights at once, each in a lane of its own. An instruction is decoded once for
//! all the lanes that have come to it, and a branch on dice sorts them where the processor would
//! have guessed wrong.
//!
//! Each lane rolls the very values that [`Node::draw`] would, from the same random numbers. Where one
//! cannot, as on a fault or an overflow, it gives up with all that ran beside it, and the caller
//! starts those again.

mod arithmetic;
mod assembler;
mod cells;
mod crowd;
mod formulas;
mod run;

use battle_solve::sampling::Luck;

pub use self::assembler::{Assembler, Label};
pub use self::cells::{Cells, Columns};
pub use self::crowd::Crowd;
pub use self::formulas::is_whole;
use crate::Node;
use crate::table::Table;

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

#[derive(Clone, Copy, Debug)]
enum Test {
    Less(Slot, Slot),
    Equal(Slot, Slot),
    /// Whether a slot holds one of so many numbers from a least. Any comparison with a constant is one.
    Within(Slot, i64, u64),
    /// Whether a slot has any of some bits.
    Shares(Slot, i64),
}

/// The first slot of each instruction takes its result, and the last of a jump is its address. The
/// flag with a test is the way in which it must come out.
#[derive(Debug)]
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
    SameText([Slot; 3]),
    And([Slot; 3]),
    Holds(Slot, Test, bool),
    /// A test, the value if it holds, and the value if not.
    Select([Slot; 4]),
    /// The sum of two, kept from a least to a most.
    Store([Slot; 3], [i64; 2]),
    /// A fraction, with any sign moved to its top.
    Signed([Slot; 4]),
    /// The slot that the index in a slot finds in a list of slots.
    Load(Slot, u32, Slot),
    /// The same for a list of numbers.
    Entry(Slot, u32, Slot),
    Draw(Slot, u32),
    /// The same for a list of tables.
    DrawBy(Slot, u32, Slot),
    Chance([Slot; 3]),
    /// A formula that has no code, worked out by [`Node::draw`].
    Interpret([Slot; 2], u32),
    Jump(u32),
    JumpIf(Test, bool, u32),
    /// The test is whether a random word is above an [entry](Self::Entry).
    JumpIfLucky(bool, u32, Slot, u32),
    /// Jumps to the label that the index in a slot finds in a list.
    JumpBy(u32, Slot),
    /// Counts a slot down, and jumps while it is above 0.
    Repeat(Slot, u32),
    /// Takes from a slot, and jumps if that leaves it below 0.
    Spend(Slot, i64, u32),
    GiveUp,
}

/// A stored number is held below this, far inside an `i64`.
pub const HUGE: i64 = 1 << 60;

/// Assembled code, among which are the host's own instructions `H`.
#[derive(Debug)]
pub struct Code<H> {
    instructions: Vec<Instruction<H>>,
    addresses: Vec<u32>,
    /// By slot, its value if it is a constant.
    constants: Vec<Option<i64>>,
    fuel: Slot,
    lists: Vec<i64>,
    tables: Vec<Table<i64>>,
    /// Each with the locals as it sees them.
    interpreted: Vec<(Node, Vec<Operand>)>,
}

/// `N` runs of some [`Code`].
pub struct Lanes<const N: usize> {
    /// Their slots.
    pub cells: Cells<N>,
    /// Where each has got to.
    pub crowd: Crowd<N>,
    /// Their random numbers.
    pub luck: [Luck; N],
}

impl<H> Code<H> {
    /// Lanes that have not been [started](Crowd::start), with 0 in all slots but the constants.
    pub fn lanes<const N: usize>(&self) -> Lanes<N> {
        let mut cells = Cells::new(self.slots());
        let constants = (0..).zip(&self.constants).filter_map(|(slot, it)| Some((slot, (*it)?)));
        constants.for_each(|(slot, value)| cells.fill(slot, value));
        let luck = std::array::from_fn(|_| Luck::new(0, 0));
        Lanes { cells, crowd: Crowd::new(self.instructions.len()), luck }
    }

    /// How many slots a lane has.
    pub fn slots(&self) -> usize {
        self.constants.len()
    }

    /// The slot of the work that a lane may yet do in loops. A formula that would overdraw it gives up.
    pub fn fuel(&self) -> Slot {
        self.fuel
    }

    /// Where a label was placed.
    #[inline(always)]
    pub fn address(&self, label: Label) -> u32 {
        self.addresses[label.0 as usize]
    }
}

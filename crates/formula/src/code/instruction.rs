//! What code is made of.

use super::{Operand, Slot};
use crate::Node;

/// What is made of two whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// The sum.
    Add,
    /// The first less the second.
    Subtract,
    /// The product.
    Multiply,
    /// The quotient by a number above 0, rounded down.
    Divide,
    /// The first, negated if the second is below 0. The second must not be 0.
    Sign,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// Whether they are the numbers of equal texts.
    SameText,
    /// The bits of both.
    And,
    /// The bits of either.
    Or,
    /// The bits of the first that the second lacks.
    Without,
    /// The set of the first alone, in a slot whose members begin at the second. It may be empty.
    Only,
    /// How many bits they share.
    Count,
}

/// How two whole numbers can stand to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// The first is the lesser.
    Less,
    /// The first is the greater.
    Greater,
    /// They are the same.
    Equal,
    /// They have a bit in common.
    Shares,
}

/// A relation of two slots, and the way in which it must come out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Test(pub Relation, pub [Slot; 2], pub bool);

/// One of those among whom the least is sought.
#[derive(Clone, Copy, Debug)]
pub struct Contender {
    /// Its number.
    pub index: usize,
    /// The slot of a set, and the bit that says whether it takes part.
    pub member: (Slot, i64),
    /// The slot of what it is ranked by, which is at least 0.
    pub value: Slot,
}

/// The first slot of each instruction takes its result. The last field of a jump is a label, until the
/// code is finished, and then an address.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum Instruction {
    /// Stops for the host, with a number of its own.
    Host(u32),
    Copy(Slot, Slot),
    Binary(Operator, [Slot; 3]),
    Holds(Slot, Test),
    /// A test, the value if it holds, and the value if not.
    Select([Slot; 4]),
    /// A test, and two values, of which the second is added only if it holds.
    AddIf([Slot; 4]),
    /// The sum of two, or with the flag their difference, kept from a least to a most.
    Store([Slot; 3], bool, [i64; 2]),

    /// From the slot that the index in a slot finds in a list.
    Load(Slot, u32, Slot),
    /// To that slot.
    Save(Slot, u32, Slot),
    /// The first member of a set that begins at a number, unless it is empty.
    First([Slot; 2], i64),
    /// The member of a set at a place. They are so many bits at most from a lowest, and a number is added.
    Nth([Slot; 3], [u8; 2], i64),
    /// The least rank in a contest: a value, cut to a most and with some bits flipped, and then an
    /// index of so many bits.
    Least(Slot, u32, [i64; 2], u8),
    /// Adds a slot of each running lane to one of the totals.
    Total(u32, Slot),

    /// Turns to the event of a kind whose index is in a slot.
    TurnTo(u32, Slot),
    /// Any of so many numbers from a lowest.
    Roll([Slot; 2], i64),
    /// Any number below a count, by the event's heading.
    Heading([Slot; 2]),
    /// From the table that the index in a slot finds in a list.
    Draw(Slot, u32, Slot),
    /// A formula that has no code.
    Interpret([Slot; 2], u32),

    Jump(u32),
    JumpIf(Test, u32),
    /// The test is whether a random word is above the entry that the index in a slot finds in a list.
    JumpIfLucky(bool, u32, Slot, u32),
    /// Takes one slot from another, and jumps if that leaves it below 0.
    Spend([Slot; 2], u32),
    /// Waits for the next sweep, and then jumps.
    Later(u32),
    /// Waits for the next sweep, if the lanes are too few.
    Quorum,
    /// Notes the label that a routine is to return to, and jumps.
    Call(u32, u32, u32),
    Return(u32),
    GiveUp,
}

impl Instruction {
    /// Where it may jump to.
    pub fn goal(&mut self) -> Option<&mut u32> {
        use Instruction::*;
        match self {
            Jump(to)
            | JumpIf(_, to)
            | JumpIfLucky(.., to)
            | Spend(_, to)
            | Later(to)
            | Call(.., to) => Some(to),
            _ => None,
        }
    }
}

/// Numbers by an index.
#[derive(Debug)]
pub(super) struct List {
    pub items: Vec<u32>,
    pub runs: Vec<Stretch>,
}

/// Equal items in a row: the first index and the last, and the item.
pub(super) type Stretch = ([i64; 2], u32);

impl List {
    pub fn new(items: Vec<u32>) -> Self {
        let mut next = 0;
        let runs = items.chunk_by(u32::eq).map(|same| {
            next += same.len() as i64;
            ([next - same.len() as i64, next - 1], same[0])
        });
        Self { runs: runs.collect(), items }
    }
}

/// A formula that is left to [`Node::draw`].
#[derive(Debug)]
pub(super) struct Interpreted {
    pub node: Node,
    /// The locals as it sees them.
    pub locals: Vec<Operand>,
    /// If it rolls nothing and reads few slots, those. Its values are then remembered.
    pub reads: Option<[Slot; RECALLED_READS]>,
}

pub(super) const RECALLED_READS: usize = 4;

//! A fight's steps as flat code, which plays many fights at once with the very dice that the steps
//! would roll.
//!
//! [`lowering`] writes the code, and a [`Heat`] runs it.

mod heat;
mod lowering;

use std::ops::Range;
use std::sync::OnceLock;

use battle_formula::code::{Code, Label, Operand, Slot};
use battle_solve::sampling::Finish;

pub use self::heat::{Heat, Outcome, Usable};
use crate::Pair;
use crate::encounter::op::{Offer, Seat};
use crate::encounter::position::Order;
use crate::encounter::program::Program;

/// More calls than the rules ever have under way at once.
const MOST_CALLS: usize = 8;

/// What a [`Sprint`] does beside playing by script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form {
    pub keeps_sums: bool,
    /// It stops at each pick of these sides.
    pub coached: Pair<bool>,
}

/// A sprint of each form, made when it is first needed.
#[derive(Debug, Default)]
pub struct Sprints([[[OnceLock<Sprint>; 2]; 2]; 2]);

impl Sprints {
    pub(super) fn of(&self, program: &Program, form: Form) -> &Sprint {
        let [sums, first, second] =
            [form.keeps_sums, form.coached[0], form.coached[1]].map(usize::from);
        self.0[sums][first][second].get_or_init(|| lowering::lower(program, form))
    }
}

/// The code, and where it keeps things.
#[derive(Debug)]
pub struct Sprint {
    code: Code<Host>,
    slots: Slots,
    /// The slots of the sums, and where each score is left.
    sums: Range<Slot>,
    scores: Vec<Operand>,
    /// The address of each fighter's turn.
    turns: Vec<u32>,
    /// About the work of one level, beside what its loops spend.
    level_work: u64,
}

/// What a lane keeps count of.
#[derive(Clone, Copy, Debug)]
struct Slots {
    levels_left: Slot,
    laps: Slot,
    /// Is 0 if nothing has happened that needs settling.
    stirred: Slot,

    /// The first of each fighter's number of picks so far.
    picks: Slot,
    /// How many calls are under way, and the first of the labels that they return to.
    depth: Slot,
    returns: Slot,
}

/// What the code leaves to the [`Heat`]. A set is named by the slot of its first word, and the first
/// slot of an instruction takes its result.
#[derive(Debug)]
enum Host {
    /// Goes to the opening's step.
    Start,
    /// Takes the step with this index as the interpreter does, where it is sure to go on.
    Step(u32),
    /// The same for one that may lead elsewhere.
    Branch(u32),
    /// Notes where a call is to return to.
    Push(Label),
    Return,
    /// Goes to the turn of the next in the order, or jumps if that one gets none. So the lanes keep to
    /// the same place in their orders.
    PassTurn(Label),
    RunClock,
    /// Jumps if a side has nobody standing.
    Judge(Label),
    /// With `None`, it is by who stands.
    Finish(Option<Finish>),
    /// Adds so much to a count, and turns to the event that is that many after a first.
    TurnTo(Slot, i64, u64),

    Assign(Box<Change>),
    /// Brings the sets up to date with the fighter whose index is in a slot.
    Restate(Slot),
    /// Adds to an account what a fighter has lost.
    Post {
        account: u32,
        fighter: Slot,
        loss: Slot,
    },
    CallRoll,

    /// Finds the first of a word's fighters among some bits, if there is any. The last field is the
    /// index of the word's first.
    First([Slot; 2], u64, i64),
    /// The same as the target, who is taken out of the word. It jumps if there is none.
    Next(Slot, i64, Label),
    /// Puts the target into a set, or takes it out.
    Mark(Slot, bool),
    JumpUnlessTargetIn(Slot, Label),
    /// Makes any of a set the target. They are all in this range.
    Any(Slot, Range<usize>),
    /// Makes the one whose HP times a sign is least the target.
    Least(Slot, i64),

    /// A fraction as [`float`] has it.
    Float([Slot; 3]),
    /// A float, and if a gate is not 0, another added to it.
    Weigh([Slot; 4]),
    /// The pick's share of a float.
    Heading([Slot; 2]),
    /// Puts a move on the agenda. With the flag, it has a set of targets.
    Plan(Box<Offer>, bool),
    /// Stops for a coach.
    Ask(Box<Menu>),

    /// The set of those who have a place in the order.
    Present(Slot),
    /// A random word.
    Lot(Slot),
    /// Makes the order of a set. The second slot is the first of each row's roll and lot.
    LineUp([Slot; 2]),
    Order(Order),
}

/// An assignment to whichever register a slot finds.
#[derive(Debug)]
struct Change {
    /// Each with its least and most.
    registers: Vec<(Slot, [i64; 2])>,
    by: Slot,
    /// The new value is the old one times the first factor, and the amount times the second.
    amount: Slot,
    factors: [i64; 2],
    /// A register that holds 0 keeps that.
    spares_fallen: bool,
    /// Takes the old value less the new.
    loss: Slot,
    /// If the register says who stands, where to go unless that has changed.
    unchanged: Option<Label>,
}

/// The moves that one pick is among.
#[derive(Clone, Debug)]
pub struct Menu {
    pub seat: Seat,
    choices: Vec<Choice>,
    /// Where to go with none of them.
    pass: Label,
    first_event: u64,
}

/// A move as a menu offers it.
#[derive(Clone, Copy, Debug)]
struct Choice {
    offer: Offer,
    /// The set of those whom it may be aimed at.
    allowed: Slot,
    /// Is 0 unless it is usable and has a Weight above 0.
    gate: Slot,
    /// Each as a float.
    weight: Slot,
    prefer: Slot,
    /// The code that aims and makes it.
    stub: Label,
}

impl Sprint {
    /// The memory that each fight takes while it is played.
    pub fn lane_bytes(&self) -> usize {
        self.code.slots() * size_of::<i64>()
    }
}

impl Program {
    /// Each step has a label, after those that the rules gave.
    fn label_of_step(&self, step: u32) -> Label {
        Label(self.code.labels.len() as u32 + step)
    }
}

/// A fraction as a whole number that compares with others as the fraction would. Unless it is
/// negative, its bits are those of a float.
#[inline(always)]
fn float(top: i64, bottom: i64) -> Option<i64> {
    /// Floats tell apart all fractions whose terms are below this, and whole numbers to its square.
    const EXACT_TERMS: u64 = 1 << 26;
    let size = top.unsigned_abs();
    let float = match bottom {
        1 => (size < EXACT_TERMS * EXACT_TERMS).then_some(size as i64 as f64),
        _ => (size.max(bottom as u64) < EXACT_TERMS).then_some(size as i64 as f64 / bottom as f64),
    };
    Some(float?.to_bits() as i64 * top.signum())
}

#[inline(always)]
fn from_bits(bits: i64) -> f64 {
    f64::from_bits(bits as u64)
}

//! Lays out instructions, slots and labels.

use battle_solve::cost;
use rustc_hash::FxHashMap;

use super::instruction::{Stretch, Test};
use super::tidy::tidied;
use super::{Code, Instruction, List, Operand, Relation, Slot};
use crate::Bounds;

/// A place in the code, which may be named before it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label(pub u32);

/// The steps of work that an instruction takes.
const WORK: u64 = 3 * cost::ARITHMETIC;

/// Makes [`Code`] of formulas and the host's instructions.
#[derive(Default)]
pub struct Assembler {
    pub(super) code: Code,
    /// `None` is room that was left, and turned out not to be needed.
    pub(super) draft: Vec<Option<Instruction>>,
    /// The place in the draft of the last label.
    pub(super) placed: usize,
    exhausted: Label,
    entries: Vec<Label>,
    constants: FxHashMap<i64, Slot>,
    work: u64,
    pub(super) temporaries: Vec<Slot>,
    temporaries_taken: usize,
    pub(super) locals: Vec<Operand>,
    /// The slots that each local has to itself.
    local_slots: Vec<[Slot; 2]>,
    /// The index of each table, by the address of its formula and its scale.
    pub(super) tables: FxHashMap<(usize, i64), u32>,
    /// A register that formulas are to read as an index, whatever it holds.
    pub assumed: Option<(usize, usize)>,
    /// Slots whose values are not needed where runs are [stowed](super::Lanes::stow).
    pub fleeting: Vec<Slot>,
    /// What each register keeps within, as far as that is known.
    pub bounds: Vec<Bounds>,
}

impl Assembler {
    /// The first so many slots are the registers, and the first so many labels are the host's.
    pub fn new(registers: usize, labels: usize) -> Self {
        let mut new = Self::default();
        (new.code.addresses, new.code.constants) = (vec![0; labels], vec![None; registers]);
        (new.code.fuel, new.code.lowest, new.exhausted) = (new.slot(), new.slot(), new.label());
        new
    }

    /// A label that is yet to be placed.
    pub fn label(&mut self) -> Label {
        self.code.addresses.push(0);
        Label(self.code.addresses.len() as u32 - 1)
    }

    /// Makes a label stand for the next instruction.
    pub fn place(&mut self, label: Label) {
        self.placed = self.draft.len();
        self.code.addresses[label.0 as usize] = self.placed as u32;
    }

    /// A label to which the host may send lanes.
    pub fn entry_label(&mut self) -> Label {
        let label = self.label();
        self.entries.push(label);
        label
    }

    /// Makes a label stand for the same as one that has been placed.
    pub fn alias(&mut self, Label(new): Label, Label(placed): Label) {
        self.code.addresses[new as usize] = self.code.addresses[placed as usize];
    }

    /// Where lanes go that have run out of [fuel](Code::fuel). The host must place it.
    pub fn exhausted(&self) -> Label {
        self.exhausted
    }

    /// Adds a stop for the host, with a number of its own.
    pub fn host(&mut self, number: u32) {
        self.add(Instruction::Host(number));
    }

    /// Adds a jump.
    pub fn jump(&mut self, to: Label) {
        self.add(Instruction::Jump(to.0));
    }

    /// Adds a jump that waits for the next sweep.
    pub fn jump_later(&mut self, to: Label) {
        self.add(Instruction::Later(to.0));
    }

    /// Has lanes wait here for others, a sweep at a time, until they are nearly as many as at any other
    /// such place. What follows then runs less often, for more lanes.
    pub fn await_quorum(&mut self) {
        self.draft.push(Some(Instruction::Quorum));
    }

    /// Adds a jump into the routine with some number, which comes earlier in the code.
    pub fn call(&mut self, routine: usize, to: Label, back: Label) {
        self.code.routines = self.code.routines.max(routine + 1);
        self.entries.push(back);
        self.add(Instruction::Call(routine as u32, back.0, to.0));
    }

    /// Adds the return from that.
    pub fn end_call(&mut self, routine: usize) {
        self.code.routines = self.code.routines.max(routine + 1);
        self.add(Instruction::Return(routine as u32));
    }

    /// Adds a jump that is taken if whether two slots are so related is `wanted`.
    pub fn jump_on(&mut self, relation: Relation, slots: [Slot; 2], wanted: bool, to: Label) {
        match self.test(relation, slots, wanted) {
            Ok(test) => self.add(Instruction::JumpIf(test, to.0)),
            Err(true) => self.jump(to),
            Err(false) => {}
        }
    }

    /// The same for a slot and a constant.
    pub fn jump_on_constant(
        &mut self,
        relation: Relation,
        (slot, value): (Slot, i64),
        wanted: bool,
        to: Label,
    ) {
        let value = self.constant(value);
        self.jump_on(relation, [slot, value], wanted, to);
    }

    /// A test with any constant on its right, or else how it is sure to come out.
    pub(super) fn test(
        &self,
        relation: Relation,
        [a, b]: [Slot; 2],
        wanted: bool,
    ) -> Result<Test, bool> {
        let holds = match (relation, self.known(a), self.known(b)) {
            (Relation::Less, Some(a), Some(b)) => a < b,
            (Relation::Greater, Some(a), Some(b)) => a > b,
            (Relation::Equal, Some(a), Some(b)) => a == b,
            (Relation::Shares, Some(a), Some(b)) => a & b != 0,
            (Relation::Shares, _, Some(0)) => false,
            (Relation::Less, Some(_), None) => return self.test(Relation::Greater, [b, a], wanted),
            (Relation::Greater, Some(_), None) => return self.test(Relation::Less, [b, a], wanted),
            (_, Some(_), None) => return self.test(relation, [b, a], wanted),
            (_, None, _) => return Ok(Test(relation, [a, b], wanted)),
        };
        Err(holds == wanted)
    }

    /// Adds a jump to the label whose index is in a slot.
    pub fn jump_by(&mut self, index: Slot, labels: impl IntoIterator<Item = Label>) {
        self.bisect(index, &List::new(labels.into_iter().map(|label| label.0).collect()).runs);
    }

    fn bisect(&mut self, index: Slot, runs: &[Stretch]) {
        let (lower, upper) = runs.split_at(runs.len() / 2);
        match (lower, upper) {
            (_, []) => {}
            ([], [(_, only), ..]) => self.jump(Label(*only)),
            (_, [([first, _], _), ..]) => {
                let (higher, work) = (self.label(), self.work + WORK);
                self.jump_on_constant(Relation::Less, (index, *first), false, higher);
                self.bisect(index, lower);
                self.place(higher);
                self.work = work;
                self.bisect(index, upper);
            }
        }
    }

    /// Adds what `write` does for each of some cases, and a jump to the one whose index is in a slot.
    /// Neighbours that are equal share their code.
    pub fn by_case<C: PartialEq, T>(
        &mut self,
        index: Slot,
        cases: &[C],
        mut write: impl FnMut(&mut Self, &C) -> T,
    ) -> Vec<T> {
        if cases.iter().all(|case| *case == cases[0]) {
            return cases.first().map(|only| write(self, only)).into_iter().collect();
        }
        let runs: Vec<_> = cases.chunk_by(C::eq).map(|same| (same, self.label())).collect();
        self.jump_by(index, runs.iter().flat_map(|&(same, label)| same.iter().map(move |_| label)));
        let (end, before, mut longest) = (self.label(), self.work, 0);
        let written = runs.into_iter().map(|(same, label)| {
            self.place(label);
            let written = write(self, &same[0]);
            self.jump(end);
            longest = longest.max(std::mem::replace(&mut self.work, before));
            written
        });
        let written = written.collect();
        self.place(end);
        self.work = longest;
        written
    }

    /// Takes one slot from another, and adds a jump that is taken if that leaves it below 0.
    pub fn spend(&mut self, left: Slot, amount: Slot, to: Label) {
        self.add(Instruction::Spend([left, amount], to.0));
    }

    /// A slot that nothing else uses.
    pub fn slot(&mut self) -> Slot {
        self.code.constants.push(None);
        self.code.slots() as Slot - 1
    }

    /// As [`Code::fuel`].
    pub fn fuel(&self) -> Slot {
        self.code.fuel
    }

    /// The slot of a number that no other is below.
    pub fn lowest(&self) -> Slot {
        self.code.lowest
    }

    /// The work of running all the code so far once, with only one of each set of cases.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The slot that always holds this value.
    pub fn constant(&mut self, value: i64) -> Slot {
        if let Some(&slot) = self.constants.get(&value) {
            return slot;
        }
        let slot = self.slot();
        self.code.constants[slot as usize] = Some(value);
        self.constants.insert(value, slot);
        self.mention(value);
        slot
    }

    /// Notes a number that lanes must be able to hold.
    pub(super) fn mention(&mut self, value: i64) {
        self.code.largest = self.code.largest.max(value.unsigned_abs());
    }

    /// What a slot holds, if it is a constant.
    pub fn known(&self, slot: Slot) -> Option<i64> {
        self.code.constants[slot as usize]
    }

    /// Lets later formulas use the slots of all the operands so far.
    pub fn release(&mut self) {
        self.temporaries_taken = 0;
    }

    /// Gives a local its value, for the code that follows. With `as_fraction`, even a whole number
    /// is left as one.
    pub fn assign_local(&mut self, index: usize, value: Operand, as_fraction: bool) {
        let has_bottom = as_fraction || self.known(value.bottom) != Some(1);
        let local = self.declare_local(index, has_bottom);
        self.locals[index].is_text = value.is_text;
        self.hand_over(local.top, value.top);
        self.draft.push(has_bottom.then_some(Instruction::Copy(local.bottom, value.bottom)));
    }

    /// Has the code that follows read a local as a number, which may have been given elsewhere.
    /// Unless it `may_be_fraction`, it must have been given as a whole number.
    pub fn declare_local(&mut self, index: usize, may_be_fraction: bool) -> Operand {
        let one = self.constant(1);
        while self.locals.len() <= index {
            let slots = [self.slot(), self.slot()];
            self.local_slots.push(slots);
            self.locals.push(Operand { top: slots[0], bottom: one, is_text: false });
        }
        let [top, bottom] = self.local_slots[index];
        let bottom = if may_be_fraction { bottom } else { one };
        self.locals[index] = Operand { top, bottom, is_text: false };
        self.locals[index]
    }

    /// The code, with every label where it was placed.
    pub fn finish(self) -> Code {
        let lasting = self.lasting();
        let mut code = Code { lasting, ..self.code };
        code.instructions = tidied(self.draft, &mut code.addresses, &self.entries);
        code
    }

    pub(super) fn add(&mut self, instruction: Instruction) {
        self.draft.push(Some(instruction));
        self.work += WORK;
    }

    pub(super) fn list(&mut self, items: Vec<u32>) -> u32 {
        self.code.lists.push(List::new(items));
        self.code.lists.len() as u32 - 1
    }

    /// A slot that is free until the next [release](Self::release).
    pub fn temporary(&mut self) -> Slot {
        if self.temporaries_taken == self.temporaries.len() {
            let slot = self.slot();
            self.temporaries.push(slot);
        }
        self.temporaries_taken += 1;
        self.temporaries[self.temporaries_taken - 1]
    }

    /// Adds an instruction that puts its result in a temporary slot, and returns that.
    pub(super) fn result(&mut self, instruction: impl FnOnce(Slot) -> Instruction) -> Slot {
        let to = self.temporary();
        self.add(instruction(to));
        to
    }
}

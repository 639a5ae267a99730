//! Lays out instructions, slots and labels.

use battle_solve::cost;
use rustc_hash::FxHashMap;

use super::{Code, HUGE, Instruction, Operand, Slot, Test};
use crate::Node;

/// A place in the code, which may be named before it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label(pub u32);

/// The steps of work that an instruction takes.
const WORK: u64 = 4 * cost::ARITHMETIC;

/// Makes [`Code`] of formulas and the host's instructions.
pub struct Assembler<H> {
    pub(super) code: Code<H>,
    /// `None` is room that was left, and turned out not to be needed.
    pub(super) draft: Vec<Option<Instruction<H>>>,
    constants: FxHashMap<i64, Slot>,
    work: u64,
    temporaries: Vec<Slot>,
    temporaries_taken: usize,
    pub(super) locals: Vec<Operand>,
    /// The slots that each local has to itself.
    local_slots: Vec<[Slot; 2]>,
    /// The index of each table, by the address of its formula and its scale.
    pub(super) tables: FxHashMap<(usize, i64), u32>,
    /// Formulas whose values the host keeps up to date, by their addresses.
    pub(super) kept: FxHashMap<usize, Slot>,
}

impl<H> Assembler<H> {
    /// The first so many slots are the registers, and the first so many labels are the host's.
    pub fn new(registers: usize, labels: usize) -> Self {
        Self {
            code: Code {
                instructions: Vec::new(),
                addresses: vec![0; labels],
                constants: vec![None; registers + 1],
                fuel: registers as Slot,
                lists: Vec::new(),
                tables: Vec::new(),
                interpreted: Vec::new(),
            },
            draft: Vec::new(),
            constants: FxHashMap::default(),
            work: 0,
            temporaries: Vec::new(),
            temporaries_taken: 0,
            locals: Vec::new(),
            local_slots: Vec::new(),
            tables: FxHashMap::default(),
            kept: FxHashMap::default(),
        }
    }

    /// A label that is yet to be placed.
    pub fn label(&mut self) -> Label {
        self.code.addresses.push(0);
        Label(self.code.addresses.len() as u32 - 1)
    }

    /// Makes a label stand for the next instruction.
    pub fn place(&mut self, label: Label) {
        self.code.addresses[label.0 as usize] = self.draft.len() as u32;
    }

    /// Adds one of the host's instructions.
    pub fn host(&mut self, instruction: H) {
        self.add(Instruction::Host(instruction));
    }

    /// Adds a jump.
    pub fn jump(&mut self, to: Label) {
        self.add(Instruction::Jump(to.0));
    }

    /// Adds a jump to the label whose index is in a slot.
    pub fn jump_by(&mut self, index: Slot, labels: impl IntoIterator<Item = Label>) {
        let list = self.list(labels.into_iter().map(|label| label.0.into()));
        self.add(Instruction::JumpBy(list, index));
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

    /// Adds a jump that is taken if whether a slot has any of some bits is `wanted`.
    pub fn jump_if_any(&mut self, slot: Slot, bits: u64, wanted: bool, to: Label) {
        self.add(Instruction::JumpIf(Test::Shares(slot, bits as i64), wanted, to.0));
    }

    /// The same for whether one slot holds less than another.
    pub fn jump_if_less(&mut self, [a, b]: [Slot; 2], wanted: bool, to: Label) {
        self.add(Instruction::JumpIf(self.less(a, b), wanted, to.0));
    }

    /// Counts a slot down, and adds a jump that is taken while it is above 0.
    pub fn repeat(&mut self, left: Slot, to: Label) {
        self.add(Instruction::Repeat(left, to.0));
    }

    /// Takes from a slot, and adds a jump that is taken if that leaves it below 0.
    pub fn spend(&mut self, left: Slot, amount: u64, to: Label) {
        self.add(Instruction::Spend(left, amount as i64, to.0));
    }

    /// Adds a copy of only some bits.
    pub fn copy_bits(&mut self, to: Slot, from: Slot, bits: u64) {
        let mask = self.constant(bits as i64);
        self.add(if bits == 0 {
            Instruction::Copy(to, mask)
        } else {
            Instruction::And([to, from, mask])
        });
    }

    /// Adds a copy from one slot to another.
    pub fn copy(&mut self, to: Slot, from: Slot) {
        self.add(Instruction::Copy(to, from));
    }

    /// Adds a copy of a constant.
    pub fn put(&mut self, to: Slot, value: i64) {
        let from = self.constant(value);
        self.copy(to, from);
    }

    /// Raises a slot to what another holds, if that is more.
    pub fn raise(&mut self, slot: Slot, to: Slot) {
        self.add(Instruction::Max([slot, slot, to]));
    }

    /// Stores the sum of two slots, kept from a least to a most.
    pub fn store(&mut self, to: Slot, [a, b]: [Slot; 2], [least, most]: [i64; 2]) {
        let sum = self.known(a).zip(self.known(b)).and_then(|(a, b)| a.checked_add(b));
        match sum.map(|sum| sum.min(most).max(least)).filter(|&stored| stored < HUGE) {
            Some(stored) => self.put(to, stored),
            None if self.known(a).is_some() => {
                self.add(Instruction::Store([to, b, a], [least, most]))
            }
            None => self.add(Instruction::Store([to, a, b], [least, most])),
        }
    }

    /// A slot that nothing else uses, and that holds 0 at first.
    pub fn slot(&mut self) -> Slot {
        self.slots(1)
    }

    /// The first of so many such slots in a row.
    pub fn slots(&mut self, count: usize) -> Slot {
        let first = self.code.slots();
        self.code.constants.resize(first + count, None);
        first as Slot
    }

    /// As [`Code::fuel`].
    pub fn fuel(&self) -> Slot {
        self.code.fuel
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

        slot
    }

    /// What a slot holds, if it is a constant.
    pub fn known(&self, slot: Slot) -> Option<i64> {
        self.code.constants[slot as usize]
    }

    /// Lets later formulas use the slots of all the operands so far.
    pub fn release(&mut self) {
        self.temporaries_taken = 0;
    }

    /// Has this very formula read from a slot, where the host keeps its value.
    pub fn keep(&mut self, node: &Node, slot: Slot) {
        self.kept.insert(std::ptr::from_ref(node).addr(), slot);
    }

    /// Gives a local its value, for the code that follows. With `as_fraction`, even a whole number
    /// is left as one.
    pub fn assign_local(&mut self, index: usize, value: Operand, as_fraction: bool) {
        let has_bottom = as_fraction || self.known(value.bottom) != Some(1);
        let local = self.declare_local(index, has_bottom);
        self.locals[index].is_text = value.is_text;
        self.copy(local.top, value.top);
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
    pub fn finish(self) -> Code<H> {
        let mut code = self.code;
        let mut addresses = vec![0];
        self.draft.iter().for_each(|it| {
            addresses.push(addresses[addresses.len() - 1] + u32::from(it.is_some()))
        });
        code.addresses.iter_mut().for_each(|address| *address = addresses[*address as usize]);
        code.instructions = self.draft.into_iter().flatten().collect();
        for instruction in &mut code.instructions {
            use Instruction::*;
            if let Jump(to) | Repeat(_, to) | Spend(.., to) | JumpIf(.., to) | JumpIfLucky(.., to) =
                instruction
            {
                *to = code.addresses[*to as usize];
            }
        }
        code
    }

    pub(super) fn add(&mut self, instruction: Instruction<H>) {
        self.draft.push(Some(instruction));
        self.work += WORK;
    }

    pub(super) fn list(&mut self, items: impl IntoIterator<Item = i64>) -> u32 {
        let first = self.code.lists.len();
        self.code.lists.extend(items);
        first as u32
    }

    pub(super) fn temporary(&mut self) -> Slot {
        if self.temporaries_taken == self.temporaries.len() {
            let slot = self.slot();
            self.temporaries.push(slot);
        }
        self.temporaries_taken += 1;
        self.temporaries[self.temporaries_taken - 1]
    }

    /// Adds an instruction that puts its result in a temporary slot, and returns that.
    pub(super) fn result(&mut self, instruction: impl FnOnce(Slot) -> Instruction<H>) -> Slot {
        let to = self.temporary();
        self.add(instruction(to));
        to
    }
}

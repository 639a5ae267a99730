//! Lays out instructions, slots and labels.

use rustc_hash::FxHashMap;

use super::{Code, Instruction, Operand, Slot};
use crate::Node;

/// A place in the code, which may be named before it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label(pub u32);

/// Makes [`Code`] of formulas and the host's instructions.
pub struct Assembler<H> {
    pub(super) code: Code<H>,
    /// `None` is room that was left, and turned out not to be needed.
    pub(super) draft: Vec<Option<Instruction<H>>>,
    constants: FxHashMap<i64, Slot>,
    values: FxHashMap<Slot, i64>,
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
                slots: vec![0; registers],
                lists: Vec::new(),
                tables: Vec::new(),
                interpreted: Vec::new(),
            },
            draft: Vec::new(),
            constants: FxHashMap::default(),
            values: FxHashMap::default(),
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
        let list = self.list(labels.into_iter().map(|label| label.0));
        self.add(Instruction::JumpBy(list, index));
    }

    /// Adds a jump that is taken if whether a slot has any of some bits is `wanted`.
    pub fn jump_if_any(&mut self, slot: Slot, bits: u64, wanted: bool, to: Label) {
        let bits = self.constant(bits as i64);
        self.add(Instruction::JumpIfShared(wanted, slot, bits, to.0));
    }

    /// Adds a copy of only some bits.
    pub fn copy_bits(&mut self, to: Slot, from: Slot, bits: u64) {
        let bits = self.constant(bits as i64);
        self.add(Instruction::And([to, from, bits]));
    }

    /// Adds a copy from one slot to another.
    pub fn copy(&mut self, to: Slot, from: Slot) {
        self.add(Instruction::Copy(to, from));
    }

    /// Stores the sum of two slots, kept from a least to a most.
    pub fn store(&mut self, to: Slot, [a, b]: [Slot; 2], bounds: [i64; 2]) {
        let [least, most] = bounds.map(|bound| self.constant(bound));
        self.add(Instruction::Store([to, a, b, least, most]));
    }

    /// A slot that nothing else uses, and that holds 0 at first.
    pub fn slot(&mut self) -> Slot {
        self.code.slots.push(0);
        self.code.slots.len() as Slot - 1
    }

    /// The slot that always holds this value.
    pub fn constant(&mut self, value: i64) -> Slot {
        if let Some(&slot) = self.constants.get(&value) {
            return slot;
        }
        let slot = self.slot();
        self.code.slots[slot as usize] = value;
        self.constants.insert(value, slot);
        self.values.insert(slot, value);
        slot
    }

    /// What a slot holds, if it is a constant.
    pub fn known(&self, slot: Slot) -> Option<i64> {
        self.values.get(&slot).copied()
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
            if let Jump(to)
            | Repeat(_, to)
            | JumpIfLess(.., to)
            | JumpUnlessLess(.., to)
            | JumpIfEqual(.., to)
            | JumpIfShared(.., to)
            | JumpIfLucky(.., to)
            | JumpUnlessEqual(.., to) = instruction
            {
                *to = code.addresses[*to as usize];
            }
        }
        code
    }

    pub(super) fn add(&mut self, instruction: Instruction<H>) {
        self.draft.push(Some(instruction));
    }

    pub(super) fn list(&mut self, items: impl IntoIterator<Item = u32>) -> u32 {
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

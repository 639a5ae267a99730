//! Finds the slots of a draft that only ever hold one number, and those that nothing needs, and takes out
//! the instructions that write to them.

use smallvec::{SmallVec, smallvec};

use super::instruction::{Instruction::*, Test};
use super::{Assembler, Instruction, Operand, Operator, Slot};
use crate::Node;

type Slots = SmallVec<[Slot; 4]>;

/// A stat that goes up by this at most cannot overflow in any fight that ends.
const HARMLESS_STEP: u64 = 1 << 16;

impl Assembler {
    /// Prunes the draft, given all the slots that the host reads or writes.
    pub fn prune(&mut self, hosts: impl IntoIterator<Item = Slot>) {
        let mut is_pinned = vec![false; self.code.slots()];
        hosts
            .into_iter()
            .chain([self.code.fuel, self.code.lowest])
            .for_each(|slot| is_pinned[slot as usize] = true);
        while self.fix_constants(&is_pinned) {}
        self.drop_unneeded(is_pinned);
    }

    /// The slots that the draft writes to, but for the temporary and the fleeting.
    pub(super) fn lasting(&self) -> Vec<Slot> {
        let mut is_lasting = vec![false; self.code.slots()];
        self.draft
            .iter()
            .flatten()
            .flat_map(|it| self.touches(it).0)
            .for_each(|slot| is_lasting[slot as usize] = true);
        self.temporaries
            .iter()
            .chain(&self.fleeting)
            .for_each(|&slot| is_lasting[slot as usize] = false);
        (0..).zip(is_lasting).filter_map(|(slot, lasts)| lasts.then_some(slot)).collect()
    }

    /// Says whether it found any.
    fn fix_constants(&mut self, is_pinned: &[bool]) -> bool {
        // By slot, whether anything writes to it, and then the only number that is written.
        let mut written: Vec<Option<Option<i64>>> =
            is_pinned.iter().map(|&it| it.then_some(None)).collect();
        for instruction in self.draft.iter().flatten() {
            let value = if let Copy(_, from) = *instruction { self.known(from) } else { None };
            for to in self.touches(instruction).0 {
                let known = &mut written[to as usize];
                *known = Some(value.filter(|_| known.is_none_or(|known| known == value)));
            }
        }
        let has_found = written.iter().any(|it| it.flatten().is_some());
        self.code
            .constants
            .iter_mut()
            .zip(written)
            .for_each(|(own, written)| *own = own.or(written.flatten()));
        for at in 0..self.draft.len() {
            self.draft[at] = match self.draft[at] {
                Some(Copy(to, _)) if self.known(to).is_some() => None,
                Some(JumpIf(Test(relation, slots, wanted), to)) => {
                    match self.test(relation, slots, wanted) {
                        Ok(test) => Some(JumpIf(test, to)),
                        Err(jumps) => jumps.then_some(Jump(to)),
                    }
                }
                other => other,
            };
        }
        has_found
    }

    fn drop_unneeded(&mut self, mut is_needed: Vec<bool>) {
        let (mut is_kept, mut has_grown) = (vec![false; self.draft.len()], true);
        while std::mem::take(&mut has_grown) {
            for (instruction, is_kept) in self.draft.iter().zip(&mut is_kept).rev() {
                let Some(instruction) = instruction.filter(|_| !*is_kept) else { continue };
                let (writes, reads) = self.touches(&instruction);
                *is_kept = !self.only_writes(&instruction)
                    || writes.iter().any(|&to| is_needed[to as usize]);
                for slot in reads.into_iter().filter(|_| *is_kept) {
                    has_grown |= !std::mem::replace(&mut is_needed[slot as usize], true);
                }
            }
        }
        self.draft
            .iter_mut()
            .zip(is_kept)
            .for_each(|(instruction, is_kept)| *instruction = instruction.filter(|_| is_kept));
    }

    /// Whether it can neither jump, nor roll, nor meet a fault.
    fn only_writes(&self, instruction: &Instruction) -> bool {
        match *instruction {
            Copy(..) | Holds(..) | Select(_) | First(..) | Load(..) | Save(..) => true,
            Binary(operator, _) => matches!(
                operator,
                Operator::And | Operator::Or | Operator::Without | Operator::Count
            ),
            Store([to, a, b], ..) => {
                to == a && self.known(b).is_some_and(|by| by.unsigned_abs() <= HARMLESS_STEP)
            }
            _ => false,
        }
    }

    /// The slots that it writes, and those that it reads.
    fn touches(&self, instruction: &Instruction) -> (Slots, Slots) {
        let listed = |list: u32| self.code.lists[list as usize].runs.iter().map(|run| run.1);
        match *instruction {
            Copy(to, from)
            | First([to, from], _)
            | Roll([to, from], _)
            | Heading([to, from])
            | Draw(to, _, from) => (smallvec![to], smallvec![from]),
            Binary(_, [to, a, b])
            | Store([to, a, b], ..)
            | Holds(to, Test(_, [a, b], _))
            | Nth([to, a, b], ..) => (smallvec![to], smallvec![a, b]),
            Select([to, test, a, b]) | AddIf([to, test, a, b]) => {
                (smallvec![to], smallvec![test, a, b])
            }
            Load(to, list, index) => (smallvec![to], listed(list).chain([index]).collect()),
            Save(from, list, index) => (listed(list).collect(), smallvec![from, index]),
            Least(to, contest, ..) => (
                smallvec![to],
                self.code.contests[contest as usize]
                    .iter()
                    .flat_map(|one| [one.member.0, one.value])
                    .collect(),
            ),
            Interpret(to, formula) => {
                let formula = &self.code.interpreted[formula as usize];
                (to.into_iter().collect(), slots_read(&formula.node, &formula.locals).into())
            }
            Spend([left, amount], _) => (smallvec![left], smallvec![left, amount]),
            JumpIf(Test(_, [a, b], _), _) => (smallvec![], smallvec![a, b]),
            Total(_, slot) | TurnTo(_, slot) | JumpIfLucky(_, _, slot, _) => {
                (smallvec![], smallvec![slot])
            }
            Host(_) | Jump(_) | Later(_) | Quorum | Call(..) | Return(_) | GiveUp => {
                Default::default()
            }
        }
    }
}

/// The slots that a formula reads, ascending.
pub(super) fn slots_read(node: &Node, locals: &[Operand]) -> Vec<Slot> {
    let mut slots = Vec::new();
    node.visit(&mut |part| match *part {
        Node::Register(at) | Node::TextRegister(at) | Node::Switch(at, _) => slots.push(at as Slot),
        Node::Local(at) => slots.extend(locals.get(at).iter().flat_map(|it| [it.top, it.bottom])),
        _ => {}
    });
    slots.sort_unstable();
    slots.dedup();
    slots
}

//! Keeps long sums up to date term by term, as a database does a materialised view. A count over an
//! army then costs a simulation as little as a stat does.

use battle_formula::code::{Assembler, Slot, is_whole};
use battle_formula::{Binary, Node};
use rustc_hash::FxHashMap;

use crate::encounter::op;
use crate::encounter::program::Program;
use crate::encounter::register::hp;
use crate::encounter::summary::Touch;

/// A sum with fewer terms is cheaper to work out afresh.
const FEWEST_TERMS: usize = 8;

#[derive(Clone, Copy)]
struct Term<'p> {
    node: &'p Node,
    /// The slots of its own value, and of its sum.
    value: Slot,
    total: Slot,
}

/// The terms that read each register.
pub struct Totals<'p>(FxHashMap<usize, Vec<Term<'p>>>);

impl<'p> Totals<'p> {
    /// Finds the sums, and adds the code that works them out at the start of a fight.
    pub fn new<H>(program: &'p Program, assembler: &mut Assembler<H>) -> Self {
        let usages = program.usages();
        let is_unfollowed = |node: &Node| match *node {
            Node::Register(index) | Node::TextRegister(index) => {
                index < hp(0) || usages[index].is_altered
            }
            ref node => node.is_read() || *node == Node::It,
        };
        let (mut totals, mut known) = (Self(FxHashMap::default()), Vec::<(&Node, Slot)>::new());
        let mut consider = |sum: &'p Node| {
            let Node::Chain(first, rest) = sum else { return };
            let is_long =
                rest.len() >= FEWEST_TERMS && rest.iter().all(|term| term.0 == Binary::Add);
            if !is_long
                || !is_whole(sum)
                || sum.rolls()
                || sum.may_fault(&[])
                || sum.contains(&is_unfollowed)
            {
                return;
            }
            let total =
                known.iter().find(|known| known.0 == sum).map(|known| known.1).unwrap_or_else(
                    || {
                        let total = totals
                            .add(rest.iter().map(|term| &term.1).chain([&**first]), assembler);
                        known.push((sum, total));
                        total
                    },
                );
            assembler.keep(sum, total);
        };
        for op in &program.code.ops {
            program.touches(op, &mut |touch| {
                if let Touch::Asks(formula, _) = touch {
                    visit_outermost(&formula.node, &mut consider);
                }
            });
        }
        totals
    }

    fn add<H>(
        &mut self,
        terms: impl Iterator<Item = &'p Node>,
        assembler: &mut Assembler<H>,
    ) -> Slot {
        let total = assembler.slot();
        assembler.put(total, 0);
        for node in terms {
            let term = Term { node, value: assembler.slot(), total };
            assembler.put(term.value, 0);
            term.refresh(assembler);
            let mut read = Vec::new();
            node.visit(&mut |part| {
                if let Node::Register(index) | Node::TextRegister(index) = *part {
                    read.push(index);
                }
            });
            read.sort_unstable();
            read.dedup();
            read.into_iter().for_each(|index| self.0.entry(index).or_default().push(term));
        }
        total
    }

    /// Adds the code that follows a change to a register.
    pub fn refresh<H>(&self, register: usize, assembler: &mut Assembler<H>) {
        self.0.get(&register).into_iter().flatten().for_each(|term| term.refresh(assembler));
    }

    /// The same for whichever register a slot has turned out to be.
    pub fn refresh_slot<H>(&self, slot: &op::Slot, assembler: &mut Assembler<H>) {
        let Some(by) = slot.by.filter(|_| slot.registers.iter().any(|it| self.0.contains_key(it)))
        else {
            return self.refresh(slot.registers[0], assembler);
        };
        assembler
            .by_case(by as Slot, &slot.registers, |assembler, &it| self.refresh(it, assembler));
    }
}

impl Term<'_> {
    fn refresh<H>(&self, assembler: &mut Assembler<H>) {
        assembler.release();
        let new = assembler.value(self.node).top;
        let change = assembler.minus(new, self.value);
        assembler.store(self.total, [self.total, change], [i64::MIN, i64::MAX]);
        assembler.copy(self.value, new);
    }
}

/// Visits a formula and its parts, but not the terms of a long sum, which could be refreshed before
/// a sum inside them.
fn visit_outermost<'p>(node: &'p Node, visit: &mut dyn FnMut(&'p Node)) {
    visit(node);
    if !matches!(node, Node::Chain(_, rest) if rest.len() >= FEWEST_TERMS) {
        node.for_each_part(&mut |part| visit_outermost(part, visit));
    }
}

//! Code for the queue of reactions. Each that waits holds a numbered ticket.

use battle_formula::code::{Label, Operator, Relation, Slot};

use super::Lowering;
use crate::encounter::group::Group;
use crate::encounter::op::{Set, Spur};
use crate::encounter::register::ATTACKER;

impl Lowering<'_> {
    pub fn clear_reactions(&mut self) {
        let layout = self.layout;
        let tickets = layout.reactions.iter().map(|(_, ticket)| ticket).chain([&layout.reacting]);
        tickets.for_each(|ticket| self.assembler.put(ticket.number, 0));
        // There is room for all of them to jump the queue.
        [layout.issued, layout.served]
            .into_iter()
            .for_each(|slot| self.assembler.put(slot, layout.reactions.len() as i64));
        self.fill(&layout.on_loan, Group::NONE);
    }

    pub fn queue(&mut self, reaction: (usize, u32), spur: Spur) {
        let (layout, code) = (self.layout, &mut self.assembler);
        let Some(&(_, ticket)) = layout.reactions.iter().find(|it| it.0 == reaction) else {
            return;
        };
        let end = code.label();
        code.jump_on_constant(Relation::Equal, (ticket.number, 0), false, end);
        if spur == Spur::Reaction {
            code.copy(ticket.number, layout.served);
            code.shift(layout.served, -1);
            code.copy(ticket.attacker, layout.reacting.attacker);
            code.copy(ticket.is_posthumous, layout.reacting.is_posthumous);
        } else {
            let nobody = code.constant(layout.places.len() as i64);
            code.shift(layout.issued, 1);
            code.copy(ticket.number, layout.issued);
            code.copy(ticket.attacker, if spur == Spur::Blow { ATTACKER as Slot } else { nobody });
            code.put(ticket.is_posthumous, (spur == Spur::Fall).into());
        }
        code.place(end);
    }

    /// Goes through the next reaction, or jumps if there is none. One whose owner cannot make it is dropped.
    pub fn react(&mut self, step: u32, none: Label) {
        let (program, layout, after) =
            (self.program, self.layout, self.program.label_of_step(step + 1));
        self.assembler.jump_on(Relation::Equal, [layout.served, layout.issued], true, none);
        self.assembler.shift(layout.served, 1);
        for (&((fighter, index), ticket), number) in layout.reactions.iter().zip(1..) {
            let ([next, able], owner) =
                ([(); 2].map(|()| self.assembler.label()), self.certainly(fighter));
            self.assembler.jump_on(Relation::Equal, [ticket.number, layout.served], false, next);
            self.assembler.put(ticket.number, 0);
            self.jump_if_in(fighter, layout.set(Set::Able), true, able);
            self.assembler.jump_on_constant(
                Relation::Equal,
                (ticket.is_posthumous, 0),
                true,
                after,
            );
            self.jump_if_in(fighter, layout.set(Set::Fallen), false, after);
            self.mark(layout.set(Set::Able), owner, true);
            self.mark(&layout.on_loan, owner, true);
            self.assembler.place(able);
            self.assembler.put(layout.reacting.number, number);
            self.assembler.copy(layout.reacting.attacker, ticket.attacker);
            self.assembler.copy(layout.reacting.is_posthumous, ticket.is_posthumous);
            program.code.parts[fighter].reactions[index as usize]
                .into_iter()
                .for_each(|to| self.call(to, after));
            self.assembler.place(next);
        }
    }

    /// Leaves no candidate but the attacker, if the reaction is to one.
    pub fn corner(&mut self) {
        let (layout, end, attacker) =
            (self.layout, self.assembler.label(), self.layout.reacting.attacker);
        self.assembler.jump_on_constant(
            Relation::Equal,
            (attacker, layout.places.len() as i64),
            true,
            end,
        );
        for (word, only) in self.only((attacker, self.program.everyone())) {
            self.assembler.change(layout.set(Set::Candidates)[word], Operator::And, only);
        }
        self.assembler.place(end);
    }

    pub fn end_reaction(&mut self) {
        let layout = self.layout;
        self.assembler.put(layout.reacting.number, 0);
        for (word, &on_loan) in layout.on_loan.iter().enumerate() {
            let [able, stands] = [Set::Able, Set::Standing].map(|set| layout.set(set)[word]);
            let own = self.assembler.operate(Operator::Without, able, on_loan);
            self.assembler.assign(able, Operator::Or, [own, stands]);
        }
        self.fill(&layout.on_loan, Group::NONE);
    }
}

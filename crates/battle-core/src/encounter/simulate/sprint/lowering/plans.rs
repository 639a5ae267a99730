//! Code for picks that are made in secret, and carried out in order.

use battle_formula::code::{HUGE, Label, Operator, Relation, Slot};

use super::Lowering;
use crate::encounter::group::Group;
use crate::encounter::op::{Offer, Set};
use crate::encounter::register::{FORCED, TARGET};

impl Lowering<'_> {
    /// Puts a move that has been aimed on the agenda.
    pub fn plan(&mut self, offer: Offer) {
        let (program, plan) = (self.program, &self.layout.agenda[offer.fighter]);
        let one = &program.fighters[offer.fighter].moves[offer.index as usize];
        let mut lower: Vec<_> =
            program.moves().map(|it| it.priority).filter(|&it| it < one.priority).collect();
        lower.sort_unstable();
        lower.dedup();
        // There is room to take off a place in the order.
        self.assembler.put(plan.urgency, ((lower.len() + 1) * (program.fighters.len() + 1)) as i64);
        self.assembler.put(plan.pick, number_of(offer) as i64);
        if one.aim.count > 1 {
            self.gather(&plan.targets, Group::ALL, self.layout.set(Set::Targets));
        } else {
            self.fill(&plan.targets, Group::NONE);
            self.mark(&plan.targets, (TARGET as Slot, offer.pool.0), true);
        }
        self.planned[offer.fighter].push(offer);
    }

    pub fn reveal(&mut self) {
        for (fighter, plan) in self.program.fighters.iter().zip(&self.layout.agenda) {
            let Some(choice) = fighter.own.choice.filter(|_| !fighter.moves.is_empty()) else {
                continue;
            };
            let (none, texts) =
                (self.assembler.label(), fighter.moves.iter().flat_map(|one| [one.text.into(); 2]));
            self.assembler.jump_on_constant(Relation::Equal, (plan.urgency, 0), true, none);
            let text = self.assembler.entry(texts, plan.pick);
            self.assembler.copy(choice as Slot, text);
            self.assembler.place(none);
        }
    }

    pub fn rank(&mut self) {
        for (plan, &place) in self.layout.agenda.iter().zip(&self.layout.places) {
            let urgency = self.assembler.bounded([plan.urgency, place], true, [0, HUGE]);
            self.assembler.hand_over(plan.urgency, urgency);
        }
        if self.program.rules.rolls_each_round {
            self.assembler.put(self.layout.place_count, 0);
        }
    }

    /// Makes the most urgent move, or jumps if there is none.
    pub fn next_move(&mut self, step: u32, none: Label) {
        let (program, layout) = (self.program, self.layout);
        let (highest, lost) = (self.assembler.slot(), program.label_of_step(self.latches[&step]));
        self.assembler.copy(highest, layout.agenda[0].urgency);
        layout.agenda[1..]
            .iter()
            .for_each(|plan| self.assembler.change(highest, Operator::Max, plan.urgency));
        self.assembler.jump_on_constant(Relation::Equal, (highest, 0), true, none);
        for (fighter, plan) in layout.agenda.iter().enumerate() {
            let next = self.assembler.label();
            self.assembler.jump_on(Relation::Equal, [plan.urgency, highest], false, next);
            self.assembler.put(plan.urgency, 0);
            self.jump_if_in(fighter, layout.set(Set::Able), false, lost);
            self.gather(layout.set(Set::Targets), Group::ALL, &plan.targets);
            self.first(TARGET as Slot, program.everyone(), &plan.targets);
            let mut offers = std::mem::take(&mut self.planned[fighter]);
            offers.sort_by_key(|&offer| number_of(offer));
            offers.dedup_by_key(|offer| number_of(*offer));
            for (at, &offer) in offers.iter().enumerate() {
                let later = self.assembler.label();
                if at + 1 < offers.len() {
                    self.assembler.jump_on_constant(
                        Relation::Equal,
                        (plan.pick, number_of(offer) as i64),
                        false,
                        later,
                    );
                }
                self.make(offer, step);
                self.assembler.place(later);
            }
            self.assembler.place(next);
        }
    }

    /// Makes a move that has been aimed, and returns to after a step.
    pub fn make(&mut self, offer: Offer, step: u32) {
        let (program, index) = (self.program, offer.index as usize);
        if program.fighters[offer.fighter].moves[index].cards.is_some() {
            self.assembler.put(FORCED as Slot, offer.is_forced.into());
        }
        self.call(program.code.parts[offer.fighter].moves[index], program.label_of_step(step + 1));
    }
}

fn number_of(offer: Offer) -> u32 {
    2 * offer.index + u32::from(offer.is_forced)
}

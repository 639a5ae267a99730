//! Code for whose turn it is.
//!
//! A sweep passes each fighter's turn once, and a lane takes it if that fighter is next in its order.
//! So the lanes play a fighter together, wherever it comes in their orders.

use battle_formula::Node;
use battle_formula::code::{Label, Operator, Relation, Slot, is_whole};

use super::Lowering;
use crate::encounter::group::Group;
use crate::encounter::op::Set;
use crate::encounter::register::{CLOCK, FOE};
use crate::encounter::simulate::rolls::{initiative_kind, sure_order};
use crate::encounter::simulate::sprint::Errand;
use crate::encounter::simulate::sprint::layout::{Bits, bit_of, word_of};
use crate::encounter::step::ROUND_TICKS;

/// In a rolled order, a lane waits about half a sweep for each place, whether or not its fighter has
/// fallen. With more than so many, it pays to take those out.
const MANY_PLACES: usize = 32;

impl Lowering<'_> {
    /// Writes the steps that are in no routine, with the turns between a round's start and its end.
    pub fn rounds(&mut self, steps: &[u32]) {
        let (program, code) = (self.program, &self.program.code);
        let within = |first: usize, end: usize| {
            let [first, end] =
                [first, end].map(|edge| steps.partition_point(|&step| (step as usize) < edge));
            &steps[first..end]
        };
        let (first_turn, round_end) = (self.next_turn, code.at(code.round_end) as usize);
        self.steps(within(0, round_end));
        self.assembler.place(first_turn);
        let turn =
            |fighter: usize| within(code.parts[fighter].ops.start, code.parts[fighter].ops.end);
        if program.rules.is_timed {
            let turns: Vec<_> = code.parts.iter().map(|_| self.assembler.label()).collect();
            self.run_clock(&turns);
            self.next_turn = self.assembler.label();
            for (fighter, &own) in turns.iter().enumerate() {
                self.assembler.place(own);
                // A lane has one turn a sweep in any case, so it loses little by waiting.
                self.assembler.await_quorum();
                self.steps(turn(fighter));
            }
            self.assembler.place(self.next_turn);
            self.settle_together();
            self.assembler.jump_later(first_turn);
        } else if !program.rules.is_simultaneous {
            let likely = sure_order(program)
                .unwrap_or_else(|| program.everyone().iter().map(|it| it as u8).collect());
            for fighter in likely.into_iter().map(usize::from) {
                self.next_turn = self.assembler.label();
                self.call_up(fighter);

                self.steps(turn(fighter));
                self.assembler.place(self.next_turn);
            }
            self.settle_together();
            self.end_sweep(first_turn);
        }

        self.steps(within(round_end, code.parts[0].ops.start));
    }

    /// Lets on only the lanes in which it is a fighter's turn.
    fn call_up(&mut self, fighter: usize) {
        let layout = self.layout;
        self.assembler.jump_on(
            Relation::Equal,
            [layout.places[fighter], layout.cursor],
            false,
            self.next_turn,
        );
        self.assembler.shift(layout.cursor, 1);
        if !self.program.code.traits.returning.has(fighter) {
            self.jump_if_in(fighter, layout.set(Set::Able), false, self.next_turn);
        }
    }

    /// Lets on only the lanes whose round is over.
    fn end_sweep(&mut self, first_turn: Label) {
        let (layout, over) = (self.layout, self.assembler.label());
        self.assembler.jump_on(Relation::Less, [layout.cursor, layout.place_count], false, over);
        self.assembler.jump_later(first_turn);
        self.assembler.place(over);
        self.assembler.put(layout.cursor, 0);
        if self.program.rules.rolls_each_round {
            self.assembler.put(layout.place_count, 0);
        } else if layout.places.len() > MANY_PLACES && sure_order(self.program).is_none() {
            let present = self.present();
            self.errand(Errand::CloseRanks(present));
        }
    }

    /// Those who may yet have a turn.
    fn present(&mut self) -> Bits {
        self.all_but_fallen(self.program.code.traits.returning, &[Set::Able, Set::Unsettled])
    }

    /// Runs the clock, and jumps to the next turn or to the end of the round.
    fn run_clock(&mut self, turns: &[Label]) {
        let (program, code, clock) = (self.program, &self.program.code, CLOCK as Slot);
        // Triggers can keep the clock from ever running.
        self.spend_fuel();
        let counted = self.all_but_fallen(code.traits.lingering, &[]);
        let next = self.least(
            (program.everyone(), &counted),
            |fighter| code.waits[fighter],
            ROUND_TICKS + 1,
            false,
        );
        let wait = self.assembler.load(code.waits.iter().map(|&it| it as Slot).collect(), next);
        let [round, zero] = [ROUND_TICKS, 0].map(|it| self.assembler.constant(it));
        let left = self.assembler.operate(Operator::Subtract, round, clock);
        let ticks = self.assembler.operate(Operator::Min, left, wait);
        let is_due = self.assembler.holds(Relation::Equal, [wait, ticks], true);
        for (fighter, &wait) in code.waits.iter().enumerate() {
            let passed = self.assembler.label();
            self.jump_if_in(fighter, &counted, false, passed);
            self.assembler.change(wait as Slot, Operator::Subtract, ticks);
            self.assembler.place(passed);
        }
        let later = self.assembler.operate(Operator::Add, clock, ticks);
        let later = self.assembler.select(is_due, [later, zero]);
        self.assembler.hand_over(clock, later);
        self.assembler.jump_on(Relation::Equal, [is_due, zero], true, code.round_end);
        self.assembler.jump_by(next, turns.iter().copied());
    }

    /// Those who take part, but for the fallen who are not in a group or in any of some sets.
    fn all_but_fallen(&mut self, spared: Group, sets: &[Set]) -> Bits {
        let (layout, others) = (self.layout, self.program.everyone() - spared);
        let each = (0..layout.alive.len()).map(|word| {
            let code = &mut self.assembler;
            let out = code.operate_constant(
                Operator::And,
                layout.set(Set::Fallen)[word],
                word_of(others, word),
            );
            let out = sets
                .iter()
                .fold(out, |out, &set| code.operate(Operator::Without, out, layout.set(set)[word]));
            code.operate(Operator::Without, layout.set(Set::Everyone)[word], out)
        });
        each.collect()
    }

    /// Gives places to these, and none to the rest.
    pub fn put_order(&mut self, order: &[u8]) {
        for (fighter, &slot) in self.layout.places.iter().enumerate() {
            let place = order.iter().position(|&it| usize::from(it) == fighter);
            self.assembler.put(slot, place.unwrap_or(self.layout.places.len()) as i64);
        }
        self.assembler.put(self.layout.place_count, order.len() as i64);
    }

    /// The same, with no place for those who are gone or in reserve.
    fn put_order_of_the_field(&mut self, order: &[u8]) {
        let layout = self.layout;
        let [none, one] = [layout.places.len() as i64, 1].map(|it| self.assembler.constant(it));
        let field = self.present().into_iter().zip(layout.set(Set::InReserve));
        let field: Bits = field
            .map(|(word, &reserves)| self.assembler.operate(Operator::Without, word, reserves))
            .collect();
        self.assembler.put(layout.place_count, 0);
        for fighter in order.iter().map(|&it| usize::from(it)) {
            let code = &mut self.assembler;
            let (word, bit) = bit_of(fighter, &field);
            let is_there = code.operate_constant(Operator::And, word, bit);
            let place = code.select(is_there, [layout.place_count, none]);
            code.hand_over(layout.places[fighter], place);
            let count = code.add_if(is_there, [layout.place_count, one]);
            code.hand_over(layout.place_count, count);
        }
    }

    pub fn initiative(&mut self) {
        let (program, traits) = (self.program, self.program.code.traits);
        // Any dice that follow are that event's too.
        self.assembler.turn_to(initiative_kind(), self.layout.laps);
        match sure_order(program) {
            Some(order) if traits.has_swaps && traits.reserves_only_swap => {
                return self.put_order_of_the_field(&order);
            }
            Some(order) => return self.put_order(&order),
            None => {}
        }
        let (present, entrant) = (self.spare.clone(), self.assembler.slot());
        present.iter().zip(self.present()).for_each(|(&to, from)| self.assembler.copy(to, from));
        let mut rolls = Vec::new();
        for (&copies, row) in program.rows.iter().zip(0..) {
            let (absent, place) = (self.assembler.label(), Node::whole(-row));
            self.jump_if_anyone(copies, &present, false, absent);
            // An index that cannot occur repeats a neighbour.
            let mut cases = Vec::new();
            for copy in copies.iter() {
                let formula = program.fighters[copy].initiative.as_ref();
                cases.resize(copy + 1, formula.map_or(&place, |formula| &formula.node));
                if formula.is_some_and(|formula| formula.mentions(FOE)) {
                    self.face(copy);
                }
            }
            if cases.iter().any(|case| *case != cases[0]) {
                self.first_standing(entrant, copies, &present);
            }
            let widest = cases.iter().find(|case| !is_whole(case));
            let room = self.assembler.room_for(widest.unwrap_or(&cases[0]));
            self.assembler.by_case(entrant, &cases, |assembler, case| {
                assembler.leave_in(room, case);
                assembler.release();
            });
            rolls.push(room);
            self.assembler.fleeting.extend([room.top, room.bottom]);
            self.assembler.place(absent);
        }
        self.errand(Errand::LineUp(present, rolls));
    }
}

//! The code for each kind of step.

use battle_formula::code::{FUEL_WORK, Label, Relation, Slot};
use battle_solve::cost;
use battle_solve::sampling::Finish;

use super::Lowering;
use crate::Side;
use crate::encounter::moves::ROLL;
use crate::encounter::op::{Op, Pool, Set, Test};
use crate::encounter::register::{DEFERRING, TARGET, standing};
use crate::encounter::simulate::sprint::Errand;

/// What a lane spends each time that it goes round a loop with no pick in it.
const LOOP_WORK: u64 = 4 * cost::SETUP;

impl Lowering<'_> {
    pub fn steps(&mut self, steps: &[u32]) {
        let mut next = 0;
        for &step in steps {
            self.assembler.place(self.program.label_of_step(step));
            self.assembler.release();
            if let Some(&seat) = self.seats.get(&step) {
                self.open_menu(step, seat);
            }
            if step >= next {
                next = self.sift(step).unwrap_or_else(|| {
                    self.step(step);
                    step + 1
                });
            }
        }
    }

    /// Where a step goes to jump to a label. A loop has one way back, so that its lanes go round together.
    fn way(&self, step: u32, to: Label) -> Label {
        let (code, goal) = (&self.program.code, self.program.code.at(to));
        match self.latches.get(&goal) {
            Some(&latch) if (goal..latch).contains(&step) => self.program.label_of_step(latch),
            _ if matches!(code.ops.get(goal as usize), Some(Op::Unwind)) => self.tail.unwinding,
            _ => to,
        }
    }

    fn step(&mut self, step: u32) {
        let (program, layout) = (self.program, self.layout);
        let (ops, op) = (&program.code.ops, &program.code.ops[step as usize]);
        if matches!(op, Op::Queue(..) | Op::Put(DEFERRING, _)) {
            self.stir();
        }
        match *op {
            Op::Jump(to) if self.latches.get(&program.code.at(to)) == Some(&step) => {
                let is_bounded = matches!(
                    ops[program.code.at(to) as usize],
                    Op::Next(Set::Rest | Set::Targets, _) | Op::Pick(_) | Op::NextMove(_)
                );
                if !is_bounded {
                    self.spend_fuel();
                }
                match ops[step as usize - 1] {
                    Op::Lap => self.assembler.jump_later(to),
                    _ => self.assembler.jump(to),
                }
            }
            Op::Jump(to) => self.assembler.jump(self.way(step, to)),
            Op::JumpIf(ref test, wanted, to) => self.jump_if(test, wanted, self.way(step, to)),
            Op::Dispatch(by, ref all) => self.assembler.jump_by(by as Slot, all.iter().copied()),
            Op::Call(to) if to == program.code.settling => self.settle(step),
            Op::Call(to) => self.call(to, program.label_of_step(step + 1)),
            Op::Return => {
                let routine = program.code.routine_of(step);
                if routine == program.code.routine_of(program.code.at(program.code.settling)) {
                    self.assembler.put(self.settlers.stirred, 0);
                }
                routine.into_iter().for_each(|routine| self.assembler.end_call(routine));
            }
            Op::Judge => {
                for side in Side::BOTH {
                    let (members, ending) = (program.sides[side].members, self.tail.ending);
                    // The count is kept only if something reads it, and one word is as quick to test.
                    match self.words(members).len() {
                        1 => self.jump_if_anyone(members, layout.set(Set::Standing), false, ending),
                        _ => {
                            let none = (standing(side) as Slot, 0);
                            self.assembler.jump_on_constant(Relation::Equal, none, true, ending);
                        }
                    }
                }
            }
            Op::End(end) => self.end(Some(Finish::End(end))),
            Op::Fault(..) => _ = self.assembler.give_up(),

            Op::Put(register, value) => self.assembler.put(register as Slot, value),
            Op::Let(local, ref value) => {
                let value = self.assembler.value(&value.node);
                self.assembler.assign_local(local, value, local == ROLL && self.rolls_fractions);
            }
            Op::Assign(ref assignment) => self.assign(assignment),
            Op::Face(fighter) => self.face(fighter),
            Op::Swap(user, by) => self.swap(step, user, by as Slot),

            Op::Gather(set, Pool(group, from)) => {
                self.gather(layout.set(set), group, layout.set(from))
            }
            Op::Next(set, none) => self.next(layout.set(set), none),
            Op::Exclude => {
                self.mark(layout.set(Set::Candidates), (TARGET as Slot, program.everyone()), false)
            }
            Op::Aim(select) => {
                let among = match ops[step as usize - 1] {
                    Op::Gather(Set::Candidates, Pool(among, _)) => among,
                    _ => program.everyone(),
                };
                self.aim(select, among, layout.set(Set::Candidates));
            }

            Op::Pick(_) => {
                let one = self.assembler.constant(1);
                self.assembler.spend(layout.levels_left, one, self.tail.out_of_levels);
            }
            Op::Offer(offer) => self.offer(step, offer),
            Op::Choose(_) => self.choose(step),
            Op::Reveal => self.reveal(),
            Op::Rank => self.rank(),
            Op::NextMove(none) => self.next_move(step, none),

            Op::Queue(fighter, index, spur) => self.queue((fighter, index), spur),
            Op::React(none) => self.react(step, none),
            Op::Corner => self.corner(),
            Op::Reacted => self.end_reaction(),

            Op::Initiative => self.initiative(),
            Op::NextTurn => self.assembler.jump(self.next_turn),
            Op::Lap => self.assembler.shift(layout.laps, 1),
            Op::Resume => {
                let fighter = self.assembler.slot();
                self.errand(Errand::Resume(fighter));

                self.assembler.jump_by(fighter, program.code.parts.iter().map(|part| part.pick));
            }
            Op::Unwind => self.unwind(),
            Op::Muster(leg) => {
                let on = self.assembler.entry_label();
                self.errand(Errand::Muster(leg, on));
                self.assembler.place(on);
                self.muster(leg);
            }
            Op::Count(sum) if self.form.keeps_sums || program.is_of_a_leg(sum) => {
                let one = self.assembler.constant(1);
                self.assembler.total(sum as usize, one);
            }
            Op::Pause | Op::Join | Op::Count(_) => {}
        }
    }

    fn jump_if(&mut self, test: &Test, wanted: bool, to: Label) {
        let layout = self.layout;
        let is_0 = |this: &mut Self, slot| {
            this.assembler.jump_on_constant(Relation::Equal, (slot, 0), !wanted, to)
        };
        match *test {
            Test::Holds(ref test) | Test::Lands(_, ref test) => {
                self.assembler.jump_if(&test.node, wanted, to)
            }
            Test::Is(fighter, set) => self.jump_if_in(fighter, layout.set(set), wanted, to),
            Test::Anyone(Pool(group, set)) => {
                self.jump_if_anyone(group, layout.set(set), wanted, to)
            }
            Test::TargetIs(set) => self.jump_if_member(
                (TARGET as Slot, self.program.everyone()),
                layout.set(set),
                wanted,
                to,
            ),
            Test::IsReacting => is_0(self, layout.reacting.number),
            Test::HasOrder => is_0(self, layout.place_count),
        }
    }

    pub fn spend_fuel(&mut self) {
        let amount = self.assembler.constant((LOOP_WORK / FUEL_WORK) as i64);
        self.assembler.spend(self.assembler.fuel(), amount, self.assembler.exhausted());
    }
}

//! What each step reads and writes, and where it can lead.

use crate::encounter::formula::Formula;
pub use crate::encounter::live::Place;
use crate::encounter::op::{Assignment, Cause, Label, Op, Pool, Set, Spur, Test};
use crate::encounter::program::{Lead, Program};
use crate::encounter::register::*;

#[derive(Clone, Copy)]
pub enum Touch<'p> {
    /// With whether all that matters is if it is true.
    Asks(&'p Formula, bool),
    Reads(Place),
    /// The fight may end, and this register then counts in a score.
    Keeps(usize),
    Writes(Place, Write<'p>),
}

#[derive(Clone, Copy)]
pub enum Write<'p> {
    Put(i64),
    Let(&'p Formula),
    Assign(&'p Assignment),
    /// It is sure to get some new value.
    Replace,
    /// It may get one.
    Alter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    On,
    To(Label),
    /// The step after this one follows when that returns.
    Call(Label),
    Return,
}

impl Program {
    /// Tells `visit` what a step does, in order. Who stands, the order of turns and the queue are
    /// left out, as they are always part of a position.
    pub fn touches<'p>(&'p self, op: &'p Op, visit: &mut dyn FnMut(Touch<'p>)) {
        let reads = |index| Touch::Reads(Place::Register(index));
        let replaces = |index| Touch::Writes(Place::Register(index), Write::Replace);
        let alters = |index| Touch::Writes(Place::Register(index), Write::Alter);
        let reads_set = |set: &Set| Touch::Reads(Place::Set(*set));
        let making = [
            replaces(TARGET),
            replaces(FORCED),
            Touch::Writes(Place::Set(Set::Targets), Write::Replace),
        ];
        let mut all = |touches: &[Touch<'p>]| touches.iter().for_each(|&touch| visit(touch));
        match op {
            Op::JumpIf(Test::Holds(test) | Test::Lands(_, test), ..) => {
                all(&[Touch::Asks(test, true)])
            }
            Op::JumpIf(Test::Is(_, set) | Test::Anyone(Pool(_, set)), ..) => all(&[reads_set(set)]),
            Op::JumpIf(Test::TargetIs(_), ..) => all(&[reads(TARGET)]),
            Op::Dispatch(by, _) => all(&[reads(*by)]),
            Op::Put(index, value) => {
                all(&[Touch::Writes(Place::Register(*index), Write::Put(*value))])
            }
            Op::Let(local, value) => {
                all(&[
                    Touch::Asks(value, false),
                    Touch::Writes(Place::Local(*local), Write::Let(value)),
                ]);
            }
            Op::Assign(one) => {
                all(&[Touch::Asks(&one.formula, false)]);
                all(one.slot.by.map(reads).as_slice());
                for same in one.slot.registers.chunk_by(usize::eq) {
                    all(&[Touch::Writes(Place::Register(same[0]), Write::Assign(one))]);
                }
                all((one.cause == Cause::Strike(true)).then(|| replaces(DEALT)).as_slice());
            }
            Op::Face(_) => all(&[replaces(FOE)]),
            Op::Swap(_, by) => {
                all(&[reads(*by)]);
                self.fighters.iter().for_each(|it| all(it.own.in_reserve.map(alters).as_slice()));
            }
            Op::Gather(set, Pool(_, from)) => {
                all(&[reads_set(from), Touch::Writes(Place::Set(*set), Write::Replace)]);
            }
            Op::Next(set, _) => all(&[reads_set(set), replaces(TARGET)]),
            Op::Exclude => all(&[reads(TARGET)]),
            Op::Aim(_) => all(&[reads_set(&Set::Candidates), replaces(TARGET)]),
            Op::Offer(offer) => {
                let one = &self.fighters[offer.fighter].moves[offer.index as usize];
                all(&[reads_set(&offer.pool.1), replaces(TARGET), alters(OFFERED)]);
                if !offer.is_forced {
                    all(&[Touch::Asks(&one.weight, false), Touch::Asks(&one.prefer, false)]);
                }
            }
            Op::Choose(seat) => {
                all(self.fighters[seat.fighter].own.follow.map(alters).as_slice());
                all(&making);
            }
            Op::Reveal => {
                self.fighters.iter().for_each(|it| all(it.own.choice.map(alters).as_slice()))
            }
            Op::NextMove(_) => all(&making),
            Op::Queue(.., Spur::Blow) => all(&[reads(ATTACKER)]),
            Op::Initiative => {
                all(matches!(self.lead, Lead::Toss).then(|| reads(LEADER)).as_slice());
                all(&[replaces(FOE)]);
                let rolls = self.fighters.iter().filter_map(|fighter| fighter.initiative.as_ref());
                rolls.for_each(|roll| all(&[Touch::Asks(roll, false)]));
            }
            Op::NextTurn | Op::Resume => {
                self.code.waits.iter().for_each(|&wait| all(&[reads(wait), alters(wait)]));
                all(matches!(op, Op::Resume).then(|| alters(LEVEL)).as_slice());
            }
            Op::JumpIf(Test::IsReacting | Test::HasOrder, ..)
            | Op::Jump(_)
            | Op::Call(_)
            | Op::Return => {}
            Op::Judge | Op::End(_) => {
                self.scoring.kept.iter().for_each(|&index| all(&[Touch::Keeps(index)]))
            }
            Op::Muster(_) => self.renewed().chain([LEG]).for_each(|index| all(&[replaces(index)])),
            Op::Pause | Op::Join | Op::Fault(..) | Op::Lap | Op::Unwind | Op::Count(_) => {}
            Op::Pick(_) | Op::Rank | Op::Queue(..) | Op::React(_) | Op::Corner | Op::Reacted => {}
        }
    }

    /// Tells `visit` each place that the fight can go to after a step.
    pub fn exits(&self, op: &Op, visit: &mut dyn FnMut(Exit)) {
        let parts = self.code.parts.iter();
        match op {
            Op::Jump(to) => visit(Exit::To(*to)),
            Op::JumpIf(.., to) | Op::Next(_, to) => {
                [Exit::On, Exit::To(*to)].into_iter().for_each(visit)
            }
            Op::Dispatch(_, all) => all.iter().for_each(|to| visit(Exit::To(*to))),
            Op::Call(to) => visit(Exit::Call(*to)),
            Op::Return => visit(Exit::Return),
            Op::End(_) | Op::Fault(..) => {}
            Op::Choose(seat) if !seat.is_secret => {
                let moves = self.code.parts[seat.fighter].moves.iter().copied();
                moves.map(Exit::Call).chain([Exit::On]).for_each(visit);
            }
            Op::NextMove(none) => {
                let moves = parts.flat_map(|part| &part.moves).copied();
                moves.map(Exit::Call).chain([Exit::To(*none)]).for_each(visit);
            }
            Op::React(none) => {
                let reactions = parts.flat_map(|part| &part.reactions).flatten().copied();
                reactions.map(Exit::Call).chain([Exit::To(*none)]).for_each(visit);
            }
            Op::NextTurn => parts
                .map(|part| part.turn)
                .chain([self.code.round_end])
                .map(Exit::To)
                .for_each(visit),
            Op::Resume => parts.for_each(|part| visit(Exit::To(part.pick))),
            _ => visit(Exit::On),
        }
    }
}

//! Compiles a fight's steps to flat code on machine integers.

mod assignments;
mod initiative;
mod menus;
mod sets;
mod totals;

use std::ops::Range;

use battle_formula::code::{Assembler, HUGE, Label, Operand, Slot, is_whole};
use battle_solve::cost;
use battle_solve::sampling::Finish;
use rustc_hash::FxHashMap;

use self::menus::{Draft, Shelves};
use self::totals::Totals;
use super::{Form, Host, MOST_CALLS, Slots, Sprint};
use crate::encounter::group::WORD;
use crate::encounter::moves::ROLL;
use crate::encounter::op::{Op, Pool, Set, Test};
use crate::encounter::position::Sets;
use crate::encounter::program::Program;
use crate::encounter::register::{DEFERRING, LEG};
use crate::encounter::simulate::rolls::first_events;

/// What a lane spends each time that it goes round a loop with no pick in it.
const LOOP_WORK: u64 = 4 * cost::SETUP;

struct Lowering<'p> {
    form: Form,
    program: &'p Program,
    assembler: Assembler<Host>,
    sets: Sets,
    slots: Slots,
    first_events: Vec<u64>,
    /// The menu that is being written, and the slots that all menus share.
    draft: Option<Draft>,
    shelves: Shelves,
    /// A set that holds nothing from one step to the next.
    spare: Slot,
    totals: Totals<'p>,
    sums: Range<Slot>,
    scores: Vec<Operand>,
    rolls_fractions: bool,
    /// For the first step of each loop, the last that jumps back to it.
    latches: FxHashMap<u32, u32>,
    tail: Tail,
    /// The ways to the tail and back, from the ends of rounds and from those of encounters.
    detours: [Vec<[Label; 2]>; 2],
}

/// The code that comes after all the steps, so that the lanes gather there.
struct Tail {
    judged_turn: Label,
    next_turn: Label,
    /// With its step, if there is one.
    next_move: (Label, Option<u32>),
    ending: Label,
    out_of_levels: Label,
    out_of_work: Label,
}

pub fn lower(program: &Program, form: Form) -> Sprint {
    let (mut lowering, ops) = (Lowering::new(program, form), &program.code.ops);
    let mut labels = vec![Vec::new(); ops.len()];
    program.code.labels.iter().zip(0..).for_each(|(&at, it)| labels[at as usize].push(Label(it)));
    let seat_of = |op: &Op| if let Op::Choose(seat) = op { Some(*seat) } else { None };
    let menus = ops.iter().filter_map(seat_of).map(|seat| (program.code.at(seat.menu), seat));
    let (menus, before): (FxHashMap<_, _>, _) = (menus.collect(), lowering.assembler.work());
    for step in layout(program) {
        let own = labels[step as usize].iter().copied().chain([program.label_of_step(step)]);
        own.for_each(|label| lowering.assembler.place(label));
        lowering.assembler.release();
        menus.get(&step).into_iter().for_each(|&seat| lowering.open_menu(step, seat));
        lowering.step(step);
    }
    let turns = if program.rules.is_simultaneous { 1 } else { program.fighters.len() as u64 };
    let level_work = cost::SETUP + (lowering.assembler.work() - before) / turns / 2;
    lowering.tail();
    let Lowering { assembler, slots, sums, scores, .. } = lowering;
    let code = assembler.finish();
    let turns = program.code.parts.iter().map(|part| code.address(part.turn)).collect();
    Sprint { code, slots, sums, scores, turns, level_work }
}

/// The steps with each fighter's moves between its pick and the rest of its turn, where the lanes that
/// picked different moves then meet again.
fn layout(program: &Program) -> Vec<u32> {
    let mut steps: Vec<_> = (0..program.code.ops.len() as u32).collect();
    for part in program.code.parts.iter().filter(|part| !part.seat.is_secret) {
        let after = program.code.at(part.seat.after) as usize;
        let moves = part.moves.first().map_or(part.ops.end, |&it| program.code.at(it) as usize);
        steps[after..part.ops.end].rotate_left(moves - after);
    }
    steps
}

impl<'p> Lowering<'p> {
    fn new(program: &'p Program, form: Form) -> Self {
        let (ops, sets) = (&program.code.ops, Sets::new(program));
        let mut assembler = Assembler::new(sets.end(), program.code.labels.len() + ops.len());
        let totals = Totals::new(program, &mut assembler);
        assembler.host(Host::Start);
        let rolls_fractions = program.moves().any(|one| !is_whole(&one.roll.node));
        assembler.declare_local(ROLL, rolls_fractions);
        let sum_count = program.kept_sums(form.keeps_sums);
        let sizes = [1, 1, 1, program.fighters.len(), 1, MOST_CALLS, sum_count, sets.words()];
        let [levels_left, laps, stirred, picks, depth, returns, sums, spare] =
            sizes.map(|size| assembler.slots(size));
        let [judged_turn, next_turn, next_move, ending, out_of_levels, out_of_work] =
            [(); 6].map(|()| assembler.label());
        let next_move = (next_move, None);
        let scores = program.scoring.formulas().map(|_| {
            let [top, bottom] = [(); 2].map(|()| assembler.slot());
            let mut score = assembler.whole(top);
            score.bottom = bottom;
            score
        });
        let latches = ops.iter().zip(0..).filter_map(|(op, step)| match op {
            Op::Jump(to) => Some((program.code.at(*to), step)).filter(|&(head, _)| head <= step),
            _ => None,
        });
        Self {
            form,
            program,
            sets,
            slots: Slots { levels_left, laps, stirred, picks, depth, returns },
            first_events: first_events(program),
            draft: None,
            shelves: Shelves::default(),
            spare,
            totals,
            sums: sums..sums + sum_count as Slot,
            scores: scores.collect(),
            rolls_fractions,
            latches: latches.collect(),
            detours: Default::default(),
            tail: Tail { judged_turn, next_turn, next_move, ending, out_of_levels, out_of_work },
            assembler,
        }
    }

    fn step(&mut self, step: u32) {
        let program = self.program;
        let (ops, op) = (&program.code.ops, &program.code.ops[step as usize]);
        // A loop has one way back, so that its lanes go round together.
        let way = |this: &Self, to: Label| match this.latches.get(&program.code.at(to)) {
            Some(&latch) if (program.code.at(to)..latch).contains(&step) => {
                program.label_of_step(latch)
            }
            _ => to,
        };
        if matches!(op, Op::Swap(..) | Op::Queue(..) | Op::Muster(_) | Op::Put(DEFERRING, _)) {
            self.assembler.put(self.slots.stirred, 1);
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
                self.assembler.jump(to);
            }
            Op::Jump(to) => self.assembler.jump(way(self, to)),
            Op::JumpIf(ref test, wanted, to) => self.jump_if((step, test), wanted, way(self, to)),
            Op::Dispatch(by, ref all) => self.assembler.jump_by(by as Slot, all.iter().copied()),
            Op::Call(to) if to == program.code.settling => {
                self.assembler.jump_if_any(
                    self.slots.stirred,
                    1,
                    false,
                    program.label_of_step(step + 1),
                );
                self.assembler.put(self.slots.stirred, 0);
                self.call(to, step);
            }
            Op::Call(to) => self.call(to, step),
            Op::Return => match self.sure_return(step) {
                Some(after) => self.assembler.jump(after),
                None => self.assembler.host(Host::Return),
            },
            Op::Judge if matches!(ops[step as usize + 1], Op::NextTurn) => {
                self.assembler.jump(self.tail.judged_turn);
            }
            Op::Judge => self.assembler.host(Host::Judge(self.tail.ending)),
            Op::End(end) => self.end(Some(Finish::End(end))),
            Op::Fault(..) => _ = self.assembler.give_up(),
            Op::Put(register, value) => {
                self.assembler.put(register as Slot, value);
                self.totals.refresh(register, &mut self.assembler);
            }
            Op::Let(local, ref value) => {
                let value = self.assembler.value(&value.node);
                self.assembler.assign_local(local, value, local == ROLL && self.rolls_fractions);
            }
            Op::Assign(ref assignment) => self.assign(assignment),
            Op::Face(fighter) => self.face(fighter),
            Op::Gather(set, Pool(group, from)) => self.gather(self.set(set), group, self.set(from)),
            Op::Next(set, none) => self.next(self.set(set), none),
            Op::Exclude => self.assembler.host(Host::Mark(self.set(Set::Candidates), false)),
            Op::Aim(select) => {
                let among = match ops[step as usize - 1] {
                    Op::Gather(Set::Candidates, Pool(among, _)) => among,
                    _ => program.everyone(),
                };
                self.aim(select, among, self.set(Set::Candidates));
            }
            Op::Pick(_) => self.assembler.spend(self.slots.levels_left, 1, self.tail.out_of_levels),
            Op::Offer(offer) => self.offer(step, offer),
            Op::Choose(_) => self.choose(step),
            Op::Initiative => self.initiative(),
            Op::NextTurn => self.assembler.jump(self.tail.next_turn),
            Op::NextMove(_) => {
                self.tail.next_move.1 = Some(step);
                self.assembler.jump(self.tail.next_move.0);
            }
            Op::Lap => {
                self.wait_for_all(0);
                self.count(self.slots.laps);
            }
            Op::Count(sum) if self.form.keeps_sums || program.is_of_a_leg(sum) => {
                self.count(self.sums.start + sum);
            }
            Op::Pause | Op::Join | Op::Count(_) => {}
            Op::Unwind => {
                self.wait_for_all(1);
                self.assembler.put(self.slots.depth, 0);
                self.assembler.host(Host::Step(step));
            }
            Op::Muster(leg) => {
                let renewed = program.renewed().map(|at| (at, program.registers[at].fresh));
                let puts = renewed.chain([(LEG, leg as i64)]);
                puts.for_each(|(at, value)| self.assembler.put(at as Slot, value));
                self.assembler.host(Host::CallRoll);
            }
            Op::Swap(..) | Op::Reveal | Op::Rank | Op::Queue(..) | Op::Corner | Op::Reacted => {
                self.assembler.host(Host::Step(step));
            }
            Op::React(_) | Op::Resume => self.assembler.host(Host::Branch(step)),
        }
    }

    fn jump_if(&mut self, (step, test): (u32, &Test), wanted: bool, to: Label) {
        match *test {
            Test::Holds(ref test) | Test::Lands(_, ref test) => {
                self.assembler.jump_if(&test.node, wanted, to);
            }
            Test::Is(fighter, set) => {
                let word = self.set(set) + (fighter / WORD) as Slot;
                self.assembler.jump_if_any(word, 1 << (fighter % WORD), wanted, to);
            }
            Test::Anyone(Pool(group, set)) if !wanted => {
                self.unless_anyone(group, self.set(set), to)
            }
            Test::TargetIs(set) if !wanted => {
                self.assembler.host(Host::JumpUnlessTargetIn(self.set(set), to));
            }
            _ => self.assembler.host(Host::Branch(step)),
        }
    }

    /// Calls from a step, to which the fight then returns.
    fn call(&mut self, to: Label, step: u32) {
        if self.sure_return(self.program.code.at(to)).is_none() {
            self.assembler.host(Host::Push(self.program.label_of_step(step + 1)));
        }
        self.assembler.jump(to);
    }

    /// Where the move of which this step is a part returns to, if only one pick can lead to it.
    fn sure_return(&self, step: u32) -> Option<Label> {
        let Program { code, fighters, .. } = self.program;
        let fighter = code.parts.iter().position(|part| part.ops.contains(&(step as usize)))?;
        let reacts = fighters[fighter].moves.iter().any(|one| one.ways.as_reaction);
        let seat = Some(code.parts[fighter].seat).filter(|seat| !reacts && !seat.is_secret);
        seat.map(|seat| seat.after)
    }

    /// Has lanes wait here until all the others have come to such a place too. Those of the lowest rank
    /// then go on.
    fn wait_for_all(&mut self, rank: usize) {
        let [there, back] = [(); 2].map(|()| self.assembler.label());
        self.assembler.jump(there);
        self.assembler.place(back);
        self.detours[rank].push([there, back]);
    }

    fn count(&mut self, slot: Slot) {
        let one = self.assembler.constant(1);
        self.assembler.store(slot, [slot, one], [0, HUGE]);
    }

    fn spend_fuel(&mut self) {
        self.assembler.spend(self.assembler.fuel(), LOOP_WORK, self.tail.out_of_work);
    }

    /// Works out the scores of a fight that has ended.
    fn end(&mut self, finish: Option<Finish>) {
        for (formula, score) in self.program.scoring.formulas().zip(&self.scores) {
            let value = self.assembler.value(&formula.node);
            let value = self.assembler.number(value);
            self.assembler.copy(score.top, value.top);
            self.assembler.copy(score.bottom, value.bottom);
            self.assembler.release();
        }
        self.assembler.host(Host::Finish(finish));
    }

    fn tail(&mut self) {
        let Tail { judged_turn, next_turn, next_move, ending, out_of_levels, out_of_work } =
            self.tail;
        self.assembler.place(judged_turn);
        self.assembler.host(Host::Judge(ending));
        self.assembler.place(next_turn);
        if self.program.rules.is_timed {
            // Triggers can keep the clock from ever running.
            self.spend_fuel();
            self.assembler.host(Host::RunClock);
        } else {
            self.assembler.host(Host::PassTurn(next_turn));
        }
        self.assembler.place(next_move.0);
        next_move.1.into_iter().for_each(|step| self.assembler.host(Host::Branch(step)));
        for [there, back] in self.detours.concat() {
            self.assembler.place(there);
            self.assembler.jump(back);
        }
        self.assembler.place(ending);
        self.end(None);
        for (label, finish) in
            [(out_of_levels, Finish::OutOfLevels), (out_of_work, Finish::OutOfWork)]
        {
            self.assembler.place(label);
            self.assembler.host(Host::Finish(Some(finish)));
        }
    }
}

//! Compiles a fight's steps to flat code on machine integers.
//!
//! The code is laid out so that lanes keep together. Each routine comes ahead of its callers, the turns
//! follow one another, and the way back to the top of a round waits for the next sweep.

mod assignments;
mod menus;
mod plans;
mod reactions;
mod sets;
mod settling;
mod statuses;

mod steps;
mod turns;

use battle_formula::code::{Assembler, Label, Operand, Slot, is_whole};
use battle_solve::cost;
use battle_solve::sampling::Finish;
use rustc_hash::FxHashMap;

use self::menus::{Draft, Shelf};
use self::settling::Settlers;

use super::layout::{Bits, Layout};
use super::{Errand, Form, Sprint};

use crate::encounter::moves::ROLL;
use crate::encounter::op::{Offer, Op, Seat, Set};
use crate::encounter::position::Position;
use crate::encounter::program::Program;
use crate::encounter::register::SCRATCH;
use crate::encounter::simulate::rolls::pick_kinds;
use crate::encounter::summary::Exit;

struct Lowering<'p> {
    form: Form,
    program: &'p Program,
    layout: &'p Layout,
    assembler: Assembler,
    errands: Vec<Errand>,
    pick_kinds: Vec<u32>,
    /// The seat of each menu by its first step, the menu that is being written, and the slots that all
    /// menus share.
    seats: FxHashMap<u32, Seat>,
    draft: Option<Draft>,
    shelves: Vec<Shelf>,
    /// By fighter, what it may pick in secret.
    planned: Vec<Vec<Offer>>,
    /// A set that holds nothing from one step to the next.
    spare: Bits,
    settlers: Settlers,
    scores: Vec<Operand>,
    rolls_fractions: bool,
    /// For the first step of each loop, the last that jumps back to it.
    latches: FxHashMap<u32, u32>,
    /// Where the steps that are being written go once their turn is over.
    next_turn: Label,
    tail: Tail,
}

/// The code that comes after all the steps, so that the lanes gather there.
#[derive(Clone, Copy)]
struct Tail {
    /// On the way to the end of one encounter of a run.
    unwinding: Label,
    ending: Label,
    out_of_levels: Label,
}

pub fn lower(program: &Program, opening: &Position, form: Form) -> Sprint {
    let labels = program.code.labels.len() + program.code.ops.len();
    let mut assembler = Assembler::new(program.registers.len(), labels);
    assembler.bounds = program.bounds();
    let (layout, start) = (Layout::new(program, &mut assembler), assembler.entry_label());
    let mut lowering = Lowering::new(program, (&layout, assembler), form);
    let main: Vec<_> = (0..program.code.ops.len() as u32)
        .filter(|&step| program.code.routine_of(step).is_none())
        .collect();
    lowering.callees(&main, &mut vec![false; program.code.routines.len()]);
    let before = lowering.assembler.work();
    lowering.assembler.place(start);
    lowering.open(opening);
    let opening_work = lowering.assembler.work() - before;
    lowering.rounds(&main);
    let turns = if program.rules.is_simultaneous { 1 } else { program.fighters.len() as u64 };
    let level_work = cost::SETUP + (lowering.assembler.work() - opening_work) / turns / 2;
    lowering.tail();
    let Lowering { mut assembler, errands, scores, shelves, .. } = lowering;
    // A toss for the lead is made again in each encounter.
    let registers = program.renewed().chain(SCRATCH).map(|at| at as Slot);
    let sets =
        Set::SCRATCH.into_iter().flat_map(|set| layout.set(set)).chain(&layout.places).copied();
    assembler.fleeting.extend(registers.chain(sets).chain(shelves.iter().flat_map(Shelf::slots)));
    for (&step, label) in program.code.labels.iter().zip(0..) {
        assembler.alias(Label(label), program.label_of_step(step));
    }
    let needs: Option<Vec<_>> =
        errands.iter().map(|errand| errand.slots(&layout, &scores)).collect();
    needs.into_iter().for_each(|needs| assembler.prune(needs.concat()));
    Sprint { code: assembler.finish(), start, errands, layout, scores, level_work }
}

impl<'p> Lowering<'p> {
    fn new(
        program: &'p Program,
        (layout, mut assembler): (&'p Layout, Assembler),
        form: Form,
    ) -> Self {
        let (code, rolls_fractions) =
            (&program.code, program.moves().any(|one| !is_whole(&one.roll.node)));
        assembler.declare_local(ROLL, rolls_fractions);
        let [next_turn, unwinding, ending, out_of_levels] = [(); 4].map(|()| assembler.label());
        let scores =
            program.scoring.formulas().map(|formula| assembler.room_for(&formula.node)).collect();
        let latches = code.ops.iter().zip(0..).filter_map(|(op, step)| match op {
            Op::Jump(to) => Some((code.at(*to), step)).filter(|&(head, _)| head <= step),
            _ => None,
        });
        let seat_of = |op: &Op| {
            if let Op::Choose(seat) = op { Some((code.at(seat.menu), *seat)) } else { None }
        };
        Self {
            form,
            program,
            layout,

            errands: Vec::new(),
            pick_kinds: pick_kinds(program),
            seats: code.ops.iter().filter_map(seat_of).collect(),
            draft: None,
            shelves: Vec::new(),
            planned: vec![Vec::new(); program.fighters.len()],
            spare: layout.alive.iter().map(|_| assembler.slot()).collect(),

            settlers: Settlers::new(&mut assembler),

            scores,
            rolls_fractions,
            latches: latches.collect(),
            next_turn,
            tail: Tail { unwinding, ending, out_of_levels },
            assembler,
        }
    }

    /// Writes the routines that some steps call, each after those that it calls in turn.
    fn callees(&mut self, steps: &[u32], is_written: &mut [bool]) {
        let code = &self.program.code;
        for &step in steps {
            self.program.exits(&code.ops[step as usize], &mut |exit| {
                if let Exit::Call(to) = exit
                    && let Some(routine) = code.routine_of(code.at(to))
                    && !std::mem::replace(&mut is_written[routine], true)
                {
                    let own: Vec<_> =
                        code.routines[routine].clone().map(|step| step as u32).collect();
                    self.callees(&own, is_written);
                    self.steps(&own);
                }
            });
        }
    }

    /// Puts the opening into a lane.
    fn open(&mut self, opening: &Position) {
        let (program, layout) = (self.program, self.layout);
        let registers = (0..).zip(opening.registers.iter().copied()).take(program.registers.len());
        let counts = layout.picks.iter().chain([&layout.laps]).map(|&slot| (slot, 0));
        registers
            .chain(counts)
            .chain([(self.settlers.stirred, 1)])
            .for_each(|(slot, value)| self.assembler.put(slot, value));
        self.assembler.copy(layout.levels_left, layout.allowances[0]);
        self.assembler.copy(self.assembler.fuel(), layout.allowances[1]);
        Set::ALL.into_iter().for_each(|set| self.fill(layout.set(set), opening.set(set)));
        self.note_statuses(program.everyone(), |register| opening.registers[register]);
        self.unwind();
        if !opening.order.is_empty() {
            self.put_order(&opening.order);
            self.assembler.put(layout.cursor, opening.cursor.into());
        }

        self.assembler.jump(program.label_of_step(opening.step));
    }

    /// Empties a position's lists.
    fn unwind(&mut self) {
        let layout = self.layout;
        let plans = layout.agenda.iter().map(|plan| plan.urgency);
        plans
            .chain([layout.place_count, layout.cursor])
            .for_each(|slot| self.assembler.put(slot, 0));
        self.clear_reactions();
    }

    fn call(&mut self, to: Label, back: Label) {
        let routine = self.program.code.routine_of(self.program.code.at(to));
        routine.into_iter().for_each(|routine| self.assembler.call(routine, to, back));
    }

    fn errand(&mut self, errand: Errand) {
        self.assembler.host(self.errands.len() as u32);
        self.errands.push(errand);
    }

    /// Works out the scores of a fight that has ended.
    fn end(&mut self, finish: Option<Finish>) {
        for (formula, &score) in self.program.scoring.formulas().zip(&self.scores) {
            self.assembler.leave_in(score, &formula.node);
            self.assembler.release();
        }
        self.errand(Errand::Finish(finish));
    }

    fn tail(&mut self) {
        let Tail { unwinding, ending, out_of_levels } = self.tail;
        self.settle_together();
        self.assembler.place(unwinding);
        if let Some(step) = self.program.code.ops.iter().position(|op| matches!(op, Op::Unwind)) {
            self.assembler.jump_later(self.program.label_of_step(step as u32));
        }
        self.assembler.place(ending);
        for (side, &stands) in self.program.sides.iter().zip(&self.layout.stands) {
            let count = self.count(side.members, self.layout.set(Set::Standing));
            self.assembler.hand_over(stands, count);
        }
        self.end(None);
        for (label, finish) in
            [(out_of_levels, Finish::OutOfLevels), (self.assembler.exhausted(), Finish::OutOfWork)]
        {
            self.assembler.place(label);
            self.errand(Errand::Finish(Some(finish)));
        }
    }
}

//! Live-variable analysis: a value that is sure to be overwritten before it is read is no part of a
//! position.
//!
//! Each step is summarised up to the return from its call, so that what is live inside a shared
//! routine turns on who called it.

use battle_formula::{Node, Value};

use super::touches::{Exit, Place, Touch, Write};
use crate::encounter::group::{Group, MAX_FIGHTERS};
use crate::encounter::live::{Flow, Liveness};
use crate::encounter::op::{Change, Set};
use crate::encounter::path::Path;
use crate::encounter::position::Position;
use crate::encounter::program::{Holds, Program};
use crate::encounter::register::{SCRATCH, hp};

/// How many locals are followed. Any later one is kept until the path comes to rest.
const LOCALS: usize = 8;

fn overwrites(write: Write<'_>) -> bool {
    match write {
        Write::Put(_) | Write::Let(_) | Write::Replace => true,
        Write::Assign(one) => one.change == Change::Set && one.slot.by.is_none(),
        Write::Alter => false,
    }
}

impl Program {
    pub fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(self))
    }
}

impl Liveness {
    fn new(program: &Program) -> Self {
        let (places, scratch, numbers) = followed(program);
        let bit = |place: Place| {
            let number = match place {
                Place::Register(index) => numbers[index],
                _ => places[..LOCALS + Set::SCRATCH.len()].iter().position(|&it| it == place),
            };
            number.map(Group::one).unwrap_or_default()
        };
        let own = program.code.ops.iter().map(|op| {
            let mut flow = Flow::IDLE;
            let reading = |place| Flow { read: bit(place), ..Flow::IDLE };
            program.touches(op, &mut |touch| match touch {
                Touch::Asks(formula, _) => formula.node.visit(&mut |node| match *node {
                    Node::Register(at) | Node::TextRegister(at) | Node::Switch(at, _) => {
                        flow = flow.then(reading(Place::Register(at)));
                    }
                    Node::Local(local) => flow = flow.then(reading(Place::Local(local))),
                    _ => {}
                }),
                Touch::Reads(place) => flow = flow.then(reading(place)),
                Touch::Keeps(index) => flow = flow.then(reading(Place::Register(index))),
                Touch::Writes(place, write) if overwrites(write) => {
                    flow.kept = flow.kept - bit(place)
                }
                Touch::Writes(..) => {}
            });
            flow
        });
        let own: Vec<_> = own.collect();
        let (mut flows, mut has_grown) = (vec![Flow::default(); own.len() + 1], true);
        while std::mem::take(&mut has_grown) {
            for (step, op) in program.code.ops.iter().enumerate().rev() {
                let (mut after, at) =
                    (Flow::default(), |label| flows[program.code.at(label) as usize]);
                program.exits(op, &mut |exit| {
                    after = after.or(match exit {
                        Exit::On => flows[step + 1],
                        Exit::To(label) => at(label),
                        Exit::Call(label) => at(label).then(flows[step + 1]),
                        Exit::Return => Flow::IDLE,
                    });
                });
                let flow = own[step].then(after);
                has_grown |= std::mem::replace(&mut flows[step], flow) != flow;
            }
        }
        Self { places, scratch, flows }
    }

    /// What may be read from a step on, within the calls that a position is in.
    fn live(&self, position: &Position, step: u32) -> Group {
        let callers = position.returns.iter().rev().map(|&step| self.flows[step as usize]);
        callers.fold(self.flows[step as usize], Flow::then).read
    }

    /// The same for one local. Those that are followed are the first places.
    pub fn may_read(&self, position: &Position, step: u32, local: usize) -> bool {
        local >= LOCALS || self.live(position, step).has(local)
    }

    /// Whether a register may be found dead.
    pub fn follows(&self, index: usize) -> bool {
        self.places.contains(&Place::Register(index))
    }

    /// Clears what the steps were in the middle of, as far as nothing will read it.
    pub fn clear_scratch(&self, path: &mut Path) {
        let Path { position, locals, .. } = path;
        for number in (self.scratch - self.live(position, position.step)).iter() {
            match self.places[number] {
                Place::Register(index) => position.registers[index] = 0,
                Place::Set(set) => position.put(set, Group::NONE),
                Place::Local(local) => {
                    locals.get_mut(local).into_iter().for_each(|it| *it = Value::whole(0))
                }
            }
        }
        while locals.pop_if(|local| !local.is_true()).is_some() {}
    }

    /// Gives each stat that nothing will read the value that it started with.
    pub fn clear_stats(&self, program: &Program, position: &mut Position) {
        let (first, live) = (self.scratch.len(), self.live(position, position.step));
        for (number, place) in self.places.iter().enumerate().skip(first) {
            if let (Place::Register(index), false) = (*place, live.has(number)) {
                position.registers[index] = program.registers[index].start;
            }
        }
    }
}

/// The places to follow, those of them that are scratch, and each register's number among them.
fn followed(program: &Program) -> (Vec<Place>, Group, Vec<Option<usize>>) {
    let mut places: Vec<_> =
        (0..LOCALS).map(Place::Local).chain(Set::SCRATCH.map(Place::Set)).collect();
    let mut numbers = vec![None; program.registers.len()];
    let scratch = (0..places.len() + SCRATCH.len()).collect();
    let mut follow = |index: usize| {
        if numbers[index].is_none() && places.len() < MAX_FIGHTERS {
            numbers[index] = Some(places.len());
            places.push(Place::Register(index));
        }
    };
    SCRATCH.for_each(&mut follow);
    for op in &program.code.ops {
        program.touches(op, &mut |touch| {
            if let Touch::Writes(Place::Register(index), write) = touch
                && index >= hp(0)
                && !matches!(program.registers[index].holds, Holds::Hp(_) | Holds::InReserve(_))
                && overwrites(write)
            {
                follow(index);
            }
        });
    }
    (places, scratch, numbers)
}

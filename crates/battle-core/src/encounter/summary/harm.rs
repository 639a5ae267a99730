//! Proves that a side can never fall, by bounding all that each register can come to.
//!
//! No search can show that where a stat grows for ever. This is abstract interpretation on
//! intervals, with the order of events ignored: the bounds are loose, but they are never wrong.

use battle_formula::{Binary, Bounds, Unary};

use super::touches::{Exit, Place, Touch, Write};
use crate::encounter::group::Group;
use crate::encounter::op::{Change, Op, Set, Test};
use crate::encounter::position::Position;
use crate::encounter::program::{Holds, Program};
use crate::encounter::register::standing;
use crate::{Pair, Side};

struct Outlook<'p> {
    program: &'p Program,
    registers: Vec<Bounds>,
    locals: Vec<Bounds>,
    is_reached: Vec<bool>,
    gone: Group,
    /// Those who may stop standing.
    at_risk: Group,
    has_grown: bool,
}

/// For each side, whether it may yet fall from a position, whatever its HP and the registers in
/// `unknown` hold.
pub fn may_fall(program: &Program, position: &Position, unknown: &[usize]) -> Pair<bool> {
    if position.end().is_some() {
        return [true; 2];
    }
    let mut outlook = Outlook {
        program,
        registers: position.registers.iter().map(|&value| Bounds::whole(value)).collect(),
        locals: Vec::new(),
        is_reached: vec![false; program.code.ops.len()],
        // In a run, they may be back for a later encounter.
        gone: if program.legs.len() > 1 { Group::NONE } else { program.gone(position) },
        at_risk: Group::NONE,
        has_grown: true,
    };
    let hps = (0..program.registers.len())
        .filter(|&at| matches!(program.registers[at].holds, Holds::Hp(_)));
    for index in hps.chain(Side::BOTH.map(standing)).chain(unknown.iter().copied()) {
        outlook.widen(index, Bounds::ANY);
    }
    let picked = position.agenda.iter().map(|&(fighter, pick)| {
        program.code.at(program.code.parts[usize::from(fighter)].moves[pick.index as usize])
    });
    position
        .returns
        .iter()
        .copied()
        .chain(picked)
        .chain([position.step])
        .for_each(|it| outlook.reach(it));
    while std::mem::take(&mut outlook.has_grown) {
        for (step, op) in program.code.ops.iter().enumerate() {
            if outlook.is_reached[step] {
                program.touches(op, &mut |touch| outlook.allow(touch));
                outlook.leave(step as u32, op);
            }
        }
    }
    Side::BOTH
        .map(|side| (position.standing(program.sides[side].members) - outlook.at_risk).is_empty())
}

impl Outlook<'_> {
    fn reach(&mut self, step: u32) {
        self.has_grown |= !std::mem::replace(&mut self.is_reached[step as usize], true);
    }

    fn leave(&mut self, step: u32, op: &Op) {
        let (program, code) = (self.program, &self.program.code);
        let [may_hold, may_fail] = match op {
            Op::JumpIf(Test::Holds(test) | Test::Lands(_, test), ..) => {
                let bounds = test.node.bounds(&self.registers, &self.locals);
                [bounds.may_hold(), bounds.may_fail()]
            }
            Op::JumpIf(Test::Is(fighter, Set::Standing | Set::Able), ..) => {
                [!self.gone.has(*fighter), true]
            }
            // A move is reached where it is offered, which is where its conditions have been met.
            Op::Offer(offer) => {
                self.reach(code.at(code.parts[offer.fighter].moves[offer.index as usize]));
                return self.reach(step + 1);
            }
            Op::Choose(_) => return self.reach(step + 1),
            Op::NextMove(none) => {
                return [step + 1, code.at(*none)].into_iter().for_each(|it| self.reach(it));
            }
            Op::NextTurn => {
                let turns = (program.everyone() - self.gone).iter().map(|it| code.parts[it].turn);
                return turns.chain([code.round_end]).for_each(|turn| self.reach(code.at(turn)));
            }
            _ => [true; 2],
        };
        let jumps_if = matches!(op, Op::JumpIf(_, true, _));
        let [may_jump, may_stay] =
            if jumps_if { [may_hold, may_fail] } else { [may_fail, may_hold] };
        program.exits(op, &mut |exit| match exit {
            Exit::On if may_stay => self.reach(step + 1),
            Exit::To(label) if may_jump => self.reach(code.at(label)),
            Exit::Call(label) => {
                [step + 1, code.at(label)].into_iter().for_each(|it| self.reach(it))
            }
            _ => {}
        });
    }

    fn allow(&mut self, touch: Touch<'_>) {
        match touch {
            Touch::Writes(Place::Local(local), Write::Let(formula)) => {
                let value = formula.node.bounds(&self.registers, &self.locals);
                self.locals.resize(self.locals.len().max(local + 1), value);
                let wider = self.locals[local].or(value);
                self.has_grown |= std::mem::replace(&mut self.locals[local], wider) != wider;
            }
            Touch::Writes(Place::Register(index), write) => self.write(index, write),
            _ => {}
        }
    }

    fn write(&mut self, index: usize, write: Write<'_>) {
        let (shift, value) = match write {
            Write::Put(value) => (None, Bounds::whole(value)),
            Write::Assign(one) => {
                match (one.change, one.formula.node.bounds(&self.registers, &self.locals)) {
                    (Change::Set, value) => (None, value),
                    (change, amount) => {
                        let shift = if change == Change::Add {
                            amount
                        } else {
                            amount.unary(Unary::Negate)
                        };
                        (Some(shift), self.registers[index].binary(Binary::Add, shift))
                    }
                }
            }
            Write::Let(_) | Write::Replace | Write::Alter => (None, Bounds::ANY),
        };
        let register = &self.program.registers[index];
        let at_risk = match register.holds {
            Holds::Hp(fighter) => {
                let falls = shift.map_or(value.low < 1.0, |shift| shift.low < 0.0);
                (falls && register.min == 0).then_some(fighter)
            }
            Holds::InReserve(fighter) => value.may_hold().then_some(fighter),
            _ => None,
        };
        self.at_risk = self.at_risk | at_risk.into_iter().collect();
        self.widen(index, value.unary(Unary::Floor));
    }

    /// A bound that gives way goes as far as it ever could, so that this soon comes to rest.
    fn widen(&mut self, index: usize, new: Bounds) {
        let (old, limits) = (self.registers[index], &self.program.registers[index]);
        let least = Bounds::whole(limits.min).low.min(old.low);
        let most = limits.max.map_or(f64::INFINITY, |max| Bounds::whole(max).high.max(old.high));
        self.registers[index] = Bounds {
            low: if new.low < old.low { least } else { old.low },
            high: if new.high > old.high { most } else { old.high },
        };
        self.has_grown |= self.registers[index] != old;
    }
}

//! What each [step](Op) does to a position.

mod muster;
mod picks;
mod stats;
mod tidy;
mod turns;

pub use self::turns::ROUND_TICKS;

use battle_formula::code::HUGE;
use battle_formula::{Number, Value};
use battle_solve::End;

use super::formula::Formula;
use super::group::Group;
use super::moves::Select;
use super::op::{Change, Label, Op, Set, Test};
use super::path::{Interrupt, Path, number};
use super::position::{Position, Stage};
use super::program::Program;
use super::register::{FOE, TARGET, standing};
use super::targets::best_by;
use crate::Side;

/// What a step must be told.
pub enum Question<'p> {
    Nothing,
    Value(&'p Formula),
    /// Any whole number from 0 to below this, evenly.
    Below(usize),
    /// The order of turns, which goes to [`Position::order`] and not through [`Program::step`].
    Order,
}

/// Where a fight goes after a step.
#[derive(Clone, Copy)]
pub enum Next {
    On,
    To(Label),
    Call(Label),
    Return,
    End(End),
}

/// Rounded down, with whatever is past all bounds cut to a number that still is.
#[inline]
pub fn saturated(amount: Number) -> i64 {
    amount.floor().parts().0.clamp((-HUGE).into(), HUGE.into()) as i64
}

impl Program {
    #[inline]
    pub fn op(&self, position: &Position) -> &Op {
        &self.code.ops[position.step as usize]
    }

    #[inline]
    pub fn question<'p>(&self, op: &'p Op, position: &Position) -> Question<'p> {
        match op {
            Op::JumpIf(Test::Holds(formula) | Test::Lands(_, formula), ..)
            | Op::Let(_, formula) => Question::Value(formula),
            Op::Assign(assignment) => Question::Value(&assignment.formula),
            Op::Aim(Select::Any) => Question::Below(position.set(Set::Candidates).len()),
            Op::Initiative => Question::Order,
            _ => Question::Nothing,
        }
    }

    /// Takes a step, given the answer to its [question](Self::question), or else 0. The steps of a
    /// pick are their driver's to take.
    #[inline]
    pub fn step(&self, op: &Op, path: &mut Path, value: Value) -> Result<Next, Interrupt> {
        match path.strikes.as_ref().is_some_and(|strikes| strikes.chronicle.is_some()) {
            true => self.chronicled_step(op, path, value),
            false => self.plain_step(op, path, value),
        }
    }

    pub(super) fn plain_step(
        &self,
        op: &Op,
        path: &mut Path,
        value: Value,
    ) -> Result<Next, Interrupt> {
        match op {
            Op::JumpIf(test @ (Test::Holds(formula) | Test::Lands(_, formula)), wanted, to) => {
                let holds = number(value, formula)? != Number::ZERO;
                if let Test::Lands(user, _) = test {
                    path.note_strike(*user, holds);
                }
                return Ok(if holds == *wanted { Next::To(*to) } else { Next::On });
            }
            Op::Let(local, _) => path.assign_local(*local, value),
            Op::Assign(assignment) => {
                let amount = match value {
                    Value::Text(text) if self.holds_text(assignment) => text.into(),
                    _ if assignment.change == Change::Subtract => {
                        saturated(number(value, &assignment.formula)?.negated())
                    }
                    _ => saturated(number(value, &assignment.formula)?),
                };
                self.assign(path, assignment, amount)?;
            }
            Op::Aim(Select::Any) => {
                let place = value.number().map_or(0, saturated) as usize;
                let target = path.position.set(Set::Candidates).iter().nth(place);
                path.position.registers[TARGET] = target.unwrap_or(0) as i64;
            }
            _ => return self.sure_step(op, path),
        }
        Ok(Next::On)
    }

    /// Takes a step that asks nothing.
    fn sure_step(&self, op: &Op, path: &mut Path) -> Result<Next, Interrupt> {
        let position = &mut path.position;
        match *op {
            Op::Fault(kind, site) => return Err(kind.at(site).into()),
            Op::Swap(user, by) => path.is_eventful |= self.swap(position, user, by),
            Op::Aim(select) => {
                let candidates = path.position.set(Set::Candidates);
                path.position.registers[TARGET] = best_by(path, select, candidates)? as i64;
            }
            Op::Face(fighter) => self.face(position, fighter),
            Op::Lap => path.laps += 1,
            Op::Muster(leg) => self.muster(path, leg),
            Op::Jump(to) => return Ok(Next::To(to)),
            Op::JumpIf(ref test, wanted, to) if passes(test, position) == wanted => {
                return Ok(Next::To(to));
            }
            Op::Dispatch(by, ref all) => return Ok(Next::To(all[position.registers[by] as usize])),
            Op::Call(to) => return Ok(Next::Call(to)),
            Op::Return => return Ok(Next::Return),
            Op::Judge => return Ok(judge(position)),
            Op::End(end) => return Ok(Next::End(end)),
            Op::Put(register, value) => position.registers[register] = value,
            Op::Gather(set, ref pool) => position.put(set, position.members(pool)),
            Op::Next(set, none) => {
                let Some(first) = position.set(set).first() else { return Ok(Next::To(none)) };
                position.mark(set, first, false);
                position.registers[TARGET] = first as i64;
            }
            Op::Exclude => position.mark(Set::Candidates, position.target(), false),
            Op::Reveal => self.reveal(position),
            Op::Rank => self.rank(position),
            Op::NextMove(none) => return Ok(self.next_move(position).unwrap_or(Next::To(none))),
            Op::Queue(fighter, index, spur) => picks::queue(position, fighter, index, spur),
            Op::React(none) => return Ok(self.react(position).unwrap_or(Next::To(none))),
            Op::Corner => {
                let attacker = position.reaction.and_then(|reaction| reaction.attacker);
                let allowed = attacker.map_or(Group::ALL, |attacker| Group::one(attacker.into()));
                position.put(Set::Candidates, position.set(Set::Candidates) & allowed);
            }
            Op::Reacted => picks::end_reaction(position),
            Op::NextTurn => {
                let turn = self.next_turn(position).map(|fighter| self.code.parts[fighter].turn);
                return Ok(Next::To(turn.unwrap_or(self.code.round_end)));
            }
            Op::Unwind => muster::unwind(position),
            Op::Resume => return Ok(Next::To(self.resume(position))),
            Op::JumpIf(..) | Op::Let(..) | Op::Assign(_) | Op::Pause | Op::Join | Op::Count(_) => {}
            Op::Pick(_) | Op::Offer(_) | Op::Choose(_) | Op::Initiative => {}
        }
        Ok(Next::On)
    }

    /// Goes where a step has said.
    #[inline]
    pub fn go(&self, position: &mut Position, next: Next) {
        position.step = match next {
            Next::On => position.step + 1,
            Next::To(label) => self.code.at(label),
            Next::Call(label) => {
                position.returns.push(position.step + 1);
                self.code.at(label)
            }
            Next::Return => position.returns.pop().unwrap_or(0),
            Next::End(end) => return self.finish(position, Stage::Over(end)),
        };
    }

    #[inline]
    pub fn face(&self, position: &mut Position, fighter: usize) {
        let enemies = self.sides[self.fighters[fighter].side.foe()].members;
        let first = position
            .standing(enemies)
            .first()
            .or_else(|| (enemies & position.set(Set::Everyone)).first());
        position.registers[FOE] = first.unwrap_or(0) as i64;
    }
}

/// A test that has no formula.
#[inline(always)]
fn passes(test: &Test, position: &Position) -> bool {
    match test {
        Test::Is(fighter, set) => position.has(*set, *fighter),
        Test::TargetIs(set) => position.has(*set, position.target()),
        Test::Anyone(pool) => !position.members(pool).is_empty(),
        Test::IsReacting => position.reaction.is_some(),
        Test::HasOrder => !position.order.is_empty(),
        Test::Holds(_) | Test::Lands(..) => false,
    }
}

fn judge(position: &Position) -> Next {
    verdict(Side::BOTH.map(|side| position.registers[standing(side)] > 0))
        .map_or(Next::On, Next::End)
}

/// How a fight ends, if it does, by whether anyone stands on each side.
#[inline]
pub fn verdict(stands: [bool; 2]) -> Option<End> {
    match stands {
        [true, true] => None,
        [true, false] => Some(End::Win(Side::A.into())),
        [false, true] => Some(End::Win(Side::B.into())),
        [false, false] => Some(End::Tie),
    }
}

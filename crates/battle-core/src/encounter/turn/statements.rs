//! The statements of effects and triggers.

use battle_formula::{Binary, FaultKind, Number, Value};

use super::{Done, HUGE, saturated};
use crate::encounter::path::{Path, number};
use crate::encounter::position::Phase;
use crate::encounter::program::register::{DEALT, TARGET};
use crate::encounter::program::{Action, Formula, Instruction, Program, ROLL};

impl Program {
    pub(super) fn run(
        &self,
        path: &mut Path,
        owner: usize,
        instruction: &Instruction,
        value: Value,
    ) -> Done {
        let Instruction { formula, action } = instruction;
        let holds = || number(value, formula).map(|number| number != Number::ZERO);
        match action {
            Action::Guard => path.position.step += u32::from(!holds()?),
            Action::Let(local) => {
                path.locals.resize(path.locals.len().max(local + 1), Value::whole(0));
                path.locals[*local] = value;
            }
            Action::Follow(follow) if holds()? => {
                path.position.follows[self.fighters[owner].side] = *follow
            }
            Action::Follow(_) => {}
            Action::NextTarget(back) => {
                let position = &mut path.position;
                let next = position.aimed_at.iter().find(|&next| next > position.target());
                position.registers[TARGET] = next.or(position.aimed_at.first()).unwrap_or(0) as i64;
                if next.is_some() {
                    position.step -= back;
                    return Ok(());
                }
            }
            Action::Assign(slot, operator) => {
                let slot = match slot {
                    battle_formula::Node::Switch(by, slots) => {
                        &slots[path.position.registers[*by] as usize]
                    }
                    slot => slot,
                };
                let index = slot.number().map_or(0, saturated) as usize;
                self.assign(path, index, *operator, number(value, formula)?, formula)?;
            }
        }
        path.position.step += 1;
        Ok(())
    }

    fn assign(
        &self,
        path: &mut Path,
        index: usize,
        operator: Option<Binary>,
        amount: Number,
        formula: &Formula,
    ) -> Done {
        let result = |old: i64| match operator {
            None => Ok(amount),
            Some(operator) => (operator.apply(Value::whole(old), Value::Number(amount)))
                .and_then(Value::number)
                .map_err(|kind| kind.at(formula.site)),
        };
        match (self.fighter_of_hp(index), operator) {
            (Some(fighter), Some(Binary::Add | Binary::Subtract)) => {
                path.shift_hp(self, fighter, saturated(result(0)?), false)?;
            }
            (Some(fighter), _) => {
                let old = if operator.is_some() { path.exact_hp(fighter)? } else { 0 };
                path.set_hp(self, fighter, saturated(result(old)?));
            }
            (None, _) => {
                let new = self.bounded(index, saturated(result(path.position.registers[index])?));
                if new == HUGE {
                    return Err(FaultKind::Overflow.at(formula.site).into());
                }
                path.position.registers[index] = new;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn bounded(&self, index: usize, value: i64) -> i64 {
        let bounds = &self.registers[index];
        value.min(bounds.max.unwrap_or(HUGE)).max(bounds.min)
    }

    /// A trigger's step 0 is its When, and the others are its statements.
    #[inline(always)]
    pub(super) fn trigger(&self, path: &mut Path, value: Value) -> Done {
        let position = &mut path.position;
        let (owner, Some(trigger)) = self.trigger_of(position) else {
            position.trigger = 0;
            self.after_triggers(position);
            return Ok(());
        };
        match position.step.checked_sub(1).map(|step| trigger.script.get(step as usize)) {
            None if number(value, &trigger.when)? == Number::ZERO => position.trigger += 1,
            None => {
                trigger.uses.into_iter().for_each(|uses| position.registers[uses] -= 1);
                position.step = 1;
            }
            Some(Some(instruction)) => self.run(path, owner, instruction, value)?,
            Some(None) => {
                (position.trigger, position.step) = (position.trigger + 1, 0);
                if position.phase == Phase::HitTriggers {
                    path.locals.truncate(ROLL + 1);
                } else {
                    path.locals.clear();
                    self.judge(position);
                }
            }
        }
        Ok(())
    }
}

#[inline]
pub(super) fn end_script(Path { position, locals, .. }: &mut Path) {
    locals.clear();
    (position.step, position.registers[DEALT]) = (0, 0);
    position.phase =
        if position.phase == Phase::Effect { Phase::AfterMove } else { Phase::NextStrike };
}

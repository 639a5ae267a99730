//! Proves that a side can never fall, by bounding all that each register can come to.
//!
//! No search can show that where a stat grows for ever. The order of events is ignored, so the
//! bounds are loose, but they are never wrong.

use battle_formula::{Binary, Bounds, Unary};

use super::position::{Phase, Position};
use super::program::{Action, Formula, Instruction, Moment, Move, Pp, Program, register};
use crate::{Pair, Side};

struct Outlook<'p> {
    program: &'p Program,
    registers: Vec<Bounds>,
    can_be_hurt: Vec<bool>,
    has_grown: bool,
}

const NOT_NEGATIVE: Bounds = Bounds { low: 0.0, high: f64::INFINITY };

/// For each side, whether it may yet fall from a pick or an opening, whatever the HP there.
pub fn may_fall(program: &Program, position: &Position) -> Pair<bool> {
    if position.phase != Phase::Pick && position.phase != Phase::Toss {
        return [true; 2];
    }
    let mut registers: Vec<_> =
        position.registers.iter().map(|&value| Bounds::whole(value)).collect();
    registers[register::ROUND].high = f64::INFINITY;
    registers[register::ROUND + 1..register::hp(program.fighters.len())].fill(NOT_NEGATIVE);
    for index in (0..program.fighters.len()).map(register::hp) {
        let most = program.registers[index].max.unwrap_or(0);
        registers[index] = Bounds::whole(0).or(Bounds::whole(most));
    }
    let can_be_hurt = vec![false; program.fighters.len()];
    let mut outlook = Outlook { program, registers, can_be_hurt, has_grown: true };
    while std::mem::take(&mut outlook.has_grown) {
        for (_, fighter) in
            program.fighters.iter().enumerate().filter(|(at, _)| position.stands(*at))
        {
            fighter.moves.iter().for_each(|one| outlook.allow_move(position, fighter.pp, one));
            for trigger in fighter.triggers.iter().flatten() {
                if super::turn::has_uses(position, trigger.uses)
                    && outlook.of(&trigger.when).may_hold()
                {
                    outlook.allow_script(&trigger.script);
                }
            }
        }
    }
    Side::BOTH.map(|side| {
        let is_mortal = |fighter: usize| program.registers[register::hp(fighter)].min == 0;
        let mut standing = position.standing(program.sides[side].members).iter();
        standing.all(|fighter| outlook.can_be_hurt[fighter] && is_mortal(fighter))
    })
}

impl Outlook<'_> {
    fn of(&self, formula: &Formula) -> Bounds {
        formula.node.bounds(&self.registers, &[])
    }

    fn allow_move(&mut self, position: &Position, pp: Pp, one: &Move) {
        if !super::turn::has_uses(position, one.uses) || !self.of(&one.when).may_hold() {
            return;
        } else if let Pp::In(pp) = pp {
            let after = self.registers[pp].binary(Binary::Add, Bounds::whole(one.pp));
            if after.high < Bounds::whole(self.program.registers[pp].min).low {
                return;
            }
            self.widen(pp, after);
        }
        self.allow_script(&one.effect);
        if self.of(&one.hits).high < 1.0 {
            return;
        }
        let locals = [self.of(&one.roll)];
        let accuracy = one.accuracy.node.bounds(&self.registers, &locals);
        if accuracy.may_fail() {
            self.allow_script(&one.on_miss);
        }
        if accuracy.may_hold() {
            self.allow_script(&one.on_hit);
            let Some(damage) = &one.damage else { return };
            let may_hurt = damage.node.bounds(&self.registers, &locals).high >= 1.0;
            for target in one.reach.iter() {
                let triggers = &self.program.fighters[target].triggers[Moment::Hit as usize];
                let mut written =
                    triggers.iter().flat_map(|t| &t.script).flat_map(Instruction::written);
                self.can_be_hurt[target] |=
                    may_hurt || written.any(|index| index == register::INCOMING);
            }
        }
    }

    fn allow_script(&mut self, script: &[Instruction]) {
        let mut instructions = script.iter();
        while let Some(instruction) = instructions.next() {
            let value = self.of(&instruction.formula);
            match instruction.action {
                Action::Guard if !value.may_hold() => _ = instructions.next(),
                Action::Assign(_, operator) => {
                    instruction
                        .written()
                        .into_iter()
                        .for_each(|index| self.assign(index, operator, value));
                }
                _ => {}
            }
        }
    }

    fn assign(&mut self, index: usize, operator: Option<Binary>, value: Bounds) {
        if let Some(fighter) = self.program.fighter_of_hp(index) {
            self.can_be_hurt[fighter] |= match operator {
                None | Some(Binary::Multiply) => value.low < 1.0,
                Some(Binary::Add) => value.low < 0.0,
                Some(_) => value.high > 0.0,
            };
        } else if index > register::hp(0) {
            let new =
                operator.map_or(value, |operator| self.registers[index].binary(operator, value));
            self.widen(index, new.unary(Unary::Floor));
        }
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

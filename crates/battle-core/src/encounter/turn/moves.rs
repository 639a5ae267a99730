//! A move, from its cost to its last strike.

use battle_formula::{FaultKind, Number, Value};

use super::{Done, saturated};
use crate::encounter::path::{Path, number};
use crate::encounter::position::{Phase, Position};
use crate::encounter::program::register::{ACTOR, ALL_DEALT, DEALT, INCOMING, TARGET};
use crate::encounter::program::{Among, Crit, Follow, Formula, Group, MAX_HITS, Pp, Program};

impl Program {
    /// The parts of the damage that is about to be rolled, if it can be a crit.
    pub fn crit(&self, position: &Position) -> Option<&Crit> {
        (position.phase == Phase::Damage).then(|| self.move_of(position).crit.as_deref())?
    }

    /// Notes whether the strike under way is a crit, and returns its damage.
    pub fn note_crit<'c>(&self, path: &mut Path, crit: &'c Crit, happens: Value) -> &'c Formula {
        let (side, happens) = (self.acting_side(&path.position), happens.is_true());
        path.strikes.iter_mut().for_each(|strikes| strikes[side][2] |= happens);
        &crit.damages[usize::from(happens)]
    }

    #[inline(always)]
    pub(super) fn pay(&self, position: &mut Position) {
        let (actor, side) = (position.actor(), self.acting_side(position));
        let Some(pick) = position.picks[side] else { return position.phase = Phase::AfterMove };
        let paid = self.move_of(position);
        if let Pp::In(pp) = self.fighters[actor].pp {
            position.registers[pp] =
                self.bounded(pp, position.registers[pp].saturating_add(paid.pp));
        }
        paid.uses.into_iter().for_each(|uses| position.registers[uses] -= 1);
        paid.cooldown.into_iter().for_each(|(wait, turns)| position.registers[wait] = turns + 1);
        if !paid.effect.is_empty() {
            let first = Group::one(pick.targets.first().unwrap_or(actor));
            position.aimed_at = if paid.keeps.targets { pick.targets } else { first };
        }
        position.face(self, actor);
        position.phase = Phase::NextTarget;
    }

    #[inline(always)]
    pub(super) fn next_target(&self, position: &mut Position) {
        let (actor, side) = (position.actor(), self.acting_side(position));
        let next = position.picks[side].as_mut().and_then(|pick| pick.targets.take_first());
        let (target, phase) = match next {
            _ if !position.stands(actor) => (0, Phase::AfterMove),
            Some(target) if position.stands(target) => (target, Phase::Hits),
            Some(_) => return,
            None => (position.aimed_at.first().unwrap_or(0), Phase::Effect),
        };
        (position.registers[TARGET], position.phase) = (target as i64, phase);
    }

    #[inline(always)]
    pub(super) fn strike(&self, phase: Phase, path: &mut Path, value: Value) -> Done {
        let (actor, target) = (path.position.actor(), path.position.target());
        let (side, running) = (self.acting_side(&path.position), self.move_of(&path.position));
        let amount = |formula: &Formula| number(value, formula).map(|n| saturated(n).max(0));
        let position = &mut path.position;
        path.position.phase = match phase {
            Phase::Hits => {
                let hits = Some(amount(&running.hits)?).filter(|&hits| hits <= MAX_HITS);
                position.hits_left = hits.ok_or(FaultKind::PastLimit.at(running.hits.site))? as u8;
                Phase::NextStrike
            }
            Phase::NextStrike
                if position.hits_left > 0 && position.stands(actor) && position.stands(target) =>
            {
                position.hits_left -= 1;
                Phase::Roll
            }
            Phase::NextStrike => {
                position.hits_left = 0;
                Phase::NextTarget
            }
            Phase::Roll => {
                path.locals.extend(value.is_true().then_some(value));
                Phase::Accuracy
            }
            Phase::Accuracy => {
                let hits = number(value, &running.accuracy)? != Number::ZERO;
                path.strikes.iter_mut().for_each(|strikes| strikes[side][usize::from(hits)] = true);
                path.is_eventful = true;
                if !running.keeps.roll_for_damage && !running.keeps.roll_after_damage {
                    path.locals.clear();
                }
                if hits { Phase::Damage } else { Phase::OnMiss }
            }
            Phase::Damage => match &running.damage {
                None => Phase::Heal,
                Some(damage) => {
                    position.registers[INCOMING] = amount(damage)?;
                    if !running.keeps.roll_after_damage {
                        path.locals.clear();
                    }
                    Phase::HitTriggers
                }
            },
            Phase::Land => {
                let (incoming, keeps) = (position.registers[INCOMING], running.keeps);
                let dealt =
                    -path.shift_hp(self, target, -incoming, keeps.dealt || keeps.all_dealt)?;
                let registers = &mut path.position.registers;
                registers[INCOMING] = 0;
                registers[DEALT] = if keeps.dealt { dealt } else { 0 };
                registers[ALL_DEALT] += if keeps.all_dealt { dealt } else { 0 };
                Phase::Heal
            }
            _ => {
                if let Some(heal) = &running.heal {
                    let healed = if running.aim.among == Among::Foes { actor } else { target };
                    path.shift_hp(self, healed, amount(heal)?, false)?;
                }
                Phase::OnHit
            }
        };
        Ok(())
    }

    #[inline(always)]
    pub(super) fn after_move(&self, position: &mut Position) {
        let (actor, side) = (position.actor(), self.acting_side(position));
        if let Some((last_move, _)) = self.fighters[actor].last_move.zip(position.picks[side]) {
            position.registers[last_move] = self.move_of(position).text.into();
        }
        (position.picks[side], position.aimed_at) = (None, Group::default());
        (position.registers[ALL_DEALT], position.registers[TARGET]) = (0, 0);
        if self.judge(position) {
        } else if position.picks[side.foe()].is_some() {
            (position.registers[ACTOR], position.phase) = (1 - actor as i64, Phase::Pay);
        } else if self.rules.is_simultaneous {
            self.begin_triggers(position, 0, Phase::EndTriggers);
        } else if position.follows[side] != Follow::Nothing && position.stands(actor) {
            self.await_pick(position);
        } else {
            position.follows[side] = Follow::Nothing;
            self.begin_triggers(position, actor, Phase::EndTriggers);
        }
    }
}

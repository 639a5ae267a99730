//! Who acts next, and when the fight is over.

use crate::Side;
use crate::encounter::position::{Phase, Position};
use crate::encounter::program::register::{ACTOR, FOE, ROUND, standing};
use crate::encounter::program::{Follow, Program};

impl Program {
    pub(super) fn rank(&self, position: &mut Position) {
        let priority = |fighter: &&u8| {
            let fighter = &self.fighters[usize::from(**fighter)];
            position.picks[fighter.side]
                .map_or(0, |pick| fighter.moves[pick.index as usize].priority)
        };
        let first = position.order.iter().rev().max_by_key(priority);
        position.registers[ACTOR] = first.map_or(0, |&first| first.into());
        position.phase = Phase::Pay;
        if self.rules.rolls_each_round {
            position.order.clear();
        }
    }

    /// Ends the fight if a side has fallen, and says whether it has.
    #[inline(always)]
    pub(super) fn judge(&self, position: &mut Position) -> bool {
        match Side::BOTH.map(|side| position.registers[standing(side)] > 0) {
            [true, true] => return false,
            [true, false] => self.finish(position, Phase::Won(Side::A)),
            [false, true] => self.finish(position, Phase::Won(Side::B)),
            [false, false] => self.finish(position, Phase::BothFall),
        }
        true
    }

    /// Once the fight is over, only the fighters' stats and uses tell positions apart.
    pub(super) fn finish(&self, position: &mut Position, ending: Phase) {
        let mut registers = std::mem::take(&mut position.registers);
        let unshown = registers.iter_mut().zip(&self.registers).filter(|(_, r)| r.label.is_none());
        unshown.for_each(|(value, _)| *value = 0);
        let moves = self.fighters.iter().flat_map(|fighter| &fighter.moves);
        moves.filter_map(|one| one.cooldown).for_each(|(wait, _)| registers[wait] = 0);
        *position = Position::new(ending, registers);
    }

    #[inline(always)]
    pub(super) fn next_turn(&self, position: &mut Position) {
        match position.order.get(usize::from(position.cursor)).map(|&next| usize::from(next)) {
            _ if position.resumes => self.resume(position),
            _ if self.rules.is_simultaneous => {
                self.begin_triggers(position, 0, Phase::StartTriggers)
            }
            Some(next) if position.stands(next) => {
                self.begin_triggers(position, next, Phase::StartTriggers)
            }
            Some(_) => position.cursor += 1,
            None => self.end_round(position),
        }
    }

    /// Goes to the pick at which a fight is taken up. Each turn before that one counts as a level.
    #[cold]
    pub fn resume(&self, position: &mut Position) {
        let standing = position.standing((0..self.fighters.len()).collect());
        position.order.retain(|fighter| standing.has((*fighter).into()));
        let cursor = position.order.iter().position(|&at| self.resumes_with.has(at.into()));
        let (cursor, rounds) = (cursor.unwrap_or(0), position.registers[ROUND] as usize - 1);
        let turns =
            if self.rules.is_simultaneous { rounds } else { rounds * standing.len() + cursor };
        position.level = turns.min(self.late_level as usize) as u32;
        position.registers[ACTOR] = position.order.get(cursor).map_or(0, |&actor| actor.into());
        (position.cursor, position.resumes) = (cursor as u8, false);
        self.await_pick(position);
    }

    fn end_round(&self, position: &mut Position) {
        if self.rules.rolls_each_round {
            position.order.clear();
        }
        (position.registers[FOE], position.phase) = (0, Phase::NewRound);
    }

    #[inline(always)]
    pub(super) fn begin_triggers(&self, position: &mut Position, actor: usize, phase: Phase) {
        (position.registers[ACTOR], position.phase) = (actor as i64, phase);
        position.face(self, actor);
    }

    #[inline(always)]
    pub(super) fn after_triggers(&self, position: &mut Position) {
        let (actor, phase) = (position.actor(), position.phase);
        if phase == Phase::HitTriggers {
            position.phase = Phase::Land;
            return;
        } else if phase == Phase::EndTriggers {
            for (wait, _) in self.fighters[actor].moves.iter().filter_map(|one| one.cooldown) {
                position.registers[wait] = (position.registers[wait] - 1).max(0);
            }
        }
        if self.rules.is_simultaneous && actor == 0 {
            self.begin_triggers(position, 1, phase);
        } else if phase == Phase::StartTriggers && position.stands(actor) {
            self.await_pick(position);
        } else if self.rules.is_simultaneous {
            self.fighters.iter().filter_map(|f| f.choice).for_each(|at| position.registers[at] = 0);
            self.end_round(position);
        } else {
            (position.follows, position.phase) = (Default::default(), Phase::NextTurn);
            position.cursor += 1;
        }
    }

    /// Stops for a pick, in the one form that all equal positions share.
    pub fn await_pick(&self, position: &mut Position) {
        position.follows =
            position.follows.map(|f| if f == Follow::Again { Follow::Nothing } else { f });
        (position.registers[FOE], position.phase) = (0, Phase::Pick);
        if self.rules.is_simultaneous {
            position.registers[ACTOR] = 0;
            return;
        }
        let stand = position.registers[standing(Side::A)] + position.registers[standing(Side::B)];
        // Most often the order lists just those who stand, and is in that form already.
        if !self.rules.rolls_each_round && position.order.len() as i64 == stand {
            return;
        }
        let (actor, mut order) = (position.actor(), std::mem::take(&mut position.order));
        if self.rules.rolls_each_round {
            order.drain(..usize::from(position.cursor));
        }
        order.retain(|fighter| position.stands((*fighter).into()));
        position.cursor = order.iter().position(|&f| usize::from(f) == actor).unwrap_or(0) as u8;
        position.order = order;
    }
}

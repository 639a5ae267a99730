//! How a fight goes. What a move does is said here and nowhere else.
//!
//! A fight is a run of small steps. Each asks for the value of at most one formula, and then does
//! something sure with the answer; whoever drives the steps decides how the dice are dealt with.

use battle_formula::{Binary, FaultKind, Number, Value};

use super::path::{Interrupt, Path, number};
use super::position::{Order, Phase, Pick, Position};
use super::program::register::{ACTOR, ALL_DEALT, DEALT, FOE, INCOMING, ROUND, TARGET, standing};
use super::program::{
    Action, Among, Follow, Formula, Instruction, Lead, MAX_HITS, Moment, Move, Program, ROLL,
    Trigger,
};
use crate::{Pair, Side};

type Done = Result<(), Interrupt>;

/// Far past any HP or bound, and far inside an `i64`.
const HUGE: i64 = 1 << 60;

/// Rounded down, with whatever is past all bounds cut to a number that still is.
#[inline]
fn saturated(amount: Number) -> i64 {
    amount.floor().parts().0.clamp((-HUGE).into(), HUGE.into()) as i64
}

impl Program {
    #[inline]
    fn acting_side(&self, position: &Position) -> Side {
        self.fighters[position.actor()].side
    }

    /// The move under way.
    #[inline(always)]
    fn move_of(&self, position: &Position) -> &Move {
        let index = position.picks[self.acting_side(position)].map_or(0, |pick| pick.index);
        &self.fighters[position.actor()].moves[index as usize]
    }

    /// In a phase of triggers: whose they are, and the one that is due unless all have run.
    #[inline(always)]
    fn trigger_of(&self, position: &Position) -> (usize, Option<&Trigger>) {
        let (owner, moment) = match position.phase {
            Phase::HitTriggers => (position.target(), Moment::Hit),
            Phase::EndTriggers => (position.actor(), Moment::End),
            _ => (position.actor(), Moment::Start),
        };
        let due = self.fighters[owner].triggers[moment as usize].get(position.trigger as usize);
        (owner, due.filter(|_| position.step > 0 || position.stands(owner)))
    }

    /// The statements of the move under way that this phase runs.
    #[inline(always)]
    fn script_of(&self, position: &Position) -> &[Instruction] {
        let running = self.move_of(position);
        match position.phase {
            Phase::OnHit => &running.on_hit,
            Phase::OnMiss => &running.on_miss,
            _ => &running.effect,
        }
    }

    /// The formula whose value the next step needs, if any.
    pub fn question(&self, position: &Position) -> Option<&Formula> {
        self.question_in(position.phase, position)
    }

    /// [`Self::question`] for a caller that knows the phase, so that the rest can be compiled away.
    #[inline(always)]
    pub fn question_in(&self, phase: Phase, position: &Position) -> Option<&Formula> {
        match phase {
            Phase::Hits => Some(&self.move_of(position).hits),
            Phase::Roll => Some(&self.move_of(position).roll),
            Phase::Accuracy => Some(&self.move_of(position).accuracy),
            Phase::Damage => self.move_of(position).damage.as_ref(),
            Phase::Heal => self.move_of(position).heal.as_ref(),
            Phase::OnHit | Phase::OnMiss | Phase::Effect => {
                self.script_of(position).get(position.step as usize).map(|next| &next.formula)
            }
            Phase::HitTriggers | Phase::EndTriggers | Phase::StartTriggers => {
                let trigger = self.trigger_of(position).1?;
                match position.step.checked_sub(1) {
                    None => Some(&trigger.when).filter(|_| has_uses(position, trigger.uses)),
                    Some(step) => trigger.script.get(step as usize).map(|next| &next.formula),
                }
            }
            Phase::Toss => {
                if let Lead::Toss(coin) = &self.lead {
                    Some(coin)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// Whether dice are about to be rolled with nothing half done, so that a solver can gather
    /// equal positions here. Then branching adds up over a turn, and does not multiply.
    pub fn is_pause(&self, position: &Position) -> bool {
        let rolls = |script: &[Instruction]| script.iter().any(|one| one.formula.rolls);
        match position.phase {
            Phase::Roll | Phase::Initiative => true,
            Phase::Effect => position.step == 0 && rolls(self.script_of(position)),
            Phase::EndTriggers | Phase::StartTriggers if position.step == 1 => {
                self.trigger_of(position).1.is_some_and(|trigger| rolls(&trigger.script))
            }
            _ => false,
        }
    }

    /// Who picks at a [`Phase::Pick`].
    #[inline]
    pub fn pickers(&self, position: &Position) -> std::ops::Range<usize> {
        let actor = position.actor();
        if self.rules.is_simultaneous { 0..2 } else { actor..actor + 1 }
    }

    /// Starts the level on which these moves are made; `None` is a pass, or no turn at all.
    #[inline]
    pub fn begin(&self, position: &mut Position, picks: Pair<Option<Pick>>) {
        position.level = (position.level + 1).min(self.late_level);
        (position.picks, position.follows) = (picks, Default::default());
        position.phase = Phase::Pay;
        if self.rules.is_simultaneous {
            for fighter in &self.fighters {
                if let Some((choice, pick)) = fighter.choice.zip(picks[fighter.side]) {
                    position.registers[choice] = fighter.moves[pick.index as usize].text.into();
                }
            }
            position.phase =
                if self.rules.rolls_each_round { Phase::Initiative } else { Phase::Rank };
        }
    }

    /// Takes the step at [`Phase::Initiative`].
    pub fn set_order(&self, position: &mut Position, order: Order) {
        let has_picked = self.rules.is_simultaneous && self.rules.rolls_each_round;
        (position.order, position.cursor) = (order, 0);
        position.leader = position.leader.filter(|_| self.rules.rolls_each_round);
        position.phase = if has_picked { Phase::Rank } else { Phase::NextTurn };
    }

    /// Takes any other step, given the value of its [question](Self::question), or else 0.
    pub fn answer(&self, path: &mut Path, value: Value) -> Done {
        self.answer_in(path.position.phase, path, value)
    }

    /// [`Self::answer`] for a caller that knows the phase.
    #[inline(always)]
    pub fn answer_in(&self, phase: Phase, path: &mut Path, value: Value) -> Done {
        let position = &mut path.position;
        match phase {
            Phase::Rank => self.rank(position),
            Phase::Pay => self.pay(position),
            Phase::NextTarget => self.next_target(position),
            Phase::Hits | Phase::NextStrike | Phase::Roll | Phase::Accuracy => {
                self.strike(phase, path, value)?
            }
            Phase::Damage | Phase::Land | Phase::Heal => self.strike(phase, path, value)?,
            Phase::OnHit | Phase::OnMiss | Phase::Effect => {
                match self.script_of(position).get(position.step as usize) {
                    Some(instruction) => {
                        self.run(path, path.position.actor(), instruction, value)?
                    }
                    None => end_script(path),
                }
            }
            Phase::AfterMove => self.after_move(position),
            Phase::HitTriggers | Phase::EndTriggers | Phase::StartTriggers => {
                self.trigger(path, value)?
            }
            Phase::NewRound if Some(position.registers[ROUND]) == self.rules.rounds => {
                self.finish(position, Phase::TimeUp);
            }
            Phase::NewRound => {
                let rolls = self.rules.rolls_each_round && !self.rules.is_simultaneous;
                position.phase = if rolls { Phase::Initiative } else { Phase::NextTurn };
                (position.cursor, position.registers[ACTOR]) = (0, 0);
                position.registers[ROUND] += 1;
                path.laps += 1;
            }
            Phase::Toss => {
                let winner = if value.is_true() { Side::A } else { Side::B };
                position.leader = matches!(self.lead, Lead::Toss(_)).then_some(winner);
                let rolls_later = self.rules.is_simultaneous && self.rules.rolls_each_round;
                position.phase = if rolls_later { Phase::NextTurn } else { Phase::Initiative };
            }
            Phase::NextTurn => self.next_turn(position),
            Phase::Pick | Phase::Initiative | Phase::Won(_) | Phase::BothFall | Phase::TimeUp => {}
        }
        Ok(())
    }

    fn rank(&self, position: &mut Position) {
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

    #[inline(always)]
    fn pay(&self, position: &mut Position) {
        let (actor, side) = (position.actor(), self.acting_side(position));
        let Some(pick) = position.picks[side] else { return position.phase = Phase::AfterMove };
        let paid = self.move_of(position);
        if let super::program::Pp::In(pp) = self.fighters[actor].pp {
            position.registers[pp] =
                self.bounded(pp, position.registers[pp].saturating_add(paid.pp));
        }
        paid.uses.into_iter().for_each(|uses| position.registers[uses] -= 1);
        paid.cooldown.into_iter().for_each(|(wait, turns)| position.registers[wait] = turns + 1);
        if !paid.effect.is_empty() {
            position.first_target = pick.targets.first().unwrap_or(actor) as u8;
        }
        position.face(self, actor);
        position.phase = Phase::NextTarget;
    }

    #[inline(always)]
    fn next_target(&self, position: &mut Position) {
        let (actor, side) = (position.actor(), self.acting_side(position));
        let next = position.picks[side].as_mut().and_then(|pick| pick.targets.take_first());
        let (target, phase) = match next {
            _ if !position.stands(actor) => (0, Phase::AfterMove),
            Some(target) if position.stands(target) => (target, Phase::Hits),
            Some(_) => return,
            None => (position.first_target.into(), Phase::Effect),
        };
        (position.registers[TARGET], position.phase) = (target as i64, phase);
    }

    #[inline(always)]
    fn strike(&self, phase: Phase, path: &mut Path, value: Value) -> Done {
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

    fn run(&self, path: &mut Path, owner: usize, instruction: &Instruction, value: Value) -> Done {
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
    fn bounded(&self, index: usize, value: i64) -> i64 {
        let bounds = &self.registers[index];
        value.min(bounds.max.unwrap_or(HUGE)).max(bounds.min)
    }

    #[inline(always)]
    fn after_move(&self, position: &mut Position) {
        let (actor, side) = (position.actor(), self.acting_side(position));
        if let Some((last_move, _)) = self.fighters[actor].last_move.zip(position.picks[side]) {
            position.registers[last_move] = self.move_of(position).text.into();
        }
        (position.picks[side], position.first_target) = (None, 0);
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

    /// Ends the fight if a side has fallen, and says whether it has.
    #[inline(always)]
    fn judge(&self, position: &mut Position) -> bool {
        match Side::BOTH.map(|side| position.registers[standing(side)] > 0) {
            [true, true] => return false,
            [true, false] => self.finish(position, Phase::Won(Side::A)),
            [false, true] => self.finish(position, Phase::Won(Side::B)),
            [false, false] => self.finish(position, Phase::BothFall),
        }
        true
    }

    /// Once the fight is over, only the fighters' stats and uses tell positions apart.
    fn finish(&self, position: &mut Position, ending: Phase) {
        let mut registers = std::mem::take(&mut position.registers);
        let unshown = registers.iter_mut().zip(&self.registers).filter(|(_, r)| r.label.is_none());
        unshown.for_each(|(value, _)| *value = 0);
        let moves = self.fighters.iter().flat_map(|fighter| &fighter.moves);
        moves.filter_map(|one| one.cooldown).for_each(|(wait, _)| registers[wait] = 0);
        *position = Position::new(ending, registers);
    }

    #[inline(always)]
    fn next_turn(&self, position: &mut Position) {
        match position.order.get(usize::from(position.cursor)).map(|&next| usize::from(next)) {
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

    fn end_round(&self, position: &mut Position) {
        if self.rules.rolls_each_round {
            position.order.clear();
        }
        (position.registers[FOE], position.phase) = (0, Phase::NewRound);
    }

    #[inline(always)]
    fn begin_triggers(&self, position: &mut Position, actor: usize, phase: Phase) {
        (position.registers[ACTOR], position.phase) = (actor as i64, phase);
        position.face(self, actor);
    }

    /// A trigger's step 0 is its When, and the others are its statements.
    #[inline(always)]
    fn trigger(&self, path: &mut Path, value: Value) -> Done {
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

    #[inline(always)]
    fn after_triggers(&self, position: &mut Position) {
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

#[inline]
pub fn has_uses(position: &Position, uses: Option<usize>) -> bool {
    uses.is_none_or(|uses| position.registers[uses] > 0)
}

#[inline]
fn end_script(Path { position, locals, .. }: &mut Path) {
    locals.clear();
    (position.step, position.registers[DEALT]) = (0, 0);
    position.phase =
        if position.phase == Phase::Effect { Phase::AfterMove } else { Phase::NextStrike };
}

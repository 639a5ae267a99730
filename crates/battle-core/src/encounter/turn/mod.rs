//! How a fight goes. What a move does is said here and nowhere else.
//!
//! A fight is a run of small steps. Each asks for the value of at most one formula, and then does
//! something sure with the answer; whoever drives the steps decides how the dice are dealt with.

mod moves;
mod rounds;
mod statements;

use battle_formula::{Number, Value};

use self::statements::end_script;
use super::path::{Interrupt, Path};
use super::position::{Order, Phase, Pick, Position};
use super::program::register::{ACTOR, ROUND};
use super::program::{Formula, Instruction, Lead, Moment, Move, Program, Trigger};
use crate::{Pair, Side};

type Done = Result<(), Interrupt>;

/// Far past any HP or bound, and far inside an `i64`.
const HUGE: i64 = 1 << 60;

/// Rounded down, with whatever is past all bounds cut to a number that still is.
#[inline]
pub fn saturated(amount: Number) -> i64 {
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
}

#[inline]
pub fn has_uses(position: &Position, uses: Option<usize>) -> bool {
    uses.is_none_or(|uses| position.registers[uses] > 0)
}

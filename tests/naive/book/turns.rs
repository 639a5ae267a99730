//! The rules of turns and rounds: how one pick leads to the next.
//!
//! A reaction can break in almost anywhere, and is a pick of its own. So what is left to do is kept
//! in the position, as an agenda of steps.

use std::cmp::Reverse;

use super::chances::Chances;
use super::picks::Pick;
use super::position::{Ending, Pending, Position, Reaction};
use super::sheets::{Book, Event, Turns, WAIT};
use super::triggers::Cue;

/// A number is a fighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// These three wait for picks, and each is a level.
    Pick(usize),
    PickTogether,
    PickReaction(Reaction),

    BeginFight,
    BeginRound,
    RollInitiativeOnce,
    LineUp,
    NextInLine,
    RunClock,
    CountCasualties,
    EndRound,
    NextRound,

    TurnComes(usize),
    BeginTurn(usize),
    /// To a pick if it can act, and else to the end of its turn.
    GoOn(usize),
    AfterMove(usize),
    MakePlannedMove(usize),
    EndTurn(usize),
    TickCooldowns(usize),
    SetDelay(usize),
    AddDelay(usize),

    Trigger(Cue),
    Settle,
    Fall(usize),
}

impl Position {
    /// Every loop that takes no level passes one of these steps, so the rules stop before them.
    pub fn is_paused(&self) -> bool {
        matches!(self.agenda.front(), Some(Step::CountCasualties | Step::RunClock | Step::Fall(_)))
    }

    fn is_at_a_pick(&self) -> bool {
        matches!(
            self.agenda.front(),
            Some(Step::Pick(_) | Step::PickTogether | Step::PickReaction(_))
        )
    }
}

impl Book {
    /// Like [`Self::play`], this stops at a pick, an ending or a pause.
    pub(super) fn openings(&self) -> Chances<Position> {
        self.advance(self.before_the_fight())
    }

    /// The positions that follow from the picks of one level.
    pub(super) fn play(&self, position: &Position, picks: &[Pick]) -> Chances<Position> {
        let mut next = Position { level: position.level + 1, ..position.clone() };
        let outcomes = match next.agenda.pop_front().unwrap() {
            Step::Pick(user) => {
                next.fighters[user].pending = None;
                next.schedule(&[Step::Settle, Step::AfterMove(user)]);
                Chances::certain(next).then_each(picks, |now, pick| self.make_move(now, pick, None))
            }
            Step::PickReaction(reaction) => self.make_move(next, &picks[0], Some(reaction)),
            Step::PickTogether => self.reveal(next, picks),
            step => panic!("nobody picks at {step:?}"),
        };
        outcomes.then(|now| self.advance(now))
    }

    fn advance(&self, position: Position) -> Chances<Position> {
        if position.ending.is_some() || position.is_at_a_pick() || position.is_paused() {
            return Chances::certain(self.fight_of(&position).without_dead_places(position));
        }
        self.resume(position)
    }

    /// Takes the next step, even from a pause, and all that follow up to the next stop.
    pub(super) fn resume(&self, mut position: Position) -> Chances<Position> {
        let step = position.agenda.pop_front().unwrap();
        self.fight_of(&position).take(step, position).then(|now| self.advance(now))
    }

    /// Each row is settled before the next.
    fn triggers(&self, event: Event, subject: usize) -> Vec<Step> {
        let cues = self.cues(event, subject).into_iter();
        cues.flat_map(|cue| [Step::Trigger(cue), Step::Settle]).collect()
    }

    fn for_all(&self, event: Event) -> Vec<Step> {
        self.everyone().flat_map(|owner| self.triggers(event, owner)).collect()
    }

    fn steps_of_a_fight(&self) -> Vec<Step> {
        // Before may have felled someone.
        let mut steps = Vec::from_iter((!self.before.is_empty()).then_some(Step::Settle));
        steps.extend(self.everyone().map(Step::SetDelay));
        [steps, self.for_all(Event::FightStart), vec![Step::BeginRound]].concat()
    }

    fn steps_of_a_round(&self) -> Vec<Step> {
        let turns = match self.turns {
            Turns::Alternate => vec![Step::RollInitiativeOnce, Step::LineUp],
            Turns::Timed { .. } => vec![Step::RunClock],
            Turns::Simultaneous => [
                vec![Step::RollInitiativeOnce],
                self.everyone().map(Step::TurnComes).collect(),
                vec![Step::PickTogether],
                self.everyone().map(Step::EndTurn).collect(),
            ]
            .concat(),
        };
        [self.for_all(Event::RoundStart), turns, vec![Step::EndRound]].concat()
    }

    fn take(&self, step: Step, mut at: Position) -> Chances<Position> {
        match step {
            Step::Pick(_) | Step::PickTogether | Step::PickReaction(_) => {
                panic!("nobody has picked")
            }

            Step::BeginFight => {
                at.schedule(&self.steps_of_a_fight());
                return self.run_before(at);
            }
            Step::BeginRound => at.schedule(&self.steps_of_a_round()),
            Step::RollInitiativeOnce if self.initiative_each_round || !at.order.is_empty() => {}
            Step::RollInitiativeOnce => {
                return self.initiative(&at).map(|order| Position { order, ..at.clone() });
            }
            Step::LineUp => {
                at.holds_casualties = self.casualties_wait;
                at.schedule(&[Step::NextInLine, Step::CountCasualties]);
                return self.order_of_round(&at).map(|waiting| Position { waiting, ..at.clone() });
            }
            Step::NextInLine if at.waiting.is_empty() => {}
            Step::NextInLine => {
                let one = at.waiting.remove(0);
                at.schedule(&[Step::TurnComes(one), Step::GoOn(one), Step::NextInLine]);
            }
            Step::RunClock => self.run_clock(&mut at),
            Step::CountCasualties => {
                at.holds_casualties = false;
                at.fighters.iter_mut().for_each(|fighter| fighter.fights_on = false);
                at.schedule(&[Step::Settle]);
            }
            Step::EndRound => {
                at.schedule(&[self.for_all(Event::RoundEnd), vec![Step::NextRound]].concat());
            }
            Step::NextRound if self.round_limit == Some(at.round) => {
                at = self.end(at, Ending::TimeUp)
            }
            Step::NextRound => {
                at.round += 1;
                at.fighters.iter_mut().for_each(|fighter| fighter.choice = None);
                at.schedule(&[Step::BeginRound]);
            }

            Step::TurnComes(one) if at.acts(one) => at.schedule(&[Step::BeginTurn(one)]),
            Step::TurnComes(one) => {
                at.schedule(
                    &[self.triggers(Event::Down, one), vec![Step::BeginTurn(one)]].concat(),
                );
            }
            Step::BeginTurn(one) => {
                at.fighters[one].is_in_turn = at.acts(one);
                at.schedule(&self.triggers(Event::Start, one));
            }
            Step::GoOn(one) if at.acts(one) => at.schedule(&[Step::Pick(one)]),
            Step::GoOn(one) => at.schedule(&[Step::EndTurn(one)]),
            Step::AfterMove(one) if at.fighters[one].pending.is_some() => {
                // After `again` the pick is like any other.
                at.fighters[one].pending.take_if(|next| *next == Pending::Again);
                at.schedule(&[Step::GoOn(one)]);
            }
            Step::AfterMove(one) => at.schedule(&[Step::EndTurn(one)]),
            Step::MakePlannedMove(one) => {
                if let Some(plan) = at.fighters[one].plan.take().filter(|_| at.acts(one)) {
                    at.schedule(&[Step::Settle]);
                    return self.make_move(at, &plan, None);
                }
            }
            Step::EndTurn(one) => {
                at.fighters[one].pending = None;
                at.schedule(
                    &[self.triggers(Event::End, one), vec![Step::TickCooldowns(one)]].concat(),
                );
            }
            Step::TickCooldowns(one) => {
                if std::mem::take(&mut at.fighters[one].is_in_turn) {
                    at.fighters[one].cooldowns.values_mut().for_each(|turns| *turns -= 1);
                    at.fighters[one].cooldowns.retain(|_, turns| *turns > 0);
                }
            }
            Step::SetDelay(one) => {
                at.fighters[one].stats[WAIT] = 0;
                return self.add_delay(at, one);
            }
            Step::AddDelay(one) => return self.add_delay(at, one),

            Step::Trigger(cue) => return self.trigger(at, cue, None),
            Step::Settle => at = self.settle(at),
            Step::Fall(one) => return self.deal_with_fall(at, one),
        }
        Chances::certain(at)
    }

    /// Shows the picks of a simultaneous round, and schedules their moves.
    fn reveal(&self, mut position: Position, picks: &[Pick]) -> Chances<Position> {
        for one in self.everyone() {
            let (plan, stands) = (picks.iter().find(|pick| pick.user == one), position.stands(one));
            let state = &mut position.fighters[one];
            (state.choice, state.plan) = (plan.map(|plan| plan.row), plan.cloned());
            state.is_in_turn |= stands;
        }
        let priority =
            |one: usize| position.fighters[one].choice.map(|row| self.moves[row].priority);
        let orders = self.order_of_round(&position).map(|mut order| {
            order.retain(|&one| priority(one).is_some());
            order.sort_by_key(|&one| Reverse(priority(one)));
            order
        });
        orders.map(|order| {
            let mut after = Position { holds_casualties: self.casualties_wait, ..position.clone() };
            let moves = order.into_iter().map(Step::MakePlannedMove).collect();
            after.schedule(&[moves, vec![Step::CountCasualties]].concat());
            after
        })
    }
}

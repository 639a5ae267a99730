//! Picked moves and reactions, from the pick to their making.

use std::cmp::Reverse;

use super::Next;
use crate::encounter::op::{Op, Seat, Set, Spur};
use crate::encounter::position::{Intent, Pick, Position, Reaction, Stage};
use crate::encounter::program::Program;
use crate::encounter::register::{ATTACKER, FORCED, TARGET};

impl Program {
    /// The seats of those who are to pick, if the next step is a pick.
    pub fn seats<'p>(&'p self, position: &Position) -> impl Iterator<Item = &'p Seat> + use<'p> {
        let seats = match self.op(position) {
            Op::Pick(seats) if position.end().is_none() => &seats[..],
            _ => &[],
        };
        let standing = position.set(Set::Standing);
        seats.iter().filter(move |seat| !seat.is_secret || standing.has(seat.fighter))
    }

    /// Starts the level on which these moves are made.
    pub fn begin<'i>(
        &self,
        position: &mut Position,
        intents: impl IntoIterator<Item = &'i Intent>,
    ) {
        let Some(&seat) = self.seats(position).next() else { return };
        (position.stage, position.step) = (Stage::Running, self.code.at(seat.after) - 1);
        let choose = |intent: &Intent| {
            self.choose(position, Seat { fighter: intent.fighter, ..seat }, intent.pick)
        };
        let next = intents.into_iter().map(choose).last().unwrap_or(Next::On);
        self.go(position, next);
    }

    /// Takes an [`Op::Choose`].
    fn choose(&self, position: &mut Position, seat: Seat, pick: Option<Pick>) -> Next {
        let fighter = &self.fighters[seat.fighter];
        if let Some(follow) =
            fighter.own.follow.filter(|_| position.reaction.is_none() && !seat.is_secret)
        {
            position.registers[follow] = 0;
        }
        let Some(pick) = pick else { return Next::On };
        if !seat.is_secret {
            return self.make(position, seat.fighter, pick);
        }
        position.agenda.push((seat.fighter as u8, pick));
        Next::On
    }

    #[inline(always)]
    fn make(&self, position: &mut Position, fighter: usize, pick: Pick) -> Next {
        position.registers[TARGET] = pick.targets.first().unwrap_or(fighter) as i64;
        position.registers[FORCED] = pick.is_forced.into();
        position.put(Set::Targets, pick.targets);
        Next::Call(self.code.parts[fighter].moves[pick.index as usize])
    }

    pub(super) fn reveal(&self, Position { agenda, registers, .. }: &mut Position) {
        for (fighter, pick) in
            agenda.iter().map(|&(at, pick)| (&self.fighters[usize::from(at)], pick))
        {
            fighter.own.choice.inspect(|&choice| {
                registers[choice] = fighter.moves[pick.index as usize].text.into()
            });
        }
    }

    pub(super) fn rank(&self, Position { agenda, order, .. }: &mut Position) {
        agenda.sort_by_key(|&(fighter, pick)| {
            let priority = self.fighters[usize::from(fighter)].moves[pick.index as usize].priority;
            (priority, Reverse(order.iter().position(|&other| other == fighter)))
        });
        if self.rules.rolls_each_round {
            order.clear();
        }
    }

    /// A move whose user no longer stands is lost.
    #[inline]
    pub(super) fn next_move(&self, position: &mut Position) -> Option<Next> {
        loop {
            let (fighter, pick) = position.agenda.pop()?;
            if position.has(Set::Able, fighter.into()) {
                return Some(self.make(position, fighter.into(), pick));
            }
        }
    }

    /// A reaction whose owner cannot make it is dropped.
    #[inline]
    pub(super) fn react(&self, position: &mut Position) -> Option<Next> {
        while !position.queue.is_empty() {
            let reaction = position.queue.remove(0);
            let fighter = usize::from(reaction.fighter);
            let is_able = position.has(Set::Able, fighter);
            if is_able || (reaction.is_posthumous && position.has(Set::Fallen, fighter)) {
                position.mark(Set::Able, fighter, true);
                position.reaction = Some(Reaction { is_on_loan: !is_able, ..reaction });
                return self.code.parts[fighter].reactions[reaction.index as usize].map(Next::Call);
            }
        }
        None
    }
}

pub(super) fn queue(position: &mut Position, fighter: usize, index: u32, spur: Spur) {
    let fighter = fighter as u8;
    if position.queue.iter().any(|waiting| (waiting.fighter, waiting.index) == (fighter, index)) {
        return;
    }
    let attacker = (spur == Spur::Blow).then_some(position.registers[ATTACKER] as u8);
    let new =
        Reaction { fighter, index, attacker, is_posthumous: spur == Spur::Fall, is_on_loan: false };
    match position.reaction.filter(|_| spur == Spur::Reaction) {
        Some(Reaction { attacker, is_posthumous, .. }) => {
            position.queue.insert(0, Reaction { attacker, is_posthumous, ..new });
        }
        None => position.queue.push(new),
    }
}

pub(super) fn end_reaction(position: &mut Position) {
    if let Some(Reaction { fighter, is_on_loan: true, .. }) = position.reaction.take() {
        position.mark(Set::Able, fighter.into(), position.has(Set::Standing, fighter.into()));
    }
}

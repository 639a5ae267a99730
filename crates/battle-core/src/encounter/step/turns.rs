//! Whose turn comes next.

use std::hint::select_unpredictable;

use crate::encounter::group::Group;
use crate::encounter::op::{Label, Set};
use crate::encounter::position::{Position, Store};
use crate::encounter::program::Program;
use crate::encounter::register::{CLOCK, LEVEL, ROUND};

/// The ticks in a round of timed turns.
const ROUND_TICKS: i64 = 100;

impl Program {
    /// Those who are absent or have fallen, and in this fight will never again have a turn or a place in the order.
    pub fn gone(&self, position: &Position<impl Store>) -> Group {
        let reacting = position.queue.iter().chain(&position.reaction);
        let fallen = position.set(Set::Fallen)
            - position.set(Set::Able)
            - position.set(Set::Unsettled)
            - self.code.traits.returning
            - reacting.map(|reaction| reaction.fighter.into()).collect();
        fallen | (self.everyone() - position.set(Set::Everyone))
    }

    pub(super) fn next_turn(&self, position: &mut Position<impl Store>) -> Option<usize> {
        if self.rules.is_timed {
            return self.next_by_clock(position);
        }
        loop {
            let fighter = self.pass_turn(position)?;
            if self.is_called(fighter, position.has(Set::Able, fighter)) {
                return Some(fighter);
            }
        }
    }

    /// Moves on to the next in the order, or ends the round.
    #[inline(always)]
    pub fn pass_turn(&self, position: &mut Position<impl Store>) -> Option<usize> {
        if let Some(&fighter) = position.order.get(usize::from(position.cursor)) {
            position.cursor += 1;
            return Some(fighter.into());
        }
        position.cursor = 0;
        if self.rules.rolls_each_round {
            position.order.clear();
        }
        None
    }

    /// Whether a fighter's place in the order comes to a turn.
    #[inline(always)]
    pub fn is_called(&self, fighter: usize, is_able: bool) -> bool {
        is_able | self.code.traits.returning.has(fighter)
    }

    /// Runs the clock to the next turn, or to the end of the round. The fallen are left out, unless
    /// they may matter yet.
    #[inline]
    pub fn next_by_clock(&self, position: &mut Position<impl Store>) -> Option<usize> {
        let counted =
            position.set(Set::Everyone) - (position.set(Set::Fallen) - self.code.traits.lingering);
        // With the index in the low bits, finding the least takes no branch.
        let mut least = i64::MAX;
        for (fighter, &wait) in self.code.waits.iter().enumerate() {
            let rank = position.registers[wait].min(ROUND_TICKS + 1) << u8::BITS | fighter as i64;
            least = least.min(select_unpredictable(counted.has(fighter), rank, i64::MAX));
        }
        let (wait, clock) = (least >> u8::BITS, position.registers[CLOCK]);
        let ticks = wait.min(ROUND_TICKS - clock);
        for (fighter, &wait) in self.code.waits.iter().enumerate() {
            position.registers[wait] -= ticks * i64::from(counted.has(fighter));
        }
        position.registers[CLOCK] = if wait == ticks { clock + ticks } else { 0 };
        (wait == ticks).then_some(usize::from(least as u8))
    }

    /// The pick at which a fight is taken up. Each turn before that one counts as a level.
    pub(super) fn resume(&self, position: &mut Position<impl Store>) -> Label {
        let (standing, turn) =
            (position.set(Set::Standing), self.resumption.and_then(|it| it.turn));
        let (wanted, rounds) =
            (standing & turn.unwrap_or(Group::ALL), position.registers[ROUND] - 1);
        let place = position.order.iter().position(|&fighter| wanted.has(fighter.into()));
        let before =
            position.order[..place.unwrap_or(0)].iter().filter(|&&it| standing.has(it.into()));
        let turns = match self.rules.is_simultaneous {
            true => rounds,
            false => rounds * standing.len() as i64 + before.count() as i64,
        };
        position.registers[LEVEL] = turns.min(self.registers[LEVEL].max.unwrap_or(0));
        let mut fighter = place.map_or(0, |place| position.order[place].into());
        if self.rules.is_timed {
            let (waits, registers) = (&self.code.waits, &mut position.registers);
            fighter = wanted.iter().min_by_key(|&it| registers[waits[it]]).unwrap_or(0);
            let ticks = if turn.is_some() { 0 } else { registers[waits[fighter]].min(ROUND_TICKS) };
            waits.iter().for_each(|&wait| registers[wait] = (registers[wait] - ticks).max(0));
            (registers[waits[fighter]], registers[CLOCK]) = (0, ticks);
        } else if !self.rules.is_simultaneous {
            position.cursor = place.unwrap_or(0) as u16 + 1;
        }
        self.code.parts[fighter].pick
    }
}

//! Whose turn comes next.

use crate::encounter::group::{Group, WORD};
use crate::encounter::op::{Label, Set};
use crate::encounter::position::Position;
use crate::encounter::program::Program;
use crate::encounter::register::{CLOCK, LEVEL, ROUND};

/// The ticks in a round of timed turns.
const ROUND_TICKS: i64 = 100;

impl Program {
    /// Those who are absent or have fallen, and in this fight will never again have a turn or a place in the order.
    pub fn gone(&self, position: &Position) -> Group {
        let reacting = position.queue.iter().chain(&position.reaction);
        let fallen = position.set(Set::Fallen)
            - position.set(Set::Able)
            - position.set(Set::Unsettled)
            - self.code.traits.returning
            - reacting.map(|reaction| reaction.fighter.into()).collect();
        fallen | (self.everyone() - position.set(Set::Everyone))
    }

    #[inline(always)]
    pub fn next_turn(&self, position: &mut Position) -> Option<usize> {
        if self.rules.is_timed {
            self.next_by_clock(position)
        } else {
            self.next_in_order(position)
        }
    }

    #[inline(always)]
    fn next_in_order(&self, position: &mut Position) -> Option<usize> {
        let (order, mut place) = (&position.order[..], usize::from(position.cursor));
        let able = &position.registers[position.sets.at(Set::Able)..];
        while let Some(fighter) = order.get(place).map(|&fighter| usize::from(fighter)) {
            place += 1;
            if (able[fighter / WORD] as u64 | self.code.traits.returning.0[fighter / WORD])
                >> (fighter % WORD)
                & 1
                == 1
            {
                position.cursor = place as u16;
                return Some(fighter);
            }
        }
        position.cursor = 0;
        if self.rules.rolls_each_round {
            position.order.clear();
        }
        None
    }

    /// Runs the clock to the next turn, or to the end of the round. The fallen are left out, unless
    /// they may matter yet.
    fn next_by_clock(&self, position: &mut Position) -> Option<usize> {
        let counts = |position: &Position, fighter| {
            position.has(Set::Everyone, fighter)
                & (!position.has(Set::Fallen, fighter) | self.code.traits.lingering.has(fighter))
        };
        // With the index in the low bits, finding the least takes no branch.
        let mut least = i64::MAX;
        for (fighter, &wait) in self.code.waits.iter().enumerate() {
            let rank = position.registers[wait].min(ROUND_TICKS + 1) << u8::BITS | fighter as i64;
            least = least.min(if counts(position, fighter) { rank } else { i64::MAX });
        }
        let (wait, clock) = (least >> u8::BITS, position.registers[CLOCK]);
        let ticks = wait.min(ROUND_TICKS - clock);
        for (fighter, &wait) in self.code.waits.iter().enumerate() {
            position.registers[wait] -= ticks * i64::from(counts(position, fighter));
        }
        position.registers[CLOCK] = if wait == ticks { clock + ticks } else { 0 };
        (wait == ticks).then_some(usize::from(least as u8))
    }

    /// The pick at which a fight is taken up. Each turn before that one counts as a level.
    pub(super) fn resume(&self, position: &mut Position) -> Label {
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

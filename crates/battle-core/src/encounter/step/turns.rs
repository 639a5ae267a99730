//! Whose turn comes next.

use crate::encounter::group::Group;
use crate::encounter::op::{Label, Set};
use crate::encounter::position::Position;
use crate::encounter::program::Program;
use crate::encounter::register::{CLOCK, LEVEL, ROUND};

/// The ticks in a round of timed turns.
pub const ROUND_TICKS: i64 = 100;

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

    pub(super) fn next_turn(&self, position: &mut Position) -> Option<usize> {
        if self.rules.is_timed {
            return self.next_by_clock(position);
        }
        while let Some(fighter) =
            position.order.get(usize::from(position.cursor)).map(|&it| it.into())
        {
            position.cursor += 1;
            if position.has(Set::Able, fighter) || self.code.traits.returning.has(fighter) {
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
        let counted =
            position.set(Set::Everyone) - (position.set(Set::Fallen) - self.code.traits.lingering);
        let (waits, registers) = (&self.code.waits, &mut position.registers);
        let next = counted.iter().min_by_key(|&fighter| registers[waits[fighter]])?;
        let (wait, clock) = (registers[waits[next]], registers[CLOCK]);
        let ticks = wait.min(ROUND_TICKS - clock);
        counted.iter().for_each(|fighter| registers[waits[fighter]] -= ticks);
        registers[CLOCK] = if wait == ticks { clock + ticks } else { 0 };
        (wait == ticks).then_some(next)
    }

    /// The pick at which a fight is taken up. Each turn before that one counts as a level.
    pub fn resume(&self, position: &mut Position) -> Label {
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

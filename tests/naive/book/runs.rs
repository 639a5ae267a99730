//! Runs of encounters. Each fight is a [`Book`] of its own, which holds the next.

use super::chances::Chances;
use super::evaluate::Scope;
use super::position::{Ending, Position};
use super::sheets::{Book, WAIT};

impl Book {
    /// This fight and all that follow it.
    pub(super) fn fights(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |fight| fight.next.as_deref())
    }

    pub(super) fn fight_of(&self, position: &Position) -> &Self {
        self.fights().find(|fight| fight.place_in_run == position.fight).unwrap()
    }

    pub(super) fn run_before(&self, position: Position) -> Chances<Position> {
        Chances::certain(position).then_each(self.team(0), |now, member| {
            Scope::new(self, &now, member).run(&self.before, now)
        })
    }

    /// The start of the next fight if the run goes on, and else its ending.
    pub(super) fn end(&self, position: Position, ending: Ending) -> Position {
        let Some(next) = self.next.as_ref().filter(|_| ending == Ending::Win(0)) else {
            return Position { scores: self.scores(&position, ending), ..position.ended(ending) };
        };
        let mut start = next.before_the_fight();
        for member in self.team(0) {
            let (old, new) = (&position.fighters[member], &mut start.fighters[member]);
            new.stats.clone_from(&old.stats);
            // The order starts afresh, and in timed turns the waits are the order.
            new.stats[WAIT] = 0;
            new.texts.clone_from(&old.texts);
            new.times_used.clone_from(&old.times_used);
            new.times_fallen = old.times_fallen;
        }
        let earlier_rounds = position.earlier_rounds + position.round;
        Position { earlier_rounds, ledger: position.ledger, ..start }
    }
}

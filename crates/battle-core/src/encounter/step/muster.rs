//! From one encounter of a run to the next.

use crate::Side;
use crate::encounter::group::Group;
use crate::encounter::op::Set;
use crate::encounter::path::Path;
use crate::encounter::position::Position;
use crate::encounter::program::Program;
use crate::encounter::register::{CLOCK, DEFERRING, LEG, LEVEL, ROUND, hp};

pub(super) fn unwind(position: &mut Position) {
    position.returns.clear();
    position.agenda.clear();
    position.queue.clear();
    position.order.clear();
    (position.reaction, position.cursor) = (None, 0);
}

impl Program {
    /// The registers that start afresh in each encounter. The first side keeps its stats and Uses.
    pub fn renewed(&self) -> impl Iterator<Item = usize> {
        let own =
            self.sides[Side::A].members.iter().map(|at| &self.fighters[at]).flat_map(|member| {
                let of_moves = member.moves.iter().flat_map(|one| {
                    let piles = one.cards.into_iter().flat_map(|it| [it.hand, it.deck, it.discard]);
                    piles.chain(one.cooldown.map(|(wait, _)| wait))
                });
                let own = member.own;
                [own.last_move, own.choice, own.wait, own.follow, own.in_turn]
                    .into_iter()
                    .flatten()
                    .chain(of_moves)
            });
        let foes = self.sides[Side::B].members.iter();
        let foes = foes.flat_map(|at| self.fighters[at].registers.clone().chain([hp(at)]));
        [ROUND, LEVEL, CLOCK, DEFERRING].into_iter().chain(own).chain(foes)
    }

    pub fn muster(&self, path: &mut Path, leg: usize) {
        for index in self.renewed() {
            path.set(index, self.registers[index].fresh, [i64::MIN, i64::MAX]);
        }
        path.position.registers[LEG] = leg as i64;
        path.is_eventful = true;
        self.call_roll(&mut path.position);
    }

    /// Puts into their sets those who take part in the fight that is to begin. The absent have no HP.
    pub fn call_roll(&self, position: &mut Position) {
        let leg = self.legs.get(position.registers[LEG] as usize);
        let present = leg.map_or(self.everyone(), |leg| leg.present);
        position.put(Set::Everyone, present);
        (self.everyone() - present).iter().for_each(|absent| position.registers[hp(absent)] = 0);
        self.everyone().iter().for_each(|fighter| self.restate(position, fighter));
        position.put(Set::Unsettled, Group::NONE);
    }
}

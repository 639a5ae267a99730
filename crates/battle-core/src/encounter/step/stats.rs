//! Changes to stats, and to who stands.

use battle_formula::FaultKind;
use battle_formula::code::HUGE;

use crate::encounter::group::Group;
use crate::encounter::op::{Assignment, Cause, Change, Set};
use crate::encounter::path::{Interrupt, Path};
use crate::encounter::position::Position;
use crate::encounter::program::{Holds, Program};
use crate::encounter::register::{DEALT, DEFERRING, hp, standing};

impl Program {
    pub fn holds_text(&self, assignment: &Assignment) -> bool {
        self.registers[assignment.slot.registers[0]].holds == Holds::Text
    }

    /// Sets the register to `amount`, or else adds that.
    pub fn assign(&self, path: &mut Path, one: &Assignment, amount: i64) -> Result<(), Interrupt> {
        let index = one.slot.register(&path.position.registers);
        let (register, old) = (&self.registers[index], path.position.registers[index]);
        let (bounds, is_noted) =
            ([register.min, register.max.unwrap_or(HUGE)], one.cause == Cause::Strike(true));
        if matches!(register.holds, Holds::Hp(_)) && old == 0 && !one.revives {
        } else if one.change == Change::Set {
            path.set(index, amount, bounds);
        } else {
            path.shift(index, amount, bounds, is_noted)?;
        }
        let (new, position) = (path.position.registers[index], &mut path.position);
        if is_noted {
            position.registers[DEALT] = old - new;
        }
        match register.holds {
            Holds::Hp(fighter) | Holds::InReserve(fighter) => {
                path.is_eventful |= old != new || one.change == Change::Set;
                if (old == 0) != (new == 0) {
                    self.restate(position, fighter);
                }
            }
            _ if new == HUGE && one.cause != Cause::Rule => {
                return Err(FaultKind::Overflow.at(one.formula.site).into());
            }
            _ => {
                position.has_lost_track |=
                    position.cuts.iter().any(|&(cut, low)| cut == index && new <= low)
            }
        }
        Ok(())
    }

    /// Brings the sets up to date with a fighter's HP and `in_reserve`.
    pub fn restate(&self, position: &mut Position, fighter: usize) {
        let own = &self.fighters[fighter];
        let is_on_loan =
            position.reaction.is_some_and(|it| it.is_on_loan && usize::from(it.fighter) == fighter);
        let is_alive = position.registers[hp(fighter)] > 0;
        let is_benched = own.own.in_reserve.is_some_and(|index| position.registers[index] != 0);
        let [is_present, stood, was_fallen, was_able, waits] =
            [Set::Everyone, Set::Standing, Set::Fallen, Set::Able, Set::Unsettled]
                .map(|set| position.has(set, fighter));
        let (stands, is_fallen) = (is_alive && !is_benched, is_present && !is_alive);
        let goes_on =
            (position.registers[DEFERRING] != 0 && !is_benched) || (was_fallen && is_on_loan);
        position.mark(Set::Standing, fighter, stands);
        position.mark(Set::Fallen, fighter, is_fallen);
        position.mark(Set::InReserve, fighter, is_alive && is_benched);
        position.mark(Set::Able, fighter, stands || (was_able && is_fallen && goes_on));
        let is_unsettled = self.code.traits.settles_falls && is_fallen && (waits || !was_fallen);
        position.mark(Set::Unsettled, fighter, is_unsettled);
        position.registers[standing(own.side)] += i64::from(stands) - i64::from(stood);
    }

    /// Brings the fighter whose index is in the register `by` out of reserve in the user's place,
    /// and says whether it was there.
    pub(super) fn swap(&self, position: &mut Position, user: usize, by: usize) -> bool {
        let target = position.registers[by] as usize;
        if target == user || !position.has(Set::InReserve, target) {
            return false;
        }
        for (fighter, value) in [(user, 1), (target, 0)] {
            if let Some(index) = self.fighters[fighter].own.in_reserve {
                let bounds = &self.registers[index];
                position.registers[index] = bounds.max.unwrap_or(1).min(value).max(bounds.min);
            }
            self.restate(position, fighter);
        }
        let [out, into] = [user, target].map(|fighter| fighter as u8);
        for place in position.order.iter_mut().filter(|place| [out, into].contains(place)) {
            *place = if *place == out { into } else { out };
        }
        for (_, pick) in position.agenda.iter_mut().filter(|(_, pick)| pick.targets.has(user)) {
            pick.targets = (pick.targets - Group::one(user)) | Group::one(target);
        }
        true
    }
}

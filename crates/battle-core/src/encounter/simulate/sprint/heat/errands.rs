//! What is too rare, or too irregular, to be worth code for all lanes at once. Each gives `None` if
//! its lane has to give up.

use std::cmp::Ordering;

use battle_formula::code::{Lanes, Machine, Operand, Slot, Word};
use smallvec::SmallVec;

use super::Heat;
use crate::encounter::group::{Group, MAX_FIGHTERS};
use crate::encounter::op::Set;
use crate::encounter::register::LEADER;
use crate::encounter::simulate::rolls::choose;
use crate::encounter::simulate::sprint::layout::group_in;
use crate::encounter::simulate::sprint::{Bits, Menu};

impl<T: Word, const N: usize> Heat<'_, T, N>
where
    Lanes<T, N>: Machine,
{
    pub(super) fn give_places(
        &mut self,
        lane: usize,
        present: &Bits,
        rolls: &[Operand],
    ) -> Option<()> {
        let Self { encounter, sprint, lanes, entrants, .. } = self;
        let (program, layout, at) =
            (encounter.program(), &sprint.layout, |slot| lanes.get(slot, lane));
        let (present, leader) = (group_in(present, at), at(LEADER as Slot));
        let benched = program.placeless(group_in(layout.set(Set::InReserve), at));
        entrants.clear();
        for (row, roll) in
            rolls.iter().enumerate().filter(|&(row, _)| !(program.rows[row] & present).is_empty())
        {
            entrants.push((rank(at(roll.top), at(roll.bottom))?, 0, row));
        }
        let gone = (program.everyone() - present) | benched;
        let order =
            lanes.luck.draw(lane, true, |luck| program.line_up(entrants, luck, gone, leader));
        self.put_order(lane, &order, gone)
    }

    pub(super) fn close_ranks(&mut self, lane: usize, present: &Bits) -> Option<()> {
        let (layout, at) = (&self.sprint.layout, |slot| self.lanes.get(slot, lane));
        let (present, count) = (group_in(present, at), at(layout.place_count) as usize);
        // Closing up costs more than stepping over a few gaps.
        if present.len() > count - count / 8 {
            return Some(());
        }
        let mut order = [0; MAX_FIGHTERS + 1];
        layout
            .places
            .iter()
            .zip(0..=u8::MAX)
            .for_each(|(&place, it)| order[at(place) as usize] = it);
        let (kept, gone): (Vec<_>, Vec<_>) =
            order[..count].iter().partition(|&&it| present.has(it.into()));
        self.put_order(lane, &kept, gone.into_iter().map(usize::from).collect())
    }

    /// Gives places to some, and takes away those of others.
    fn put_order(&mut self, lane: usize, order: &[u8], gone: Group) -> Option<()> {
        let layout = &self.sprint.layout;
        let gone = gone.iter().map(|fighter| (fighter, layout.places.len() as i64));
        let mut places = order.iter().map(|&it| it.into()).zip(0..).chain(gone);
        places
            .try_for_each(|(fighter, place)| self.lanes.set(layout.places[fighter], lane, place))?;
        self.lanes.set(layout.place_count, lane, order.len() as i64)
    }

    pub(super) fn resume(&mut self, lane: usize, to: Slot) -> Option<()> {
        let (program, layout) = (self.encounter.program(), &self.sprint.layout);
        let mut position = self.encounter.opening().clone();
        layout.show(program, |slot| self.lanes.get(slot, lane), (0, &[]), &mut position);
        let pick = program.resume(&mut position);
        let fighter = program.code.parts.iter().position(|part| part.pick == pick)?;
        let registers = (0..).zip(position.registers).take(program.registers.len());
        let mut changes =
            registers.chain([(layout.cursor, position.cursor.into()), (to, fighter as i64)]);
        changes.try_for_each(|(slot, value)| self.lanes.set(slot, lane, value))
    }

    pub(super) fn choose(&mut self, lane: usize, menu: &Menu, to: Slot) -> Option<()> {
        let chosen = choose(&self.lanes.luck.get(lane), self.weights(lane, menu).iter().copied());
        self.lanes.set(to, lane, chosen.unwrap_or(menu.choices.len()) as i64)
    }

    /// Each choice's part in the script's pick.
    pub(super) fn weights(&self, lane: usize, menu: &Menu) -> SmallVec<[f64; 8]> {
        let (mut weights, mut highest) = (SmallVec::from_elem(0.0, menu.choices.len()), None);
        let at = |slot| self.lanes.get(slot, lane);
        for (place, choice) in menu.choices.iter().enumerate().filter(|(_, it)| at(it.gate) != 0) {
            let prefer: [i128; 2] = [at(choice.prefer[0]).into(), at(choice.prefer[1]).into()];
            match highest.map_or(Ordering::Equal, |it: [i128; 2]| {
                (prefer[0] * it[1]).cmp(&(it[0] * prefer[1]))
            }) {
                Ordering::Less => continue,
                Ordering::Equal => {}
                Ordering::Greater => weights.fill(0.0),
            }
            (weights[place], highest) =
                (at(choice.weight[0]) as f64 / at(choice.weight[1]) as f64, Some(prefer));
        }
        weights
    }
}

/// A whole number that compares with others as this fraction would.
#[inline]
fn rank(top: i64, bottom: i64) -> Option<i64> {
    /// Floats tell apart all fractions whose terms are below this, and whole numbers to its square.
    const EXACT_TERMS: u64 = 1 << 26;
    let size = top.unsigned_abs();
    let float = match bottom {
        1 => (size < EXACT_TERMS * EXACT_TERMS).then_some(size as i64 as f64),
        _ => (size.max(bottom as u64) < EXACT_TERMS).then_some(size as i64 as f64 / bottom as f64),
    };
    Some(float?.to_bits() as i64 * top.signum())
}

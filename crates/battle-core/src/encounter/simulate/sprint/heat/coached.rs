//! What a coach needs of a fight that has stopped for it.

use battle_formula::code::{Lanes, Slot};
use battle_solve::sampling::Luck;

use super::Heat;
use crate::encounter::group::Group;
use crate::encounter::position::{Pick, Position};
use crate::encounter::simulate::rolls::choose;
use crate::encounter::simulate::sprint::{Menu, from_bits};

/// A usable move, with all the targets that its When allows.
pub struct Usable {
    /// Its place in the menu.
    pub choice: u32,
    pub pick: Pick,
    /// Its part in the script's pick.
    pub weight: f64,
}

impl Heat<'_, 1> {
    /// Copies out the position, all but its step.
    pub fn show(&self, position: &mut Position) {
        let (cells, slots) = (&self.lanes.cells, self.sprint.slots);
        position.copy_lists(&self.positions[0]);
        position.registers.iter_mut().enumerate().for_each(|(at, value)| *value = cells[at]);
        let calls = (slots.returns as usize..).take(cells[slots.depth as usize] as usize);
        position.returns.clear();
        position.returns.extend(calls.map(|at| cells[at] as u32 - self.program.label_of_step(0).0));
    }

    pub fn usable(&self, menu: &Menu) -> impl Iterator<Item = Usable> {
        let at = |slot: Slot| self.lanes.cells[slot as usize];
        let liked = menu.choices.iter().filter(|choice| at(choice.gate) != 0);
        let highest = liked.map(|choice| at(choice.prefer)).max();
        menu.choices.iter().zip(0..).filter_map(move |(it, choice)| {
            let mut targets = Group::NONE;
            let words = targets.0[..self.opening.sets.words()].iter_mut().zip(it.allowed..);
            words.for_each(|(word, slot)| *word = at(slot) as u64);
            let pick = Pick { index: it.offer.index, targets, is_forced: it.offer.is_forced };
            let is_liked = at(it.gate) != 0 && Some(at(it.prefer)) == highest;
            let weight = if is_liked { from_bits(at(it.weight)) } else { 0.0 };
            (!targets.is_empty()).then_some(Usable { choice, pick, weight })
        })
    }

    /// Picks among these in place of the script's.
    pub fn overrule(&mut self, menu: &Menu, mut liked: impl Iterator<Item = Usable> + Clone) {
        let Lanes { cells, crowd, luck: [luck] } = &mut self.lanes;
        let chosen = choose(luck, liked.clone().map(|it| it.weight)).and_then(|at| liked.nth(at));
        let next = chosen.map_or(menu.pass, |Usable { choice, pick, .. }| {
            let choice = menu.choices[choice as usize];
            let words = pick.targets.0[..self.opening.sets.words()].iter().zip(choice.allowed..);
            words.for_each(|(&bits, slot)| cells.fill(slot, bits as i64));
            choice.stub
        });
        crowd.jump(self.sprint.code.address(next));
    }

    /// Takes up another's fight at this menu, with other dice.
    pub fn follow(&mut self, other: &Heat<'_, 1>, menu: &Menu, mut luck: Luck) {
        let picks = other.lanes.cells[self.sprint.slots.picks as usize + menu.seat.fighter];
        luck.turn_to(menu.first_event + picks as u64);
        self.lanes.cells.copy_from(&other.lanes.cells);
        self.positions[0].copy_lists(&other.positions[0]);
        (self.lanes.luck, self.finishes, self.cut_off) = ([luck], [None], other.cut_off);
    }
}

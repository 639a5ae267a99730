//! One fight at a time, and what a coach needs of one that has stopped for it.

use battle_solve::sampling::{CutOff, Luck};

use super::Sprinter;
use crate::encounter::position::{Pick, Position};
use crate::encounter::simulate::rolls::choose;
use crate::encounter::simulate::sprint::Menu;
use crate::encounter::simulate::sprint::layout::{group_in, word_of};

/// A usable move, with all the targets that its When allows.
pub struct Usable {
    /// Its place in the menu.
    pub choice: u32,
    pub pick: Pick,
    /// Its part in the script's pick.
    pub weight: f64,
}

impl Sprinter<'_> {
    /// Goes to the opening, with these dice.
    pub fn line_up(&mut self, luck: Luck, cut_off: CutOff) {
        self.prepare(cut_off);
        self.lanes.luck.put(0, luck);
        self.lanes.jump(&self.sprint.code, self.sprint.start);
    }

    /// Copies out the position, all but its step.
    pub fn show(&self, menu: &Menu, position: &mut Position) {
        let program = self.encounter.program();
        let calls = (program.code.at(menu.seat.menu), &self.lanes.links[..]);
        self.sprint.layout.show(program, |slot| self.lanes.get(slot, 0), calls, position);
    }

    pub fn usable(&self, menu: &Menu) -> impl Iterator<Item = Usable> {
        menu.choices.iter().zip(self.weights(0, menu)).zip(0..).filter_map(
            |((it, weight), choice)| {
                let targets = group_in(&it.allowed, |slot| self.lanes.get(slot, 0));
                let pick = Pick { index: it.offer.index, targets, is_forced: it.offer.is_forced };
                (!targets.is_empty()).then_some(Usable { choice, pick, weight })
            },
        )
    }

    /// Picks among these in place of the script's.
    pub fn overrule(&mut self, menu: &Menu, mut liked: impl Iterator<Item = Usable> + Clone) {
        let chosen = choose(&self.lanes.luck.get(0), liked.clone().map(|it| it.weight));
        let next = chosen.and_then(|at| liked.nth(at)).map_or(
            menu.pass,
            |Usable { choice, pick, .. }| {
                let choice = &menu.choices[choice as usize];
                let words = choice.allowed.iter().enumerate();
                words.for_each(|(word, &slot)| {
                    _ = self.lanes.fill(slot, word_of(pick.targets, word))
                });
                choice.stub
            },
        );
        self.lanes.jump(&self.sprint.code, next);
    }

    /// Takes up another's fight at this menu, with other dice.
    pub fn follow(&mut self, other: &Sprinter<'_>, menu: &Menu, mut luck: Luck) {
        luck.turn_to(
            menu.kind,
            other.lanes.get(self.sprint.layout.picks[menu.seat.fighter], 0) as u32,
        );
        self.lanes.copy_from(&other.lanes);
        self.lanes.luck.put(0, luck);
        (self.cut_off, self.allowances) = (other.cut_off, other.allowances);
    }
}

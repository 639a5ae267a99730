//! Code for sets of fighters, a word at a time.

use battle_formula::code::{Label, Slot};

use super::Lowering;
use crate::encounter::group::{Group, WORD};
use crate::encounter::moves::{Move, Select};
use crate::encounter::op::Set;
use crate::encounter::register::{FOE, TARGET};
use crate::encounter::simulate::sprint::Host;

/// The place and the bits of each word of a group that has any.
pub fn words(group: Group) -> impl DoubleEndedIterator<Item = (Slot, u64)> + Clone {
    group.0.into_iter().enumerate().filter(|it| it.1 != 0).map(|(at, bits)| (at as Slot, bits))
}

impl Lowering<'_> {
    /// The first slot of a set.
    pub fn set(&self, set: Set) -> Slot {
        self.sets.at(set) as Slot
    }

    /// Makes a set of those of a group who are in another.
    pub fn gather(&mut self, to: Slot, group: Group, from: Slot) {
        for at in 0..self.sets.words() as Slot {
            self.assembler.copy_bits(to + at, from + at, group.0[at as usize]);
        }
    }

    /// Jumps unless any of a group is in a set.
    pub fn unless_anyone(&mut self, group: Group, set: Slot, to: Label) {
        let (mut words, found) = (words(group & self.program.everyone()), self.assembler.label());
        let Some((last, last_bits)) = words.next_back() else { return self.assembler.jump(to) };
        words.for_each(|(at, bits)| self.assembler.jump_if_any(set + at, bits, true, found));
        self.assembler.jump_if_any(set + last, last_bits, false, to);
        self.assembler.place(found);
    }

    /// Finds the first of a group who is in a set. With none, it changes nothing.
    pub fn first(&mut self, to: Slot, group: Group, set: Slot) {
        for (at, bits) in words(group).rev() {
            self.assembler.host(Host::First([to, set + at], bits, i64::from(at) * WORD as i64));
        }
    }

    /// The same where there is sure to be one.
    fn surely_first(&mut self, to: Slot, group: Group, set: Slot) {
        match (group.first(), group.len()) {
            (Some(only), 1) => self.assembler.put(to, only as i64),
            _ => self.first(to, group, set),
        }
    }

    /// Finds the first of a group who stands, or else the first of them in another set.
    pub fn first_standing(&mut self, to: Slot, group: Group, others: Slot) {
        self.surely_first(to, group, others);
        if group.len() > 1 {
            self.first(to, group, self.set(Set::Standing));
        }
    }

    pub fn face(&mut self, fighter: usize) {
        let enemies = self.program.sides[self.program.fighters[fighter].side.foe()].members;
        self.first_standing(FOE as Slot, enemies, self.set(Set::Everyone));
    }

    /// Takes the first of a set as the target, or jumps if there is none.
    pub fn next(&mut self, set: Slot, none: Label) {
        let (last, found) = (self.sets.words() as Slot - 1, self.assembler.label());
        let take = |at: Slot, none| Host::Next(set + at, i64::from(at) * WORD as i64, none);
        for at in 0..last {
            let later = self.assembler.label();
            self.assembler.host(take(at, later));
            self.assembler.jump(found);
            self.assembler.place(later);
        }
        self.assembler.host(take(last, none));
        self.assembler.place(found);
    }

    /// Makes one of a set the target. It is not empty, and its members are all `among` a group.
    pub fn aim(&mut self, select: Select, among: Group, set: Slot) {
        let span = among.first().unwrap_or(0)..among.iter().last().map_or(0, |last| last + 1);
        match select {
            Select::Any => self.assembler.host(Host::Any(set, span)),
            Select::Weakest if span.len() > 1 => self.assembler.host(Host::Least(set, 1)),
            Select::Strongest if span.len() > 1 => self.assembler.host(Host::Least(set, -1)),
            _ => self.surely_first(TARGET as Slot, among, set),
        }
    }

    /// Aims a move as its script does, and leaves its first target as the target. Unless it `draws`,
    /// a move at any targets is aimed at them all.
    pub fn aim_move(&mut self, one: &Move, (among, allowed): (Group, Slot), draws: bool) {
        let takes_all = one.aim.select == Select::Any && !(draws && one.draws_targets());
        if one.aim.count == 1 {
            return self.aim(
                if takes_all { Select::First } else { one.aim.select },
                among,
                allowed,
            );
        }
        let (targets, left) = (self.set(Set::Targets), self.spare);
        if takes_all {
            self.gather(targets, among, allowed);
        } else {
            let ([again, done], count) =
                ([(); 2].map(|()| self.assembler.label()), self.assembler.slot());
            self.gather(targets, Group::NONE, allowed);
            self.gather(left, among, allowed);
            self.assembler.put(count, one.aim.count.min(among.len()) as i64);
            self.assembler.place(again);
            self.unless_anyone(among, left, done);
            self.aim(one.aim.select, among, left);
            self.assembler.host(Host::Mark(left, false));
            self.assembler.host(Host::Mark(targets, true));
            self.assembler.repeat(count, again);
            self.assembler.place(done);
        }
        self.surely_first(TARGET as Slot, among, targets);
    }
}

//! Code for sets of fighters, a slot at a time.

use battle_formula::code::{Contender, Label, Operator, Relation, SET_BITS, Slot};

use super::Lowering;
use crate::encounter::group::Group;
use crate::encounter::moves::{Move, Select};
use crate::encounter::op::{Op, Pool, Set, Test};
use crate::encounter::register::{FOE, TARGET, hp};
use crate::encounter::simulate::sprint::layout::{Bits, bit_of, word_of};

/// The most targets for each of whom a When is written out.
const MOST_SIFTED: usize = 8;

/// The slot of a fighter's index, and all whom that can be.
pub type Whoever = (Slot, Group);

impl Lowering<'_> {
    /// The place and the bits of each word of a group that has any.
    pub fn words(&self, group: Group) -> Vec<(usize, i64)> {
        let each = (0..self.spare.len())
            .map(|word| (word, word_of(group & self.program.everyone(), word)));
        each.filter(|&(_, bits)| bits != 0).collect()
    }

    /// Gives a set its members, unless it cannot change.
    pub fn fill(&mut self, set: &Bits, group: Group) {
        for (word, &slot) in set.iter().enumerate() {
            if self.assembler.known(slot).is_none() {
                self.assembler.put(slot, word_of(group, word));
            }
        }
    }

    /// Makes a set of those of a group who are in another.
    pub fn gather(&mut self, to: &Bits, group: Group, from: &Bits) {
        for (word, (&to, &from)) in to.iter().zip(from).enumerate() {
            let among = self.assembler.constant(word_of(group & self.program.everyone(), word));
            self.assembler.assign(to, Operator::And, [from, among]);
        }
    }

    pub fn jump_if_in(&mut self, fighter: usize, set: &Bits, wanted: bool, to: Label) {
        self.assembler.jump_on_constant(Relation::Shares, bit_of(fighter, set), wanted, to);
    }

    /// Jumps if whether any of a group is in a set is `wanted`.
    pub fn jump_if_anyone(&mut self, group: Group, set: &Bits, wanted: bool, to: Label) {
        let words = self
            .words(group)
            .into_iter()
            .map(|(word, bits)| (word, self.assembler.constant(bits)))
            .collect();
        self.jump_if_shared(words, set, wanted, to);
    }

    /// For each word that someone may be in, its place and the set of that one alone.
    pub fn only(&mut self, (index, among): Whoever) -> Vec<(usize, Slot)> {
        let each = self.words(among).into_iter().map(|(word, bits)| {
            // Lanes must be wide enough for the bits.
            self.assembler.constant(bits);
            (word, self.assembler.operate_constant(Operator::Only, index, (word * SET_BITS) as i64))
        });
        each.collect()
    }

    /// Jumps if whether someone is in a set is `wanted`.
    pub fn jump_if_member(&mut self, whoever: Whoever, set: &Bits, wanted: bool, to: Label) {
        let words = self.only(whoever);
        self.jump_if_shared(words, set, wanted, to);
    }

    /// Jumps if whether a set has any of the members of some words is `wanted`.
    fn jump_if_shared(&mut self, words: Vec<(usize, Slot)>, set: &Bits, wanted: bool, to: Label) {
        let on = self.assembler.label();
        let [found, none] = if wanted { [to, on] } else { [on, to] };
        words.into_iter().for_each(|(word, bits)| {
            self.assembler.jump_on(Relation::Shares, [set[word], bits], true, found)
        });
        self.assembler.jump(none);
        self.assembler.place(on);
    }

    /// Puts someone into a set, or takes it out.
    pub fn mark(&mut self, set: &Bits, whoever: Whoever, is_in: bool) {
        let operator = if is_in { Operator::Or } else { Operator::Without };
        self.only(whoever)
            .into_iter()
            .for_each(|(word, only)| self.assembler.change(set[word], operator, only));
    }

    /// A fighter who is known beforehand.
    pub fn certainly(&mut self, fighter: usize) -> Whoever {
        (self.assembler.constant(fighter as i64), Group::one(fighter))
    }

    /// How many of a group are in a set.
    pub fn count(&mut self, group: Group, set: &Bits) -> Slot {
        self.counts(group, set).0
    }

    /// That, and how many of them are in each of the group's [words](Self::words).
    fn counts(&mut self, group: Group, set: &Bits) -> (Slot, Vec<Slot>) {
        let (words, code) = (self.words(group), &mut self.assembler);
        let count =
            |(word, bits): (usize, i64)| code.operate_constant(Operator::Count, set[word], bits);
        let (each, none): (Vec<_>, _) = (words.into_iter().map(count).collect(), code.constant(0));
        (each.iter().fold(none, |all, &here| code.operate(Operator::Add, all, here)), each)
    }

    /// Finds the first of a group who is in a set. With none, it changes nothing.
    pub fn first(&mut self, to: Slot, group: Group, set: &Bits) {
        for (word, bits) in self.words(group).into_iter().rev() {
            let members = match bits == word_of(self.program.everyone(), word) {
                true => set[word],
                false => self.assembler.operate_constant(Operator::And, set[word], bits),
            };
            self.assembler.first(to, members, word * SET_BITS);
        }
    }

    /// Finds the first of a group who stands, or else the first of them in another set.
    pub fn first_standing(&mut self, to: Slot, group: Group, others: &Bits) {
        if let (Some(only), 1) = (group.first(), group.len()) {
            return self.assembler.put(to, only as i64);
        }
        self.first(to, group, others);
        self.first(to, group, self.layout.set(Set::Standing));
    }

    pub fn face(&mut self, fighter: usize) {
        let enemies = self.program.sides[self.program.fighters[fighter].side.foe()].members;
        self.first_standing(FOE as Slot, enemies, self.layout.set(Set::Everyone));
    }

    /// Takes the first of a set as the target, or jumps if there is none.
    pub fn next(&mut self, set: &Bits, none: Label) {
        let everyone = self.program.everyone();
        self.jump_if_anyone(everyone, set, false, none);
        self.first(TARGET as Slot, everyone, set);
        self.mark(set, (TARGET as Slot, everyone), false);
    }

    /// If a step begins the loop that tries a When on each of a few targets, writes that out for each,
    /// and returns the step after it.
    pub fn sift(&mut self, step: u32) -> Option<u32> {
        let [
            Op::Gather(Set::Rest, Pool(among, _)),
            Op::Next(..),
            Op::JumpIf(Test::Holds(when), ..),
            Op::Exclude,
            Op::Jump(_),
            ..,
        ] = &self.program.code.ops[step as usize..]
        else {
            return None;
        };
        let candidates = (among.len() <= MOST_SIFTED).then(|| self.layout.set(Set::Candidates))?;
        let may_fault = when.node.may_fault(&[]);
        let is_idle = self.is_offer_idle(step) && !may_fault;
        for target in among.iter().filter(|_| !is_idle) {
            let (next, whoever) = (self.assembler.label(), self.certainly(target));
            if may_fault {
                self.jump_if_in(target, candidates, false, next);
            }
            self.assembler.assumed = Some((TARGET, target));
            self.assembler.jump_if(&when.node, true, next);
            self.assembler.assumed = None;
            self.mark(candidates, whoever, false);
            self.assembler.place(next);
            self.assembler.release();
        }
        Some(step + 5)
    }

    /// The one of a group in a set whose value is least, or greatest. Values above `most` count as that.
    pub fn least(
        &mut self,
        (among, set): (Group, &Bits),
        value: impl Fn(usize) -> usize,
        most: i64,
        is_reversed: bool,
    ) -> Slot {
        let contest = among.iter().map(|index| Contender {
            index,
            member: bit_of(index, set),
            value: value(index) as Slot,
        });
        self.assembler.least(contest.collect(), most, is_reversed)
    }

    /// Makes one of a group who is in a set the target. There must be one.
    pub fn aim(&mut self, select: Select, among: Group, set: &Bits) {
        let target = TARGET as Slot;
        match (select, among.first().filter(|_| among.len() == 1)) {
            (Select::Any, _) => self.aim_at_any(among, set),
            (_, Some(only)) => self.assembler.put(target, only as i64),
            (Select::First, _) => self.first(target, among, set),
            (Select::Weakest | Select::Strongest, _) => {
                let most =
                    among.iter().map(|it| self.assembler.bounds[hp(it)].high).fold(0.0, f64::max);
                let least = self.least(
                    (among, set),
                    hp,
                    most.min(u32::MAX.into()) as i64,
                    select == Select::Strongest,
                );
                self.assembler.hand_over(target, least);
            }
        }
    }

    fn aim_at_any(&mut self, among: Group, set: &Bits) {
        let (words, end) = (self.words(among), self.assembler.label());
        let (all, counts) = self.counts(among, set);
        let place = self.assembler.roll(all, 0);
        for (at, (&(word, bits), &count)) in words.iter().zip(&counts).enumerate() {
            let (later, is_last) = (self.assembler.label(), at + 1 == words.len());
            if !is_last {
                self.assembler.jump_on(Relation::Less, [place, count], false, later);
            }
            let found = self.assembler.nth([set[word], place], bits, word * SET_BITS);
            self.assembler.hand_over(TARGET as Slot, found);
            if !is_last {
                self.assembler.jump(end);
                self.assembler.place(later);
                self.assembler.change(place, Operator::Subtract, count);
            }
        }
        self.assembler.place(end);
    }

    /// Aims a move as its script does, and leaves its first target as the target. Unless it `draws`,
    /// a move at any targets is aimed at them all.
    pub fn aim_move(&mut self, one: &Move, (among, allowed): (Group, &Bits), draws: bool) {
        let takes_all = one.aim.select == Select::Any && !(draws && one.draws_targets());
        if one.aim.count == 1 {
            return self.aim(
                if takes_all { Select::First } else { one.aim.select },
                among,
                allowed,
            );
        }
        let (targets, left) = (self.layout.set(Set::Targets), &self.spare.clone());
        if takes_all {
            self.gather(targets, among, allowed);
        } else {
            let ([again, done], count) =
                ([(); 2].map(|()| self.assembler.label()), self.assembler.temporary());
            self.fill(targets, Group::NONE);
            self.gather(left, among, allowed);
            self.assembler.put(count, one.aim.count.min(among.len()) as i64);
            self.assembler.place(again);
            self.jump_if_anyone(among, left, false, done);
            self.aim(one.aim.select, among, left);
            self.mark(left, (TARGET as Slot, among), false);
            self.mark(targets, (TARGET as Slot, among), true);
            self.assembler.shift(count, -1);
            self.assembler.jump_on_constant(Relation::Greater, (count, 0), true, again);
            self.assembler.place(done);
        }
        self.aim(Select::First, among, targets);
    }
}

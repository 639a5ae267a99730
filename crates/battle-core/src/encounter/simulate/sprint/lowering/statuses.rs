//! Code for who stands, has fallen or is in reserve.

use battle_formula::code::{Operator, Relation, Slot};

use super::Lowering;
use super::sets::Whoever;
use crate::Side;
use crate::encounter::chronicle::Row;
use crate::encounter::group::Group;
use crate::encounter::op::{self, Set};
use crate::encounter::register::{DEFERRING, LEG, TARGET, hp, standing};
use crate::encounter::simulate::sprint::layout::{Bits, word_of};

const STATUSES: [Set; 6] =
    [Set::Everyone, Set::Standing, Set::InReserve, Set::Fallen, Set::Able, Set::Unsettled];

impl Lowering<'_> {
    /// Puts someone into a set where a value is not 0, and else takes it out.
    pub fn note(&mut self, set: &Bits, whoever: Whoever, value: Slot) {
        if let Some(value) = self.assembler.known(value) {
            return self.mark(set, whoever, value != 0);
        }
        for (word, only) in self.only(whoever) {
            let ways = [Operator::Or, Operator::Without]
                .map(|way| self.assembler.operate(way, set[word], only));
            let members = self.assembler.select(value, ways);
            self.assembler.hand_over(set[word], members);
        }
    }

    /// Notes who of a group is alive, and who is benched, where its registers have known values.
    pub fn note_statuses(&mut self, group: Group, value: impl Fn(usize) -> i64) {
        let (program, layout) = (self.program, self.layout);
        let is_benched = |&fighter: &usize| {
            program.fighters[fighter].own.in_reserve.is_some_and(|it| value(it) != 0)
        };
        let alive = group.iter().filter(|&fighter| value(hp(fighter)) > 0).collect();
        for (set, members) in
            [(&layout.alive, alive), (&layout.benched, group.iter().filter(is_benched).collect())]
        {
            for (word, &slot) in set.iter().enumerate() {
                let [others, members] = [program.everyone() - group, members]
                    .map(|it| self.assembler.constant(word_of(it, word)));
                if self.assembler.known(slot).is_none() {
                    let kept = self.assembler.operate(Operator::And, slot, others);
                    self.assembler.assign(slot, Operator::Or, [kept, members]);
                }
            }
        }
    }

    /// Does for all of a group at once what [`restate`](crate::encounter::program::Program::restate)
    /// does for one. It changes nothing for one who is up to date.
    pub fn restate(&mut self, among: Group) {
        use Operator::{And, Or, Without};
        let layout = self.layout;
        for (word, _) in self.words(among) {
            let [everyone, stands, in_reserve, fallen, able, unsettled] =
                STATUSES.map(|set| layout.set(set)[word]);
            let (alive, benched, deferred) =
                (layout.alive[word], layout.benched[word], self.deferred(word));
            let code = &mut self.assembler;
            if alive != stands {
                code.assign(stands, Without, [alive, benched]);
                code.assign(in_reserve, And, [alive, benched]);
            }
            if able != stands {
                let on_loan = code.operate(And, fallen, layout.on_loan[word]);
                let goes_on = code.operate(Or, on_loan, deferred);
                let kept = code.operate(And, able, goes_on);
                let kept = code.operate(Without, kept, alive);
                code.assign(able, Or, [stands, kept]);
            }
            let settled =
                code.known(unsettled).is_none().then(|| code.operate(Without, fallen, unsettled));
            code.assign(fallen, Without, [everyone, alive]);
            settled
                .into_iter()
                .for_each(|settled| code.assign(unsettled, Without, [fallen, settled]));
        }
        self.recount(among);
    }

    /// The same for the commonest change, in fewer instructions: someone has no HP, and may have had some.
    pub fn fall(&mut self, whoever: Whoever) {
        use Operator::{And, Or, Without};
        let layout = self.layout;
        for (word, only) in self.only(whoever) {
            let [_, stands, in_reserve, fallen, able, unsettled] =
                STATUSES.map(|set| layout.set(set)[word]);
            let (alive, deferred, code) =
                (layout.alive[word], self.deferred(word), &mut self.assembler);
            let newly = code.operate(And, only, alive);
            code.change(alive, Without, newly);
            if alive != stands {
                [stands, in_reserve].into_iter().for_each(|set| code.change(set, Without, newly));
            }
            if able != stands {
                let out = code.operate(Without, newly, deferred);
                code.change(able, Without, out);
            }
            code.change(fallen, Or, newly);
            if code.known(unsettled).is_none() {
                code.change(unsettled, Or, newly);
            }
        }
        self.recount(whoever.1);
    }

    /// The same where nobody's HP has changed.
    pub fn rebench(&mut self, among: Group) {
        use Operator::{And, Or, Without};
        if self.program.rules.defers_casualties {
            return self.restate(among);
        }
        for (word, _) in self.words(among) {
            let [_, stands, in_reserve, fallen, able, _] =
                STATUSES.map(|set| self.layout.set(set)[word]);
            let (terms, code) =
                ([self.layout.alive[word], self.layout.benched[word]], &mut self.assembler);
            code.assign(stands, Without, terms);
            code.assign(in_reserve, And, terms);
            if able != stands {
                code.change(able, And, fallen);
                code.change(able, Or, stands);
            }
        }
        self.recount(among);
    }

    /// One word of those who would go on acting if they fell now.
    fn deferred(&mut self, word: usize) -> Slot {
        let nobody = self.assembler.constant(0);
        if !self.program.rules.defers_casualties {
            return nobody;
        }
        let all = self.assembler.operate(Operator::Subtract, nobody, DEFERRING as Slot);
        self.assembler.operate(Operator::Without, all, self.layout.benched[word])
    }

    /// Counts who stands on the sides of a group.
    fn recount(&mut self, among: Group) {
        for side in Side::BOTH {
            let members = self.program.sides[side].members;
            if !(members & among).is_empty() {
                let count = self.count(members, self.layout.set(Set::Standing));
                self.assembler.hand_over(standing(side) as Slot, count);
            }
        }
    }

    /// Brings the fighter whose index is in a slot out of reserve in the user's place, if it is there.
    pub fn swap(&mut self, step: u32, user: usize, index: Slot) {
        let (program, layout, end) = (self.program, self.layout, self.assembler.label());
        let register = |fighter: usize| program.fighters[fighter].own.in_reserve;
        let all = self.swappable(step, index);
        let others = all - Group::one(user);
        let (target, user_alone) = (
            (index, others.iter().filter(|&it| register(it).is_some()).collect()),
            self.certainly(user),
        );
        if target.1 == Group::NONE {
            return;
        }
        for other in (all - target.1).iter().filter(|&it| register(it).is_some()) {
            self.assembler.jump_on_constant(Relation::Equal, (index, other as i64), true, end);
        }
        self.jump_if_member(target, layout.set(Set::InReserve), false, end);

        for (whoever, value) in
            register(user).map(|_| (user_alone, 1)).into_iter().chain([(target, 0)])
        {
            let slot = op::Slot::of_whoever(0, whoever.1, |it| register(it).unwrap_or(0));
            let index = if slot.by.is_some() { whoever.0 } else { self.assembler.constant(0) };
            let each = slot.registers.iter().map(|&at| &program.registers[at]);
            let value = self
                .assembler
                .entry(each.map(|it| it.max.unwrap_or(1).min(value).max(it.min)), index);
            self.assembler.save(
                slot.registers.iter().map(|&at| at as Slot).collect(),
                index,
                value,
            );
            self.note(&layout.benched, whoever, value);
        }
        self.rebench(target.1 | user_alone.1);
        // Unless the target may be kept in reserve, as many stand as did.
        if target.1.iter().filter_map(register).any(|it| program.registers[it].min > 0) {
            self.stir();
        }

        let places = op::Slot::of_whoever(0, target.1, |it| layout.places[it] as usize);
        let index = if places.by.is_some() { index } else { self.assembler.constant(0) };
        let places = Vec::from_iter(places.registers.iter().map(|&it| it as Slot));
        let mut held = self.assembler.load(places.clone(), index);
        // A place that is known beforehand is not copied by loading it.
        if places.contains(&held) {
            let place = std::mem::replace(&mut held, self.assembler.temporary());
            self.assembler.copy(held, place);
        }
        self.assembler.save(places, index, layout.places[user]);
        self.assembler.copy(layout.places[user], held);

        for plan in &layout.agenda {
            let next = self.assembler.label();
            self.jump_if_in(user, &plan.targets, false, next);
            self.mark(&plan.targets, user_alone, false);
            self.mark(&plan.targets, target, true);
            self.assembler.place(next);
        }
        self.assembler.place(end);
    }

    /// All whom the swap at a step can be with.
    fn swappable(&self, step: u32, index: Slot) -> Group {
        let program = self.program;
        let author =
            program.code.authors.iter().find(|(steps, _)| steps.contains(&(step as usize)));
        match author.map(|(_, author)| (author.fighter, author.row)) {
            Some((user, Row::Move(own))) if index as usize == TARGET => {
                program.fighters[user].moves[own as usize].reach
            }
            _ => program.everyone(),
        }
    }

    /// Clears the field for the encounter of a run that has this index.
    pub fn muster(&mut self, leg: usize) {
        let (program, layout) = (self.program, self.layout);
        let present = program.legs[leg].present;
        let is_absent = |at: usize| {
            (hp(0)..hp(program.fighters.len())).contains(&at) && !present.has(at - hp(0))
        };
        let value = |at: usize| if is_absent(at) { 0 } else { program.registers[at].fresh };
        program.renewed().for_each(|at| self.assembler.put(at as Slot, value(at)));
        self.assembler.put(LEG as Slot, leg as i64);
        self.fill(layout.set(Set::Everyone), present);
        self.note_statuses(program.sides[Side::B].members, value);
        self.restate(program.everyone());
        self.stir();
        self.fill(layout.set(Set::Unsettled), Group::NONE);
    }
}

//! The statements of effects and triggers.

use battle_formula::{Binary, Node, Site};

use super::{Writer, formula, is_positive, joined};
use crate::encounter::formula::Formula;
use crate::encounter::group::Group;
use crate::encounter::moves::{Action, Cue, Moment, Piles, Statement, Ways};
use crate::encounter::op::{Assignment, Cause, Change, Op, Pool, Set, Slot, Spur, Test};
use crate::encounter::program::follow;
use crate::encounter::register::{CARD, DRAWS_LEFT, FIRST_TARGET, TARGET};

/// The row that a statement stands in.
#[derive(Clone, Copy)]
pub enum Origin {
    Move(Ways),
    Trigger(Cue),
}

impl Writer<'_> {
    pub(super) fn pause_before(&mut self, script: &[Statement]) {
        let draws = |statement: &Statement| matches!(statement.action, Action::Draw(_));
        if script.iter().any(|statement| draws(statement) || statement.asks(&|it| it.rolls)) {
            self.add(Op::Pause);
        }
    }

    pub(super) fn script(&mut self, user: usize, origin: Origin, script: &[Statement]) {
        script.iter().for_each(|statement| self.statement(user, origin, statement));
    }

    fn statement(&mut self, user: usize, origin: Origin, statement: &Statement) {
        let (end, follow) = (self.label(), self.program.fighters[user].own.follow);
        statement.condition.iter().for_each(|test| self.unless(Test::Holds(test.clone()), end));
        match &statement.action {
            Action::Assign(assignment) => self.add(Op::Assign(assignment.clone())),
            Action::Let(local, value) => self.add(Op::Let(*local, value.clone())),
            Action::Again => self.put(follow, follow::AGAIN),
            Action::Skip => self.put(follow, follow::SKIP),
            Action::Then(index) => self.then(user, origin, *index),
            Action::Swap(target) => self.add(Op::Swap(user, *target)),
            Action::Draw(count) => self.draw(user, count),
            Action::Discard => self.shift_cards(user, |piles| [piles.hand, piles.discard]),
            Action::Exhaust => self.put(Some(CARD), 0),
            Action::ForTargets(inner) => {
                let [next, done] = self.labels();
                self.add(Op::Gather(Set::Rest, Pool(Group::ALL, Set::AimedAt)));
                self.place(next);
                self.add(Op::Next(Set::Rest, done));
                self.statement(user, origin, inner);
                self.add(Op::Jump(next));
                self.place(done);
                self.change(TARGET, Change::Set, Node::Register(FIRST_TARGET));
            }
            Action::ForMembers(must_stand, each) => {
                let set = if *must_stand { Set::Members } else { Set::Everyone };
                let gather = Op::Gather(Set::Members, Pool(Group::ALL, Set::Standing));
                self.code.ops.extend(must_stand.then_some(gather));
                for (member, inner) in each {
                    self.when(Test::Is(*member, set), |this| this.statement(user, origin, inner));
                }
            }
        }
        self.place(end);
    }

    fn then(&mut self, user: usize, origin: Origin, index: u32) {
        let go_on = |this: &mut Self| {
            this.put(this.program.fighters[user].own.follow, follow::THEN + i64::from(index));
        };
        let spur = match origin {
            Origin::Trigger(cue) if cue == Cue::own(Moment::Start) => return go_on(self),
            Origin::Trigger(cue) if cue.is_posthumous() => Spur::Fall,
            Origin::Trigger(cue) if cue.faces_attacker() => Spur::Blow,
            Origin::Trigger(_) => Spur::Trigger,
            Origin::Move(ways) if !ways.as_reaction => return go_on(self),
            Origin::Move(_) => {
                let [in_turn, end] = self.labels();
                self.unless(Test::IsReacting, in_turn);
                self.add(Op::Queue(user, index, Spur::Reaction));
                self.add(Op::Jump(end));
                self.place(in_turn);
                go_on(self);
                return self.place(end);
            }
        };
        self.add(Op::Queue(user, index, spur));
    }

    fn piles(&self, user: usize) -> Vec<Piles> {
        self.program.fighters[user].moves.iter().filter_map(|one| one.cards).collect()
    }

    /// Moves all of a fighter's cards from one place to another.
    fn shift_cards(&mut self, user: usize, places: fn(Piles) -> [usize; 2]) {
        for [from, to] in self.piles(user).into_iter().map(places) {
            self.change(to, Change::Add, Node::Register(from));
            self.put(Some(from), 0);
        }
    }

    /// Each card is of the first kind by that kind's share of the deck, and so on among the rest.
    fn draw(&mut self, user: usize, count: &Formula) {
        let (piles, [again, stocked, done]) = (self.piles(user), self.labels());
        let in_deck = |piles: &[Piles]| {
            let counts = piles.iter().map(|piles| Node::Register(piles.deck));
            counts.reduce(|sum, count| joined(sum, Binary::Add, count)).unwrap_or(Node::whole(0))
        };
        let has_cards = || Test::Holds(formula(in_deck(&piles)));
        let left = Slot::fixed(DRAWS_LEFT);
        self.add(Op::Assign(Assignment::new(left, Change::Set, count.clone(), Cause::Rule)));
        self.place(again);
        self.unless(is_positive(DRAWS_LEFT), done);
        self.shift(DRAWS_LEFT, -1);
        self.add(Op::JumpIf(has_cards(), true, stocked));
        self.shift_cards(user, |piles| [piles.discard, piles.deck]);
        self.unless(has_cards(), done);
        self.place(stocked);
        for (at, own) in piles.iter().enumerate() {
            let share = joined(Node::Register(own.deck), Binary::Divide, in_deck(&piles[at..]));
            let is_it =
                if at + 1 == piles.len() { Node::whole(1) } else { share.chance(Site::default()) };
            self.when(Test::Holds(formula(is_it)), |this| {
                this.shift(own.deck, -1);
                this.shift(own.hand, 1);
                this.add(Op::Jump(again));
            });
        }
        self.place(done);
    }
}

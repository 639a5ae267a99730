//! Triggers, the reactions that they queue, and the settling that follows everything.

use battle_formula::Binary;

use super::statements::Origin;
use super::{Writer, compares, is_positive};
use crate::encounter::chronicle::{Author, Row};
use crate::encounter::moves::{Among, Cue, Moment, Trigger, Whose};
use crate::encounter::op::{Label, Offer, Op, Pool, Seat, Set, Test};
use crate::encounter::register::{DEFERRING, FOE, TARGET};

impl<'p> Writer<'p> {
    pub(super) fn name_listeners(&mut self, owner: usize) {
        for trigger in self.listening(owner) {
            let label = self.label();
            self.listeners.push((owner, trigger.cue, label));
        }
    }

    fn listening(&self, owner: usize) -> impl Iterator<Item = &'p Trigger> + use<'p> {
        self.program.fighters[owner]
            .triggers
            .iter()
            .filter(|trigger| trigger.cue.whose != Whose::Own)
    }

    pub(super) fn own_triggers(
        &self,
        owner: usize,
        moment: Moment,
    ) -> impl Iterator<Item = &'p Trigger> + use<'p> {
        self.program.fighters[owner].triggers.iter().filter(move |it| it.cue == Cue::own(moment))
    }

    /// The others' triggers that hear of what happens to a fighter.
    fn hearers(&self, moment: Moment, subject: usize) -> Vec<Label> {
        let side = |fighter: usize| self.program.fighters[fighter].side;
        let hearers = self.listeners.iter().filter(|&&(owner, cue, _)| {
            let whose = if side(owner) == side(subject) { Whose::Ally } else { Whose::Foe };
            owner != subject && cue == Cue { whose, moment }
        });
        hearers.map(|&(_, _, label)| label).collect()
    }

    /// Whether any trigger runs when a blow is to land on this fighter.
    pub(super) fn is_guarded(&self, fighter: usize) -> bool {
        self.own_triggers(fighter, Moment::Hit).next().is_some()
            || !self.hearers(Moment::Hit, fighter).is_empty()
    }

    /// The triggers of the fight's start or of a round's, owner by owner.
    pub(super) fn for_everyone(&mut self, moment: Moment) {
        for owner in 0..self.program.fighters.len() {
            for trigger in self.own_triggers(owner, moment) {
                self.when(Test::Is(owner, Set::Standing), |this| this.trigger(owner, trigger));
            }
        }
    }

    /// The triggers of a turn's start or end, of a fall, or of a turn that comes to the fallen.
    /// It leaves for `stop` once the subject is no longer fit for them, and says if there are any.
    pub(super) fn event(&mut self, moment: Moment, subject: usize, stop: Label) -> bool {
        let (first, is_of_turn) =
            (self.code.ops.len(), matches!(moment, Moment::Start | Moment::End));
        let may_have_left = self.program.rules.is_simultaneous && moment == Moment::End;
        let check = |this: &mut Self| match is_of_turn {
            true if may_have_left => this.unless(Test::Is(subject, Set::Able), stop),
            true => this.unless_able(subject, stop),
            false => this.unless(Test::Is(subject, Set::Fallen), stop),
        };
        for trigger in self.own_triggers(subject, moment) {
            check(self);
            self.trigger(subject, trigger);
        }
        for (at, hearer) in self.hearers(moment, subject).into_iter().enumerate() {
            if is_of_turn || at == 0 {
                check(self);
            }
            self.put(Some(TARGET), subject as i64);
            self.add(Op::Call(hearer));
        }
        self.code.ops.len() > first
    }

    /// One row, whose owner is fit to run it.
    pub(super) fn trigger(&mut self, owner: usize, trigger: &Trigger) {
        let (end, moment) = (self.label(), trigger.cue.moment);
        trigger.uses.into_iter().for_each(|uses| self.unless(is_positive(uses), end));
        self.face(owner, trigger.mentions(FOE));
        self.unless(Test::Holds(trigger.when.clone()), end);
        trigger.uses.into_iter().for_each(|uses| self.shift(uses, -1));
        self.open_account(trigger.account);
        if moment != Moment::Hit {
            self.pause_before(&trigger.script);
        }
        let row = Row::Trigger { account: trigger.account, is_of_a_hit: moment == Moment::Hit };
        self.signed(Author { fighter: owner, row }, |this| {
            this.script(owner, Origin::Trigger(trigger.cue), &trigger.script);
        });
        if !matches!(moment, Moment::Hit | Moment::Fall | Moment::Before(_))
            && !self.code.traits.is_steady
        {
            let is_in_turn = matches!(moment, Moment::Start | Moment::End | Moment::Down);
            self.settle(is_in_turn && !self.program.rules.is_simultaneous);
        }
        self.place(end);
    }

    /// What follows a move or a trigger. `is_among_turns` says whether casualties may be put off.
    pub(super) fn settle(&mut self, is_among_turns: bool) {
        let is_deferred = is_among_turns && self.program.rules.defers_casualties;
        if self.code.traits.has_reactions || (self.code.traits.settles_falls && !is_deferred) {
            self.add(Op::Call(self.code.settling));
        } else if !is_deferred {
            self.judge();
        }
    }

    /// The steps that belong to no one fighter.
    pub(super) fn shared_events(&mut self) {
        self.routine(Self::settling);
        self.routine(Self::blows);
        let listeners = (0..self.program.fighters.len()).flat_map(|owner| self.listening(owner));
        for (at, trigger) in listeners.collect::<Vec<_>>().into_iter().enumerate() {
            let (owner, _, label) = self.listeners[at];
            self.routine(|this| {
                this.place(label);
                this.when(Test::Is(owner, Set::Standing), |this| this.trigger(owner, trigger));
                this.add(Op::Return);
            });
        }
    }

    fn settling(&mut self) {
        let (program, traits) = (self.program, self.code.traits);
        let [reactions, verdict, end, again] = self.labels();
        let unless_due = |this: &mut Self, to| {
            if program.rules.defers_casualties {
                this.unless(compares(DEFERRING, Binary::Equal, 0), to);
            }
        };
        // Only falls that set each other off can go round without a pick.
        self.place(again);
        if !traits.is_steady {
            self.add(Op::Pause);
        }
        self.place(self.code.settling);
        if traits.settles_falls {
            unless_due(self, reactions);
            self.add(Op::Next(Set::Unsettled, reactions));
            let falls: Vec<_> = program.fighters.iter().map(|_| self.label()).collect();
            self.add(Op::Dispatch(TARGET, falls.clone()));
            for (fighter, fall) in falls.into_iter().enumerate() {
                self.place(fall);
                program.fighters[fighter]
                    .own
                    .times_fallen
                    .into_iter()
                    .for_each(|it| self.shift(it, 1));
                self.event(Moment::Fall, fighter, again);
                self.add(Op::Jump(again));
            }
        }
        self.place(reactions);
        if traits.has_reactions {
            self.add(Op::React(verdict));
            self.add(Op::Jump(self.code.settling));
        }
        self.place(verdict);
        unless_due(self, end);
        self.judge();
        self.place(end);
        self.add(Op::Return);
    }

    /// The `hit` triggers of the target, and then the others'.
    fn blows(&mut self) {
        let (everyone, end) = (0..self.program.fighters.len(), self.label());
        self.place(self.blow);
        if everyone.clone().any(|fighter| self.is_guarded(fighter)) {
            let labels: Vec<_> = everyone.map(|_| self.label()).collect();
            self.add(Op::Dispatch(TARGET, labels.clone()));
            for (fighter, label) in labels.into_iter().enumerate() {
                self.place(label);
                let hearers = self.hearers(Moment::Hit, fighter);
                if !hearers.is_empty() {
                    self.add(Op::JumpIf(Test::Is(fighter, Set::Fallen), true, end));
                }
                for trigger in self.own_triggers(fighter, Moment::Hit) {
                    self.when(Test::Is(fighter, Set::Standing), |this| {
                        this.trigger(fighter, trigger)
                    });
                }
                hearers.into_iter().for_each(|hearer| self.add(Op::Call(hearer)));
                self.add(Op::Return);
            }
        }
        self.place(end);
        self.add(Op::Return);
    }

    /// A move as a reaction: a level of its own, unless it is not usable.
    pub(super) fn reaction(&mut self, fighter: usize, index: usize) {
        let Some(label) = self.code.parts[fighter].reactions[index] else { return };
        let (one, [menu, after, end]) =
            (&self.program.fighters[fighter].moves[index], self.labels());
        self.place(label);
        self.face(fighter, one.when.mentions(FOE));
        self.unless_ready(fighter, one, end);
        let pool = self.allowed(one, end);
        self.add(Op::Gather(Set::Candidates, pool));
        if one.aim.among == Among::Foes && one.aim.count == 1 {
            self.add(Op::Corner);
        }
        let pool = Pool(one.reach, Set::Candidates);
        self.unless(Test::Anyone(pool), end);
        let seat = Seat { fighter, menu, after, is_secret: false };
        self.add(Op::Pick(vec![seat]));
        self.place(menu);
        self.add(Op::Offer(Offer { fighter, index: index as u32, pool, is_forced: true }));
        self.add(Op::Choose(seat));
        self.place(after);
        self.count_level();
        self.place(end);
        self.add(Op::Reacted);
        self.add(Op::Return);
    }

    /// Makes `foe.` mean a fighter's first standing enemy, if that `is_needed`.
    pub(super) fn face(&mut self, fighter: usize, is_needed: bool) {
        self.code.ops.extend(is_needed.then_some(Op::Face(fighter)));
    }
}

//! A move, from its cost to its Effect.

use battle_formula::{Binary, FaultKind, Node};

use super::statements::Origin;
use super::{Writer, compares, formula, is_positive, joined};
use crate::encounter::formula::Formula;
use crate::encounter::moves::{Action, Among, MAX_HITS, Moment, Move, ROLL, Statement};
use crate::encounter::op::{Assignment, Cause, Change, Label, Op, Pool, Set, Slot, Test};
use crate::encounter::program::Pp;
use crate::encounter::register::*;

impl Writer<'_> {
    /// It is called with its targets in their set, and the first of them as the target.
    pub(super) fn whole_move(&mut self, user: usize, index: usize) {
        let fighter = &self.program.fighters[user];
        let (one, [effect, end]) = (&fighter.moves[index], self.labels());
        let has_several = one.aim.count > 1 && one.reach.len() > 1;
        let retargets = (has_several || one.aim.is_per_hit) && !one.effect.is_empty();
        self.place(self.code.parts[user].moves[index]);
        self.open_account(Some(one.account));
        self.pay(user, one);
        self.face(user, one.mentions(FOE));
        self.put(one.mentions(ALL_DEALT).then_some(ALL_DEALT), 0);
        if retargets {
            self.change(FIRST_TARGET, Change::Set, Node::Register(TARGET));
        }
        if one.effect.iter().any(|statement| matches!(statement.action, Action::ForTargets(_))) {
            self.add(Op::Gather(Set::AimedAt, Pool(one.reach, Set::Targets)));
        }

        let next = if has_several { self.label() } else { effect };
        if has_several {
            self.place(next);
            self.add(Op::Next(Set::Targets, effect));
            self.unless_able(user, effect);
        }
        if one.aim.among.must_stand() && (has_several || self.program.rules.is_simultaneous) {
            self.unless(Test::TargetIs(Set::Standing), next);
        }
        self.strikes(user, one, next);
        self.code.ops.extend(has_several.then_some(Op::Jump(next)));

        self.place(effect);
        if !one.effect.is_empty() && !self.code.traits.is_steady {
            self.when(Test::Is(user, Set::Fallen), |this| {
                this.unless(Test::Is(user, Set::Able), end)
            });
        }
        if retargets {
            self.change(TARGET, Change::Set, Node::Register(FIRST_TARGET));
        }
        self.pause_before(&one.effect);
        self.script(user, Origin::Move(one.ways), &one.effect);
        self.place(end);
        one.cards.inspect(|piles| self.change(piles.discard, Change::Add, Node::Register(CARD)));
        self.put(fighter.own.last_move, one.text.into());
        self.add(Op::Return);
    }

    fn pay(&mut self, user: usize, one: &Move) {
        if let (Pp::In(pp), true) = (self.program.fighters[user].pp, one.pp != 0) {
            self.shift(pp, one.pp);
        }
        one.uses.into_iter().for_each(|uses| self.shift(uses, -1));
        if let Some((wait, turns)) = one.cooldown {
            self.change(wait, Change::Set, self.cooldown(user, turns));
        }
        if let Some(piles) = one.cards {
            let is_held = joined(Node::Register(piles.hand), Binary::Greater, Node::whole(0));
            self.change(
                CARD,
                Change::Set,
                Node::cases([(Node::Register(FORCED), Node::whole(0))], is_held),
            );
            self.change(piles.hand, Change::Subtract, Node::Register(CARD));
        }
    }

    /// All the strikes on the target. It may leave for `done`.
    fn strikes(&mut self, user: usize, one: &Move, done: Label) {
        if one.hits.node == Node::whole(1) {
            return self.strike(user, one);
        }
        let (again, hits) = (self.label(), one.hits.clone());
        self.add(Op::Assign(Assignment::new(
            Slot::fixed(HITS_LEFT),
            Change::Set,
            hits,
            Cause::Rule,
        )));
        let bounds = one.hits.node.bounds(&[], &[]);
        if bounds.high > MAX_HITS as f64 {
            let fault = Op::Fault(FaultKind::PastLimit, one.hits.site);
            self.when(compares(HITS_LEFT, Binary::Greater, MAX_HITS), |this| this.add(fault));
        }
        if bounds.high < 1.0 {
            return;
        } else if bounds.low < 1.0 {
            self.unless(is_positive(HITS_LEFT), done);
        }
        self.place(again);
        self.strike(user, one);
        self.shift(HITS_LEFT, -1);
        self.unless(is_positive(HITS_LEFT), done);
        self.unless_able(user, done);
        if one.aim.is_per_hit {
            let pool = self.allowed(one, done);
            self.unless(Test::Anyone(pool), done);
            self.add(Op::Gather(Set::Candidates, pool));
            self.add(Op::Aim(one.aim.select));
        } else if one.aim.among.must_stand() {
            self.unless(Test::TargetIs(Set::Standing), done);
        }
        self.add(Op::Jump(again));
    }

    fn strike(&mut self, user: usize, one: &Move) {
        let [miss, end] = self.labels();
        let is_roll = |formula: &Formula| formula.reads(|node| *node == Node::Local(ROLL));
        let is_guarded = one.damage.is_some() && one.reach.iter().any(|it| self.is_guarded(it));
        let reads_roll = |statement: &Statement| statement.asks(&is_roll);
        let mut guards =
            self.program.triggers().filter(|it| is_guarded && it.cue.moment == Moment::Hit);
        self.add(Op::Pause);
        self.put(one.mentions(DEALT).then_some(DEALT), 0);
        if one.roll.node.constant().is_none()
            || one.amounts().any(is_roll)
            || one.statements().any(reads_roll)
            || guards.any(|guard| is_roll(&guard.when) || guard.script.iter().any(reads_roll))
        {
            self.add(Op::Let(ROLL, one.roll.clone()));
        }
        self.unless(Test::Lands(user, one.accuracy.clone()), miss);
        if let Some(damage) = &one.damage {
            self.blow(user, one, damage, is_guarded || is_roll(damage));
        }
        if let Some(heal) = &one.heal {
            let slot = match one.aim.among {
                Among::Foes => Slot::fixed(hp(user)),
                _ => Slot::of_whoever(TARGET, one.reach, hp),
            };
            let heal = Assignment::new(slot, Change::Add, heal.clone(), Cause::Effect);
            self.add(Op::Assign(Assignment { revives: one.aim.among.revives(), ..heal }));
        }
        self.script(user, Origin::Move(one.ways), &one.on_hit);
        self.code.ops.extend((!one.on_miss.is_empty()).then_some(Op::Jump(end)));
        self.place(miss);
        self.script(user, Origin::Move(one.ways), &one.on_miss);
        self.place(end);
    }

    /// With `is_staged`, the damage waits in `incoming`, for triggers or for paths to join.
    fn blow(&mut self, user: usize, one: &Move, damage: &Formula, is_staged: bool) {
        let (mut damage, mut crit) =
            (damage.clone(), one.crit.clone().map(|it| Box::new((user, it))));
        if is_staged {
            let staged = std::mem::replace(&mut damage, formula(Node::Register(INCOMING)));
            let staged = Assignment::new(Slot::fixed(INCOMING), Change::Set, staged, Cause::Rule);
            self.add(Op::Assign(Assignment { crit: crit.take(), ..staged }));
            if one.reach.iter().any(|target| self.is_guarded(target)) {
                self.put(Some(ATTACKER), user as i64);
                self.add(Op::Call(self.blow));
            }
            self.add(Op::Join);
        }
        let (slot, is_summed) = (Slot::of_whoever(TARGET, one.reach, hp), one.mentions(ALL_DEALT));
        let cause = Cause::Strike(is_summed || one.mentions(DEALT));
        self.add(Op::Assign(Assignment {
            crit,
            ..Assignment::new(slot, Change::Subtract, damage, cause)
        }));
        if is_summed {
            self.change(ALL_DEALT, Change::Add, Node::Register(DEALT));
        }
    }
}

//! Which moves a fighter may use, and on whom.

use battle_formula::Binary;

use super::{Writer, compares, is_positive};
use crate::Refill;
use crate::encounter::group::Group;
use crate::encounter::moves::Move;
use crate::encounter::op::{Label, Offer, Op, Pool, Seat, Set, Test};
use crate::encounter::program::{Pp, follow};
use crate::encounter::register::{FOE, LEVEL, OFFERED, TARGET};

impl Writer<'_> {
    /// Offers a fighter's usable moves in its own turn, and has it choose.
    pub(super) fn menu(&mut self, seat: Seat) {
        let (fighter, [free, choice]) = (&self.program.fighters[seat.fighter], self.labels());
        let moves = || fighter.moves.iter().zip(0..);
        self.place(seat.menu);
        let faces =
            |one: &Move| [&one.when, &one.weight, &one.prefer].iter().any(|it| it.mentions(FOE));
        self.face(seat.fighter, fighter.moves.iter().any(faces));
        if let Some(register) = fighter.own.follow {
            let mut labels = vec![free; follow::THEN as usize];
            labels[follow::SKIP as usize] = choice;
            labels.extend(
                moves().map(|(one, _)| if one.ways.as_sequel { self.label() } else { choice }),
            );
            self.add(Op::Dispatch(register, labels.clone()));
            for (_, index) in moves().filter(|(one, _)| one.ways.as_sequel) {
                self.place(labels[follow::THEN as usize + index as usize]);
                self.offer(seat.fighter, index, true);
                self.add(Op::Jump(choice));
            }
        }
        self.place(free);
        let waits = |one: &Move| self.program.refill == Refill::WhenForced && one.is_refill();
        let (refills, others): (Vec<_>, Vec<_>) =
            moves().filter(|(one, _)| one.ways.by_choice).partition(|(one, _)| waits(one));
        self.put((!refills.is_empty()).then_some(OFFERED), 0);
        others.into_iter().for_each(|(_, index)| self.offer(seat.fighter, index, false));
        if !refills.is_empty() {
            self.unless(compares(OFFERED, Binary::Equal, 0), choice);
        }
        refills.into_iter().for_each(|(_, index)| self.offer(seat.fighter, index, false));
        self.place(choice);
        self.add(Op::Choose(seat));
    }

    fn offer(&mut self, fighter: usize, index: u32, is_forced: bool) {
        let (one, end) = (&self.program.fighters[fighter].moves[index as usize], self.label());
        if let Some(piles) = one.cards.filter(|_| !is_forced) {
            self.unless(is_positive(piles.hand), end);
        }
        self.unless_ready(fighter, one, end);
        let pool = self.allowed(one, end);
        let apart = pool.0.iter().map(|target| Pool(Group::one(target), pool.1));
        let pools: Vec<_> =
            if one.aim.is_weighed && !is_forced { apart.collect() } else { vec![pool] };
        pools
            .into_iter()
            .for_each(|pool| self.add(Op::Offer(Offer { fighter, index, pool, is_forced })));
        self.place(end);
    }

    /// Jumps unless a move's Uses, Cooldown, PP and FirstUsage allow it.
    pub(super) fn unless_ready(&mut self, fighter: usize, one: &Move, to: Label) {
        one.uses.into_iter().for_each(|uses| self.unless(is_positive(uses), to));
        if let Some((wait, _)) = one.cooldown {
            self.unless(compares(wait, Binary::Equal, 0), to);
        }
        if let (Pp::In(pp), ..0) = (self.program.fighters[fighter].pp, one.pp) {
            self.unless(compares(pp, Binary::AtLeast, self.program.registers[pp].min - one.pp), to);
        }
        if one.first_usage > 0 {
            self.unless(compares(LEVEL, Binary::AtLeast, one.first_usage.into()), to);
        }
    }

    /// The targets that a move's Target and When allow. It may jump if there are none.
    pub(super) fn allowed(&mut self, one: &Move, none: Label) -> Pool {
        let pool = one.pool();
        if !one.when.mentions(TARGET) {
            if one.when.node.may_fault(&[]) {
                self.unless(Test::Anyone(pool), none);
            }
            self.unless(Test::Holds(one.when.clone()), none);
            return pool;
        }
        let [next, done] = self.labels();
        self.add(Op::Gather(Set::Candidates, pool));
        self.add(Op::Gather(Set::Rest, pool));
        self.place(next);
        self.add(Op::Next(Set::Rest, done));
        self.add(Op::JumpIf(Test::Holds(one.when.clone()), true, next));
        self.add(Op::Exclude);
        self.add(Op::Jump(next));
        self.place(done);
        Pool(one.reach, Set::Candidates)
    }
}

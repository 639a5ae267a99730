//! The fight, its rounds and their turns.

use battle_formula::{Binary, Node, Number, Site, Value};

use super::{Writer, compares, is_positive, joined};
use crate::encounter::formula::Formula;
use crate::encounter::group::Group;
use crate::encounter::moves::{Cue, Moment};
use crate::encounter::op::{Assignment, Cause, Change, Label, Op, Pool, Set, Slot, Test};
use crate::encounter::program::{Lead, follow};
use crate::encounter::register::{DEFERRING, FOE, LEADER, LEVEL, ROUND};

impl Writer<'_> {
    pub(super) fn fight(&mut self) {
        let (program, rules) = (self.program, self.program.rules);
        let [start, round, round_end] = self.labels();
        self.code.round_end = round_end;
        if let Some(resumption) = program.resumption {
            self.set_up(resumption.waiting);
            if !(rules.is_simultaneous && rules.rolls_each_round) {
                self.roll_unless_known();
            }
            self.defer_casualties(!rules.is_simultaneous);
            self.add(Op::Resume);
        }
        self.legs(start);
        self.place(start);
        self.set_up(Group::NONE);
        self.for_everyone(Moment::FightStart);

        self.place(round);
        self.for_everyone(Moment::RoundStart);
        if !(rules.is_simultaneous && rules.rolls_each_round) {
            self.roll_unless_known();
        }
        if rules.is_simultaneous {
            self.simultaneous_turns();
            self.place(round_end);
        } else {
            self.defer_casualties(true);
            self.add(Op::NextTurn);
            self.place(round_end);
            self.take_casualties();
        }
        self.for_everyone(Moment::RoundEnd);
        program.fighters.iter().for_each(|fighter| self.put(fighter.own.choice, 0));
        if let Some(last) = rules.rounds {
            self.when(compares(ROUND, Binary::AtLeast, last), |this| this.time_up());
        }
        self.shift(ROUND, 1);
        self.add(Op::Lap);
        self.add(Op::Jump(round));
    }

    /// Tosses for the lead, and starts each `wait` that is not `given`.
    fn set_up(&mut self, given: Group) {
        if let (Lead::Toss, Some(half)) = (&self.program.lead, Number::fraction(1, 2)) {
            self.change(
                LEADER,
                Change::Set,
                Node::Constant(Value::Number(half)).chance(Site::default()),
            );
        }
        for fighter in
            (self.program.everyone() - given).iter().filter(|_| self.program.rules.is_timed)
        {
            self.when(Test::Is(fighter, Set::Everyone), |this| this.delay(fighter, Change::Set));
        }
    }

    /// An order that is rolled each round is forgotten at the end of each.
    fn roll_unless_known(&mut self) {
        if !self.program.rules.is_timed {
            let known = self.label();
            self.add(Op::JumpIf(Test::HasOrder, true, known));
            let rolls =
                self.program.fighters.iter().flat_map(|it| &it.initiative).any(|it| it.rolls);
            self.code.ops.extend(rolls.then_some(Op::Pause));
            self.add(Op::Initiative);
            self.place(known);
        }
    }

    fn defer_casualties(&mut self, is_time: bool) {
        self.put((is_time && self.program.rules.defers_casualties).then_some(DEFERRING), 1);
    }

    fn take_casualties(&mut self) {
        if self.program.rules.defers_casualties {
            self.put(Some(DEFERRING), 0);
            self.add(Op::Gather(Set::Able, Pool(self.program.everyone(), Set::Standing)));
            self.settle(false);
        }
    }

    /// Sets a fighter's `wait` to its Delay, or adds that.
    fn delay(&mut self, fighter: usize, change: Change) {
        let own = &self.program.fighters[fighter];
        let Some((wait, delay)) = own.own.wait.zip(own.delay.as_ref()) else { return };
        self.face(fighter, delay.mentions(FOE));
        let ticks = delay.node.clone().binary(Binary::Max, Node::whole(1), delay.site);
        let ticks = Formula::new(ticks, delay.site);
        self.add(Op::Assign(Assignment::new(Slot::fixed(wait), change, ticks, Cause::Rule)));
    }

    /// An alternating or a timed turn.
    pub(super) fn turn(&mut self, fighter: usize) {
        let (own, part) = (self.program.fighters[fighter].own, &self.code.parts[fighter]);
        let (turn, pick, seat) = (part.turn, part.pick, part.seat);
        let [ending, tick, over] = self.labels();
        self.place(turn);
        let is_called_anyway =
            self.program.rules.is_timed || self.code.traits.returning.has(fighter);
        self.open_turn(fighter, is_called_anyway, [over, tick]);
        self.place(pick);
        self.put(own.in_turn.filter(|_| self.program.resumption.is_some()), 1);
        self.add(Op::Pick(vec![seat]));
        self.menu(seat);
        self.place(seat.after);
        self.count_level();
        self.settle(true);
        if let Some(follow) = own.follow {
            let [again, on] = self.labels();
            let ways = follow::THEN as usize + self.program.fighters[fighter].moves.len();
            let mut labels = vec![on; ways];
            (labels[0], labels[follow::AGAIN as usize]) = (ending, again);
            self.add(Op::Dispatch(follow, labels));
            self.place(again);
            self.put(Some(follow), 0);
            self.place(on);
            self.unless_able(fighter, tick);
            self.add(Op::Jump(pick));
        }
        self.place(ending);
        self.event(Moment::End, fighter, tick);
        self.place(tick);
        self.close_turn(fighter);
        self.place(over);
        self.delay(fighter, Change::Add);
        self.add(Op::NextTurn);
    }

    /// The `down` and `start` triggers. It leaves for the first label if there is no turn, and for
    /// the second if they cut it short.
    fn open_turn(&mut self, fighter: usize, may_be_unable: bool, [none, short]: [Label; 2]) {
        let own = &self.program.fighters[fighter];
        if own.triggers.iter().any(|trigger| trigger.cue == Cue::own(Moment::Down)) {
            let up = self.label();
            self.add(Op::JumpIf(Test::Is(fighter, Set::Able), true, up));
            self.event(Moment::Down, fighter, up);
            self.place(up);
        }
        if may_be_unable {
            self.unless(Test::Is(fighter, Set::Able), none);
        }
        self.put(own.own.in_turn, 1);
        if self.event(Moment::Start, fighter, short) {
            self.unless_able(fighter, short);
        }
    }

    fn close_turn(&mut self, fighter: usize) {
        let own = &self.program.fighters[fighter];
        self.put(own.own.follow.filter(|_| !self.code.traits.is_steady), 0);
        own.moves.iter().filter_map(|one| one.cooldown).for_each(|(wait, _)| self.shift(wait, -1));
        self.put(own.own.in_turn, 0);
    }

    fn simultaneous_turns(&mut self) {
        let (program, everyone) = (self.program, 0..self.program.fighters.len());
        for fighter in everyone.clone() {
            let next = self.label();
            self.open_turn(fighter, true, [next; 2]);
            self.place(next);
        }
        let seats: Vec<_> = self.code.parts.iter().map(|part| part.seat).collect();
        everyone.clone().for_each(|fighter| self.place(self.code.parts[fighter].pick));
        for (fighter, in_turn) in
            everyone.clone().filter_map(|at| Some((at, program.fighters[at].own.in_turn?)))
        {
            self.when(Test::Is(fighter, Set::Standing), |this| this.put(Some(in_turn), 1));
        }
        self.add(Op::Pick(seats.clone()));
        seats.iter().for_each(|&seat| {
            self.when(Test::Is(seat.fighter, Set::Standing), |this| this.menu(seat))
        });
        seats.iter().for_each(|seat| self.place(seat.after));
        program.fighters.iter().for_each(|fighter| self.put(fighter.own.follow, 0));
        self.code.ops.extend(
            program.fighters.iter().any(|it| it.own.choice.is_some()).then_some(Op::Reveal),
        );
        self.count_level();
        if program.rules.rolls_each_round {
            self.roll_unless_known();
        }
        let [next, done] = self.labels();
        self.add(Op::Rank);
        self.defer_casualties(true);
        self.place(next);
        self.add(Op::NextMove(done));
        self.settle(true);
        self.add(Op::Jump(next));
        self.place(done);
        self.take_casualties();
        for fighter in everyone {
            let (tick, own) = (self.label(), program.fighters[fighter].own);
            self.event(Moment::End, fighter, tick);
            self.place(tick);
            match own.in_turn {
                Some(in_turn) => self.when(is_positive(in_turn), |this| this.close_turn(fighter)),
                None => self.close_turn(fighter),
            }
        }
    }

    pub(super) fn count_level(&mut self) {
        if self.program.registers[LEVEL].max != Some(0) {
            self.shift(LEVEL, 1);
        }
    }

    /// How long a Cooldown that starts now lasts: a turn more if its owner's is under way.
    pub(super) fn cooldown(&self, fighter: usize, turns: i64) -> Node {
        let in_turn = self.program.fighters[fighter].own.in_turn;
        joined(in_turn.map_or(Node::whole(1), Node::Register), Binary::Add, Node::whole(turns))
    }
}

//! How a fight ends, and in a run, how the next one begins.

use battle_formula::Binary;
use battle_solve::End;

use super::{Writer, compares, is_positive};
use crate::Side;
use crate::encounter::moves::Moment;
use crate::encounter::op::{Label, Op};
use crate::encounter::register::{LEG, standing};

impl Writer<'_> {
    /// Ends the fight if a side has nobody standing.
    pub(super) fn judge(&mut self) {
        match self.program.legs.len() {
            0 | 1 => self.add(Op::Judge),
            _ => Side::BOTH
                .into_iter()
                .for_each(|side| self.unless(is_positive(standing(side)), self.ending)),
        }
    }

    pub(super) fn time_up(&mut self) {
        self.add(Op::End(End::TimeUp));
    }

    /// What comes ahead of each encounter of a run. Each leads to `start`.
    pub(super) fn legs(&mut self, start: Label) {
        let entries: Vec<_> = self.program.legs.iter().map(|_| self.label()).collect();
        for (leg, &entry) in entries.iter().enumerate() {
            self.place(entry);
            if leg > 0 {
                self.add(Op::Muster(leg));
                self.add(self.program.count_leg(leg));
                self.add(Op::Lap);
                self.add(Op::Pause);
            }
            let first = self.code.ops.len();
            for member in self.program.sides[Side::A].members.iter() {
                self.own_triggers(member, Moment::Before(leg as u8))
                    .for_each(|before| self.trigger(member, before));
            }
            if self.code.ops.len() > first {
                self.settle(false);
            }
            self.add(Op::Jump(start));
        }
        if entries.len() > 1 {
            let last = self.label();
            self.place(self.ending);
            self.add(Op::Unwind);
            self.unless(is_positive(standing(Side::A)), last);
            self.unless(compares(standing(Side::B), Binary::Equal, 0), last);
            self.add(Op::Dispatch(LEG, entries[1..].iter().copied().chain([last]).collect()));
            self.place(last);
            self.add(Op::Judge);
            self.time_up();
        }
    }
}

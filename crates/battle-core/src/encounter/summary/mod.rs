//! What a fight's steps read and write, and what follows from that.
//!
//! Whatever is proved about a fight is proved from [`Program::touches`] and [`Program::exits`], so
//! a new statement or trigger needs no change here unless it brings a new kind of step.

mod harm;
mod liveness;
mod sight;
mod touches;

use battle_formula::{Bounds, Unary};

pub use self::harm::may_fall;
pub use self::sight::Sight;
pub use self::touches::{Exit, Place, Touch, Write};
use super::op::{Cause, Change};
use super::program::{Holds, Program};

/// What is done with one register anywhere in a fight.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub sight: Sight,
    /// Bounds on what is added to it at one time, or 0 if nothing is.
    pub shifts: Bounds,
    /// Something gives it a value without regard to the one that it has.
    pub is_set: bool,
    /// A statement or a Heal changes it, and not only the rules' bookkeeping and strikes.
    pub is_affected: bool,
    /// A step other than a plain assignment changes it.
    pub is_altered: bool,
}

impl Program {
    /// The usage of each register.
    pub fn usages(&self) -> Vec<Usage> {
        let each = self.registers.iter().map(|register| Usage {
            sight: if let Holds::InReserve(_) = register.holds {
                Sight::All
            } else {
                Sight::Nothing
            },
            shifts: Bounds::whole(0),
            is_set: false,
            is_affected: false,
            is_altered: false,
        });
        let mut usages: Vec<_> = each.collect();
        for op in &self.code.ops {
            self.touches(op, &mut |touch| match touch {
                Touch::Asks(formula, is_test) => {
                    let seen = if is_test { Sight::TRUTH } else { Sight::All };
                    sight::look(&formula.node, seen, &mut |at, sight| {
                        usages[at].sight = usages[at].sight.and(sight)
                    });
                }
                Touch::Reads(Place::Register(index)) => usages[index].sight = Sight::All,
                Touch::Writes(Place::Register(index), write) => usages[index].note(write),
                Touch::Reads(_) | Touch::Keeps(_) | Touch::Writes(..) => {}
            });
        }
        // An ending keeps every HP anyway, and a score of a whole group is the same in any order.
        for formula in self.scoring.formulas() {
            sight::look(&formula.node, Sight::All, &mut |at, sight| {
                if self.scoring.singles_out || !matches!(self.registers[at].holds, Holds::Hp(_)) {
                    usages[at].sight = usages[at].sight.and(sight);
                }
            });
        }
        usages
    }
}

impl Usage {
    fn note(&mut self, write: Write<'_>) {
        let Write::Assign(assignment) = write else {
            self.is_set = true;
            self.is_altered |= !matches!(write, Write::Put(_));
            return;
        };
        self.is_affected |= assignment.cause == Cause::Effect;
        let amount = || assignment.formula.node.bounds(&[], &[]);
        match assignment.change {
            Change::Set => self.is_set = true,
            Change::Add => self.shifts = self.shifts.or(amount().unary(Unary::Floor)),
            Change::Subtract => {
                self.shifts = self.shifts.or(amount().unary(Unary::Negate).unary(Unary::Floor))
            }
        }
    }
}

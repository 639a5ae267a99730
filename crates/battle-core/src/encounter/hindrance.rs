//! Why a move cannot be used.

use std::fmt;

use battle_solve::Exceeded;
use battle_solve::Meter;

use super::Encounter;
use super::moves::Move;
use super::path::{Interrupt, Path};
use super::position::Position;
use super::program::{Pp, follow};
use super::register::LEVEL;
use crate::budget::Budget;
use crate::{Battle, Error, Job, Limits, Refill};

/// What keeps a fighter from using a move. It displays as a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hindrance {
    /// Its Uses are spent.
    NoUses,
    /// It must wait this many turns, this one included.
    Cooldown(u64),
    /// The fighter has less than this much PP.
    Pp(i64),
    /// Its FirstUsage is this level.
    FirstUsage(u32),
    /// None of its cards is in the hand.
    NoCard,
    /// There is nobody to aim it at.
    NoTarget,
    /// Its When holds for no target.
    When,
    /// Only `then` reaches it.
    Sequel,
    /// A `then` has named another move.
    Forced,
    /// A trigger has made the fighter `skip`.
    Skipped,
    /// It is a refill, and those wait until nothing else is usable.
    RefillWaits,
}

impl fmt::Display for Hindrance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoUses => f.write_str("no uses left"),
            Self::Cooldown(1) => f.write_str("cooling down for 1 turn"),
            Self::Cooldown(turns) => write!(f, "cooling down for {turns} turns"),
            Self::Pp(pp) => write!(f, "needs {pp} PP"),
            Self::FirstUsage(level) => write!(f, "not before level {level}"),
            Self::NoCard => f.write_str("not in the hand"),
            Self::NoTarget => f.write_str("nobody to aim it at"),
            Self::When => f.write_str("its When does not hold"),
            Self::Sequel => f.write_str("only `then` reaches it"),
            Self::Forced => f.write_str("another move is forced"),
            Self::Skipped => f.write_str("this turn is skipped"),
            Self::RefillWaits => f.write_str("refills wait until nothing else is usable"),
        }
    }
}

impl Encounter {
    /// The name of each move that a fighter cannot use in a position, in table order, and why.
    pub fn unusable(
        &self,
        position: &Position,
        fighter: usize,
    ) -> Result<Vec<(String, Hindrance)>, Error> {
        let (program, limits) = (self.program(), Limits::default());
        let meter = Meter::of_work(limits.max_work, limits.cancel);
        let seat = program.seats(position).find(|seat| seat.fighter == fighter);
        let seat = seat.unwrap_or(&program.code.parts[fighter].seat);
        let usable = match program.usable(&mut Path::at(position.clone()), seat, &meter) {
            Ok(usable) => usable,
            Err(Interrupt::Fault(fault)) => return Err(self.fault(position, &fault, false)),
            // One position has no ranges to split.
            Err(_) => return Err(Budget::new(Job::OptimalPlay, &limits).exceeded(Exceeded::Work)),
        };
        let moves = (0..).zip(&program.fighters[fighter].moves);
        let unusable = moves.filter(|(index, _)| usable.iter().all(|pick| pick.index != *index));
        let reasons = unusable.map(|(index, one)| {
            let waits =
                program.refill == Refill::WhenForced && one.is_refill() && !usable.is_empty();
            let reason = match self.hindrance(position, fighter, (index, one)) {
                Hindrance::When if waits => Hindrance::RefillWaits,
                reason => reason,
            };
            (one.name.clone(), reason)
        });
        Ok(reasons.collect())
    }

    /// The most lasting reason why a move is not allowed.
    fn hindrance(&self, position: &Position, user: usize, (index, one): (u32, &Move)) -> Hindrance {
        let (program, registers) = (self.program(), &position.registers);
        let fighter = &program.fighters[user];
        let wait = one.cooldown.map_or(0, |(wait, _)| registers[wait]);
        let lacking = match fighter.pp {
            Pp::In(pp) => Some(program.registers[pp].min - one.pp).filter(|&n| registers[pp] < n),
            Pp::Fixed(_) => None,
        };
        let is_spent = |counter: Option<usize>| counter.is_some_and(|index| registers[index] == 0);
        let sequel = follow::THEN + i64::from(index);
        match (fighter.own.follow.map_or(0, |index| registers[index]), lacking) {
            _ if position.reaction.is_some() => Hindrance::Forced,
            (follow::SKIP, _) => Hindrance::Skipped,
            (only @ follow::THEN.., _) if only != sequel => Hindrance::Forced,
            (0, _) if !one.ways.by_choice => Hindrance::Sequel,
            (0, _) if is_spent(one.cards.map(|piles| piles.hand)) => Hindrance::NoCard,
            _ if is_spent(one.uses) => Hindrance::NoUses,
            _ if wait > 0 => Hindrance::Cooldown(wait.unsigned_abs()),
            _ if registers[LEVEL] < one.first_usage.into() => {
                Hindrance::FirstUsage(one.first_usage)
            }
            (_, Some(pp)) => Hindrance::Pp(pp),
            _ if position.members(&one.pool()).is_empty() => Hindrance::NoTarget,
            (_, None) => Hindrance::When,
        }
    }
}

impl Battle {
    /// The name of each attack that whoever acts at `level` cannot use with its starting PP, in
    /// file order, and why.
    pub fn unusable(&self, level: u32) -> Vec<(&str, Hindrance)> {
        let side = self.actor(level);
        let pp = self.start().pp[side];
        let is_usable = |index| self.choices(level, pp).any(|choice| choice.attack == Some(index));
        let attacks = self.fighter(side).attacks().iter().enumerate();
        let reasons = attacks.filter(|&(index, _)| !is_usable(index)).map(|(_, attack)| {
            let spec = attack.spec();
            let reason = if level < spec.first_usage {
                Hindrance::FirstUsage(spec.first_usage)
            } else if pp < attack.cost() {
                Hindrance::Pp(-i64::from(spec.pp))
            } else {
                Hindrance::RefillWaits
            };
            (spec.name.as_str(), reason)
        });
        reasons.collect()
    }
}

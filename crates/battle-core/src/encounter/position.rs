//! Everything about a fight at one moment.

use battle_solve::{End, Player, cost};
use smallvec::SmallVec;

use super::group::{Group, WORD, WORDS};
use super::op::{Pool, Set};
use super::program::Program;
use super::register;
use crate::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stage {
    Running,
    Pick,
    Over(End),
}

/// A move, by its index among its fighter's, and whom it is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Pick {
    pub index: u32,
    pub targets: Group,
    /// It was reached by `then`.
    pub is_forced: bool,
}

/// What a fighter has picked, where `None` is a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Intent {
    pub fighter: usize,
    pub pick: Option<Pick>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reaction {
    pub fighter: u8,
    pub index: u32,
    /// The only foe that it may be aimed at.
    pub attacker: Option<u8>,
    /// Its owner makes it even if it has fallen.
    pub is_posthumous: bool,
    /// Its owner is able to act only for the time of it.
    pub is_on_loan: bool,
}

/// Fighters by their indices, in the order in which they act.
pub(crate) type Order = SmallVec<[u8; 16]>;

/// A moment of an [`Encounter`](super::Encounter): every stat, and whose turn it is.
///
/// It means something only to the encounter that made it, whose methods may panic on another's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) stage: Stage,
    /// The index of the next step, and of the one after each call that is under way.
    pub(crate) step: u32,
    pub(crate) returns: SmallVec<[u32; 4]>,
    pub(crate) order: Order,
    /// How many turns of `order` have come in this round.
    pub(crate) cursor: u16,
    /// The secret picks that are yet to be made, the next one last.
    pub(crate) agenda: Vec<(u8, Pick)>,
    /// The reactions that wait, the oldest first, and the one under way.
    pub(crate) queue: Vec<Reaction>,
    pub(crate) reaction: Option<Reaction>,
    /// Each stat that holds less than the truth, having been cut to a ceiling, with the value at
    /// which that would show.
    pub(crate) cuts: Vec<(usize, i64)>,
    /// One of those has come down to that value.
    pub(crate) has_lost_track: bool,
    /// Where the sets are among the registers.
    pub(crate) sets: Sets,
    pub(crate) registers: Vec<i64>,
}

/// Each [`Set`] takes one register after a program's own, or four in a fight of more than 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sets {
    first: u32,
    pub is_wide: bool,
}

impl Sets {
    pub fn new(program: &Program) -> Self {
        Self { first: program.registers.len() as u32, is_wide: program.fighters.len() > WORD }
    }

    #[inline]
    pub fn words(self) -> usize {
        if self.is_wide { WORDS } else { 1 }
    }

    /// The first register of a set.
    #[inline]
    pub fn at(self, set: Set) -> usize {
        self.first as usize + set as usize * self.words()
    }
}

impl Position {
    /// A position in which nothing is under way, and every set is empty.
    pub(crate) fn new(stage: Stage, sets: Sets, values: impl Iterator<Item = i64>) -> Self {
        let registers = values.chain(std::iter::repeat_n(0, Set::COUNT * sets.words()));
        Self {
            stage,
            step: 0,
            returns: SmallVec::new(),
            order: Order::new(),
            cursor: 0,
            agenda: Vec::new(),
            queue: Vec::new(),
            reaction: None,
            cuts: Vec::new(),
            has_lost_track: false,
            sets,
            registers: registers.collect(),
        }
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> u64 {
        let lists = size_of_val(&*self.agenda) + size_of_val(&*self.queue) + self.order.len();
        (size_of::<Self>() + size_of_val(&*self.registers) + lists) as u64 + cost::WORD_BYTES
    }

    /// How the fight has ended, if it has. [`End::Tie`] means that both sides have fallen.
    pub fn end(&self) -> Option<End> {
        if let Stage::Over(end) = self.stage { Some(end) } else { None }
    }

    /// The side that has won, if either has.
    pub fn winner(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.end() == Some(End::Win(Player::from(side))))
    }

    #[inline]
    pub(crate) fn target(&self) -> usize {
        self.registers[register::TARGET] as usize
    }

    #[inline]
    pub(crate) fn has(&self, set: Set, fighter: usize) -> bool {
        self.registers[self.sets.at(set) + fighter / WORD] >> (fighter % WORD) & 1 == 1
    }

    #[inline]
    pub(crate) fn mark(&mut self, set: Set, fighter: usize, is_in: bool) {
        let (word, bit) = (&mut self.registers[self.sets.at(set) + fighter / WORD], fighter % WORD);
        *word = *word & !(1 << bit) | i64::from(is_in) << bit;
    }

    #[inline(always)]
    pub(crate) fn set(&self, set: Set) -> Group {
        let first = self.sets.at(set);
        let word = |at: usize| self.registers[first + at] as u64;
        Group(if self.sets.is_wide {
            [word(0), word(1), word(2), word(3)]
        } else {
            [word(0), 0, 0, 0]
        })
    }

    #[inline]
    pub(crate) fn put(&mut self, set: Set, group: Group) {
        let first = self.sets.at(set);
        self.registers[first] = group.0[0] as i64;
        (1..self.sets.words()).for_each(|at| self.registers[first + at] = group.0[at] as i64);
    }

    #[inline]
    pub(crate) fn members(&self, &Pool(group, set): &Pool) -> Group {
        group & self.set(set)
    }

    /// Those of `group` who stand.
    #[inline]
    pub(crate) fn standing(&self, group: Group) -> Group {
        group & self.set(Set::Standing)
    }
}

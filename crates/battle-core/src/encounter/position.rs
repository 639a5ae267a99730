//! Everything about a fight at one moment.

use battle_solve::End;
use smallvec::SmallVec;

use super::program::{Follow, Group, Program, register};
use crate::{Pair, Side};

/// What happens next. The phases are listed in the order in which a level passes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Phase {
    Pick,
    /// In simultaneous turns, both have picked and one must go first.
    Rank,
    Pay,
    NextTarget,
    Hits,
    NextStrike,
    Roll,
    Accuracy,
    Damage,
    HitTriggers,
    Land,
    Heal,
    OnHit,
    OnMiss,
    Effect,
    AfterMove,
    EndTriggers,
    NewRound,
    Toss,
    Initiative,
    NextTurn,
    StartTriggers,
    Won(Side),
    BothFall,
    TimeUp,
}

/// A move, by its index among its fighter's, and whom it is yet to strike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pick {
    pub index: u32,
    pub targets: Group,
}

/// Fighters by their indices, in the order in which they act.
pub(crate) type Order = SmallVec<[u8; 16]>;

/// A moment of an [`Encounter`](super::Encounter): every stat, and whose turn it is.
///
/// It means something only to the encounter that made it, whose methods may panic on another's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) phase: Phase,
    /// Which trigger is running, and how far into its cell or the move's.
    pub(crate) trigger: u32,
    pub(crate) step: u32,
    /// By side, like `picks`, since in simultaneous turns both have one.
    pub(crate) follows: Pair<Follow>,
    pub(crate) picks: Pair<Option<Pick>>,
    pub(crate) hits_left: u8,
    /// Whom the move under way was aimed at, as far as its Effect needs to know.
    pub(crate) aimed_at: Group,
    /// The fight is taken up in its middle, and goes straight to a pick once the order is known.
    pub(crate) resumes: bool,
    /// The side that won the toss for going first.
    pub(crate) leader: Option<Side>,
    /// It stops at the last FirstUsage, after which levels are alike.
    pub(crate) level: u32,
    pub(crate) order: Order,
    /// The place in `order` of whoever acts.
    pub(crate) cursor: u8,
    /// Which stats hold less than the truth, having been cut to a ceiling.
    pub(crate) cut_hoards: u32,
    pub(crate) registers: Box<[i64]>,
}

impl Position {
    /// A position in which nothing is under way.
    pub(crate) fn new(phase: Phase, registers: Box<[i64]>) -> Self {
        Self {
            phase,
            trigger: 0,
            step: 0,
            follows: Default::default(),
            picks: [None; 2],
            hits_left: 0,
            aimed_at: Group::default(),
            resumes: false,
            leader: None,
            level: 0,
            order: Order::new(),
            cursor: 0,
            cut_hoards: 0,
            registers,
        }
    }

    /// How the fight has ended, if it has. [`End::Tie`] means that both sides have fallen.
    pub fn end(&self) -> Option<End> {
        match self.phase {
            Phase::Won(side) => Some(End::Win(side.into())),
            Phase::BothFall => Some(End::Tie),
            Phase::TimeUp => Some(End::TimeUp),
            _ => None,
        }
    }

    /// The side that has won, if either has.
    pub fn winner(&self) -> Option<Side> {
        if let Phase::Won(side) = self.phase { Some(side) } else { None }
    }

    #[inline]
    pub(crate) fn actor(&self) -> usize {
        self.registers[register::ACTOR] as usize
    }

    #[inline]
    pub(crate) fn target(&self) -> usize {
        self.registers[register::TARGET] as usize
    }

    #[inline]
    pub(crate) fn stands(&self, fighter: usize) -> bool {
        self.registers[register::hp(fighter)] > 0
    }

    /// Those of `group` who stand.
    #[inline]
    pub(crate) fn standing(&self, group: Group) -> Group {
        // With no branch on who stands, which the processor could not foresee.
        Group(group.iter().fold(0, |set, fighter| set | u64::from(self.stands(fighter)) << fighter))
    }

    /// Makes `foe.` mean the first standing enemy of `fighter`.
    #[inline]
    pub(crate) fn face(&mut self, program: &Program, fighter: usize) {
        if !program.needs_foe {
            return;
        }
        let enemies = program.sides[program.fighters[fighter].side.foe()].members;
        let first = enemies.iter().find(|&enemy| self.stands(enemy)).or(enemies.first());
        self.registers[register::FOE] = first.unwrap_or(0) as i64;
    }

    /// About the memory that it takes.
    pub(crate) fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&*self.registers)) as u64 + battle_solve::cost::WORD_BYTES
    }
}

//! The small steps in which [the rules](super::rules) are written out for one fight.

use std::ops::Range;

use battle_formula::{FaultKind, Site};
use battle_solve::End;
use smallvec::{SmallVec, smallvec};

use super::chronicle::Author;
use super::formula::Formula;
use super::group::Group;

pub use battle_formula::code::Label;

/// A step asks for at most one value, and then does something sure with the answer. Whoever drives
/// the steps decides how the dice are dealt with.
#[derive(Debug)]
pub enum Op {
    Jump(Label),
    /// Jumps if the test comes out as the flag says.
    JumpIf(Test, bool, Label),
    /// Jumps to the label whose index is in a register.
    Dispatch(usize, Vec<Label>),
    Call(Label),
    Return,
    /// Dice are about to be rolled with nothing half done, so a solver may gather equal positions
    /// here. Branching then adds up over a turn, and does not multiply.
    Pause,
    /// Paths that have forked on dice may well be equal again here.
    Join,
    /// Ends the fight if a side has nobody standing.
    Judge,
    End(End),
    Fault(FaultKind, Site),

    Put(usize, i64),
    Let(usize, Formula),
    Assign(Assignment),
    /// Makes `foe.` mean the first standing enemy of a fighter.
    Face(usize),
    /// A fighter, and the register of its target.
    Swap(usize, usize),

    Gather(Set, Pool),
    /// Takes the first of a set as the target, or jumps if there is none.
    Next(Set, Label),
    /// Takes the target out of the candidates.
    Exclude,
    /// Makes one of the candidates the target.
    Aim(Select),

    /// A level begins. Each seat's menu follows: it offers moves, and ends in a choice.
    Pick(Vec<Seat>),
    Offer(Offer),
    /// The move is made at once, unless the pick is secret.
    Choose(Seat),
    /// Lets `choice` tell of the secret picks.
    Reveal,
    /// Sorts the secret picks by Priority and by the order.
    Rank,
    /// Makes the next of those moves, or jumps if there is none.
    NextMove(Label),

    /// Queues a fighter's move as a reaction.
    Queue(usize, u32, Spur),
    /// Goes through the next reaction, or jumps if there is none.
    React(Label),
    /// Leaves no candidate but the attacker, if the reaction is to one.
    Corner,
    Reacted,

    Initiative,
    /// Jumps to the next turn, or to the end of the round.
    NextTurn,
    /// Counts a round as having begun.
    Lap,
    /// Jumps to the pick at which a fight is taken up.
    Resume,
    /// Leaves every call that is under way, and drops all that waits.
    Unwind,
    /// Clears the field for the encounter of a run that has this index.
    Muster(usize),
    /// Adds 1 to one of the [sums](super::accounts) that are kept along the way.
    Count(u32),
}

#[derive(Debug)]
pub enum Test {
    Holds(Formula),
    /// The Accuracy of a fighter's strike.
    Lands(usize, Formula),
    Is(usize, Set),
    TargetIs(Set),
    Anyone(Pool),
    IsReacting,
    HasOrder,
}

/// The sets of fighters that a position holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    /// In a run, all who take part in this encounter. The absent are in no set.
    Everyone,
    Standing,
    InReserve,
    Fallen,
    /// Those who stand, and any fallen who still act as if they did.
    Able,
    /// The fallen whose `fall` triggers are yet to run.
    Unsettled,
    Candidates,
    /// Those whom a loop has yet to go through.
    Rest,
    /// Whom the move under way has yet to strike, and whom it was aimed at.
    Targets,
    AimedAt,
    Members,
}

impl Set {
    pub const ALL: [Self; 11] = {
        use Set::*;
        [
            Everyone, Standing, InReserve, Fallen, Able, Unsettled, Candidates, Rest, Targets,
            AimedAt, Members,
        ]
    };
    pub const COUNT: usize = Self::ALL.len();
    /// These are cleared once nothing will read them.
    pub const SCRATCH: [Self; 5] =
        [Self::Candidates, Self::Rest, Self::Targets, Self::AimedAt, Self::Members];
}

/// Those of a group who are in a set.
#[derive(Clone, Copy, Debug)]
pub struct Pool(pub Group, pub Set);

#[derive(Clone, Debug)]
pub struct Assignment {
    pub slot: Slot,
    pub change: Change,
    pub formula: Formula,
    pub cause: Cause,
    /// It may raise a fallen fighter's HP.
    pub revives: bool,
    /// If the formula is damage that can be a crit, the attacker and its parts.
    pub crit: Option<Box<(usize, Crit)>>,
    /// If it changes HP, the account of the move or trigger that it is a part of.
    pub account: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select {
    Any,
    Weakest,
    Strongest,
    First,
}

/// The parts of a move's damage, for telling a crit from a high roll. Solvers need only the whole.
#[derive(Clone, Debug)]
pub struct Crit {
    pub happens: Formula,
    /// The damage without a crit, and with one.
    pub damages: [Formula; 2],
}

/// One register, or one for each fighter whose index can be in the register `by`.
#[derive(Clone, Debug)]
pub struct Slot {
    pub by: Option<usize>,
    pub registers: SmallVec<[usize; 1]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Set,
    Add,
    Subtract,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The rules' own bookkeeping.
    Rule,
    /// A statement, or Heal.
    Effect,
    /// With the flag, it notes what it dealt.
    Strike(bool),
}

/// A fighter's part in a pick.
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    pub fighter: usize,
    pub menu: Label,
    /// Where the fight goes on once all have picked.
    pub after: Label,
    /// It picks at the same time as all others who stand.
    pub is_secret: bool,
}

/// A move that is usable if anyone is in the pool.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub fighter: usize,
    pub index: u32,
    pub pool: Pool,
    /// It was reached by `then`, so Weight and Prefer do not count.
    pub is_forced: bool,
}

/// What queues a reaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spur {
    Trigger,
    /// One whose `foe` is the attacker.
    Blow,
    /// One that a fallen owner runs.
    Fall,
    /// The reaction under way.
    Reaction,
}

/// A whole fight's steps. The first is its opening.
#[derive(Debug, Default)]
pub struct Code {
    pub ops: Vec<Op>,
    /// The index of the step that each label stands for.
    pub labels: Vec<u32>,
    /// By fighter.
    pub parts: Vec<Part>,
    /// The steps of each move and trigger, ascending.
    pub authors: Vec<(Range<usize>, Author)>,
    /// The steps of all that is called, ascending.
    pub routines: Vec<Range<usize>>,
    pub round_end: Label,
    /// What is called after each move and trigger.
    pub settling: Label,
    /// In timed turns, the register of each fighter's `wait`.
    pub waits: Vec<usize>,
    pub traits: Traits,
    /// Some formula was left out for its bounds, so with other numbers the steps could read more.
    pub has_foregone_cells: bool,
}

/// Where one fighter's steps are.
#[derive(Debug)]
pub struct Part {
    pub turn: Label,
    pub pick: Label,
    pub seat: Seat,
    pub moves: Vec<Label>,
    pub reactions: Vec<Option<Label>>,
    /// The steps of its moves, of its turn with its own triggers, and of its reactions.
    pub ops: Range<usize>,
}

/// What can happen in a fight at all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traits {
    pub has_reactions: bool,
    pub has_swaps: bool,
    /// Whoever leaves the reserve takes another's place, so its own place is of no account.
    pub reserves_only_swap: bool,
    /// A fall sets off triggers, or is counted.
    pub settles_falls: bool,
    /// Nobody can stop standing in its own turn, or by a trigger.
    pub is_steady: bool,
    /// Those whose turns may come to something after they have fallen.
    pub returning: Group,
    /// Those whose stats may matter after they have fallen.
    pub lingering: Group,
}

impl Code {
    #[inline]
    pub fn at(&self, label: Label) -> u32 {
        self.labels[label.0 as usize]
    }

    /// The index of the routine that a step is in, if any.
    pub fn routine_of(&self, step: u32) -> Option<usize> {
        let at = self.routines.partition_point(|steps| steps.end <= step as usize);
        self.routines.get(at).filter(|steps| steps.start <= step as usize).map(|_| at)
    }
}

impl Slot {
    pub fn fixed(register: usize) -> Self {
        Self { by: None, registers: smallvec![register] }
    }

    /// The register of whichever of a group is in the register `by`.
    pub fn of_whoever(by: usize, group: Group, register: impl Fn(usize) -> usize) -> Self {
        if let (Some(only), 1) = (group.first(), group.len()) {
            return Self::fixed(register(only));
        }
        // An index that cannot occur repeats a neighbour, so that every entry is a real register.
        let mut registers = SmallVec::new();
        group.iter().for_each(|fighter| registers.resize(fighter + 1, register(fighter)));
        Self { by: Some(by), registers }
    }

    #[inline(always)]
    pub fn register(&self, registers: &[i64]) -> usize {
        self.registers[self.by.map_or(0, |by| registers[by] as usize)]
    }
}

impl Assignment {
    pub fn new(slot: Slot, change: Change, formula: Formula, cause: Cause) -> Self {
        Self { slot, change, formula, cause, revives: false, crit: None, account: None }
    }
}

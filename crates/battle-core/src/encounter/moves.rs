//! A fighter's compiled moves and triggers.

use battle_formula::Node;

use super::formula::Formula;
use super::group::Group;
use super::op::{Assignment, Pool, Set};
pub use super::op::{Crit, Select};

/// The most strikes that a move makes on one target.
pub const MAX_HITS: i64 = 100;

/// The local that holds a strike's Roll. Those named by `let` follow it.
pub const ROLL: usize = 0;

/// What sets off a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cue {
    pub whose: Whose,
    pub moment: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Own,
    Ally,
    Foe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    End,
    Hit,
    Fall,
    Down,
    FightStart,
    RoundStart,
    RoundEnd,
    /// Ahead of the encounter of a run that has this index.
    Before(u8),
}

impl Cue {
    pub const fn own(moment: Moment) -> Self {
        Self { whose: Whose::Own, moment }
    }

    /// Whether its owner has fallen when it runs.
    pub fn is_posthumous(self) -> bool {
        self.whose == Whose::Own && matches!(self.moment, Moment::Fall | Moment::Down)
    }

    /// Whether its `foe` is the attacker.
    pub fn faces_attacker(self) -> bool {
        self.moment == Moment::Hit && self.whose != Whose::Foe
    }
}

#[derive(Debug)]
pub struct Trigger {
    pub cue: Cue,
    pub when: Formula,
    /// The register of its uses left.
    pub uses: Option<usize>,
    pub script: Script,
    /// Its place in the breakdown, which Before has none of.
    pub account: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    pub among: Among,
    pub select: Select,
    /// How many different targets it takes, if there are so many.
    pub count: usize,
    /// Each strike after the first picks anew.
    pub is_per_hit: bool,
    /// Its script takes each target for a choice of its own, with its own Weight and Prefer.
    pub is_weighed: bool,
}

impl Default for Aim {
    fn default() -> Self {
        Self {
            among: Among::Foes,
            select: Select::Any,
            count: 1,
            is_per_hit: false,
            is_weighed: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    Foes,
    Allies,
    User,
    Reserves,
    Fallen,
    Team,
}

impl Among {
    /// Whether its targets are struck only while they stand.
    pub fn must_stand(self) -> bool {
        matches!(self, Self::Foes | Self::Allies)
    }

    /// Whether a move so aimed can raise a fallen target.
    pub fn revives(self) -> bool {
        matches!(self, Self::Fallen | Self::Team)
    }
}

/// The registers that count one move's cards in each place.
#[derive(Clone, Copy, Debug)]
pub struct Piles {
    pub hand: usize,
    pub deck: usize,
    pub discard: usize,
}

/// The ways in which a move can come to be made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ways {
    pub by_choice: bool,
    /// By `then`, in its user's turn.
    pub as_sequel: bool,
    pub as_reaction: bool,
}

#[derive(Debug)]
pub struct Move {
    pub name: String,
    /// The number of its name as a text.
    pub text: u32,
    /// Its place in the breakdown.
    pub account: u32,
    pub ways: Ways,
    pub when: Formula,
    /// The register of its uses left.
    pub uses: Option<usize>,
    /// The register of the turns that it must yet wait, this one included, and its Cooldown.
    pub cooldown: Option<(usize, i64)>,
    pub cards: Option<Piles>,
    pub pp: i64,
    pub first_usage: u32,
    pub aim: Aim,
    /// Everyone that it could ever be aimed at.
    pub reach: Group,
    pub weight: Formula,
    pub prefer: Formula,
    pub priority: i64,
    pub hits: Formula,
    pub roll: Formula,
    pub accuracy: Formula,
    /// With the crit. Like `heal`, it is rounded down, and 0 at the least.
    pub damage: Option<Formula>,
    pub crit: Option<Crit>,
    pub heal: Option<Formula>,
    pub on_hit: Script,
    pub on_miss: Script,
    pub effect: Script,
}

pub type Script = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub condition: Option<Formula>,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    Assign(Assignment),
    Let(usize, Formula),
    Again,
    Skip,
    Then(u32),
    /// With the target, who is in this register.
    Swap(usize),
    Draw(Formula),
    Discard,
    Exhaust,
    /// For each target of the move in turn.
    ForTargets(Box<Statement>),
    /// Each for one fighter, and if the flag is set, only if it stood as the first began.
    ForMembers(bool, Vec<(usize, Statement)>),
}

impl Statement {
    /// Whether `test` holds for this or a statement inside it.
    pub fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match &self.action {
                Action::ForTargets(inner) => inner.has(test),
                Action::ForMembers(_, each) => each.iter().any(|(_, inner)| inner.has(test)),
                _ => false,
            }
    }

    /// Whether `test` holds for one of its formulas.
    pub fn asks(&self, test: &impl Fn(&Formula) -> bool) -> bool {
        self.has(&|statement| {
            let value = match &statement.action {
                Action::Assign(Assignment { formula, .. }) => Some(formula),
                Action::Let(_, formula) | Action::Draw(formula) => Some(formula),
                _ => None,
            };
            value.into_iter().chain(&statement.condition).any(test)
        })
    }

    /// As [`Formula::mentions`].
    pub fn mentions(&self, index: usize) -> bool {
        let is_by_it =
            |one: &Self| matches!(&one.action, Action::Assign(it) if it.slot.by == Some(index));
        self.asks(&|formula| formula.mentions(index)) || self.has(&is_by_it)
    }
}

impl Move {
    /// Whether it gains PP and lists no damage, so that [`Refill`](crate::Refill) governs it.
    pub fn is_refill(&self) -> bool {
        let is_none = |node: &Node| {
            matches!(node, Node::Constant(_) | Node::Fixed(_)) && node.bounds(&[], &[]).high < 1.0
        };
        self.pp > 0 && self.damage.as_ref().is_none_or(|damage| is_none(&damage.node))
    }

    /// Those whom its Target allows.
    pub fn pool(&self) -> Pool {
        let set = match self.aim.among {
            Among::Foes | Among::Allies => Set::Standing,
            Among::User | Among::Team => Set::Everyone,
            Among::Reserves => Set::InReserve,
            Among::Fallen => Set::Fallen,
        };
        Pool(self.reach, set)
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.on_hit.iter().chain(&self.on_miss).chain(&self.effect)
    }

    /// The formulas of its strikes, other than the statements.
    pub fn amounts(&self) -> impl Iterator<Item = &Formula> {
        [&self.hits, &self.roll, &self.accuracy].into_iter().chain(&self.damage).chain(&self.heal)
    }

    /// As [`Formula::mentions`], for all that runs once it has been picked.
    pub fn mentions(&self, index: usize) -> bool {
        let when = self.aim.is_per_hit.then_some(&self.when);
        self.amounts().chain(when).any(|formula| formula.mentions(index))
            || self.statements().any(|statement| statement.mentions(index))
    }
}

impl Trigger {
    /// As [`Formula::mentions`].
    pub fn mentions(&self, index: usize) -> bool {
        self.when.mentions(index) || self.script.iter().any(|statement| statement.mentions(index))
    }
}

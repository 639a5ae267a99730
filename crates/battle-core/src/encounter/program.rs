//! A fight compiled from a book: numbered registers, and formulas over them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use battle_formula::{Binary, Node, Site, Tables};

use crate::entry::Entry;
use crate::{Pair, Refill, Side};

/// The most fighters in a fight, so that a set of them is one word.
pub const MAX_FIGHTERS: usize = 64;

/// The most strikes that a move makes on one target.
pub const MAX_HITS: i64 = 100;

/// The registers that every fight has. Each fighter's HP follows, and then its other registers.
pub mod register {
    use crate::Side;

    pub const ROUND: usize = 0;
    /// The index of the fighter whose turn it is.
    pub const ACTOR: usize = 1;
    pub const TARGET: usize = 2;
    /// The first enemy who stood when the move or the triggers began.
    pub const FOE: usize = 3;
    pub const INCOMING: usize = 4;
    /// What this strike dealt, and what the whole move has.
    pub const DEALT: usize = 5;
    pub const ALL_DEALT: usize = 6;

    /// How many stand on a side.
    pub const fn standing(side: Side) -> usize {
        7 + side as usize
    }

    pub const fn hp(fighter: usize) -> usize {
        9 + fighter
    }
}

/// The local that holds a strike's Roll. Those named by `let` follow it.
pub const ROLL: usize = 0;

/// A set of fighters, by their indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Group(pub u64);

impl Group {
    pub fn one(fighter: usize) -> Self {
        Self(1 << fighter)
    }

    pub fn has(self, fighter: usize) -> bool {
        self.0 >> fighter & 1 == 1
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn first(self) -> Option<usize> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as usize)
    }

    /// Removes the first in table order, and returns it.
    pub fn take_first(&mut self) -> Option<usize> {
        self.first().inspect(|_| self.0 &= self.0 - 1)
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> + Clone {
        std::iter::from_fn(move || self.take_first())
    }
}

impl FromIterator<usize> for Group {
    fn from_iter<I: IntoIterator<Item = usize>>(fighters: I) -> Self {
        Self(fighters.into_iter().fold(0, |set, fighter| set | 1 << fighter))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FightRules {
    pub is_simultaneous: bool,
    pub rolls_each_round: bool,
    pub rounds: Option<i64>,
}

/// Who goes before all the others, whatever Initiative says.
#[derive(Clone, Debug)]
pub enum Lead {
    These(Group),
    /// The first side if this holds, and else the second.
    Toss(Formula),
}

#[derive(Debug)]
pub struct Program {
    pub fighters: Vec<Combatant>,
    pub sides: Pair<Team>,
    /// The copies of each Fighters row, who share a roll of Initiative.
    pub rows: Vec<Range<usize>>,
    pub rules: FightRules,
    pub refill: Refill,
    pub lead: Lead,
    pub registers: Vec<Register>,
    /// The level from which FirstUsage holds nothing back.
    pub late_level: u32,
    /// For a fight that is taken up in its middle, those of whom the first in the order is to pick.
    pub resumes_with: Group,
    /// False if nothing needs [`register::FOE`], which is then left at 0.
    pub needs_foe: bool,
    /// The cells that a [`Site`] refers to.
    pub sources: Vec<Arc<Entry>>,
    /// Each text, by its number. The first is empty.
    pub texts: Vec<String>,
    /// Where its formulas may read grids.
    pub lookups: BTreeSet<Lookup>,
}

/// A grid's key, with the index of a row and of a column. `None` is any.
pub type Lookup = (String, [Option<usize>; 2]);

#[derive(Debug)]
pub struct Team {
    pub name: String,
    pub members: Group,
}

#[derive(Clone, Debug)]
pub struct Register {
    pub start: i64,
    pub min: i64,
    pub max: Option<i64>,
    /// What results call it, if they show it.
    pub label: Option<String>,
}

#[derive(Debug)]
pub struct Combatant {
    pub name: String,
    pub side: Side,
    /// With none, fighters act in table order.
    pub initiative: Option<Formula>,
    pub moves: Vec<Move>,
    /// By [`Moment`].
    pub triggers: [Vec<Trigger>; 3],
    /// All its registers but HP.
    pub registers: Range<usize>,
    pub pp: Pp,
    pub last_move: Option<usize>,
    pub choice: Option<usize>,
}

/// A fighter's PP.
#[derive(Clone, Copy, Debug)]
pub enum Pp {
    Fixed(i64),
    In(usize),
}

/// A compiled cell, or part of one.
#[derive(Clone, Debug)]
pub struct Formula {
    pub node: Node,
    pub site: Site,
    pub rolls: bool,
    /// How many parts it has, as a measure of the work of one evaluation.
    pub size: u64,
    /// For simulation, its chances against each target.
    pub tables: Tables,
}

impl Formula {
    pub fn new(node: Node, site: Site) -> Self {
        let size = std::cell::Cell::new(0);
        node.contains(&|_| size.replace(size.get() + 1) == u64::MAX);
        Self { rolls: node.rolls(), size: size.get(), node, site, tables: Tables::default() }
    }

    pub fn reads(&self, test: impl Fn(&Node) -> bool) -> bool {
        self.node.contains(&test)
    }
}

/// When a trigger runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    End,
    Hit,
}

#[derive(Debug)]
pub struct Trigger {
    pub when: Formula,
    /// The register of its uses left.
    pub uses: Option<usize>,
    pub script: Script,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Aim {
    pub among: Among,
    pub select: Select,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Among {
    #[default]
    Foes,
    Allies,
    User,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Select {
    #[default]
    Any,
    Weakest,
    Strongest,
    First,
    All,
}

/// The parts of a move's damage, for telling a crit from a high roll. Solvers need only the whole.
#[derive(Debug)]
pub struct Crit {
    pub happens: Formula,
    /// The damage without a crit, and with one.
    pub damages: [Formula; 2],
}

#[derive(Debug)]
pub struct Move {
    pub name: String,
    /// The number of its name as a text.
    pub text: u32,
    /// Only `then` can reach it.
    pub is_sequel: bool,
    pub when: Formula,
    /// The register of its uses left.
    pub uses: Option<usize>,
    /// The register of the turns that it must yet wait, this one included, and its Cooldown.
    pub cooldown: Option<(usize, i64)>,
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
    /// With the crit, rounded down, and 0 at the least.
    pub damage: Option<Formula>,
    pub crit: Option<Box<Crit>>,
    pub heal: Option<Formula>,
    pub on_hit: Script,
    pub on_miss: Script,
    pub effect: Script,
    pub keeps: Keeps,
}

/// What a move must remember because a later cell reads it. All else is forgotten at once, so that
/// outcomes that differ only there are one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keeps {
    pub roll_for_damage: bool,
    pub roll_after_damage: bool,
    pub dealt: bool,
    pub all_dealt: bool,
    /// All its targets, and not just the first.
    pub targets: bool,
}

pub type Script = Vec<Instruction>;

/// A statement, or its condition: a formula, and what is done with its value.
#[derive(Debug)]
pub struct Instruction {
    pub formula: Formula,
    pub action: Action,
}

#[derive(Debug)]
pub enum Action {
    /// Skips the next instruction unless the value is true.
    Guard,
    /// Changes the register whose index the node comes to, by the operator if there is one.
    Assign(Node, Option<Binary>),
    Let(usize),
    /// Goes back so many instructions for the move's next target, or else on with its first.
    NextTarget(u32),
    /// Sets what follows, if the value is true.
    Follow(Follow),
}

/// What the last `again`, `then` or `skip` asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Follow {
    #[default]
    Nothing,
    Again,
    Then(u32),
    Skip,
}

impl Instruction {
    /// Each register that it may change.
    pub fn written(&self) -> Vec<usize> {
        let Action::Assign(slot, _) = &self.action else { return Vec::new() };
        let variants =
            if let Node::Switch(_, all) = slot { &all[..] } else { std::slice::from_ref(slot) };
        variants.iter().filter_map(|node| node.number()?.to_i64()?.try_into().ok()).collect()
    }
}

impl Move {
    /// Whether it gains PP and lists no damage, so that [`Refill`] governs it.
    pub fn is_refill(&self) -> bool {
        let is_none = |node: &Node| {
            matches!(node, Node::Constant(_) | Node::Fixed(_)) && node.bounds(&[], &[]).high < 1.0
        };
        self.pp > 0 && self.damage.as_ref().is_none_or(|damage| is_none(&damage.node))
    }

    pub fn scripts(&self) -> [&Script; 3] {
        [&self.on_hit, &self.on_miss, &self.effect]
    }

    /// The formulas in its cells other than When and the statements.
    pub fn amounts(&self) -> impl Iterator<Item = &Formula> {
        let always = [&self.weight, &self.prefer, &self.hits, &self.roll, &self.accuracy];
        always.into_iter().chain(&self.damage).chain(&self.heal)
    }
}

impl Combatant {
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        let triggered = self.triggers.iter().flatten().map(|trigger| &trigger.script);
        self.moves.iter().flat_map(Move::scripts).chain(triggered).flatten()
    }

    /// Each of its formulas, with whether all that matters is if it is true.
    pub fn formulas(&self) -> impl Iterator<Item = (&Formula, bool)> {
        let triggers = self.triggers.iter().flatten().map(|trigger| &trigger.when);
        let whens = self.moves.iter().map(|one| &one.when).chain(triggers);
        let amounts = self.moves.iter().flat_map(Move::amounts).chain(&self.initiative);
        let is_test = |action: &Action| matches!(action, Action::Guard | Action::Follow(_));
        (whens.map(|when| (when, true)).chain(amounts.map(|amount| (amount, false))))
            .chain(self.instructions().map(move |one| (&one.formula, is_test(&one.action))))
    }
}

impl Program {
    /// The fighter whose HP is in this register, if it is one of those.
    #[inline]
    pub fn fighter_of_hp(&self, index: usize) -> Option<usize> {
        index.checked_sub(register::hp(0)).filter(|&fighter| fighter < self.fighters.len())
    }

    /// Whether some formula or statement goes by the fighter whose index is in a register.
    pub fn switches_on(&self, index: usize) -> bool {
        let is_switch = |node: &Node| matches!(node, Node::Switch(by, _) if *by == index);
        let is_slot = |action: &Action| matches!(action, Action::Assign(to, _) if is_switch(to));
        self.fighters.iter().any(|fighter| {
            fighter.formulas().any(|(formula, _)| formula.reads(is_switch))
                || fighter.instructions().any(|one| is_slot(&one.action))
        })
    }

    /// Whether some formula reads a register.
    pub fn reads(&self, index: usize) -> bool {
        let mut formulas = self.fighters.iter().flat_map(Combatant::formulas);
        formulas.any(|(formula, _)| formula.reads(|node| *node == Node::Register(index)))
    }
}

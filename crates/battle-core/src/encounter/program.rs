//! A fight compiled from a book: numbered registers, and each fighter's formulas over them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::group::Group;
use battle_formula::{Bounds, Value};

use super::formula::Formula;
use super::live::Liveness;
use super::moves::{Action, Move, Statement, Trigger};
use super::op::Code;
use super::register;
use crate::entry::Entry;
use crate::{Pair, Refill, Side};

/// What a fighter's `follow` register holds after `again`, after `skip`, and after `then` with its
/// first move.
pub mod follow {
    pub const AGAIN: i64 = 1;
    pub const SKIP: i64 = 2;
    pub const THEN: i64 = 3;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FightRules {
    pub is_simultaneous: bool,
    pub is_timed: bool,
    pub rolls_each_round: bool,
    pub defers_casualties: bool,
    pub rounds: Option<i64>,
}

/// Who goes before all the others, whatever Initiative says.
#[derive(Clone, Debug)]
pub enum Lead {
    These(Group),
    Toss,
}

/// How a fight is taken up in its middle.
#[derive(Clone, Copy, Debug)]
pub struct Resumption {
    /// Of these, the first who would have a turn is to pick.
    pub turn: Option<Group>,
    /// Those whose `wait` is given.
    pub waiting: Group,
}

#[derive(Debug)]
pub struct Program {
    pub fighters: Vec<Combatant>,
    pub sides: Pair<Team>,
    /// The copies of each Fighters row, who share a roll of Initiative.
    pub rows: Vec<Group>,
    pub rules: FightRules,
    pub refill: Refill,
    pub lead: Lead,
    pub registers: Vec<Register>,
    pub resumption: Option<Resumption>,
    /// Those whose HP, and those whose other stats, a formula may read once they have fallen.
    pub watched: Group,
    pub lingering: Group,
    /// The cells that a [`Site`](battle_formula::Site) refers to.
    pub sources: Vec<Arc<Entry>>,
    /// Each text, by its number. The first is empty.
    pub texts: Vec<String>,
    /// Where its formulas may read grids.
    pub lookups: BTreeSet<Lookup>,
    /// The encounters of a run, or none for a single fight.
    pub legs: Vec<Leg>,
    pub scoring: Scoring,
    /// The row and the move that each account of the breakdown is for.
    pub accounts: Vec<[String; 2]>,
    /// The rules, written out for these fighters. What follows is worked out from it when needed.
    pub code: Code,
    pub liveness: OnceLock<Liveness>,
}

/// One encounter of a run.
#[derive(Clone, Debug)]
pub struct Leg {
    pub name: String,
    /// Its list of foes, with their numbers.
    pub foes: String,
    /// The first side, and those of the second who take part.
    pub present: Group,
}

/// What is worked out when the fight ends.
#[derive(Debug, Default)]
pub struct Scoring {
    pub measures: Vec<(String, Formula)>,
    /// What best play is after, as it was given and as it is worked out.
    pub goal: Option<(String, Formula)>,
    /// Its one measure stands in for the chance to win.
    pub is_by_measure: bool,
    /// One of them may tell a row's copies apart.
    pub singles_out: bool,
    /// The registers that an ending must keep, ascending.
    pub kept: Vec<usize>,
}

impl Scoring {
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.measures.iter().chain(&self.goal).map(|(_, formula)| formula)
    }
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
    /// Its start as the book has it, which a fight that is taken up in its middle may not share.
    pub fresh: i64,
    pub min: i64,
    pub max: Option<i64>,
    pub holds: Holds,
    /// What results call it, if they show it.
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Number,
    Text,
    /// Uses, a cooldown or cards, for which formulas have no name.
    Counter,
    /// These two decide whether a fighter stands.
    Hp(usize),
    InReserve(usize),
}

#[derive(Debug)]
pub struct Combatant {
    pub name: String,
    /// The name of its row in formulas, and in results.
    pub row_name: String,
    pub billed_as: String,
    pub side: Side,
    /// With none, fighters act in table order.
    pub initiative: Option<Formula>,
    pub delay: Option<Formula>,
    pub moves: Vec<Move>,
    pub triggers: Vec<Trigger>,
    /// All its registers but HP.
    pub registers: Range<usize>,
    pub pp: Pp,
    pub own: OwnRegisters,
}

/// The registers that the rules keep for a fighter, each only if something needs it.
#[derive(Clone, Copy, Debug, Default)]
pub struct OwnRegisters {
    pub last_move: Option<usize>,
    pub choice: Option<usize>,
    pub in_reserve: Option<usize>,
    pub wait: Option<usize>,
    pub times_fallen: Option<usize>,
    /// What the last `again`, `then` or `skip` asked for.
    pub follow: Option<usize>,
    /// 1 during its turn, for cooldowns.
    pub in_turn: Option<usize>,
}

/// A fighter's PP.
#[derive(Clone, Copy, Debug)]
pub enum Pp {
    Fixed(i64),
    In(usize),
}

impl Combatant {
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        let triggered = self.triggers.iter().flat_map(|trigger| &trigger.script);
        self.moves.iter().flat_map(Move::statements).chain(triggered)
    }
}

impl Program {
    pub fn everyone(&self) -> Group {
        self.sides[Side::A].members | self.sides[Side::B].members
    }

    /// Those who take part in every encounter.
    pub fn ever_present(&self) -> Group {
        self.legs.iter().fold(self.everyone(), |all, leg| all & leg.present)
    }

    /// What each register keeps within, whatever happens.
    pub fn bounds(&self) -> Vec<Bounds> {
        let each = self.registers.iter().map(|register| {
            let high = register.max.map_or(f64::INFINITY, |max| Bounds::whole(max).high);
            Bounds { high, ..Bounds::whole(register.min) }.or(Bounds::whole(register.start))
        });
        let mut all: Vec<_> = each.collect();
        all[register::ROUND].low =
            if self.legs.is_empty() { self.registers[register::ROUND].start as f64 } else { 1.0 };
        for side in Side::BOTH {
            all[register::standing(side)].high = self.sides[side].members.len() as f64;
        }
        (self.everyone() - self.ever_present())
            .iter()
            .for_each(|absent| all[register::hp(absent)].low = 0.0);
        all
    }

    /// The text that a register's value stands for. A copy's name is told as its row's.
    pub fn text(&self, value: i64) -> &str {
        let Value::Text(text) = Value::Text(value as u32).original() else { return "" };
        self.texts.get(text as usize).map_or("", String::as_str)
    }

    /// Whether `test` holds for any statement.
    pub fn has_statement(&self, test: impl Fn(&Action) -> bool) -> bool {
        let mut statements = self.fighters.iter().flat_map(Combatant::statements);
        statements.any(|statement| statement.has(&|one| test(&one.action)))
    }

    pub fn triggers(&self) -> impl Iterator<Item = &Trigger> {
        self.fighters.iter().flat_map(|fighter| &fighter.triggers)
    }

    pub fn moves(&self) -> impl Iterator<Item = &Move> {
        self.fighters.iter().flat_map(|fighter| &fighter.moves)
    }
}

//! A fight from a book, ready to be played.

mod accounts;
mod axes;
mod chronicle;
mod contest;
mod dense;
mod duels;
mod explorer;
mod folding;
mod forecast;
pub(crate) mod formula;
mod gambit;
pub(crate) mod group;
mod hindrance;
mod hoards;
mod initiative;
mod live;
pub(crate) mod moves;
pub(crate) mod op;
mod opening;
mod path;
pub(crate) mod position;
pub(crate) mod program;
mod readings;
pub(crate) mod register;
mod rules;
mod scoring;
mod script;
mod simulate;
mod sprawl;
mod step;
pub(crate) mod summary;
mod targets;
mod telling;
mod tree;
mod twins;
pub(crate) mod usage;
pub(crate) mod words;

use std::sync::Arc;

use battle_table::Diagnostic;

pub use self::accounts::{Account, Breakdown};
pub use self::dense::{Dense, Setup, Trouble};
pub use self::duels::Duels;
use self::folding::Folding;
pub use self::forecast::Forecast;
pub use self::gambit::{Gambit, MAX_OUTCOMES, SAMPLED_OUTCOMES, Turnout};
pub use self::hindrance::Hindrance;
pub use self::position::Position;
use self::program::{Holds, Program};
pub use self::simulate::{Coach, Offer, Playthrough, Reading, Senses, Sequel, Squad, Turn};
pub use self::telling::{Line, Telling};
pub use self::tree::{Deed, Transition};
use crate::fighter::find_name;
use crate::{Battle, Error, Pair, Side};

/// Two sides and all their moves, compiled from a [`Book`](crate::Book). Cloning one is cheap.
///
/// Fighters go by their index: table order, with the copies of a row together.
#[derive(Clone, Debug)]
pub struct Encounter(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    program: Arc<Program>,
    /// The program as flat code, in each form that has been simulated.
    sprint: Arc<simulate::Sprints>,
    start: Position,
    folding: Folding,
    duel: Option<Battle>,
    warnings: Vec<Diagnostic>,
    notes: Vec<String>,
}

/// A number or a text that can change in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stat<'a> {
    /// Whose it is.
    pub fighter: usize,
    /// `HP`, `PP`, a column's heading, or the likes of `Potion uses` and `Breath cooldown`.
    pub name: &'a str,
    /// Its value, or a number that stands for its text.
    pub value: i64,
    /// Its text, if that is what it holds.
    pub text: Option<&'a str>,
}

/// What a [`Stat`] stands for in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StatKind {
    /// HP, PP, or a column of the book's own.
    Plain,
    /// What is left of a move's Uses.
    Uses,
    /// A move's cards in the hand.
    Hand,
    /// The same in the deck.
    Deck,
    /// The same in the discard pile.
    Discard,
    /// Whether its fighter is in reserve.
    Reserve,
    /// The ticks until its fighter's timed turn.
    Wait,
}

impl Encounter {
    pub(crate) fn new(
        program: Program,
        start: Position,
        duel: Option<Battle>,
        warnings: Vec<Diagnostic>,
    ) -> Self {
        Self(Arc::new(Inner {
            folding: Folding::new(&program, &start),
            program: Arc::new(program),
            sprint: Arc::default(),
            start,
            duel,
            warnings,
            notes: Vec::new(),
        }))
    }

    pub(crate) fn with_notes(mut self, notes: Vec<String>) -> Self {
        Arc::get_mut(&mut self.0).into_iter().for_each(|inner| inner.notes.clone_from(&notes));
        self
    }

    /// As [`Book::untranslated`](crate::Book::untranslated).
    pub fn untranslated(&self) -> &[String] {
        &self.0.notes
    }

    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }

    /// The same fight as a plain duel, if its book says no more than attack files could. Its tree
    /// then has a child for each damage.
    pub fn as_duel(&self) -> Option<&Battle> {
        self.0.duel.as_ref()
    }

    /// What was read but may not be what the author meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The sides' names, in listed order.
    pub fn side_names(&self) -> Pair<&str> {
        self.program().sides.each_ref().map(|side| side.name.as_str())
    }

    /// Each fighter's name and side.
    pub fn fighters(&self) -> impl ExactSizeIterator<Item = (&str, Side)> + Clone {
        self.program().fighters.iter().map(|fighter| (fighter.name.as_str(), fighter.side))
    }

    /// Each text that a stat may hold.
    pub fn texts(&self) -> &[String] {
        &self.program().texts
    }

    /// The side with this name, or else that of the fighter with it, in any letter case.
    pub fn find_side(&self, name: &str) -> Result<Side, Error> {
        let sides = self.side_names();
        let others = self.fighters().filter(|(name, _)| !sides.contains(name));
        let all: Vec<_> = sides.into_iter().zip(Side::BOTH).chain(others).collect();
        let on_a_side = find_name("side", name, sides.into_iter());
        let found =
            on_a_side.or_else(|_| find_name("side or fighter", name, all.iter().map(|one| one.0)));
        // A side that was picked by a list is named without its numbers.
        let items = name
            .split('+')
            .map(|item| item.trim().trim_start_matches(|c: char| c.is_ascii_digit()));
        let as_list = |unknown| {
            find_name("side", &items.collect::<String>(), sides.into_iter()).or(Err(unknown))
        };
        Ok(all[found.or_else(as_list)?].1)
    }

    /// Whether both sides pick at once.
    pub fn is_simultaneous(&self) -> bool {
        self.program().rules.is_simultaneous
    }

    /// The position before anything has happened, initiative included.
    pub fn opening(&self) -> &Position {
        &self.0.start
    }

    /// About the memory that a position takes in a table.
    pub fn position_bytes(&self) -> u64 {
        self.0.start.bytes() + battle_solve::cost::ENTRY_BYTES
    }

    /// The round in which it starts.
    pub fn first_round(&self) -> u32 {
        self.0.start.registers[register::ROUND] as u32
    }

    /// A fighter's HP.
    pub fn hp(&self, position: &Position, fighter: usize) -> u32 {
        position.registers[register::hp(fighter)] as u32
    }

    /// The most HP that a fighter can have.
    pub fn max_hp(&self, fighter: usize) -> u32 {
        self.program().registers[register::hp(fighter)].max.unwrap_or(0) as u32
    }

    /// A fighter's PP, whether or not it can change.
    pub fn pp(&self, position: &Position, fighter: usize) -> i64 {
        match self.program().fighters[fighter].pp {
            program::Pp::Fixed(pp) => pp,
            program::Pp::In(index) => position.registers[index],
        }
    }

    /// Every number that can change, fighter by fighter and HP first. They are the same ones in
    /// every position.
    pub fn stats<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Stat<'a>> {
        self.shown().map(|(fighter, index, name)| Stat {
            fighter,
            name,
            value: position.registers[index],
            text: (self.program().registers[index].holds == Holds::Text)
                .then(|| self.program().text(position.registers[index])),
        })
    }

    /// The kind of each of the [stats](Self::stats).
    pub fn stat_kinds(&self) -> impl Iterator<Item = StatKind> {
        self.shown().map(|(fighter, index, _)| {
            let fighter = &self.program().fighters[fighter];
            let uses = fighter
                .moves
                .iter()
                .map(|one| one.uses)
                .chain(fighter.triggers.iter().map(|one| one.uses));
            let piles = fighter.moves.iter().filter_map(|one| one.cards).flat_map(|piles| {
                [
                    (piles.hand, StatKind::Hand),
                    (piles.deck, StatKind::Deck),
                    (piles.discard, StatKind::Discard),
                ]
            });
            let mut known = (uses.flatten().map(|index| (index, StatKind::Uses)).chain(piles))
                .chain(fighter.own.in_reserve.map(|index| (index, StatKind::Reserve)))
                .chain(fighter.own.wait.map(|index| (index, StatKind::Wait)));
            known.find(|&(other, _)| other == index).map_or(StatKind::Plain, |(_, kind)| kind)
        })
    }

    /// The fighter, the register and the name of each of the [stats](Self::stats).
    fn shown(&self) -> impl Iterator<Item = (usize, usize, &str)> {
        let Program { fighters, registers, .. } = self.program();
        fighters.iter().enumerate().flat_map(move |(at, fighter)| {
            let own = [register::hp(at)].into_iter().chain(fighter.registers.clone());
            own.filter_map(move |index| Some((at, index, registers[index].label.as_deref()?)))
        })
    }

    /// All who are to pick, in table order.
    pub fn pickers(&self, position: &Position) -> impl Iterator<Item = usize> {
        self.program().seats(position).map(|seat| seat.fighter)
    }

    /// Who is to pick, unless the fight is over or both sides pick at once.
    pub fn actor(&self, position: &Position) -> Option<usize> {
        let seat = self.program().seats(position).next().filter(|seat| !seat.is_secret);
        seat.filter(|_| position.stage == position::Stage::Pick).map(|seat| seat.fighter)
    }

    /// The order in which those who stand act, as far as it is known.
    pub fn order<'a>(&self, position: &'a Position) -> impl Iterator<Item = usize> + use<'a> {
        position
            .order
            .iter()
            .map(|&fighter| fighter.into())
            .filter(|&it| position.has(op::Set::Able, it))
    }

    /// For each side, false if it provably can never fall.
    pub fn may_fall(&self) -> Pair<bool> {
        summary::may_fall(self.program(), &self.0.start, &[])
    }
}

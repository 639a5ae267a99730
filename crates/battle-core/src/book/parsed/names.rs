//! The names that a book's formulas may use, and the cells that hold a stat or a move's value.

use std::sync::Arc;

use battle_formula::{Expr, Kind, Mistake, Name, did_you_mean, is_function};
use indexmap::IndexMap;

use super::placed::Placed;
use super::spelling::{self, Written};
use crate::book::draft::Grids;
use crate::entry::Entry;

/// The names that are no stat, by key and as they are written.
pub const BUILT_IN: [(&str, &str); 9] = [
    ("name", "name"),
    ("lastmove", "last_move"),
    ("allies", "allies"),
    ("foes", "foes"),
    ("round", "round"),
    ("roll", "roll"),
    ("dealt", "dealt"),
    ("incoming", "incoming"),
    ("choice", "choice"),
];

pub fn is_built_in(key: &str) -> bool {
    BUILT_IN.iter().any(|(known, _)| *known == key)
}

pub fn is_built_in_text(key: &str) -> bool {
    ["name", "lastmove", "choice"].contains(&key)
}

/// What a stat or a move's value holds.
#[derive(Clone, Debug)]
pub enum Held {
    Formula(Written),
    /// A word or phrase. Outside a column of text, it has the reason why it is no formula.
    Text(Arc<Entry>, String, Option<Mistake>),
    /// A mistake, which matters only in a fight that has this row.
    Mistaken(Arc<Entry>, Mistake),
}

impl Held {
    pub fn entry(&self) -> &Arc<Entry> {
        match self {
            Self::Formula(Written { entry, .. })
            | Self::Text(entry, ..)
            | Self::Mistaken(entry, _) => entry,
        }
    }

    pub fn formula(&self) -> Option<Placed<'_>> {
        if let Self::Formula(written) = self { Some(written.placed()) } else { None }
    }

    /// Whether it would be text in a column of text: it has no quote, call, owner or bracket first.
    pub fn could_be_phrase(&self) -> bool {
        let is_formula = |part: &Expr| match &part.kind {
            Kind::Name(name) => name.owner.is_some(),
            kind => matches!(kind, Kind::Text(_) | Kind::Call(..)),
        };
        let is_marked = self.entry().text.starts_with(['=', '(']);
        match self {
            Self::Text(..) => true,
            Self::Formula(written) => !is_marked && !written.expr.has(is_formula),
            Self::Mistaken(entry, _) => {
                spelling::check(entry).is_ok() && !is_marked && !entry.text.contains('"')
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Stat {
    /// Its heading, or else its name where it is first assigned.
    pub label: String,
    pub is_assigned: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// By key, starting with HP and PP.
    pub stats: IndexMap<String, Stat>,
    /// The headings of the values that moves hold, by key.
    pub values: IndexMap<String, String>,
    /// The book's fighters and sides, by key.
    pub parties: Arc<IndexMap<String, Party>>,
    /// Whether Moves has a column Cards.
    pub has_cards: bool,
}

/// A row of Fighters, or a side.
#[derive(Debug)]
pub struct Party {
    pub label: String,
    /// The [keys](battle_formula::text_key) of the rows that it is.
    pub rows: Vec<String>,
    pub is_side: bool,
}

/// The stats that the rules give a meaning to, by key.
pub const IN_RESERVE: &str = "inreserve";
pub const WAIT: &str = "wait";
pub const TIMES_FALLEN: &str = "timesfallen";
pub const HAND: &str = "hand";

impl Names {
    /// The stat that `max_x` (true) or `min_x` (false) is a bound on.
    pub fn bound<'k>(&self, key: &'k str) -> Option<(bool, &'k str)> {
        let (prefix, stat) = key.split_at_checked(3)?;
        (matches!(prefix, "max" | "min") && self.stats.contains_key(stat))
            .then_some((prefix == "max", stat))
    }

    pub fn is_stat_or_bound(&self, key: &str) -> bool {
        self.stats.contains_key(key) || self.bound(key).is_some()
    }

    /// Whether this is a number that the rules count, and no stat has the name.
    pub fn is_counted(&self, key: &str) -> bool {
        [TIMES_FALLEN, HAND].contains(&key) && !self.stats.contains_key(key)
    }

    /// Whether any fighter has something by this name.
    pub fn is_of_fighters(&self, key: &str) -> bool {
        self.is_stat_or_bound(key) || is_built_in(key) || self.is_counted(key)
    }

    fn knows(&self, name: &Name) -> bool {
        match name.owner.as_deref() {
            // With no cards in a book, a cell that says Hand is only a word.
            None if name.key == HAND && !self.has_cards => self.stats.contains_key(HAND),
            None => self.is_of_fighters(&name.key),
            Some("foe" | "target" | "move") => true,
            Some(owner) => {
                (owner == "it" || self.parties.contains_key(owner))
                    && self.is_of_fighters(&name.key)
            }
        }
    }

    /// The mistake of using a name that means nothing. `locals` are the names given by `let`.
    pub fn unknown(&self, name: &Name, locals: &[String]) -> Mistake {
        /// Comparing takes a while, and a book this large has no one typo to find.
        const MOST_COMPARED: usize = 200;
        let spelt = |label: &String| label.to_lowercase().replace(' ', "_");
        let (kind, known): (_, Vec<_>) = if name.owner.as_deref() == Some("move") {
            ("column of Moves", self.values.values().take(MOST_COMPARED).map(spelt).collect())
        } else {
            let stats = self.stats.values().take(MOST_COMPARED).map(|stat| spelt(&stat.label));
            let others = BUILT_IN
                .iter()
                .map(|name| name.1)
                .chain(["max_hp", "times_fallen"])
                .map(str::to_owned);
            ("stat", locals.iter().cloned().chain(stats).chain(others).collect())
        };
        let cure = match (did_you_mean(&name.typed, known), &name.owner) {
            (Some(nearest), None) => format!("{nearest} Text goes in double quotes"),
            (nearest, _) => nearest.unwrap_or_else(|| "add a column of your own for it".into()),
        };
        Mistake::new(&name.span, format!("there is no {kind} called \"{}\"", name.typed), cure)
    }

    /// Reads a cell that may hold a number, a formula or text.
    pub fn held(&self, entry: &Arc<Entry>, grids: &Grids) -> Held {
        let text = |why| Held::Text(entry.clone(), entry.words(), Some(why));
        let parsed = match spelling::whole_cell(entry) {
            Ok(found) => found.map_or_else(|| spelling::parse_text(entry), Ok),
            Err(mistake) => return Held::Mistaken(entry.clone(), mistake),
        };
        match parsed {
            Ok(expr) => match self.names_nothing(&expr, grids) {
                Some(why) => text(why),
                None => Held::Formula(Written { expr, entry: entry.clone() }),
            },
            Err(mistake) if is_meant_as_formula(&entry.text) => {
                Held::Mistaken(entry.clone(), mistake)
            }
            Err(mistake) => text(mistake),
        }
    }

    /// Why a formula is only a phrase, such as `Half-Orc`: it has names, and none means anything.
    pub fn names_nothing(&self, expr: &Expr, grids: &Grids) -> Option<Mistake> {
        let (mut means_something, mut unknown) = (false, None);
        expr.visit(&mut |part| match &part.kind {
            Kind::Dice { .. } => means_something = true,
            Kind::Name(name) if !self.knows(name) => unknown = unknown.or(Some(name)),
            Kind::Name(_) => means_something = true,
            Kind::Call(name, _) => {
                means_something |= is_function(name) || grids.find(&name.key).is_some();
            }
            _ => {}
        });
        unknown.filter(|_| !means_something).map(|name| self.unknown(name, &[]))
    }
}

/// No phrase starts with a sign, or with a digit or a function and then goes on to do arithmetic.
fn is_meant_as_formula(text: &str) -> bool {
    let is_call = text
        .split_once('(')
        .is_some_and(|(before, _)| !before.is_empty() && before.chars().all(char::is_alphabetic));
    text.starts_with(['=', '('])
        || is_call
        || (text.starts_with(|c: char| c.is_ascii_digit())
            && text.contains(['+', '*', '<', '>', '=']))
}

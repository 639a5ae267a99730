//! Turns a bestiary in the JSON of the 5e-database project into the sheets of a book.
//!
//! ```
//! let bestiary = battle_import::import(
//!     r#"[{"name": "Mud Newt", "hit_points": 4, "armor_class": [{"value": 11}],
//!          "challenge_rating": 0, "strength": 6, "dexterity": 12, "constitution": 10,
//!          "intelligence": 2, "wisdom": 10, "charisma": 4,
//!          "actions": [{"name": "Croak", "desc": "Everyone nearby is deafened."}]}]"#,
//! )?;
//! assert_eq!(bestiary.fighters.rows[0][..5], ["Mud Newt", "4", "11", "0", "d20 + 1"]);
//! assert_eq!(bestiary.summary.cannot_fight, ["Mud Newt"]);
//! # Ok::<(), battle_import::Error>(())
//! ```
//!
//! `source` checks the JSON, `prose` reads what an action does from its text, `rules` settles what
//! each monster does in a fight and what is left out, and `book` writes that as cells.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(concat!($($part),+)).expect("the pattern is a valid literal")
        });
        &*PATTERN
    }};
}

mod book;
mod dice;
mod error;
mod name;
mod prose;
mod rules;
mod source;
mod strike;

pub use book::{Sheet, UNTRANSLATED};
pub use error::Error;

/// The book that a file comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bestiary {
    /// A row for each monster, in the file's order.
    pub fighters: Sheet,
    /// Their moves and triggers.
    pub moves: Sheet,
    /// How much of the file was translated.
    pub summary: Summary,
}

/// What to tell the user about an import.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// How many monsters the book has.
    pub monsters: usize,
    /// How many of them have a move that deals damage.
    pub can_fight: usize,
    /// The names of the others, which only pass.
    pub cannot_fight: Vec<String>,
    /// How many have something in the column [`UNTRANSLATED`].
    pub with_untranslated: usize,
}

/// Translates the text of a file that holds a list of monsters.
pub fn import(json: &str) -> Result<Bestiary, Error> {
    let monsters = source::read(json)?;
    let fighters: Vec<_> = monsters.iter().map(rules::Fighter::of).collect();
    let idle = fighters.iter().filter(|fighter| fighter.choices.is_empty());
    let cannot_fight: Vec<_> = idle.map(|fighter| fighter.monster.name.clone()).collect();
    let summary = Summary {
        monsters: fighters.len(),
        can_fight: fighters.len() - cannot_fight.len(),
        cannot_fight,
        with_untranslated: fighters.iter().filter(|it| !it.untranslated.is_empty()).count(),
    };
    Ok(Bestiary { fighters: book::fighters(&fighters), moves: book::moves(&fighters), summary })
}

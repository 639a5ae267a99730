//! The damage of a hit: a number, a range, dice or a list.

mod roll;
mod spelling;

use std::fmt;
use std::str::FromStr;

use battle_formula::{Expr, Span};

use self::roll::Roll;
pub(crate) use self::spelling::{Misspelling, looks_like_a_date, plain_range};
use crate::{Error, Probability};

/// What a hit deals, which is never below 0.
///
/// It is written `40`, `9-18` (each equally likely), `2d6+3`, `2d20kh1` (the highest of two) or
/// `(84, 85, 85, 87)` (each equally likely), or as a stat block has it: `9 (1d8 + 5) slashing`.
///
/// ```
/// let damage: battle_core::Damage = "2d6+3".parse()?;
/// assert_eq!((damage.least(), damage.most()), (5, 15));
/// # Ok::<(), battle_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    roll: Roll,
    text: String,
}

impl Damage {
    /// The same damage on every hit.
    pub fn fixed(amount: u32) -> Self {
        Self { roll: Roll::Sum(Vec::new(), amount.into()), text: amount.to_string() }
    }

    /// The lowest roll.
    pub fn least(&self) -> u32 {
        self.roll.ends()[0].max(0) as u32
    }

    /// The highest roll.
    pub fn most(&self) -> u32 {
        self.roll.ends()[1].max(0) as u32
    }

    /// Each roll with its chance, ascending.
    pub(crate) fn rolls(&self) -> impl Iterator<Item = (u32, Probability)> {
        self.roll.chances()
    }

    /// The same roll in a book, where all of it is written at `span`.
    pub(crate) fn formula(&self, span: &Span) -> Expr {
        self.roll.formula(span)
    }

    /// Like `from_str`, with an error that a cell can word.
    pub(crate) fn parse(text: &str) -> Result<Self, Misspelling> {
        spelling::read(text).map(|(roll, text)| Self { roll, text })
    }
}

impl FromStr for Damage {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text).map_err(|misspelling| {
            let (problem, cure) = misspelling.words();
            Error::invalid(format!("\"{text}\" {problem}"), cure)
        })
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

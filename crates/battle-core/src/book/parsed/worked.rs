//! A whole number that may be given as a formula over a fighter's starting stats.

use std::ops::RangeInclusive;
use std::sync::Arc;

use battle_formula::{Binary, Expr, Kind, Mistake, Unary};

use super::spelling::{self, Written};
use crate::entry::Entry;

#[derive(Clone, Debug)]
pub enum Whole {
    Fixed(i64),
    Worked(Box<Worked>),
}

#[derive(Clone, Debug)]
pub struct Worked {
    pub written: Written,
    pub range: RangeInclusive<i64>,
    /// What is wrong with it as a number, in case its words turn out to name nothing.
    pub as_number: Mistake,
}

impl Whole {
    pub fn read(entry: &Arc<Entry>, range: RangeInclusive<i64>) -> Result<Self, Mistake> {
        spelling::whole(entry, range.clone()).map(Self::Fixed).or_else(|as_number| {
            match formula(entry) {
                Some(written) => Ok(Self::Worked(Worked { written, range, as_number }.into())),
                None => Err(as_number),
            }
        })
    }
}

/// The cell as a formula, unless it is sooner a mistaken number, such as `12.5`, `2d6` or `45/45`.
pub fn formula(entry: &Arc<Entry>) -> Option<Written> {
    let expr = spelling::formula(entry).ok().filter(|expr| expr.first_roll().is_none())?;
    let is_call = |part: &Expr| matches!(part.kind, Kind::Call(..));
    let is_doubtful = |part: &Expr| match &part.kind {
        Kind::Chain(_, rest) => {
            rest.iter().any(|it| matches!(it.0, Binary::Divide | Binary::Subtract))
        }
        kind => matches!(kind, Kind::Unary(Unary::Percent, _)),
    };
    let is_sum = matches!(expr.kind, Kind::Chain(..)) && !expr.has(is_doubtful);
    (is_sum || expr.has(is_call) || !expr.names().is_empty())
        .then(|| Written { expr, entry: entry.clone() })
}

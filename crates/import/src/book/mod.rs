//! Writes fighters as the cells of a book.

mod fighters;
mod formula;
mod moves;

use std::collections::BTreeSet;

pub use self::fighters::{UNTRANSLATED, fighters};
pub use self::moves::moves;
use crate::rules::Fighter;
use crate::strike::DamageType;

/// A table of text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sheet {
    /// `Fighters` or `Moves`.
    pub name: &'static str,
    /// The heading of each column.
    pub headings: Vec<String>,
    /// Each has a cell for every heading.
    pub rows: Vec<Vec<String>>,
}

/// The types of damage that stop someone's Regeneration. Only these need leave a mark.
fn marking_types(fighters: &[Fighter]) -> BTreeSet<DamageType> {
    let regenerations = fighters.iter().filter_map(|it| it.traits.regeneration.as_ref());
    regenerations.flat_map(|it| &it.stopped_by).copied().collect()
}

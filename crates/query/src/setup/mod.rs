//! Where a fight comes from, and what is changed in it.

mod files;
mod origin;
mod pair;
mod snapshot;
mod source;

use battle_core::Refill;
use serde::{Deserialize, Serialize};

pub use self::origin::Origin;
pub use self::snapshot::Snapshot;
pub use self::source::Source;
pub(crate) use self::source::{Amounts, changed, note_if_shared};

/// A fight, as the command's options of the same names describe it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// Where the fighters come from.
    pub origin: Origin,
    /// `A,B`: two fighters or sides of a roster, or lists of them. With `encounters` it is one.
    pub fighters: Option<String>,
    /// The rows of the Encounters sheet to play in a run, with commas between, or `all`.
    pub encounters: Option<String>,
    /// More measures, each a name and a formula.
    pub measure: Vec<(String, String)>,
    /// The measure or formula that best play is after.
    pub goal: Option<String>,
    /// The measure whose mean stands in for the chance to win.
    pub by: Option<String>,
    /// Each fighter's starting HP.
    pub hp: Option<Vec<u32>>,
    /// Each fighter's starting PP.
    pub pp: Option<Vec<u32>>,
    /// The fighter or side that acts first, or `random`.
    pub first: Option<String>,
    /// When a move that gains PP and deals no damage is usable.
    pub refill: Option<Refill>,
    /// A ceiling on PP.
    pub max_pp: Option<u32>,
    /// Cells by name, and what is typed into them.
    pub set: Vec<(String, String)>,
    /// The position in mid-fight to start from.
    pub at: Vec<(String, String)>,
}

impl Setup {
    /// Whether it says something that attack files cannot.
    fn needs_a_book(&self) -> bool {
        let lists = [&self.set, &self.at, &self.measure];
        lists.iter().any(|list| !list.is_empty())
            || [&self.encounters, &self.goal, &self.by].iter().any(|it| it.is_some())
    }
}

impl From<Origin> for Setup {
    fn from(origin: Origin) -> Self {
        Self { origin, ..Self::default() }
    }
}

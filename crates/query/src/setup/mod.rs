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
    /// `A,B`: two fighters or sides of a roster.
    pub fighters: Option<String>,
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

impl From<Origin> for Setup {
    fn from(origin: Origin) -> Self {
        Self { origin, ..Self::default() }
    }
}

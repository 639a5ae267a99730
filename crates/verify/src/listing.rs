//! The nodes of a layer, in each way that a program may list them.

use battle_core::{Encounter, Error, Limits, Node, Probability, Side, Stat};
use battle_search::{Leaves, layer, merged_layer};
use smallvec::SmallVec;

use crate::unplayed::Miscount;

/// The [stats](Node::stats) of a node.
pub type Values = SmallVec<[i64; 4]>;

/// Which nodes a layer lists.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    LastLevel,
    WithLeaves,
    Merged,
    /// The last level of a duel whose refills are miscounted.
    Miscounted(Miscount),
}

impl Listing {
    /// Shows `visit` each node of a layer in tree order, for as long as it asks for more. Returns
    /// whether it saw them all.
    pub fn layer(
        self,
        (fight, level): (&Encounter, u32),
        limits: &Limits,
        mut visit: impl FnMut(Values, &Probability) -> bool,
    ) -> Result<bool, Error> {
        let mut visit = |node: &Node, chance: &Probability| {
            // The names of copies are printed alike.
            let texts = fight.texts();
            let number = |text: &str| texts.iter().position(|it| it == text).unwrap_or(0) as i64;
            let value = |stat: &Stat<'_>| stat.text.map_or(stat.value, number);
            visit(node.stats(fight).iter().map(value).collect(), chance)
        };
        let nodes = match self {
            Self::LastLevel => layer(fight, level, Leaves::LastLevel, limits)?,
            Self::WithLeaves => layer(fight, level, Leaves::All, limits)?,
            Self::Merged => merged_layer(fight, level, Leaves::LastLevel, limits)?,
            Self::Miscounted(how) => {
                return fight.as_duel().map_or(Ok(false), |it| how.layer(it, level, limits, visit));
            }
        };
        for found in nodes {
            let found = found?;
            if !visit(&found.node, &found.probability) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The name of a duel's first attack that only gains PP.
pub fn refill(fight: &Encounter) -> Option<&str> {
    let battle = fight.as_duel()?;
    let mut attacks = Side::BOTH.iter().flat_map(|&side| battle.fighter(side).attacks());
    Some(attacks.find(|attack| attack.is_refill())?.name())
}

//! The size of each level, worked out without making the tree or the graph.

use battle_solve::cost::{self, bytes_of};
use dashu_int::UBig;

use crate::budget::Budget;
use crate::stamina::Stamina;
use crate::tally::{Landing, Tally};
use crate::{Battle, Error, Pair, Side};

/// The size of one level.
#[derive(Clone, Debug)]
pub struct LevelSize {
    /// Tree nodes on the level.
    pub nodes: UBig,
    /// Distinct states on the level.
    pub vertices: u64,
    /// Graph edges that lead into the level.
    pub edges: u64,
}

/// Counts level after level. What a fighter does never depends on the foe, so a level's nodes are
/// the product of the two fighters' own paths.
pub struct Census<'a> {
    battle: &'a Battle,
    level: u32,
    paths: Pair<Tally<UBig>>,
    last_level: Option<u32>,
}

impl<'a> Census<'a> {
    /// Starts at the root. Given the `last_level` to be counted, it merges amounts of PP that are
    /// all ample until then. That is much faster, but `vertices` and `edges` come out too low.
    pub fn new(battle: &'a Battle, last_level: Option<u32>) -> Self {
        let paths = Side::BOTH.map(|side| Tally::new(battle, side, UBig::ONE));
        Self { battle, level: 0, paths, last_level }
    }

    /// The size of the next level, starting with level 1.
    pub fn next_level(&mut self, budget: &mut Budget) -> Result<LevelSize, Error> {
        let (battle, level) = (self.battle, self.level);
        let side = battle.actor(level);
        let waiting = &self.paths[side.foe()];
        let (waiting_paths, waiting_states) = (waiting.total(), waiting.states());

        let acting = &mut self.paths[side];
        let stamina = Stamina::new(battle, side);
        let ample = self.last_level.map_or(u64::MAX, |last| stamina.ample_pp(level + 1, last));
        let land = |pp: u64| Landing::anywhere(pp.min(ample));
        let branches = acting.advance(battle, level, budget, |_| UBig::ONE, land)?;
        // Halved, as numbers long enough to matter multiply faster than word by word.
        let bytes = bytes_of(&waiting_paths);
        budget.spend(cost::product(bytes, bytes) / 2)?;
        let size = LevelSize {
            nodes: acting.total() * waiting_paths,
            vertices: acting.states().saturating_mul(waiting_states),
            edges: branches.saturating_mul(waiting_states),
        };
        acting.take_knockouts();
        self.level += 1;
        Ok(size)
    }
}

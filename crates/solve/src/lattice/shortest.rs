//! The positions that lie on a shortest way to an ending.

use rustc_hash::FxHashMap;

use super::backward::retrace;
use super::block::Shape;
use super::fill::Load;
use super::model::{Kind, Lattice, Point};
use super::reach::{Reach, Sought};
use super::transient::Propagation;
use crate::{End, Exceeded, Failure, Options, cost};

/// A block whose cells are true for the positions on a shortest path.
type Marks = (Shape, Vec<bool>);

/// The result of [`shortest_paths`].
pub struct ShortestPaths<K> {
    /// The first level on which the game can end that way.
    pub level: u32,
    /// By level and key.
    blocks: FxHashMap<(u32, K), Vec<Marks>>,
}

impl<K: Eq + std::hash::Hash> ShortestPaths<K> {
    /// Whether a choice or an ending on this level is on a shortest path.
    pub fn contains(&self, level: u32, key: K, point: Point) -> bool {
        let blocks = self.blocks.get(&(level, key)).map_or(&[][..], Vec::as_slice);
        blocks.iter().any(|(shape, cells)| shape.index(point).is_some_and(|at| cells[at]))
    }
}

/// The shortest ways to `goal` under scripted play, or `None` if there are provably none.
pub fn shortest_paths<L: Lattice>(
    lattice: &L,
    goal: End,
    options: &Options,
) -> Result<Option<ShortestPaths<L::Key>>, Failure<L::Error>> {
    let mut propagation = Propagation::new(lattice, options, Load::Presence);
    propagation.history = Some(Vec::new());
    let (key, point) = lattice.start();
    propagation.seed(&[(key.clone(), point)])?;
    let (start, mut reach) =
        ((propagation.atlas.keys.number(key), point), Reach::new(Sought::Ending(goal)));
    let mut is_found = false;
    for turn in 1_u64.. {
        let ended = propagation.advance(0.0)?;
        is_found |=
            ended.iter().any(|block| propagation.atlas.keys.kind(block.key) == Kind::End(goal));
        if is_found && propagation.is_between_levels() {
            break;
        } else if propagation.live.is_empty() {
            return Ok(None);
        } else if propagation.level >= options.max_levels {
            return Err(Exceeded::Levels.into());
        } else if turn >= 32 && turn.is_power_of_two() {
            // A game that loops never runs out of positions to propagate, but a search of it does.
            let Propagation { atlas, meter, .. } = &mut propagation;
            let deadline = meter.spent() * 3 / 2 + turn.pow(2) * 4 * cost::ALLOCATION;
            if reach.search(start, atlas, meter, deadline)? == Some(false) {
                return Ok(None);
            }
        }
    }

    let mut blocks = FxHashMap::<_, Vec<_>>::default();
    let keys = &propagation.atlas.keys;
    let worth = |end| f64::from(end == goal);
    retrace(&propagation, worth, |_, record, values| {
        values.iter_mut().for_each(|value| *value = f64::from(*value > 0.0));
        if keys.kind(record.key) != Kind::Chance {
            let block = (record.shape.clone(), values.iter().map(|&value| value > 0.0).collect());
            blocks.entry((record.level, keys.key(record.key).clone())).or_default().push(block);
        }
    })?;
    Ok(Some(ShortestPaths { level: propagation.level, blocks }))
}

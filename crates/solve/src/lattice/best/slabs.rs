//! Cuts a component's counters into slabs, so that no flow within it leads to a higher slab.
//!
//! One slab from each axis makes a tile. Taken in ascending order, a tile needs only itself and
//! tiles that are solved. A slab is as thick as the smallest drop, so most drops leave it at once.

use super::grid::LAST;
use super::survey::Survey;
use super::table::Table;
use crate::lattice::model::{AXES, Contest, Region};

/// Shorter rows than this cost more to start than to add up, so they get the longer length.
const SHORTEST_ROW: u32 = 16;
const LONG_ROW: u32 = 96;

/// For each axis, the lowest value of each slab, and then one past the highest.
pub(super) struct Slabs([Vec<u32>; AXES]);

impl Slabs {
    /// The slabs of the component with these ranks.
    pub fn new<L: Contest>(
        survey: &Survey<'_, L>,
        table: &Table,
        ranks: &std::ops::Range<usize>,
    ) -> Self {
        let (mut low, mut high) = ([u32::MAX; AXES], [0; AXES]);
        let (mut thickness, mut last_step) = ([u32::MAX; AXES], 1);
        let mut climbs: [Vec<(u32, u32)>; AXES] = Default::default();
        for &key in &table.components.nodes[ranks.clone()] {
            let Some(place) = table.place(key) else { continue };
            for (axis, span) in place.grid.0.iter().enumerate() {
                (low[axis], high[axis]) = (low[axis].min(span.low), high[axis].max(span.high()));
            }
            last_step = last_step.max(place.grid.0[LAST].step);
            for flow in &survey.menu(key).layer.flows {
                let stays = table.place(flow.to).is_some_and(|to| ranks.contains(&to.rank));
                let Some(part) = place.grid.within(&flow.region).filter(|_| stays) else {
                    continue;
                };
                for (axis, from) in part.0.into_iter().enumerate() {
                    let to = from.changed(flow.changes[axis]);
                    if to.low > from.low {
                        climbs[axis].push((from.low, to.high()));
                    } else if to.low < from.low {
                        thickness[axis] = thickness[axis].min(from.low - to.low);
                    }
                }
            }
        }
        if thickness[LAST] / last_step < SHORTEST_ROW {
            thickness[LAST] = LONG_ROW.saturating_mul(last_step);
        }
        Self(std::array::from_fn(|axis| {
            cuts(low[axis], high[axis], thickness[axis], &mut climbs[axis])
        }))
    }

    /// The most tiles that one game can pass through.
    pub fn depth(&self) -> usize {
        self.0.iter().map(|cuts| cuts.len() - 2).sum::<usize>() + 1
    }

    /// The tiles, each with the sum of its slabs' numbers, in that order. A tile leads only to
    /// those with lower sums.
    pub fn tiles(&self) -> Vec<(usize, Region)> {
        let count = self.0.iter().map(|cuts| cuts.len() - 1).product();
        let tiles = (0..count).map(|mut index: usize| {
            let (mut sum, mut region) = (0, Region::default());
            for (axis, cuts) in self.0.iter().enumerate().rev() {
                let slab = index % (cuts.len() - 1);
                (region.low[axis], region.high[axis]) = (cuts[slab], cuts[slab + 1] - 1);
                (sum, index) = (sum + slab, index / (cuts.len() - 1));
            }
            (sum, region)
        });
        let mut tiles: Vec<_> = tiles.collect();
        tiles.sort_by_key(|&(sum, _)| sum);
        tiles
    }
}

/// Cuts at least `thickness` apart, none of which parts the two ends of a climb.
fn cuts(low: u32, high: u32, thickness: u32, climbs: &mut [(u32, u32)]) -> Vec<u32> {
    climbs.sort_unstable();
    let (mut cuts, mut cut, mut climbs) = (vec![low], low, climbs.iter().peekable());
    while cut <= high {
        cut = cut.saturating_add(thickness);
        while let Some(&(_, top)) = climbs.next_if(|(foot, _)| *foot < cut) {
            cut = cut.max(top + 1);
        }
        cuts.push(cut.min(high + 1));
    }
    cuts
}

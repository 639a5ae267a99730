//! The positions of one component in one box of counters, with their flows as runs of cells.

use std::ops::Range;

use super::grid::{Grid, LAST};
use super::survey::Survey;
use super::table::{Place, Spot, Table};
use crate::Meter;
use crate::lattice::model::{Change, Contest, Flow, Kind, Point, Region};
use crate::{Exceeded, cost};

/// One flow along one row: `slots[slot + i] += chance * cells[cell + i * stride]`.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub slot: u32,
    pub cell: u32,
    pub length: u32,
    pub stride: u32,
    pub chance: f64,
}

impl Run {
    #[inline]
    pub fn slots(&self) -> Range<usize> {
        self.slot as usize..(self.slot + self.length) as usize
    }
}

/// The part of one key that is in a tile. It has a slot for each pair of options at each cell.
pub(super) struct Member<'t> {
    pub key: u32,
    pub place: &'t Place,
    pub grid: Grid,
    pub is_choice: bool,
    pub cells: Range<usize>,
    /// Pair by pair, and within a pair cell by cell.
    pub slots: Range<usize>,
    /// Its part of [`Tile::inner`], in the order of their last slots.
    pub inner: Range<usize>,
}

impl Member<'_> {
    /// Calls `visit` with each row's cells, counted from the member's first and from its key's.
    pub fn for_each_row(&self, mut visit: impl FnMut(Range<usize>, usize)) {
        let (mut first, length) = (0, self.grid.0[LAST].count as usize);
        self.grid.for_each_row(|point| {
            visit(first..first + length, self.place.grid.index(point));
            first += length;
        });
    }
}

/// It is reused, so that its buffers are too.
#[derive(Default)]
pub(super) struct Tile<'t> {
    pub members: Vec<Member<'t>>,
    /// The runs that stay, whose cells are the tile's.
    pub inner: Vec<Run>,
    /// The runs that leave, whose cells are the table's.
    pub outer: Vec<Run>,
    pub cells: usize,
    pub slots: usize,
    /// For each key of the component, its index among the members if it has one.
    by_rank: Vec<Option<usize>>,
}

impl<'t> Tile<'t> {
    /// Becomes the tile of the component with these ranks in `region`, beside `other_bytes`.
    pub fn lay<L: Contest>(
        &mut self,
        (survey, table): (&Survey<'_, L>, &'t Table),
        (ranks, region): (&Range<usize>, &Region),
        other_bytes: u64,
        meter: &Meter,
    ) -> Result<(), Exceeded> {
        (self.cells, self.slots) = (0, 0);
        self.members.clear();
        self.inner.clear();
        self.outer.clear();
        self.by_rank.clear();
        for &key in &table.components.nodes[ranks.clone()] {
            let part = table.place(key).and_then(|place| Some((place, place.grid.within(region)?)));
            self.by_rank.push(part.map(|_| self.members.len()));
            let Some((place, grid)) = part else { continue };
            let cells = self.cells..self.cells + grid.size();
            let slots = self.slots..self.slots + grid.size() * place.pairs();
            (self.cells, self.slots) = (cells.end, slots.end);
            let is_choice = survey.keys.kind(key) == Kind::Choice;
            self.members.push(Member { key, place, grid, is_choice, cells, slots, inner: 0..0 });
        }
        meter.spend(ranks.len() as u64 * cost::SETUP)?;
        for member in 0..self.members.len() {
            let (first, runs) = (self.inner.len(), self.inner.len() + self.outer.len());
            let flows = &survey.menu(self.members[member].key).layer.flows;
            for flow in flows {
                self.add(member, flow, &table.spots[flow.to as usize], ranks.start);
            }
            self.members[member].inner = first..self.inner.len();
            self.inner[first..].sort_by_key(|run| run.slots().end);
            let added = self.inner.len() + self.outer.len() - runs;
            meter.spend((flows.len() + added) as u64 * cost::COMPARISON)?;
            meter.fit(other_bytes + self.bytes())?;
        }
        Ok(())
    }

    /// The member that holds the game's start, whose counters are at this point, if one does.
    pub fn starting(&self, start: Point) -> Option<&Member<'t>> {
        self.members.iter().find(|member| member.key == 0 && member.grid.holds(start))
    }

    /// With room for the planes that solve it.
    pub fn bytes(&self) -> u64 {
        let runs = (self.inner.len() + self.outer.len()) * size_of::<Run>();
        runs as u64 + (self.cells + 3 * self.slots) as u64 * cost::WORD_BYTES
    }

    fn add(&mut self, member: usize, flow: &Flow<u32, f64>, to: &Spot, first_rank: usize) {
        let Self { members, inner, outer, by_rank, .. } = self;
        let from = &members[member];
        let Some(part) = from.grid.within(&flow.region) else { return };
        let first_slot = from.slots.start + flow.option as usize * from.cells.len();
        let (length, chance) = (part.0[LAST].count, flow.chance);
        let slot = |point| (first_slot + from.grid.index(point)) as u32;
        let place = match to {
            Spot::Place(place) => place,
            &Spot::Exit(exit) => {
                let cell = exit as u32;
                return part.for_each_row(|point| {
                    push(outer, Run { slot: slot(point), cell, length, stride: 0, chance });
                });
            }
        };
        let image = part.0[LAST].changed(flow.changes[LAST]);
        let stride = place.grid.0[LAST].steps_in(image.step);
        let fellow = place.rank.checked_sub(first_rank).and_then(|rank| *by_rank.get(rank)?);
        // Nothing climbs out of a tile, so whatever is not below its first point is in it.
        let fellow = fellow.map(|fellow| &members[fellow]);
        let below = fellow.map_or(length, |fellow| {
            let count = image.count_below(fellow.grid.0[LAST].low);
            if count == image.count { length } else { count }
        });
        part.for_each_row(|point| {
            let (slot, mut next) = (slot(point), Change::apply_all(&flow.changes, point));
            let home = fellow.filter(|f| (0..LAST).all(|axis| next[axis] >= f.grid.0[axis].low));
            let leaving = if home.is_some() { below } else { length };
            if leaving > 0 {
                let cell = (place.first_cell + place.grid.index(next)) as u32;
                push(outer, Run { slot, cell, length: leaving, stride, chance });
            }
            if let Some(home) = home.filter(|_| leaving < length) {
                next[LAST] += leaving * image.step;
                let cell = (home.cells.start + home.grid.index(next)) as u32;
                let run =
                    Run { slot: slot + leaving, cell, length: length - leaving, stride, chance };
                // A member's runs must stay its own.
                if run.slot as usize == from.slots.start {
                    inner.push(run)
                } else {
                    push(inner, run)
                }
            }
        });
    }
}

/// Adds a run, as more of the last if it goes on from there.
#[inline]
fn push(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        Some(last)
            if last.slot + last.length == run.slot
                && last.cell + last.length * last.stride == run.cell
                && (last.stride, last.chance) == (run.stride, run.chance) =>
        {
            last.length += run.length;
        }
        _ => runs.push(run),
    }
}

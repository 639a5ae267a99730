//! What is picked at each position of a table.

use super::grid::LAST;
use super::table::{Place, Table};
use super::tile::{Run, Tile};
use crate::lattice::model::Region;

#[derive(Clone)]
pub(super) struct Marks {
    /// With turns: for each key with a choice, option by option, whether it is still among the best
    /// at each cell.
    is_best: Vec<bool>,
    /// Otherwise: for each such key, cell by cell, the first player's shares and the second's.
    pub mixes: Vec<f64>,
    /// Whether a pass has been made. Until then, any option that leads somewhere is open.
    pub is_narrowed: bool,
}

impl Marks {
    pub fn new(table: &Table) -> Self {
        let [best, mixes] = if table.is_mixed { [0, table.marks] } else { [table.marks, 0] };
        Self { is_best: vec![false; best], mixes: vec![0.0; mixes], is_narrowed: false }
    }

    /// Finds which slots of a tile are open, and drops the runs that only lead from closed ones.
    pub fn open(&self, tile: &mut Tile<'_>, is_open: &mut Vec<bool>) {
        is_open.clear();
        is_open.resize(tile.slots, false);
        if !self.is_narrowed {
            tile.inner.iter().chain(&tile.outer).for_each(|run| is_open[run.slots()].fill(true));
        }
        for member in &tile.members {
            let (slots, cells) = (&mut is_open[member.slots.clone()], member.cells.len());
            if member.place.pairs() == 1 {
                slots.fill(true);
            } else if self.is_narrowed {
                for (pair, slots) in slots.chunks_exact_mut(cells).enumerate() {
                    let marks = &self.is_best[plane(member.place, pair)];
                    member.for_each_row(|row, first| {
                        slots[row.clone()].copy_from_slice(&marks[first..][..row.len()]);
                    });
                }
            } else {
                // A position with a fault has no option. Nothing reaches it, but it needs a value.
                for cell in 0..cells {
                    slots[cell] |= !slots[cell..].iter().step_by(cells).any(|&is_open| is_open);
                }
            }
        }
        if self.is_narrowed {
            let is_used = |run: &Run| is_open[run.slots()].contains(&true);
            tile.outer.retain(is_used);
            let mut kept = 0;
            for member in &mut tile.members {
                let first = kept;
                for at in member.inner.clone() {
                    tile.inner[kept] = tile.inner[at];
                    kept += usize::from(is_used(&tile.inner[at]));
                }
                member.inner = first..kept;
            }
            tile.inner.truncate(kept);
        }
    }

    /// Keeps the options of a tile whose slots are open.
    pub fn keep(&mut self, tile: &Tile<'_>, is_open: &[bool]) {
        for member in tile.members.iter().filter(|member| member.place.pairs() > 1) {
            for (pair, slots) in
                is_open[member.slots.clone()].chunks_exact(member.cells.len()).enumerate()
            {
                let marks = &mut self.is_best[plane(member.place, pair)];
                member.for_each_row(|row, first| {
                    marks[first..][..row.len()].copy_from_slice(&slots[row])
                });
            }
        }
    }

    /// Keeps only the first of each position's best options.
    pub fn break_ties(&mut self, table: &Table) {
        let places = table.components.nodes.iter().filter_map(|&key| table.place(key));
        for place in places.filter(|place| !table.is_mixed && place.pairs() > 1) {
            let mut is_taken = vec![false; place.grid.size()];
            for pair in 0..place.pairs() {
                for (mark, is_taken) in
                    self.is_best[plane(place, pair)].iter_mut().zip(&mut is_taken)
                {
                    (*mark, *is_taken) = (*mark & !*is_taken, *mark | *is_taken);
                }
            }
        }
    }

    /// Keeps a tile's mixes, which are listed cell by cell.
    pub fn keep_mixes(&mut self, tile: &Tile<'_>, mut mixes: &[f64]) {
        for member in &tile.members {
            member.for_each_row(|row, first| {
                let own;
                (own, mixes) = mixes.split_at(row.len() * width(member.place));
                if member.place.pairs() > 1 {
                    let first = member.place.first_mark + first * width(member.place);
                    self.mixes[first..][..own.len()].copy_from_slice(own);
                }
            });
        }
    }

    /// The part of a table's `mixes` that is in a tile, cell by cell.
    pub fn mixes_in(mixes: &[f64], tile: &Tile<'_>) -> Vec<f64> {
        let mut own = Vec::new();
        for member in &tile.members {
            let (place, width) = (member.place, width(member.place));
            member.for_each_row(|row, first| match place.pairs() {
                1 => own.resize(own.len() + row.len() * width, 1.0),
                _ => own.extend(&mixes[place.first_mark + first * width..][..row.len() * width]),
            });
        }
        own
    }

    /// How often `player` picks an option at a cell.
    pub fn share(&self, place: &Place, cell: usize, player: usize, option: usize) -> f64 {
        if place.options[player] == 1 {
            1.0
        } else if self.mixes.is_empty() {
            f64::from(self.is_best[plane(place, option)][cell])
        } else {
            let first = place.first_mark + cell * width(place);
            self.mixes[first + player * place.options[0] as usize + option]
        }
    }

    /// The least region outside which a pair of options is never picked, if it ever is.
    pub fn extent(&self, place: &Place, pair: usize) -> Option<Region> {
        if !self.mixes.is_empty() {
            return Some(Region::EVERYWHERE);
        }
        let (span, mut extent) = (place.grid.0[LAST], None::<Region>);
        let mut rows = self.is_best[plane(place, pair)].chunks_exact(span.count as usize);
        place.grid.for_each_row(|point| {
            let Some(row) = rows.next().filter(|row| row.iter().fold(false, |any, &it| any | it))
            else {
                return;
            };
            for end in [row.iter().position(|&it| it), row.iter().rposition(|&it| it)] {
                let mut point = point;
                point[LAST] += end.unwrap_or(0) as u32 * span.step;
                let Region { low, high } = extent.get_or_insert(Region { low: point, high: point });
                *low = std::array::from_fn(|axis| low[axis].min(point[axis]));
                *high = std::array::from_fn(|axis| high[axis].max(point[axis]));
            }
        });
        extent
    }

    /// [`Self::weigh`] for neighbouring cells, which vectorises.
    pub fn weigh_run(&self, place: &Place, pair: usize, first: usize, chances: &mut [f64]) {
        if !self.mixes.is_empty() {
            return self.weigh(place, pair, (first..).zip(chances));
        }
        let marks = &self.is_best[plane(place, pair)][first..][..chances.len()];
        crate::vectorised(
            #[inline(always)]
            || {
                for (chance, &is_best) in chances.iter_mut().zip(marks) {
                    *chance = std::hint::select_unpredictable(is_best, *chance, 0.0);
                }
            },
        );
    }

    /// Multiplies each chance by how often a pair of options is picked at its cell.
    pub fn weigh<'c>(
        &self,
        place: &Place,
        pair: usize,
        chances: impl Iterator<Item = (usize, &'c mut f64)>,
    ) {
        if self.mixes.is_empty() {
            let marks = &self.is_best[plane(place, pair)];
            return chances.for_each(|(cell, chance)| *chance *= f64::from(marks[cell]));
        }
        let (row, column) = (pair / place.options[1] as usize, pair % place.options[1] as usize);
        for (cell, chance) in chances {
            *chance *= self.share(place, cell, 0, row) * self.share(place, cell, 1, column);
        }
    }
}

fn plane(place: &Place, pair: usize) -> std::ops::Range<usize> {
    let first = place.first_mark + pair * place.grid.size();
    first..first + place.grid.size()
}

fn width(place: &Place) -> usize {
    (place.options[0] + place.options[1]) as usize
}

//! Works out one figure for every position of a table, tile by tile.

use super::climb::climb;
use super::interval_iteration::IntervalIteration;
use super::marks::Marks;
use super::patience::{Pace, Patience};
use super::slabs::Slabs;
use super::survey::Survey;
use super::sweep::{Planes, gather, work_of};
use super::table::{EXITS, Spot, Table};
use super::tile::Tile;
use super::web::Web;
use crate::Meter;
use crate::lattice::model::{Contest, Point};
use crate::{Exceeded, cost};

/// A tile whose lower bounds stay further apart than this gives a bound, and not a value with an
/// error.
const LOOSE: f64 = 1e-11;

/// With fewer cells than this for each key, a loop is solved sooner position by position.
const FEW_CELLS: usize = 4;

/// What the players want of a figure.
#[derive(Clone, Copy)]
pub(super) enum Aim<'a> {
    /// The first wants the most and the second the least. It lies from -1 to 1, and where it is in
    /// doubt it takes the lower bound if `leaning` is -1 and the upper if 1.
    Opposed { leaning: f64 },
    /// Both want the most.
    Most,
    /// Both want the least, and each pick adds its cell of this plane, or else 1.
    Least(Option<&'a [f64]>),
}

#[derive(Clone, Copy)]
pub(super) struct Figure<'a> {
    pub aim: Aim<'a>,
    /// What each way out of the table is worth.
    pub exits: [f64; EXITS],
    /// Worths this close count as equal.
    pub tie: f64,
    /// A player who has no choice, but plays these mixes.
    pub bound: Option<(usize, &'a [f64])>,
}

#[derive(Default)]
pub(super) struct Found {
    /// By cell.
    pub values: Vec<f64>,
    /// The value at the start, and the worth there of each pair of options that is open.
    pub start: f64,
    pub openings: Vec<Option<f64>>,
    /// How far these may be from the figure, or if `is_loose`, from a bound on it.
    pub error: f64,
    pub is_loose: bool,
    /// Whether play may be able to go on for ever.
    pub has_loops: bool,
    /// Whether some position still has several options that are as good as each other.
    pub has_ties: bool,
}

struct Pass<'a> {
    figure: Figure<'a>,
    table: &'a Table,
    marks: &'a mut Marks,
    tile: Tile<'a>,
    planes: Planes,
    patience: Patience,
    pace: Pace,
    other_bytes: u64,
    found: Found,
}

/// Works out a figure for the options that `marks` leaves open, and leaves open only the best.
pub(super) fn pass<L: Contest>(
    (survey, table): (&Survey<'_, L>, &Table),
    figure: Figure<'_>,
    marks: &mut Marks,
    meter: &Meter,
) -> Result<Found, Exceeded> {
    let other_bytes = survey.bytes() + table.bytes();
    meter.fit(other_bytes)?;
    let mut found = Found { values: vec![0.0; table.cells], ..Found::default() };
    found.values[..EXITS].copy_from_slice(&figure.exits);
    let (patience, (tile, planes)) = (Patience(meter.work_left() / 8), Default::default());
    let pace = Pace::new(0);
    let mut pass = Pass { figure, table, marks, tile, planes, patience, pace, other_bytes, found };
    // By rank. Errors add up along a game's way through tiles.
    let mut errors = vec![0.0; table.components.nodes.len()];
    for ranks in table.components.ranges() {
        let (slabs, mut error) = (Slabs::new(survey, table, &ranks), 0.0_f64);
        let keys = &table.components.nodes[ranks.clone()];
        let places = keys.iter().filter_map(|&key| table.place(key));
        pass.pace = Pace::new(places.map(|place| place.grid.size()).sum());
        for region in slabs.tiles() {
            pass.tile.lay((survey, table), (&ranks, &region), other_bytes, meter)?;
            if pass.tile.cells > 0 {
                error = error.max(pass.solve_tile(meter)?);
                pass.note_openings(survey.start);
            }
        }
        let flows = keys.iter().flat_map(|&key| &survey.menu(key).layer.flows);
        meter.spend(cost::ALLOCATION * 4 + flows.clone().count() as u64 * cost::SETUP)?;
        let inherited = flows.filter_map(|flow| table.place(flow.to)).map(|to| errors[to.rank]);
        let error = inherited.fold(0.0, f64::max) + error * slabs.depth() as f64;
        errors[ranks].fill(error);
    }
    let Pass { mut found, marks, .. } = pass;
    marks.is_narrowed = true;
    (found.start, found.error) = match &table.spots[0] {
        Spot::Exit(exit) => (found.values[*exit], 0.0),
        Spot::Place(place) => {
            (found.values[place.first_cell + place.grid.index(survey.start)], errors[place.rank])
        }
    };
    Ok(found)
}

impl Pass<'_> {
    /// Solves the tile that is laid, and returns the error that it adds.
    fn solve_tile(&mut self, meter: &Meter) -> Result<f64, Exceeded> {
        self.marks.open(&mut self.tile, &mut self.planes.is_open);
        meter.spend(work_of(&self.tile.outer) + 4 * self.tile.slots as u64)?;
        self.prepare();
        let (tile, planes) = (&self.tile, &mut self.planes);
        let is_small = !tile.inner.is_empty() && tile.cells < FEW_CELLS * tile.members.len();
        let swept = match self.table.is_mixed || is_small {
            true => None,
            false => planes.settle(tile, self.figure.tie / 8.0, meter)?,
        };
        if swept.is_some() {
            self.pace.note(tile.cells, 0, meter)?;
        }
        let error = swept.map_or_else(|| self.solve_one_by_one(meter), Ok)?;

        let Self { tile, planes, found, .. } = self;
        for member in &tile.members {
            member.for_each_row(|row, first| {
                let values = &planes.values[member.cells.clone()][row];
                found.values[member.place.first_cell + first..][..values.len()]
                    .copy_from_slice(values);
            });
        }
        if !self.table.is_mixed {
            found.has_ties |= self.marks.narrow(tile, planes, self.figure.tie);
        }
        Ok(error)
    }

    /// Says who wants what, and what each slot gets from outside the tile.
    fn prepare(&mut self) {
        let (tile, Planes { signs, base, .. }) = (&self.tile, &mut self.planes);
        signs.clear();
        signs.extend(tile.members.iter().map(|member| match self.figure.aim {
            Aim::Opposed { .. } if member.place.options[1] > 1 => -1.0,
            Aim::Opposed { .. } | Aim::Most => 1.0,
            Aim::Least(_) => -1.0,
        }));
        base.clear();
        base.resize(tile.slots, 0.0);
        if let Aim::Least(tolls) = self.figure.aim {
            for member in tile.members.iter().filter(|member| member.is_choice) {
                for slots in base[member.slots.clone()].chunks_exact_mut(member.cells.len()) {
                    let Some(tolls) = tolls.map(|tolls| &tolls[member.place.first_cell..]) else {
                        slots.fill(1.0);
                        continue;
                    };
                    member.for_each_row(|row, first| {
                        slots[row.clone()].copy_from_slice(&tolls[first..][..row.len()]);
                    });
                }
            }
        }
        gather(&tile.outer, &self.found.values, base);
    }

    fn solve_one_by_one(&mut self, meter: &Meter) -> Result<f64, Exceeded> {
        let Self { figure, tile, planes, patience, pace, found, .. } = self;
        let (bytes, work) = Web::price(tile);
        meter.fit(self.other_bytes + tile.bytes() + bytes)?;
        meter.spend(work)?;
        let (web, mut error) = (Web::new(tile, planes), 0.0);
        if let Aim::Opposed { leaning } = figure.aim {
            let bound = (figure.bound)
                .map(|(player, mixes)| web.bound_to(player, &Marks::mixes_in(mixes, tile)));
            let solved =
                IntervalIteration::solve(bound.as_ref().unwrap_or(&web), (patience, pace), meter)?;
            let gap = (0..tile.cells as u32).map(|node| solved.gap(node)).fold(0.0, f64::max);
            let lean = if gap > LOOSE { leaning } else { 0.0 };
            let bounds = solved.lower_bounds[0].iter().zip(&solved.lower_bounds[1]);
            planes.values.clear();
            planes.values.extend(bounds.map(|(a, b)| ((1.0 - lean) * a - (1.0 + lean) * b) / 2.0));
            error = if gap > LOOSE { 0.0 } else { gap / 2.0 };
            found.is_loose |= gap > LOOSE;
            found.has_loops |= solved.has_loops;
            if self.table.is_mixed && bound.is_none() {
                self.marks.keep_mixes(tile, &solved.mixes);
            }
        } else {
            planes.values = climb(&web, patience, meter)?;
        }
        let worth = |&pair: &u32| web.worth(pair as usize, 1.0, &planes.values);
        planes.worths = web.pair_of_slot.iter().map(worth).collect();
        Ok(error)
    }

    fn note_openings(&mut self, start: Point) {
        let mut members = self.tile.members.iter();
        let Some(member) = members.find(|one| one.key == 0 && one.grid.holds(start)) else {
            return;
        };
        let slots = member.slots.clone().skip(member.grid.index(start)).step_by(member.cells.len());
        let Planes { is_open, worths, .. } = &self.planes;
        self.found.openings = slots.map(|slot| is_open[slot].then_some(worths[slot])).collect();
    }
}

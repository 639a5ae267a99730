//! Works out one figure for every position of a table, tile by tile.

use std::ops::Range;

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
use crate::lattice::model::{Contest, Point, Region};
use crate::{Exceeded, cores, cost};

/// A tile whose lower bounds stay further apart than this gives a bound, and not a value with an
/// error.
const LOOSE: f64 = 1e-11;

/// With fewer cells than this for each key, a loop is solved sooner position by position.
const FEW_CELLS: usize = 4;

/// How many tiles may be swept at once. It is fixed, so that the work is the same on any machine.
const BATCH: usize = 8;

/// A table with more cells than this is worth sharing among threads.
const MANY_CELLS: usize = 50_000;

const PAGE_CELLS: usize = 512;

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
    /// If it is only to break [ties](Found::ties), those. It is then left out where none leads.
    pub ties: Option<&'a [bool]>,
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
    /// By key. One key of a component is marked if some position there still has several options that are
    /// as good as each other.
    pub ties: Vec<bool>,
}

struct Pass<'a> {
    figure: Figure<'a>,
    table: &'a Table,
    marks: &'a mut Marks,
    patience: Patience,
    pace: Pace,
    other_bytes: u64,
    found: Found,
}

/// A tile with its numbers. It is reused, so that its buffers are too.
#[derive(Default)]
struct Bench<'a> {
    tile: Tile<'a>,
    planes: Planes,
    /// Once it has been narrowed to its best options, whether some position has several.
    has_ties: Option<bool>,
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
    let is_needed = needed(survey, table, figure.ties);
    let places = table.components.nodes.iter().filter(|&&key| is_needed[key as usize]);
    let cells: usize =
        places.filter_map(|&key| table.place(key)).map(|place| place.grid.size()).sum();
    let mut found = Found {
        values: vec![0.0; table.cells],
        ties: vec![false; is_needed.len()],
        ..Found::default()
    };
    if cells > MANY_CELLS.max(table.cells / 2) {
        // Fresh pages are slow to come by, so all cores get them now, rather than one as it goes.
        cores::map(found.values.chunks_mut(256 * PAGE_CELLS), |pages| {
            pages.iter_mut().step_by(PAGE_CELLS).for_each(|cell| *cell = std::hint::black_box(0.0));
        });
    }
    found.values[..EXITS].copy_from_slice(&figure.exits);
    let (patience, pace) = (Patience(meter.work_left() / 8), Pace::new(cells + EXITS));
    let mut pass = Pass { figure, table, marks, patience, pace, other_bytes, found };
    let mut own = meter.clone();
    let errors = match table.cells > MANY_CELLS {
        true => cores::among(|| pass.solve(survey, &is_needed, &mut own)),
        false => pass.solve(survey, &is_needed, &mut own),
    };
    meter.charge(own.spent() - meter.spent());
    let errors = errors?;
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

/// By key, whether it is among some `ties` or those lead to it. With none given, all are.
fn needed<L: Contest>(survey: &Survey<'_, L>, table: &Table, ties: Option<&[bool]>) -> Vec<bool> {
    let Some(ties) = ties else { return vec![true; table.spots.len()] };
    let mut is_needed = ties.to_vec();
    let mut pending: Vec<_> = (0..ties.len() as u32).filter(|&key| ties[key as usize]).collect();
    while let Some(key) = pending.pop() {
        for place in survey.menu(key).layer.flows.iter().filter_map(|flow| table.place(flow.to)) {
            let to = table.components.nodes[place.rank];
            pending.extend((!std::mem::replace(&mut is_needed[to as usize], true)).then_some(to));
        }
    }
    is_needed
}

impl<'a> Pass<'a> {
    /// Solves every tile, and returns the error of each key by rank.
    fn solve<L: Contest>(
        &mut self,
        survey: &Survey<'_, L>,
        is_needed: &[bool],
        meter: &mut Meter,
    ) -> Result<Vec<f64>, Exceeded> {
        let (table, mut benches) = (self.table, <[Bench<'a>; BATCH]>::default());
        let mut errors = vec![0.0; table.components.nodes.len()];

        for ranks in table
            .components
            .ranges()
            .filter(|it| is_needed[table.components.nodes[it.start] as usize])
        {
            let (slabs, mut error) = (Slabs::new(survey, table, &ranks), 0.0_f64);
            let keys = &table.components.nodes[ranks.clone()];
            let places = keys.iter().filter_map(|&key| table.place(key));
            let (cells, began) =
                (places.map(|it| it.grid.size()).sum(), self.patience.clock(meter));
            self.pace.begin_component(cells);
            for unrelated in slabs.tiles().chunk_by(|a, b| a.0 == b.0) {
                let bytes = self.other_bytes + 2 * BATCH as u64 * benches[0].tile.bytes();
                let width = if meter.fit(bytes).is_ok() { BATCH } else { 1 };
                for batch in unrelated.chunks(width) {
                    let (before, meters) = (meter.spent(), vec![meter.clone(); batch.len()]);
                    let sweep = |((bench, (_, region)), own): ((_, &(_, Region)), Meter)| {
                        (self.sweep(bench, (survey, &ranks, region), &own), own.spent() - before)
                    };
                    let all = cores::map_if(
                        table.cells > MANY_CELLS,
                        benches.iter_mut().zip(batch).zip(meters),
                        sweep,
                    );
                    meter.spend(all.iter().map(|(_, work)| work).sum())?;
                    for (bench, (swept, _)) in benches.iter_mut().zip(all) {
                        error = error.max(self.finish(bench, (swept?, survey.start), meter)?);
                    }
                }
            }
            let flows = keys.iter().flat_map(|&key| &survey.menu(key).layer.flows);
            meter.spend(cost::ALLOCATION * 6 + flows.clone().count() as u64 * cost::SETUP)?;
            self.pace.end_component(self.patience.clock(meter).saturating_sub(began), meter)?;
            // Errors add up along a game's way through tiles.
            let inherited = flows.filter_map(|flow| table.place(flow.to)).map(|to| errors[to.rank]);
            let error = inherited.fold(0.0, f64::max) + error * slabs.depth() as f64;
            errors[ranks].fill(error);
        }
        Ok(errors)
    }

    /// Lays a tile, and returns its error if sweeps can settle it.
    fn sweep<L: Contest>(
        &self,
        bench: &mut Bench<'a>,
        (survey, ranks, region): (&Survey<'_, L>, &Range<usize>, &Region),
        meter: &Meter,
    ) -> Result<Option<f64>, Exceeded> {
        let Bench { tile, planes, has_ties } = bench;
        tile.lay((survey, self.table), (ranks, region), self.other_bytes, meter)?;
        if tile.cells == 0 {
            return Ok(Some(0.0));
        }
        self.marks.open(tile, &mut planes.is_open);
        meter.spend(work_of(&tile.outer) + 4 * tile.slots as u64)?;
        self.prepare(tile, planes);
        let is_small = !tile.inner.is_empty() && tile.cells < FEW_CELLS * tile.members.len();
        if self.table.is_mixed || is_small {
            return Ok(None);
        }
        let error = planes.settle(tile, self.figure.tie / 8.0, meter)?;
        // The openings must be noted before they are narrowed.
        let is_ready = error.is_some() && tile.starting(survey.start).is_none();
        *has_ties = is_ready.then(|| planes.narrow(tile, self.figure.tie));
        Ok(error)
    }

    /// Solves a tile unless it was `swept`, keeps its results, and returns the error that it adds.
    fn finish(
        &mut self,
        Bench { tile, planes, has_ties }: &mut Bench<'a>,
        (swept, start): (Option<f64>, Point),
        meter: &Meter,
    ) -> Result<f64, Exceeded> {
        if tile.cells == 0 {
            return Ok(0.0);
        } else if swept.is_some() {
            self.pace.note(tile.cells, 0, meter)?;
        }
        let error = swept.map_or_else(|| self.solve_one_by_one((tile, planes), meter), Ok)?;

        self.note_openings(tile, planes, start);
        let found = &mut self.found;
        for member in &tile.members {
            member.for_each_row(|row, first| {
                let values = &planes.values[member.cells.clone()][row];
                found.values[member.place.first_cell + first..][..values.len()]
                    .copy_from_slice(values);
            });
        }
        if !self.table.is_mixed {
            found.ties[tile.members[0].key as usize] |=
                has_ties.take().unwrap_or_else(|| planes.narrow(tile, self.figure.tie));
            self.marks.keep(tile, &planes.is_open);
        }
        Ok(error)
    }

    /// Says who wants what, and what each slot gets from outside the tile.
    fn prepare(&self, tile: &Tile<'_>, Planes { signs, base, .. }: &mut Planes) {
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

    fn solve_one_by_one(
        &mut self,
        (tile, planes): (&Tile<'_>, &mut Planes),
        meter: &Meter,
    ) -> Result<f64, Exceeded> {
        let Self { figure, patience, pace, found, .. } = self;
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

    fn note_openings(&mut self, tile: &Tile<'_>, planes: &Planes, start: Point) {
        let Some(member) = tile.starting(start) else { return };
        let slots = member.slots.clone().skip(member.grid.index(start)).step_by(member.cells.len());
        let Planes { is_open, worths, .. } = planes;
        self.found.openings = slots.map(|slot| is_open[slot].then_some(worths[slot])).collect();
    }
}

//! Solves a tile by array arithmetic, if every way of playing soon leaves it.
//!
//! Such a tile has one fixed point, and each sweep is a contraction towards it. So the size of the
//! last step bounds the error, and nobody can stall there.

use super::tile::{Run, Tile};
use crate::Meter;
use crate::vectors::{DEEP, LANES, mask};
use crate::{Exceeded, cost};

/// Within this many sweeps, any play must have left the tile more likely than not.
const MAX_HALF_LIFE: usize = 48;

/// The numbers of a tile.
#[derive(Default)]
pub(super) struct Planes {
    /// For each member, 1 if its chooser wants the most and -1 if the least.
    pub signs: Vec<f64>,
    /// For each slot, whether its options may be picked.
    pub is_open: Vec<bool>,
    /// For each slot, what it gets from outside the tile.
    pub base: Vec<f64>,
    /// For each slot, all that it is worth.
    pub worths: Vec<f64>,
    /// For each cell.
    pub values: Vec<f64>,
    staying: Vec<f64>,
    best: Vec<f64>,
}

/// Adds each run's share of `cells` to `slots`.
pub(super) fn gather(runs: &[Run], cells: &[f64], slots: &mut [f64]) {
    crate::vectorised(
        #[inline(always)]
        || add_runs(runs, cells, slots),
    );
}

pub(super) fn work_of(runs: &[Run]) -> u64 {
    runs.iter().map(|run| cost::EDGE + cost::vectorised(run.length.into())).sum()
}

/// [`add_runs`] for runs in the order of their ends. Those that end together are summed in registers,
/// from that end backwards.
#[inline(always)]
fn add_sorted_runs(runs: &[Run], cells: &[f64], slots: &mut [f64]) {
    for row in runs.chunk_by(|a, b| a.slots().end == b.slots().end && a.stride == b.stride) {
        // A vector may hang over the start of a run.
        let has_room = |run: &Run| run.cell as usize >= DEEP && run.slot as usize >= LANES;
        if row.len() == 1 || row[0].stride != 1 || !row.iter().all(has_room) {
            add_runs(row, cells, slots);
            continue;
        }
        let lengths = row.iter().map(|run| run.length as usize);
        let (shortest, longest) =
            lengths.fold((usize::MAX, 0), |(least, most), it| (least.min(it), most.max(it)));
        let (slots, mut done) = (&mut slots[..row[0].slots().end], 0);
        while done + DEEP <= shortest {
            done += DEEP;
            add_stretch::<DEEP, false>(row, cells, slots, done);
        }
        while done < longest {
            let width = (longest - done).next_multiple_of(LANES).min(DEEP);
            done += width;
            match width / LANES {
                1 => add_stretch::<LANES, true>(row, cells, slots, done),
                2 => add_stretch::<{ 2 * LANES }, true>(row, cells, slots, done),
                3 => add_stretch::<{ 3 * LANES }, true>(row, cells, slots, done),
                _ => add_stretch::<DEEP, true>(row, cells, slots, done),
            }
        }
    }
}

/// Adds `N` cells of each run, from so far `back` from its end, which is that of the `slots`.
#[inline(always)]
fn add_stretch<const N: usize, const IS_RAGGED: bool>(
    row: &[Run],
    cells: &[f64],
    slots: &mut [f64],
    back: usize,
) {
    let mut sums = [0.0; N];
    for run in row {
        let missing = back.saturating_sub(run.length as usize);
        if IS_RAGGED && missing >= N {
            continue;
        }
        let own = &cells[(run.cell + run.length) as usize - back..][..N];
        let absent = mask::<N>(if IS_RAGGED { missing } else { 0 });
        for at in 0..N {
            let chance = if IS_RAGGED { run.chance - run.chance * absent[at] } else { run.chance };
            sums[at] += chance * own[at];
        }
    }
    let first = slots.len() - back;
    let slots = &mut slots[first..][..N];
    for at in 0..N {
        slots[at] += sums[at];
    }
}

#[inline(always)]
fn add_runs(runs: &[Run], cells: &[f64], slots: &mut [f64]) {
    for run in runs {
        let (slots, cells, chance) =
            (&mut slots[run.slots()], &cells[run.cell as usize..], run.chance);
        match run.stride as usize {
            0 => slots.iter_mut().for_each(|slot| *slot += chance * cells[0]),
            1 => slots.iter_mut().zip(cells).for_each(|(slot, cell)| *slot += chance * cell),
            stride => (slots.iter_mut().zip(cells.iter().step_by(stride)))
                .for_each(|(slot, cell)| *slot += chance * cell),
        }
    }
}

impl Planes {
    /// Fills `values` and `worths`, aiming at an error of `precision`, and returns the error. It is
    /// `None` if play can stay in the tile too long for this method.
    pub fn settle(
        &mut self,
        tile: &Tile<'_>,
        precision: f64,
        meter: &Meter,
    ) -> Result<Option<f64>, Exceeded> {
        let work = work_of(&tile.inner) + (tile.slots + tile.cells) as u64 * cost::ARITHMETIC;
        self.worths.resize(tile.slots, 0.0);
        let Some((half_life, reach)) = self.contraction(tile, work, meter)? else {
            return Ok(None);
        };
        self.staying.clone_from(&self.base);
        self.close(tile, false);
        self.values.clear();
        self.values.resize(tile.cells, 0.0);
        let mut error = f64::MAX;
        // A float has no more bits to halve than this.
        for _ in 0..half_life * 64 {
            meter.spend(work)?;
            error = reach * self.sweep(tile, false);
            if error <= precision {
                break;
            }
        }
        Ok(Some(error))
    }

    /// The sweeps that halve any error, and how many times its last step a value may yet move.
    fn contraction(
        &mut self,
        tile: &Tile<'_>,
        work: u64,
        meter: &Meter,
    ) -> Result<Option<(usize, f64)>, Exceeded> {
        if tile.inner.is_empty() {
            return Ok(Some((1, 0.0)));
        }
        self.staying.clear();
        self.staying.resize(tile.slots, 0.0);
        self.close(tile, true);
        self.values.clear();
        self.values.resize(tile.cells, 1.0);
        let mut sum = 0.0;
        for sweeps in 1..=MAX_HALF_LIFE {
            meter.spend(work)?;
            self.sweep(tile, true);
            let most = largest(&self.values);
            sum += most;
            if most <= 0.5 {
                return Ok(Some((sweeps, sum / (1.0 - most))));
            }
        }
        Ok(None)
    }

    /// Leaves open only the slots of a solved tile that are within `tie` of the best, and says whether
    /// some position has several.
    pub fn narrow(&mut self, tile: &Tile<'_>, tie: f64) -> bool {
        let Self { signs, worths, is_open, best, .. } = self;
        crate::vectorised(
            #[inline(always)]
            || {
                let mut has_ties = false;
                for (member, &sign) in
                    tile.members.iter().zip(&*signs).filter(|it| it.0.place.pairs() > 1)
                {
                    let cells = member.cells.len();
                    let (worths, is_open) =
                        (&worths[member.slots.clone()], &mut is_open[member.slots.clone()]);
                    best.clear();
                    best.resize(cells, f64::MIN);
                    for (worths, is_open) in
                        worths.chunks_exact(cells).zip(is_open.chunks_exact(cells))
                    {
                        for ((best, worth), &is_open) in best.iter_mut().zip(worths).zip(is_open) {
                            *best = larger(if is_open { sign * worth } else { f64::MIN }, *best);
                        }
                    }
                    let mut kept = 0;
                    for (worths, is_open) in
                        worths.chunks_exact(cells).zip(is_open.chunks_exact_mut(cells))
                    {
                        for ((is_open, worth), best) in is_open.iter_mut().zip(worths).zip(&*best) {
                            *is_open &= sign * worth >= best - tie;
                            kept += usize::from(*is_open);
                        }
                    }
                    has_ties |= kept > cells;
                }
                has_ties
            },
        )
    }

    /// Makes each closed slot the worst there could be, so that sweeps need not ask.
    fn close(&mut self, tile: &Tile<'_>, wants_most: bool) {
        let choosers = tile.members.iter().zip(&self.signs);
        for (member, sign) in choosers.filter(|(member, _)| member.place.pairs() > 1) {
            let worst = if wants_most { f64::NEG_INFINITY } else { sign * f64::NEG_INFINITY };
            let slots = self.staying[member.slots.clone()].iter_mut();
            for (slot, &is_open) in slots.zip(&self.is_open[member.slots.clone()]) {
                *slot = if is_open { *slot } else { worst };
            }
        }
    }

    /// Gives each cell the worth of its best slot, and returns the largest change.
    fn sweep(&mut self, tile: &Tile<'_>, wants_most: bool) -> f64 {
        let Self { signs, worths, values, staying, best, .. } = self;
        crate::vectorised(
            #[inline(always)]
            || {
                let mut step = 0.0;
                for (member, &sign) in tile.members.iter().zip(&*signs) {
                    worths[member.slots.clone()].copy_from_slice(&staying[member.slots.clone()]);
                    add_sorted_runs(&tile.inner[member.inner.clone()], values, worths);
                    let (first, others) = worths[member.slots.clone()].split_at(member.cells.len());
                    let sign = if wants_most { 1.0 } else { sign };
                    let new =
                        if others.is_empty() { first } else { best_of(first, others, sign, best) };
                    step = larger(step, replace(&mut values[member.cells.clone()], new));
                }
                step
            },
        )
    }
}

#[inline(always)]
fn best_of<'b>(first: &[f64], others: &[f64], sign: f64, best: &'b mut Vec<f64>) -> &'b [f64] {
    let better = |a: &f64, b: &f64| sign * larger(sign * a, sign * b);
    let (second, others) = others.split_at(first.len());
    best.clear();
    best.extend(first.iter().zip(second).map(|(a, b)| better(a, b)));
    for other in others.chunks_exact(first.len()) {
        best.iter_mut().zip(other).for_each(|(a, b)| *a = better(a, b));
    }
    best
}

/// Copies, and returns the largest change. Several running maxima let it be vectorised.
#[inline(always)]
fn replace(old: &mut [f64], new: &[f64]) -> f64 {
    let ((olds, old_rest), (news, new_rest)) = (old.as_chunks_mut::<8>(), new.as_chunks::<8>());
    let mut most = [0.0; 8];
    for (old, new) in olds.iter_mut().zip(news) {
        (0..8).for_each(|lane| most[lane] = larger(most[lane], (old[lane] - new[lane]).abs()));
        *old = *new;
    }
    let rest = old_rest.iter_mut().zip(new_rest);
    let rest = rest.map(|(old, &new)| (std::mem::replace(old, new) - new).abs());
    rest.chain(most).fold(0.0, larger)
}

/// The largest of some values, or 0. From 0 up, floats are in the order of their bits, which vectorise.
fn largest(values: &[f64]) -> f64 {
    crate::vectorised(
        #[inline(always)]
        || {
            let mut most = 0;
            for value in values {
                most = most.max(value.to_bits().cast_signed());
            }
            f64::from_bits(most.cast_unsigned())
        },
    )
}

/// One instruction, unlike `f64::max`, which must look out for NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

//! Solves a tile by array arithmetic, if every way of playing soon leaves it.
//!
//! Such a tile has one fixed point, and each sweep is a contraction towards it. So the size of the
//! last step bounds the error, and nobody can stall there.

use super::tile::{Run, Tile};
use crate::Meter;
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

/// [`add_runs`] for runs in the order of their ends. Four that end together take one pass, which
/// spares three loads and stores of each slot.
#[inline(always)]
fn add_sorted_runs(mut runs: &[Run], cells: &[f64], slots: &mut [f64]) {
    while let Some((four, rest)) = runs.split_first_chunk::<4>() {
        let end = four[0].slots().end;
        if !four.iter().all(|run| run.stride == 1 && run.slots().end == end) {
            add_runs(&runs[..1], cells, slots);
            runs = &runs[1..];
            continue;
        }
        let shared = four.iter().fold(u32::MAX, |least, run| least.min(run.length));
        for run in four.iter().filter(|run| run.length > shared) {
            add_runs(&[Run { length: run.length - shared, ..*run }], cells, slots);
        }
        let tail =
            |run: &Run| &cells[(run.cell + run.length - shared) as usize..][..shared as usize];
        let ([a, b, c, d], [p, q, r, s]) = (four.each_ref().map(tail), four.map(|run| run.chance));
        let terms = a.iter().zip(b).zip(c).zip(d);
        for (slot, (((a, b), c), d)) in slots[end - shared as usize..end].iter_mut().zip(terms) {
            *slot += (p * a + q * b) + (r * c + s * d);
        }
        runs = rest;
    }
    add_runs(runs, cells, slots);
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
            let most = self.values.iter().fold(0.0, |most, &value| larger(most, value));
            sum += most;
            if most <= 0.5 {
                return Ok(Some((sweeps, sum / (1.0 - most))));
            }
        }
        Ok(None)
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

/// One instruction, unlike `f64::max`, which must look out for NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

//! A distribution as waves, for long fights with many damage rolls.
//!
//! For some points `z` on a circle, each amount of PP holds the mean of `z` to the power of the
//! damage dealt. A turn is then one product for each attack, however many its rolls, and the finer
//! waves die away as the turns add up. The circle's radius is just under 1, so totals far enough
//! past the foe's HP to wrap round count for next to nothing.

use std::f64::consts::TAU;

use battle_core::budget::Budget;
use battle_core::{Battle, Error, Outcome, Side};
use battle_solve::cost;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::complex::Complex;
use super::distribution::{Bins, Distribution, Moments};

/// The circle has this many points for each total that the foe survives. With fewer, undoing the
/// damping would magnify rounding.
const POINTS_PER_TOTAL: usize = 4;

/// A total that wraps round the circle once is damped by `exp(-DAMPING)`, which is about 4e-11.
const DAMPING: f64 = 24.0;

/// Covers those totals, and the first knock-outs, which cannot be told from rounding.
const NOISE: f64 = 1e-10;

/// The finest tolerance that leaves room for [`NOISE`].
pub(super) const FINEST_TOLERANCE: f64 = 1e-9;

/// Four products and four sums, on cells that are read from main memory.
const COMPLEX_PRODUCT: u64 = 2 * cost::ARITHMETIC;

/// One point of the circle. Its mirror image is left out, as it holds the conjugate.
#[derive(Clone, Copy)]
struct Wave {
    point: usize,
    /// Its share in the chance that the foe stands, and in the damage dealt if so.
    standing: Complex,
    dealt: Complex,
    /// The sum of its cells.
    total: Complex,
}

pub(super) struct Spectral {
    unit: u32,
    /// How many totals the foe survives.
    width: usize,
    /// The points of the unit circle.
    circle: Vec<Complex>,
    waves: Vec<Wave>,
    /// What each attack multiplies each wave by.
    factors: Vec<Vec<Complex>>,
    /// For each PP, its chance and a cell for each wave. Fights that are won stay in.
    rows: IndexMap<u64, (f64, Vec<Complex>), FxBuildHasher>,
    spare: Vec<Vec<Complex>>,
    standing: Moments,
    /// A wave is dropped once it can never again matter this much.
    negligible: f64,
    /// The error so far, and how much of it [`Distribution::trim`] has yet to report.
    error: f64,
    unreported: f64,
}

impl Spectral {
    pub fn new(
        battle: &Battle,
        side: Side,
        unit: u32,
        tolerance: f64,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let width = battle.fighter(side.foe()).hp().div_ceil(unit) as usize;
        let (points, attacks) = (POINTS_PER_TOTAL * width + 1, battle.fighter(side).attacks());
        let count = points.div_ceil(2);
        let outcomes: usize = attacks.iter().map(|attack| attack.outcomes().len()).sum();
        budget.fit(bytes(count, attacks.len()))?;
        budget.spend(count as u64 * (10 * cost::SETUP + cost::EDGE * outcomes as u64))?;

        let angle = |point: usize| TAU * point as f64 / points as f64;
        let circle: Vec<_> =
            (0..points).map(|point| Complex(angle(point).cos(), angle(point).sin())).collect();
        let decay = DAMPING / points as f64;
        let wave = |point: usize| {
            // Geometric sums in `1 / z`, whose difference from 1 must keep its digits.
            let real = decay.exp_m1() * circle[point].0 - 2.0 * (angle(point) / 2.0).sin().powi(2);
            let (less_one, one) =
                (Complex(real, -decay.exp() * circle[point].1), Complex(1.0, 0.0));
            let power = circle[point * width % points].conjugate() * (decay * width as f64).exp();
            let standing = (power - one) / less_one;
            let dealt = (power * width as f64 - (less_one + one) * standing) / less_one;
            let share = if point == 0 { 1.0 } else { 2.0 } / points as f64;
            Wave { point, standing: standing * share, dealt: dealt * share, total: one }
        };
        let factors_of = |outcomes: &[Outcome]| {
            let mut factors = vec![Complex::default(); count];
            for outcome in outcomes {
                let shift = (outcome.damage.div_ceil(unit) as usize).min(width);
                let weight = outcome.chance_f64 * (-decay * shift as f64).exp();
                for (point, factor) in factors.iter_mut().enumerate() {
                    *factor = *factor + circle[point * shift % points] * weight;
                }
            }
            factors
        };
        let start = (battle.start().pp[side], (1.0, vec![Complex(1.0, 0.0); count]));
        Ok(Self {
            unit,
            width,
            waves: (0..count).map(wave).collect(),
            factors: attacks.iter().map(|attack| factors_of(attack.outcomes())).collect(),
            circle,
            rows: IndexMap::from_iter([start]),
            spare: Vec::new(),
            standing: Moments { chance: 1.0, dealt: 0.0 },
            negligible: tolerance / 64.0 / count as f64,
            error: NOISE,
            unreported: NOISE,
        })
    }

    /// Counts an error twice, since as much again can hide the first knock-outs.
    fn admit(&mut self, error: f64) {
        self.error += error;
        self.unreported += 2.0 * error;
    }

    /// Sums each wave over the rows, and drops those that have died away. No turn makes one grow.
    fn sum_waves(&mut self) {
        let mut sizes = vec![0.0; self.waves.len()];
        self.waves.iter_mut().for_each(|wave| wave.total = Complex::default());
        for (_, cells) in self.rows.values() {
            for ((wave, size), &cell) in self.waves.iter_mut().zip(&mut sizes).zip(cells) {
                (wave.total, *size) = (wave.total + cell, *size + cell.size());
            }
        }
        sizes.iter_mut().zip(&self.waves).for_each(|(size, wave)| *size *= wave.standing.size());
        let kept: Vec<_> = (0..sizes.len()).filter(|&at| sizes[at] > self.negligible).collect();
        // Closing the gaps takes a pass of its own, so it waits until there are some to close.
        if kept.len() < sizes.len() - sizes.len() / 8 {
            self.admit(sizes.iter().filter(|&&size| size <= self.negligible).sum());
            self.waves = kept.iter().map(|&at| self.waves[at]).collect();
            for cells in self.rows.values_mut().map(|row| &mut row.1).chain(&mut self.factors) {
                *cells = kept.iter().map(|&at| cells[at]).collect();
            }
            self.spare.clear();
        }
    }
}

/// The memory for some rows of waves and the tables beside them, for both fighters.
fn bytes(waves: usize, rows: usize) -> u64 {
    2 * (waves * (size_of::<Wave>() + (rows + 2) * size_of::<Complex>())) as u64
}

impl Distribution for Spectral {
    fn advance(
        &mut self,
        battle: &Battle,
        level: u32,
        file_under: &dyn Fn(u64) -> u64,
        budget: &mut Budget,
    ) -> Result<f64, Error> {
        let count = self.waves.len();
        let mut rows = IndexMap::<u64, (f64, Vec<Complex>), FxBuildHasher>::default();
        for (&pp, (chance, cells)) in &self.rows {
            budget.spend(cost::INSERT + cost::ARITHMETIC * count as u64)?;
            for choice in battle.choices(level, pp) {
                budget.spend(cost::SETUP + cost::LOOKUP + COMPLEX_PRODUCT * count as u64)?;
                budget.fit(bytes(count, self.rows.len() + rows.len() + self.factors.len()))?;
                let (total, sums) = rows.entry(file_under(choice.pp_after)).or_insert_with(|| {
                    let mut sums = self.spare.pop().unwrap_or_default();
                    sums.clear();
                    sums.resize(count, Complex::default());
                    (0.0, sums)
                });
                let (share, pairs) = (1.0 / f64::from(choice.out_of), sums.iter_mut().zip(cells));
                *total += share * chance;
                match choice.attack {
                    Some(attack) => (pairs.zip(&self.factors[attack]))
                        .for_each(|((sum, &cell), &factor)| *sum = *sum + cell * factor * share),
                    None => pairs.for_each(|(sum, &cell)| *sum = *sum + cell),
                }
            }
        }
        self.spare = std::mem::replace(&mut self.rows, rows).into_values().map(|r| r.1).collect();
        self.sum_waves();

        // The small waves go first, so that they are not rounded away.
        let sum = |share: fn(&Wave) -> Complex| -> f64 {
            self.waves.iter().rev().map(|wave| (wave.total * share(wave)).0).sum()
        };
        let (before, found) = (self.standing.chance, sum(|wave| wave.standing));
        let is_unseen = before == 1.0 && 1.0 - found <= self.error;
        let chance = if is_unseen { 1.0 } else { found.clamp(0.0, before) };
        let dealt = sum(|wave| wave.dealt).clamp(0.0, chance * (self.width - 1) as f64);
        self.standing = Moments { chance, dealt: dealt * f64::from(self.unit) };
        Ok(before - chance)
    }

    fn pp_values(&self) -> Vec<u64> {
        self.rows.keys().copied().collect()
    }

    fn take_row(&mut self, _: u64, _: Option<&mut Bins>) -> Moments {
        unreachable!("waves are only for fighters that never run dry")
    }

    fn trim(&mut self, allowance: f64) -> f64 {
        let (least, mut lost) = (allowance / 4.0 / self.rows.len() as f64, 0.0);
        self.rows.retain(|_, &mut (chance, _)| {
            lost += if chance > least { 0.0 } else { chance };
            chance > least
        });
        self.admit(lost);
        std::mem::take(&mut self.unreported)
    }

    fn total(&self) -> Moments {
        self.standing
    }

    fn add_to(&mut self, bins: &mut Bins, weight: f64) {
        for &Wave { point, total: Complex(real, imaginary), .. } in &self.waves {
            bins.add(2 * point, &[real, imaginary], weight);
        }
    }

    fn totals(&self, bins: Bins, budget: &mut Budget) -> Vec<(u32, f64)> {
        /// A chance below this is what rounding left of the waves' cancelling out.
        const RIPPLE: f64 = 1e-13;
        let points = self.circle.len();
        let waves = bins.0.chunks(2).map(|parts| Complex(parts[0], parts[1])).enumerate();
        let waves: Vec<_> = waves.filter(|(_, wave)| wave.size() > RIPPLE / 100.0).collect();
        if budget.spend(cost::EDGE * (waves.len() * self.width) as u64).is_err() {
            return Vec::new();
        }
        let chance_of = |total: usize| {
            let parts = waves.iter().rev().map(|&(point, wave)| {
                let part = (wave * self.circle[point * total % points].conjugate()).0;
                if point == 0 { part } else { 2.0 * part }
            });
            parts.sum::<f64>() * (DAMPING * total as f64 / points as f64).exp() / points as f64
        };
        let chances = (0..self.width).map(|total| (total as u32 * self.unit, chance_of(total)));
        chances.filter(|&(_, chance)| chance > RIPPLE).collect()
    }
}

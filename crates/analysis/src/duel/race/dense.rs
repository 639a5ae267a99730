//! A distribution as arrays: one row for each amount of PP, one cell for each damage total.

use std::ops::Range;

use battle_core::budget::Budget;
use battle_core::{Battle, Error};
use battle_solve::cost;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::distribution::{Bins, Distribution, Moments};

/// The small tables and lists that a turn makes, however few its states.
const PER_TURN: u64 = 6 * cost::ALLOCATION;

/// Finding the cells that an outcome reads, that it writes, and that it knocks out.
const PLACE_ROW: u64 = 3 * cost::EDGE;

/// A row's entry, with its range of totals.
const ROW_BYTES: u64 = cost::ENTRY_BYTES + 2 * cost::WORD_BYTES;

/// Damage is counted in `unit`s, the gcd of the hits, so that no cell is wasted between totals.
pub(super) struct Dense {
    foe_hp: u32,
    unit: u32,
    /// For each PP, the totals whose cells are in use. Row `i` starts at `i * band.len()`.
    rows: IndexMap<u64, Range<usize>, FxBuildHasher>,
    /// The totals that every row has cells for.
    band: Range<usize>,
    cells: Vec<f64>,
    /// Last turn's cells, kept for their allocation.
    spare: Vec<f64>,
}

impl Dense {
    pub fn new(pp: u64, foe_hp: u32, unit: u32) -> Self {
        let rows = IndexMap::from_iter([(pp, 0..1)]);
        Self { foe_hp, unit, rows, band: 0..1, cells: vec![1.0], spare: Vec::new() }
    }

    fn used_rows(&self) -> impl Iterator<Item = (usize, u64, Range<usize>)> {
        let rows = self.rows.iter().enumerate().map(|(row, (&pp, used))| (row, pp, used.clone()));
        rows.filter(|(_, _, used)| !used.is_empty())
    }

    fn add_row_to(&self, bins: &mut Bins, row: usize, used: Range<usize>, weight: f64) {
        bins.add(used.start, &self.cells[place(&self.band, row, used)], weight);
    }

    fn moments(&self, row: usize, used: Range<usize>) -> Moments {
        let cells = &self.cells[place(&self.band, row, used.clone())];
        // Summing the running sums from the far end weights each cell by its distance from the
        // near one, with no multiplication.
        let (mut chance, mut distance) = (0.0, 0.0);
        for cell in cells.iter().rev() {
            distance += chance;
            chance += cell;
        }
        Moments { chance, dealt: (distance + chance * used.start as f64) * f64::from(self.unit) }
    }
}

/// Where some totals of a row are in the cells.
fn place(band: &Range<usize>, row: usize, totals: Range<usize>) -> Range<usize> {
    let start = row * band.len() + totals.start - band.start;
    start..start + totals.len()
}

impl Distribution for Dense {
    fn advance(
        &mut self,
        battle: &Battle,
        level: u32,
        file_under: &dyn Fn(u64) -> u64,
        budget: &mut Budget,
    ) -> Result<f64, Error> {
        let width = self.foe_hp.div_ceil(self.unit) as usize;
        let shift_of =
            |damage| if damage < self.foe_hp { (damage / self.unit) as usize } else { width };
        let outcomes =
            battle.fighter(battle.actor(level)).attacks().iter().flat_map(|a| a.outcomes());
        let reach = outcomes.map(|o| shift_of(o.damage)).filter(|&s| s < width).max().unwrap_or(0);
        let lowest = self.used_rows().map(|(_, _, used)| used.start).min().unwrap_or(0);
        let highest = self.used_rows().map(|(_, _, used)| used.end).max().unwrap_or(0);
        let band = lowest..width.min(highest + reach);

        let mut rows = IndexMap::with_capacity_and_hasher(self.rows.len(), FxBuildHasher);
        let mut cells = std::mem::take(&mut self.spare);
        cells.clear();
        let mut knockout = 0.0;
        budget.spend(PER_TURN)?;
        for (row, pp, used) in self.used_rows() {
            let source = &self.cells[place(&self.band, row, used.clone())];
            for choice in battle.choices(level, pp) {
                let per_outcome = PLACE_ROW + cost::vectorised(source.len() as u64);
                budget.spend(cost::SETUP + choice.outcomes.len() as u64 * per_outcome)?;
                let entry = rows.entry(file_under(choice.pp_after));
                let target_row = entry.index();
                let target_used = entry.or_insert(Range { start: usize::MAX, end: 0 });
                if cells.len() == target_row * band.len() {
                    budget.spend(2 * cost::LOOKUP + cost::ARITHMETIC * band.len() as u64)?;
                    let cell_bytes = cost::WORD_BYTES * (cells.len() + band.len()) as u64;
                    // Two fighters, each with two generations of cells.
                    budget.fit(4 * (cell_bytes + ROW_BYTES * target_row as u64))?;
                    cells.resize(cells.len() + band.len(), 0.0);
                }
                for branch in choice.branches() {
                    let (chance, start) =
                        (branch.chance_f64(), used.start + shift_of(branch.outcome.damage));
                    let (stay, fall) =
                        source.split_at(width.saturating_sub(start).min(source.len()));
                    knockout += chance * fall.iter().sum::<f64>();
                    if !stay.is_empty() {
                        let end = start + stay.len();
                        *target_used = target_used.start.min(start)..target_used.end.max(end);
                        let target = &mut cells[place(&band, target_row, start..end)];
                        target.iter_mut().zip(stay).for_each(|(to, from)| *to += chance * from);
                    }
                }
            }
        }
        (self.rows, self.band) = (rows, band);
        self.spare = std::mem::replace(&mut self.cells, cells);
        Ok(knockout)
    }

    fn pp_values(&self) -> Vec<u64> {
        self.used_rows().map(|(_, pp, _)| pp).collect()
    }

    fn take_row(&mut self, pp: u64, bins: Option<&mut Bins>) -> Moments {
        let Some((row, _, used)) = self.rows.get_full_mut(&pp) else { return Moments::default() };
        let used = std::mem::take(used);
        if let Some(bins) = bins {
            self.add_row_to(bins, row, used.clone(), 1.0);
        }
        self.moments(row, used)
    }

    fn trim(&mut self, allowance: f64) -> f64 {
        let (share, mut lost) = (allowance / self.rows.len() as f64 / 2.0, 0.0);
        for (row, used) in
            self.rows.values_mut().enumerate().filter(|(_, used)| used.start < used.end)
        {
            let cell = |total: usize| self.cells[place(&self.band, row, total..total).start];
            let (mut low, mut high) = (0.0, 0.0);
            while used.start < used.end && low + cell(used.start) <= share {
                low += cell(used.start);
                used.start += 1;
            }
            while used.start < used.end && high + cell(used.end - 1) <= share {
                high += cell(used.end - 1);
                used.end -= 1;
            }
            lost += low + high;
        }
        lost
    }

    fn total(&self) -> Moments {
        self.used_rows()
            .fold(Moments::default(), |total, (row, _, used)| total + self.moments(row, used))
    }

    fn add_to(&mut self, bins: &mut Bins, weight: f64) {
        self.used_rows().for_each(|(row, _, used)| self.add_row_to(bins, row, used, weight));
    }

    fn totals(&self, bins: Bins, _: &mut Budget) -> Vec<(u32, f64)> {
        bins.filled(|bin| bin as u32 * self.unit)
    }
}

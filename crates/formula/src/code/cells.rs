//! The slots of many lanes, kept slot by slot.

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use super::Slot;

/// Every slot of `N` lanes. Indexing by a slot finds that of one `lane`.
#[derive(Clone, Debug, Default)]
pub struct Cells<const N: usize> {
    values: Box<[i64]>,
    /// The lane that indexing looks at.
    pub lane: usize,
}

/// A view of [`Cells`] through which several columns can be read and written at once.
#[derive(Clone, Copy)]
pub struct Columns<'c, const N: usize>(&'c [Cell<i64>]);

/// One slot of every lane.
#[derive(Clone, Copy)]
pub struct Column<'c, const N: usize>(&'c [Cell<i64>; N]);

impl<const N: usize> Cells<N> {
    /// Columns that were a power of two apart would all compete for the same lines of the cache.
    const STRIDE: usize = if N == 1 { 1 } else { N + 8 };

    pub(super) fn new(slots: usize) -> Self {
        Self { values: vec![0; slots * Self::STRIDE].into(), lane: 0 }
    }

    /// Gives a slot one value in all the lanes.
    #[inline]
    pub fn fill(&mut self, slot: Slot, value: i64) {
        self.values[slot as usize * Self::STRIDE..][..N].fill(value);
    }

    /// Becomes a copy of cells that were made for the same code.
    pub fn copy_from(&mut self, other: &Self) {
        self.values.copy_from_slice(&other.values);
    }

    /// Trades values with another, but not lanes.
    #[inline(always)]
    pub fn trade(&mut self, other: &mut Self) {
        std::mem::swap(&mut self.values, &mut other.values);
    }

    /// The columns.
    #[inline(always)]
    pub fn columns(&mut self) -> Columns<'_, N> {
        Columns(Cell::from_mut(&mut *self.values).as_slice_of_cells())
    }
}

impl<const N: usize> Index<usize> for Cells<N> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, slot: usize) -> &i64 {
        &self.values[slot * Self::STRIDE + self.lane % N]
    }
}

impl<const N: usize> IndexMut<usize> for Cells<N> {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut i64 {
        &mut self.values[slot * Self::STRIDE + self.lane % N]
    }
}

impl<'c, const N: usize> Columns<'c, N> {
    /// The column of a slot.
    #[inline(always)]
    pub fn of(self, slot: Slot) -> Column<'c, N> {
        let from_there = &self.0[slot as usize * Cells::<N>::STRIDE..];
        Column(from_there.first_chunk().expect("every slot has a whole column"))
    }

    /// The columns of several.
    #[inline(always)]
    pub fn each<const K: usize>(self, slots: [Slot; K]) -> [Column<'c, N>; K] {
        let mut columns = [self.of(slots[0]); K];
        (1..K).for_each(|at| columns[at] = self.of(slots[at]));
        columns
    }

    /// A slot of one lane, for when each lane needs another.
    #[inline(always)]
    pub fn cell(self, slot: Slot, lane: usize) -> &'c Cell<i64> {
        &self.0[slot as usize * Cells::<N>::STRIDE + lane]
    }
}

impl<const N: usize> Column<'_, N> {
    /// A lane's value.
    #[inline(always)]
    pub fn get(self, lane: usize) -> i64 {
        self.0[lane % N].get()
    }

    /// Sets a lane's value.
    #[inline(always)]
    pub fn set(self, lane: usize, value: i64) {
        self.0[lane % N].set(value);
    }
}

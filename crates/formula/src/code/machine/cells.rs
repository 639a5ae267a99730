//! The slots of many lanes, kept slot by slot.

use super::Word;
use crate::code::Slot;

/// Something of every lane, aligned for vector instructions.
#[derive(Clone)]
#[repr(align(64))]
pub struct Column<T, const N: usize>(pub [T; N]);

impl<T: Copy, const N: usize> Column<T, N> {
    #[cold]
    pub fn of(value: T) -> Box<Self> {
        Box::new(Self([value; N]))
    }
}

/// Every slot of `N` lanes.
pub struct Cells<T, const N: usize> {
    /// Each has a box, so that a result can be written beside what it is made of and then take its place.
    columns: Vec<Box<Column<T, N>>>,
    /// A single lane has these instead.
    values: Vec<T>,
}

impl<T: Word, const N: usize> Cells<T, N> {
    pub fn new(values: impl Iterator<Item = T>) -> Self {
        match N {
            1 => Self { columns: Vec::new(), values: values.collect() },
            _ => Self { columns: values.map(Column::of).collect(), values: Vec::new() },
        }
    }

    #[inline(always)]
    pub fn of(&self, slot: Slot) -> &[T; N] {
        match N {
            1 => std::slice::from_ref(&self.values[slot as usize]).first_chunk().expect("N is 1"),
            _ => &self.columns[slot as usize].0,
        }
    }

    #[inline(always)]
    pub fn of_mut(&mut self, slot: Slot) -> &mut [T; N] {
        match N {
            1 => std::slice::from_mut(&mut self.values[slot as usize])
                .first_chunk_mut()
                .expect("N is 1"),
            _ => &mut self.columns[slot as usize].0,
        }
    }

    #[inline(always)]
    pub fn each<const K: usize>(&self, slots: [Slot; K]) -> [&[T; N]; K] {
        let mut columns = [self.of(0); K];
        for at in 0..K {
            columns[at] = self.of(slots[at]);
        }
        columns
    }

    /// Has a slot of many lanes trade places with a column.
    #[inline(always)]
    pub fn replace(&mut self, slot: Slot, column: &mut Box<Column<T, N>>) {
        std::mem::swap(&mut self.columns[slot as usize], column);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.values.clone_from(&other.values);
        self.columns.clone_from(&other.columns);
    }
}

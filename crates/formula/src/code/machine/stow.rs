//! Takes runs off their lanes, to go on later in others.

use battle_solve::sampling::Luck;

use super::{Lanes, Word};
use crate::code::Code;

/// A stack of runs.
#[derive(Default)]
pub struct Stowed<T> {
    /// A column for each slot that lasts.
    columns: Vec<Vec<T>>,
    luck: Vec<Luck>,
}

impl<T: Word, const N: usize> Lanes<T, N> {
    /// Pushes the runs of some lanes, which are in no routine and hold no operand.
    pub fn stow(&self, code: &Code, lanes: &[u16], stowed: &mut Stowed<T>) {
        stowed.columns.resize(code.lasting.len(), Vec::new());
        for (column, &slot) in stowed.columns.iter_mut().zip(&code.lasting) {
            let values = self.cells.of(slot);
            column.extend(lanes.iter().map(|&lane| values[usize::from(lane) % N]));
        }
        stowed.luck.extend(lanes.iter().map(|&lane| self.luck.get(lane.into())));
    }

    /// Pops as many runs as there are lanes to put them in. They keep their order.
    pub fn unstow(&mut self, code: &Code, lanes: &[u16], stowed: &mut Stowed<T>) {
        let first = stowed.luck.len() - lanes.len();
        for (column, &slot) in stowed.columns.iter_mut().zip(&code.lasting) {
            let values = self.cells.of_mut(slot);
            lanes
                .iter()
                .zip(&column[first..])
                .for_each(|(&lane, &value)| values[usize::from(lane) % N] = value);
            column.truncate(first);
        }
        lanes
            .iter()
            .zip(stowed.luck.drain(first..))
            .for_each(|(&lane, luck)| self.luck.put(lane.into(), luck));
    }
}

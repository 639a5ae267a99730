//! Instructions that go by the lanes' random numbers.

use std::hint::select_unpredictable;

use battle_solve::sampling::Luck;

use super::{Lanes, Split, Word, is_in};
use crate::code::{Code, List, Slot};

/// Lanes that are at most one in so many make their own random words.
const SPARSE: usize = 24;

impl<T: Word, const N: usize> Lanes<T, N> {
    #[inline(always)]
    pub(super) fn turn_to(&mut self, kind: u32, index: Slot) {
        let (indices, running, luck) =
            (self.cells.of(index), &self.crowd.running.0, &mut *self.luck);
        for lane in 0..N {
            luck.draw(lane, is_in(running[lane]), |luck| {
                luck.turn_to(kind, indices[lane].into() as u32)
            });
        }
    }

    /// Vector instructions are slow to look things up, so the running lanes do that one by one.
    #[inline(always)]
    pub(super) fn draw(&mut self, code: &Code, to: Slot, tables: &List, index: Slot) {
        let table = |index: T| &code.tables[tables.items[index.into() as usize] as usize];
        let (count, luck) = (self.crowd.list().len(), &mut *self.luck);
        if count <= N / SPARSE
            || N == 1
            || tables.runs.iter().any(|run| code.tables[run.1 as usize].is_sure())
        {
            for lane in self.crowd.list().iter().map(|&lane| usize::from(lane) % N) {
                let table = table(self.cells.of(index)[lane]);
                self.cells.of_mut(to)[lane] =
                    T::cut(luck.draw(lane, true, |luck| table.draw(luck)));
            }
            return;
        }
        let (words, running) = (&mut self.words.0, &self.crowd.running.0);
        for lane in 0..N {
            words[lane] = luck.draw(lane, is_in(running[lane]), Luck::word);
        }
        self.spare.0 = *self.cells.of(to);
        let (indices, drawn) = (self.cells.of(index), &mut self.spare.0);
        for lane in self.crowd.list().iter().map(|&lane| usize::from(lane) % N) {
            drawn[lane] = T::cut(table(indices[lane]).at(words[lane]));
        }
        self.cells.replace(to, &mut self.spare);
    }

    /// Finds the running lanes in which whether a word is above their bar is `wanted`.
    #[inline(always)]
    pub(super) fn split_by_luck(
        &mut self,
        List { items, runs }: &List,
        index: Slot,
        wanted: bool,
    ) -> Split {
        let (indices, bars) = (self.cells.of(index), &mut self.words.0);
        if N == 1 {
            bars[0] = items[indices[0].into() as usize];
        } else {
            bars.fill(runs[0].1);
            for &([first, _], own) in &runs[1..] {
                for (bar, &index) in bars.iter_mut().zip(indices) {
                    *bar = select_unpredictable(index >= T::cut(first), own, *bar);
                }
            }
        }
        let luck = &mut *self.luck;
        self.crowd.split(
            wanted,
            #[inline(always)]
            |lane, is_running| luck.draw(lane, is_running, Luck::word) > bars[lane],
        )
    }
}

//! Instructions that go by the lanes' random numbers.

use std::hint::select_unpredictable;

use battle_solve::sampling::Luck;

use super::{Jumpers, Lanes, Word, is_in};
use crate::code::{Code, List, Slot};

impl<T: Word, const N: usize> Lanes<T, N> {
    #[inline(always)]
    pub(super) fn turn_to(&mut self, kind: u32, index: Slot) {
        let (indices, running, luck) =
            (self.cells.of(index), &*self.crowd.running, &mut *self.luck);
        let mut turn = |lane: usize, is_running| {
            luck.draw(lane, is_running, |luck| luck.turn_to(kind, indices[lane].into() as u32))
        };
        if running.is_few() {
            return running.lanes().for_each(|lane| turn(lane, true));
        }
        for lane in 0..N {
            turn(lane, is_in(running.mask[lane]));
        }
    }

    #[inline(always)]
    pub(super) fn roll(&mut self, code: &Code, [to, count]: [Slot; 2], lowest: T) {
        // Where only one foe stands at a time, a word is used up but need not be worked out.
        let may_be_sure = code.constants[count as usize].is_none() && !self.crowd.running.is_few();
        if may_be_sure && self.in_any(count) == 1 {
            self.work(to, [], |[], lane| {
                lane.draw(Luck::word);
                (lowest, false)
            });
        } else {
            self.work(to, [count], |&[count], lane| {
                (count.share(lane.draw(Luck::word)).wrapping_add(&lowest), false)
            });
        }
    }

    /// Vector instructions are slow to look things up, so the running lanes do that one by one.
    #[inline(always)]
    pub(super) fn draw(&mut self, code: &Code, to: Slot, tables: &List, index: Slot) {
        let table = |index: T| &code.tables[tables.items[index.into() as usize] as usize];
        self.crowd.running.make_list();
        let (running, luck) = (&*self.crowd.running, &mut *self.luck);
        if running.is_few() || tables.runs.iter().any(|run| code.tables[run.1 as usize].is_sure()) {
            for lane in running.lanes() {
                let table = table(self.cells.of(index)[lane]);
                self.cells.of_mut(to)[lane] =
                    T::cut(luck.draw(lane, true, |luck| table.draw(luck)));
            }
            return;
        }
        let words = &mut self.words.0;
        for (lane, word) in words.iter_mut().enumerate() {
            *word = luck.draw(lane, is_in(running.mask[lane]), Luck::word);
        }
        self.spare.0 = *self.cells.of(to);
        let (indices, drawn) = (self.cells.of(index), &mut self.spare.0);
        for lane in running.lanes() {
            drawn[lane] = T::cut(table(indices[lane]).at(words[lane]));
        }
        self.cells.replace(to, &mut self.spare);
    }

    /// Finds the running lanes in which whether a word is above their bar is `wanted`.
    #[inline(always)]
    pub(super) fn sort_by_luck(
        &mut self,
        List { items, runs }: &List,
        index: Slot,
        wanted: bool,
    ) -> Jumpers {
        // Each bar is twice as wide as the narrowest lane.
        let is_by_lane = self.goes_by_lane(2 * (runs.len() - 1), 1);
        let (indices, bars) = (self.cells.of(index), &mut self.words.0);
        if is_by_lane {
            self.crowd
                .running
                .lanes()
                .for_each(|lane| bars[lane] = items[indices[lane].into() as usize]);
        } else {
            bars.fill(runs[0].1);
            for &([first, _], own) in &runs[1..] {
                for (bar, &index) in bars.iter_mut().zip(indices) {
                    *bar = select_unpredictable(index >= T::cut(first), own, *bar);
                }
            }
        }
        let luck = &mut *self.luck;
        self.crowd.sort(
            wanted,
            #[inline(always)]
            |lane, is_running| luck.draw(lane, is_running, Luck::word) > bars[lane],
        )
    }
}

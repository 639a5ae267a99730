//! Instructions by which each lane goes to a slot or a member of its own.
//!
//! Either all the lanes try each in turn, or the running lanes go one by one.

use std::hint::select_unpredictable;

use smallvec::SmallVec;

use super::party::FEW;
use super::{Lanes, Word, is_in};
use crate::code::instruction::Stretch;
use crate::code::{Contender, List, SET_BITS, Slot};

/// About how many passes over all lanes it takes to list the running.
const LISTING: usize = 2;

/// How many slots one pass over the lanes chooses among.
const ONE_PASS: usize = 4;

impl<T: Word, const N: usize> Lanes<T, N> {
    /// Whether the running lanes had better take so many `steps` one by one, than all lanes so many
    /// `passes`. If so, they have been listed.
    #[inline(always)]
    pub(super) fn goes_by_lane(&mut self, passes: usize, steps: usize) -> bool {
        let running = &mut self.crowd.running;
        let is_by_lane = running.is_few() || running.count() * steps / FEW + LISTING < passes;
        if is_by_lane {
            running.make_list();
        }
        is_by_lane
    }

    /// The stretches of a list from the lowest index of a running lane to the highest, if that is worth
    /// finding out.
    #[inline(always)]
    fn occurring<'l>(&self, runs: &'l [Stretch], index: Slot) -> &'l [Stretch] {
        if self.crowd.running.is_few() || runs.len() <= ONE_PASS {
            return runs;
        }
        let (indices, running) = (self.cells.of(index), &self.crowd.running.mask);
        let (mut lowest, mut highest) = (T::max_value(), T::zero());
        for lane in 0..N {
            lowest = lowest.min(select_unpredictable(
                is_in(running[lane]),
                indices[lane],
                T::max_value(),
            ));
            highest =
                highest.max(select_unpredictable(is_in(running[lane]), indices[lane], T::zero()));
        }
        let place =
            |index: T| runs.partition_point(|run| run.0[1] < index.into()).min(runs.len() - 1);
        &runs[place(lowest)..=place(highest)]
    }

    /// `to` is neither the index nor in the list.
    #[inline(always)]
    pub(super) fn load(&mut self, to: Slot, List { items, runs }: &List, index: Slot) {
        let runs = self.occurring(runs, index);
        if self.goes_by_lane(runs.len() / 2, 1) {
            for lane in self.crowd.running.lanes() {
                let from = items[self.cells.of(index)[lane].into() as usize];
                self.cells.of_mut(to)[lane] = self.cells.of(from)[lane];
            }
            return;
        }
        let mut earlier = runs[0].1;
        for three in runs[1.min(runs.len() - 1)..].chunks(ONE_PASS - 1) {
            let [a, b, c] = padded(three).map(|([first, _], slot)| (T::cut(first), slot));
            self.map(to, [index, earlier, a.1, b.1, c.1], |&[index, earlier, in_a, in_b, in_c]| {
                let value = select_unpredictable(index >= a.0, in_a, earlier);
                let value = select_unpredictable(index >= b.0, in_b, value);
                select_unpredictable(index >= c.0, in_c, value)
            });
            earlier = to;
        }
    }

    /// Neither `from` nor the index is in the list.
    #[inline(always)]
    pub(super) fn save(&mut self, from: Slot, List { items, runs }: &List, index: Slot) {
        let runs = self.occurring(runs, index);
        if self.goes_by_lane(runs.len(), 1) {
            for lane in self.crowd.running.lanes() {
                let to = items[self.cells.of(index)[lane].into() as usize];
                self.cells.of_mut(to)[lane] = self.cells.of(from)[lane];
            }
            return;
        }
        for &([first, last], to) in runs {
            let (first, last) = (T::cut(first), T::cut(last));
            self.update(to, [index, from], |old, &[index, new]| {
                (select_unpredictable((index >= first) & (index <= last), new, old), false)
            });
        }
    }

    #[inline(always)]
    pub(super) fn nth(&mut self, [to, set, place]: [Slot; 3], [lowest, span]: [u8; 2], base: i64) {
        #[inline(always)]
        fn among<T: Word>(span: usize, bits: T, place: T) -> T {
            let (mut left, mut passed) = (place, T::zero());
            for bit in 0..span - 1 {
                left = left.wrapping_sub(&(bits >> bit & T::one()));
                passed = passed.wrapping_add(&T::cut((left >= T::zero()).into()));
            }
            passed
        }
        let (first, lowest) =
            (T::cut(base + i64::from(lowest)), usize::from(lowest) % (8 * size_of::<T>()));
        let is_few = self.goes_by_lane(usize::from(span) / 3, 2);
        match usize::from(span) {
            ..=4 if !is_few => self.map(to, [set, place], |&[set, place]| {
                first.wrapping_add(&among(4, set >> lowest, place))
            }),
            ..=8 if !is_few => self.map(to, [set, place], |&[set, place]| {
                first.wrapping_add(&among(8, set >> lowest, place))
            }),
            _ if !is_few => self.map(to, [set, place], |&[set, place]| {
                first.wrapping_add(&among(SET_BITS, set >> lowest, place))
            }),
            _ => {
                for lane in self.crowd.running.lanes() {
                    let [bits, place] = [set, place].map(|slot| self.cells.of(slot)[lane].into());
                    let left = (0..place).fold(bits, |bits, _| bits & bits.wrapping_sub(1));
                    self.cells.of_mut(to)[lane] = T::cut(base + i64::from(left.trailing_zeros()));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn least(
        &mut self,
        to: Slot,
        contest: &[Contender],
        [most, flipped]: [i64; 2],
        bits: u8,
    ) {
        let (most, flipped, none) = (T::cut(most), T::cut(flipped), T::max_value());
        let own_rank = |one: &Contender, value: T| {
            (select_unpredictable(value < most, value, most) ^ flipped).wrapping_shl(bits.into())
                | T::cut(one.index as i64)
        };
        let rank = |one: &Contender, set: T, value: T| {
            select_unpredictable(
                set & T::cut(one.member.1) != T::zero(),
                own_rank(one, value),
                none,
            )
        };
        if self.goes_by_lane(contest.len() / 2, contest.len() / 2) {
            let running = &*self.crowd.running;
            running.lanes().for_each(|lane| self.spare.0[lane] = none);
            for one in contest {
                let ([sets, values], least) =
                    (self.cells.each([one.member.0, one.value]), &mut self.spare.0);
                let bit = one.member.1.trailing_zeros() as usize % (8 * size_of::<T>());
                for lane in running.lanes() {
                    // A test of the bit would be compiled as a branch, which is often mispredicted.
                    let absent = (sets[lane] >> bit & T::one()).wrapping_sub(&T::one());
                    let own = own_rank(one, values[lane]) & !absent | none & absent;
                    least[lane] = select_unpredictable(own < least[lane], own, least[lane]);
                }
            }
            return running
                .lanes()
                .for_each(|lane| self.cells.of_mut(to)[lane] = self.spare.0[lane]);
        }
        // The first contenders have no rank to beat.
        let mut floor = none;
        for neighbours in contest.chunk_by(|a, b| a.member.0 == b.member.0) {
            let (sets, running) = (self.cells.of(neighbours[0].member.0), &self.crowd.running.mask);
            let mut in_any = if neighbours.len() <= ONE_PASS { !T::zero() } else { T::zero() };
            for lane in 0..if in_any == T::zero() { N } else { 0 } {
                in_any = in_any | select_unpredictable(is_in(running[lane]), sets[lane], T::zero());
            }
            let present: SmallVec<[_; SET_BITS]> = neighbours
                .iter()
                .copied()
                .filter(|one| in_any.into() & one.member.1 != 0)
                .collect();
            for four in present.chunks(ONE_PASS) {
                let [a, b, c, d] = padded(four);
                let from = [to, a.member.0, a.value, b.value, c.value, d.value];
                self.map(to, from, |&[least, set, of_a, of_b, of_c, of_d]| {
                    let pairs = [
                        rank(&a, set, of_a).min(rank(&b, set, of_b)),
                        rank(&c, set, of_c).min(rank(&d, set, of_d)),
                    ];
                    least.max(floor).min(pairs[0].min(pairs[1]))
                });
                floor = T::min_value();
            }
        }
    }
}

/// Some items, with the last repeated to make up their number.
#[inline(always)]
fn padded<I: Copy, const K: usize>(items: &[I]) -> [I; K] {
    std::array::from_fn(|at| items[at.min(items.len() - 1)])
}

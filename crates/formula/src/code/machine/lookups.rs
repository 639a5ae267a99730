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

/// How many listed lanes are brought side by side at a time.
const HUDDLE: usize = 32;

impl<T: Word, const N: usize> Lanes<T, N> {
    /// How much of a huddle can be in use.
    const HUDDLED: usize = if N == 1 { 1 } else { HUDDLE };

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

    /// The bits that a slot has in any running lane. They must have their mask.
    #[inline(always)]
    pub(super) fn in_any(&self, set: Slot) -> i64 {
        let (sets, running, mut all) = (self.cells.of(set), &self.crowd.running.mask, T::zero());
        for lane in 0..N {
            all = all | select_unpredictable(is_in(running[lane]), sets[lane], T::zero());
        }
        all.into()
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
        if self.goes_by_lane(usize::from(span) / 3, 2) {
            for lanes in self.crowd.running.list().chunks(HUDDLE) {
                let [sets, places] = self.cells.each([set, place]);
                let (mut found, places) = (gathered(sets, lanes), gathered(places, lanes));
                for at in 0..Self::HUDDLED {
                    found[at] =
                        first.wrapping_add(&among(SET_BITS, found[at] >> lowest, places[at]));
                }
                scatter(found, self.cells.of_mut(to), lanes);
            }
            return;
        }
        match span {
            ..=4 => self.map(to, [set, place], |&[set, place]| {
                first.wrapping_add(&among(4, set >> lowest, place))
            }),
            5..=8 => self.map(to, [set, place], |&[set, place]| {
                first.wrapping_add(&among(8, set >> lowest, place))
            }),
            _ => self.map(to, [set, place], |&[set, place]| {
                first.wrapping_add(&among(SET_BITS, set >> lowest, place))
            }),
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
        let rank = |one: &Contender, set: T, value: T| {
            let own = (value.min(most) ^ flipped).wrapping_shl(bits.into());
            let is_member = set & T::cut(one.member.1) != T::zero();
            select_unpredictable(is_member, own | T::cut(one.index as i64), none)
        };
        if self.goes_by_lane(contest.len() / 2, contest.len() / 4) {
            for lanes in self.crowd.running.list().chunks(HUDDLE) {
                let mut least = [none; HUDDLE];
                for neighbours in contest.chunk_by(|a, b| a.member.0 == b.member.0) {
                    let sets = gathered(self.cells.of(neighbours[0].member.0), lanes);
                    for one in neighbours {
                        let values = gathered(self.cells.of(one.value), lanes);
                        for at in 0..Self::HUDDLED {
                            least[at] = least[at].min(rank(one, sets[at], values[at]));
                        }
                    }
                }
                scatter(least, self.cells.of_mut(to), lanes);
            }
            return;
        }
        // The first contenders have no rank to beat.
        let mut floor = none;
        for neighbours in contest.chunk_by(|a, b| a.member.0 == b.member.0) {
            let in_any =
                if neighbours.len() > ONE_PASS { self.in_any(neighbours[0].member.0) } else { -1 };
            let present: SmallVec<[_; SET_BITS]> =
                neighbours.iter().copied().filter(|one| in_any & one.member.1 != 0).collect();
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

/// What a column holds in a few lanes, side by side for vector instructions.
#[inline(always)]
fn gathered<T: Word, const N: usize>(column: &[T; N], lanes: &[u16]) -> [T; HUDDLE] {
    let mut values = [T::zero(); HUDDLE];
    for (value, &lane) in values.iter_mut().zip(lanes) {
        *value = column[usize::from(lane) % N];
    }
    values
}

#[inline(always)]
fn scatter<T: Word, const N: usize>(values: [T; HUDDLE], column: &mut [T; N], lanes: &[u16]) {
    for (&value, &lane) in values.iter().zip(lanes) {
        column[usize::from(lane) % N] = value;
    }
}

/// Some items, with the last repeated to make up their number.
#[inline(always)]
fn padded<I: Copy, const K: usize>(items: &[I]) -> [I; K] {
    std::array::from_fn(|at| items[at.min(items.len() - 1)])
}

//! The values that one counter takes in a block, as runs with a common step.
//!
//! So a block needs no telling that a counter moves in tens, or lies in two distant clumps.

use smallvec::SmallVec;

use super::model::Change;
use crate::fraction::gcd;

/// Values a step apart, whose cells are in consecutive places along their axis.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub low: u32,
    pub count: u32,
    pub place: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scale {
    pub step: u32,
    /// What each place adds to the index of a cell.
    pub stride: u32,
    /// Ascending. Dropping a value leaves its place unused.
    pub runs: SmallVec<[Run; 1]>,
}

/// The least value, the most, and the step between them.
pub(super) type Stretch = (u32, u32, u32);

impl Scale {
    /// The scale of all the values in some stretches, which it takes.
    pub fn covering(stretches: &mut Vec<Stretch>, stride: u32) -> Self {
        if let [(low, high, own)] = stretches[..] {
            let step = if low < high { own } else { 1 };
            stretches.clear();
            return Self {
                step,
                stride,
                runs: [Run { low, count: (high - low) / step + 1, place: 0 }].into(),
            };
        }
        stretches.sort_unstable();
        let mut step = 0;
        for &(low, high, own) in &*stretches {
            for distance in [low - stretches[0].0, if low < high { own } else { 0 }] {
                step = if step == 1 { 1 } else { gcd(step.into(), distance.into()) as u32 };
            }
        }
        let step = step.max(1);
        let is_coarse = |&mut (low, high, own): &mut Stretch| low < high && own != step;
        let coarse: Vec<_> = stretches.extract_if(.., is_coarse).collect();
        for (low, high, own) in coarse {
            stretches.extend((low..=high).step_by(own as usize).map(|value| (value, value, step)));
        }
        stretches.sort_unstable();

        let mut scale = Self { step, stride, runs: SmallVec::new() };
        for (low, high, _) in stretches.drain(..) {
            let last = scale.runs.last().map(|&last| (last, scale.high(last)));
            let run = match last {
                Some((_, top)) if high <= top => continue,
                Some((last, top)) if low.saturating_sub(step) <= top => {
                    scale.runs.pop();
                    Run { count: scale.steps_in(high - last.low) + 1, ..last }
                }
                _ => {
                    let place = last.map_or(0, |(last, _)| last.place + last.count);
                    Run { low, count: scale.steps_in(high - low) + 1, place }
                }
            };
            scale.runs.push(run);
        }
        scale
    }

    #[inline]
    fn steps_in(&self, distance: u32) -> u32 {
        if self.step == 1 { distance } else { distance / self.step }
    }

    /// Its run, if it has every value from its least to its most, as most do.
    #[inline]
    fn only(&self) -> Option<Run> {
        if let (&[run], 1) = (&self.runs[..], self.step) { Some(run) } else { None }
    }

    /// The least value and the most.
    pub fn ends(&self) -> [u32; 2] {
        [
            self.runs.first().map_or(0, |run| run.low),
            self.runs.last().map_or(0, |&run| self.high(run)),
        ]
    }

    #[inline]
    pub fn high(&self, run: Run) -> u32 {
        run.low + (run.count - 1) * self.step
    }

    pub fn len(&self) -> usize {
        self.runs.iter().map(|run| run.count as usize).sum()
    }

    /// The parts of its runs from `low` to `high`.
    #[inline]
    pub fn within(&self, low: u32, high: u32) -> impl Iterator<Item = Run> {
        let first = self.runs.partition_point(|&run| self.high(run) < low);
        self.runs[first..].iter().take_while(move |run| run.low <= high).filter_map(move |&run| {
            let below = if low > run.low { self.steps_in(low - run.low - 1) + 1 } else { 0 };
            let end = self.steps_in(high - run.low).min(run.count - 1) + 1;
            let (low, place) = (run.low + below * self.step, run.place + below);
            (below < end).then(|| Run { low, count: end - below, place })
        })
    }

    /// Each value from `low` to `high`, with its place.
    #[inline]
    pub fn values(&self, low: u32, high: u32) -> impl Iterator<Item = (u32, u32)> {
        let each = move |run: Run| {
            (0..run.count).map(move |at| (run.low + at * self.step, run.place + at))
        };
        self.within(low, high).flat_map(each)
    }

    #[inline]
    pub fn place(&self, value: u32) -> Option<u32> {
        match self.only() {
            Some(run) => {
                value.checked_sub(run.low).filter(|&at| at < run.count).map(|at| run.place + at)
            }
            None => self.within(value, value).next().map(|run| run.place),
        }
    }

    /// A place that parts the values below an edge from the rest.
    #[inline]
    pub fn first_place_from(&self, edge: u64) -> u32 {
        if let Some(run) = self.only() {
            return run.place + edge.saturating_sub(run.low.into()).min(run.count.into()) as u32;
        }
        let last = self.runs[..self.runs.partition_point(|run| u64::from(run.low) < edge)].last();
        last.map_or(0, |run| {
            run.place + self.steps_in((edge - 1) as u32 - run.low).min(run.count - 1) + 1
        })
    }

    /// Where a change takes the values from `low` to `high`, as far as they are on the scale `to`,
    /// which must have been made to cover them. `visit` gets a place on this scale, one on that,
    /// and how many from there on are paired.
    #[inline(always)]
    pub fn pair(
        &self,
        (low, high, change): (u32, u32, Change),
        to: &Self,
        mut visit: impl FnMut(u32, u32, u32),
    ) {
        if let (Some(own), Some(other), Change::By(shift)) = (self.only(), to.only(), change) {
            let back = |value: u32| i64::from(value) - i64::from(shift);
            let first = back(other.low).max(low.max(own.low).into());
            let end = back(to.high(other)).min(high.min(self.high(own)).into()) + 1;
            if first < end {
                let place = other.place + (first - back(other.low)) as u32;
                visit(own.place + (first as u32 - own.low), place, (end - first) as u32);
            }
            return;
        }
        let mut open = [0; 3];
        let mut add = |from: u32, to: u32, count: u32| {
            if [from, to] != [open[0] + open[2], open[1] + open[2]] {
                let [from, to, count] = std::mem::replace(&mut open, [from, to, 0]);
                (count > 0).then(|| visit(from, to, count));
            }
            open[2] += count;
        };
        for run in self.within(low, high) {
            if matches!(change, Change::By(_)) && self.step == to.step {
                let first = change.apply(run.low);
                for part in to.within(first, change.apply(self.high(run))) {
                    add(run.place + self.steps_in(part.low - first), part.place, part.count);
                }
                continue;
            }
            for at in 0..run.count {
                if let Some(place) = to.place(change.apply(run.low + at * self.step)) {
                    add(run.place + at, place, 1);
                }
            }
        }
        add(u32::MAX, u32::MAX, 0);
    }

    /// The scale of the values whose places pass a test.
    pub fn filtered(&self, passes: impl Fn(usize) -> bool) -> Self {
        let mut runs = SmallVec::<[Run; 1]>::new();
        for run in &self.runs {
            let mut first = 0;
            for end in
                (0..=run.count).filter(|&at| at == run.count || !passes((run.place + at) as usize))
            {
                let (low, place) = (run.low.wrapping_add(first * self.step), run.place + first);
                runs.extend((first < end).then_some(Run { low, count: end - first, place }));
                first = end + 1;
            }
        }
        Self { runs, ..*self }
    }
}

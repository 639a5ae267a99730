//! Counts how runs went. All counts are whole, so the order of adding them changes nothing.

use rustc_hash::FxHashMap;

use super::runner::{Finish, Run};
use crate::sample::{Sample, interval};
use crate::{Chances, End, Exceeded, Odds};

/// How many runs went.
#[derive(Default)]
pub struct Tally {
    /// How many were played.
    pub runs: u64,
    /// The work that they took in all.
    pub work: u64,
    /// The runs that passed the question's level limit.
    pub(super) past_limit: u64,
    /// The runs that were cut off for length, and their part of the work.
    pub(super) undecided: u64,
    pub(super) wasted_work: u64,
    pub(super) by_level: Vec<[u64; End::COUNT]>,
    laps: u64,
    /// For each of the game's counters, how many runs had each ending with each value.
    counters: Vec<Counts>,
    /// For each of the game's scores, how many runs ended with each, by the float's bits.
    scores: Vec<FxHashMap<u64, u64>>,
    /// Each of the game's sums, over all the runs.
    sums: Vec<i128>,
}

/// By value, how many runs had each ending.
#[derive(Default)]
struct Counts {
    small: Vec<[u64; End::COUNT]>,
    large: FxHashMap<u32, [u64; End::COUNT]>,
}

impl Counts {
    /// Values below this are counted with no hashing.
    const SMALL: u32 = 1 << 10;

    #[inline]
    fn of(&mut self, value: u32) -> &mut [u64; End::COUNT] {
        if value as usize >= self.small.len() {
            return self.of_rare(value);
        }
        &mut self.small[value as usize]
    }

    fn of_rare(&mut self, value: u32) -> &mut [u64; End::COUNT] {
        if value >= Self::SMALL {
            return self.large.entry(value).or_default();
        }
        self.small.resize(value as usize + 1, Default::default());
        &mut self.small[value as usize]
    }

    fn iter(&self) -> impl Iterator<Item = (End, u32, u64)> {
        let all = (0..).zip(&self.small).chain(self.large.iter().map(|(&value, it)| (value, it)));
        let each =
            all.flat_map(|(value, counts)| End::ALL.map(|end| (end, value, counts[end.index()])));
        each.filter(|&(.., count)| count > 0)
    }
}

impl Tally {
    /// Counts a run, with what its [`Runner`](super::Runner) tells of it. `within` is the question's
    /// level limit.
    #[inline]
    pub fn add(
        &mut self,
        run: Run,
        counters: impl ExactSizeIterator<Item = u32>,
        scores: &[f64],
        within: Option<u32>,
    ) {
        (self.runs, self.work) = (self.runs + 1, self.work + run.work);

        match run.finish {
            Finish::End(end) => {
                if run.levels as usize >= self.by_level.len() {
                    self.make_room([run.levels as usize + 1, counters.len(), scores.len()]);
                }
                for (counts, score) in self.scores.iter_mut().zip(scores) {
                    *counts.entry(score.to_bits()).or_default() += 1;
                }

                self.by_level[run.levels as usize][end.index()] += 1;
                self.laps += u64::from(run.laps);
                for (counts, value) in self.counters.iter_mut().zip(counters) {
                    counts.of(value)[end.index()] += 1;
                }
            }
            Finish::OutOfLevels if within == Some(run.levels) => self.past_limit += 1,
            _ => {
                self.undecided += 1;
                self.wasted_work += run.work;
            }
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.make_room([other.by_level.len(), other.counters.len(), other.scores.len()]);
        self.runs += other.runs;
        self.work += other.work;
        self.past_limit += other.past_limit;
        self.undecided += other.undecided;
        self.wasted_work += other.wasted_work;
        self.laps += other.laps;
        let levels = self.by_level.as_flattened_mut().iter_mut();
        levels.zip(other.by_level.as_flattened()).for_each(|(own, more)| *own += more);
        for (own, more) in self.counters.iter_mut().zip(&other.counters) {
            more.iter().for_each(|(end, value, count)| own.of(value)[end.index()] += count);
        }
        for (own, more) in self.scores.iter_mut().zip(other.scores) {
            more.into_iter().for_each(|(bits, count)| *own.entry(bits).or_default() += count);
        }
        self.add_sums(&other.sums);
    }

    /// Adds the sums of some runs.
    pub fn add_sums(&mut self, more: &[impl Copy + Into<i128>]) {
        self.sums.resize(more.len().max(self.sums.len()), 0);
        self.sums.iter_mut().zip(more).for_each(|(own, &more)| *own += more.into());
    }

    fn make_room(&mut self, [levels, counters, scores]: [usize; 3]) {
        self.scores.resize_with(scores.max(self.scores.len()), Default::default);

        self.by_level.resize(levels.max(self.by_level.len()), Default::default());
        self.counters.resize_with(counters.max(self.counters.len()), Default::default);
    }

    fn ends(&self) -> [u64; End::COUNT] {
        std::array::from_fn(|end| self.by_level.iter().map(|level| level[end]).sum())
    }

    /// How many runs each player won, and how many ended with no winner.
    pub(super) fn outcomes(&self) -> [u64; 3] {
        let [first, second, tie, time_up] = self.ends();
        [first, second, tie + time_up]
    }

    /// A count as a share of all runs.
    pub fn share(&self, count: u64) -> f64 {
        count as f64 / self.runs as f64
    }

    /// The mean laps of the runs that ended, if any did.
    pub fn mean_laps(&self) -> Option<f64> {
        let ended = self.ended();
        (ended > 0).then(|| self.laps as f64 / ended as f64)
    }

    /// Each ending and value with which a counter was left, and how often, in no order.
    pub fn final_values(&self, counter: usize) -> impl Iterator<Item = (End, u32, u64)> {
        self.counters.get(counter).into_iter().flat_map(Counts::iter)
    }

    /// How many runs ended.
    pub fn ended(&self) -> u64 {
        self.ends().iter().sum()
    }

    /// Each value that a score came to, and how often, in no order.
    pub fn scores(&self, score: usize) -> impl Iterator<Item = (f64, u64)> {
        self.scores
            .get(score)
            .into_iter()
            .flatten()
            .map(|(&bits, &count)| (f64::from_bits(bits), count))
    }

    /// The mean of each sum. A run that was cut off has added only a part of its share.
    pub fn mean_sums(&self) -> Vec<f64> {
        self.sums.iter().map(|&sum| sum as f64 / self.runs as f64).collect()
    }

    pub(super) fn odds(&self, seed: u64, limit: Option<Exceeded>) -> Odds {
        let share = |count| self.share(count);
        let [first, second, draw] =
            self.outcomes().map(|seen| interval(seen, self.undecided, self.runs));
        let (past_limit, undecided) = (share(self.past_limit), share(self.undecided));
        Odds {
            chances: Chances::new(self.ends().map(share), past_limit, true, undecided),
            wins_by_level: self.by_level.iter().map(|&[a, b, ..]| [a, b].map(share)).collect(),
            draws_by_level: self.by_level.iter().map(|&[.., a, b]| share(a + b)).collect(),
            late: Default::default(),
            limit,
            sample: Some(Sample { runs: self.runs, seed, wins: [first, second], draw }),
        }
    }
}

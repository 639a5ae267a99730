//! Finds the tests that pick out the cases in which a move gains, and few in which it loses.

use super::rules::Test;

/// The most tests that a person is asked to make for one rule.
const MOST_TESTS: usize = 3;

/// Pairs of readings are first searched with this many steps each.
const BINS: usize = 24;

/// Of more readings than this, only those that say most alone are searched in pairs.
const MOST_PAIRED: usize = 10;

/// The readings at one decision, and what the move would gain there.
pub(super) type Case<'d> = (&'d [i64], f64);

/// Some tests, and what they gain less a toll for each.
#[derive(Clone)]
pub(super) struct Condition {
    pub tests: Vec<Test>,
    pub gain: f64,
}

/// One reading, cut into steps of equal width.
struct Scale {
    reading: usize,
    low: i64,
    width: i64,
    bins: Vec<u8>,
}

impl Scale {
    fn new(cases: &[Case<'_>], reading: usize) -> Option<Self> {
        let values = || cases.iter().map(|(readings, _)| readings[reading]);
        let (low, high) = (values().min()?, values().max()?);
        let width = (high - low) / BINS as i64 + 1;
        let bins = values().map(|value| ((value - low) / width) as u8);
        (low < high).then(|| Self { reading, low, width, bins: bins.collect() })
    }

    fn test(&self, bin: usize, is_at_most: bool) -> Test {
        Test {
            reading: self.reading,
            is_at_most,
            edge: self.low + (bin as i64 + 1) * self.width - 1,
        }
    }
}

impl Condition {
    fn offer(&mut self, tests: &[Test], gain: f64, toll: f64) {
        // A hair of difference must not put a later reading before a plainer one.
        if gain - toll * (tests.len() as f64 + 1e-6) > self.gain {
            *self = Self { tests: tests.to_vec(), gain: gain - toll * tests.len() as f64 };
        }
    }

    /// The best of no test, one and two, with edges only between steps.
    pub fn rough(cases: &[Case<'_>], toll: f64) -> Self {
        let all: f64 = cases.iter().map(|(_, gain)| gain).sum();
        let (mut best, count) = (Self { tests: Vec::new(), gain: all }, reading_count(cases));
        let mut scales = Vec::new();
        for scale in (0..count).filter_map(|reading| Scale::new(cases, reading)) {
            let (mut sums, mut below) = ([0.0; BINS], 0.0);
            scale.bins.iter().zip(cases).for_each(|(&bin, case)| sums[usize::from(bin)] += case.1);
            for (bin, sum) in sums.iter().enumerate() {
                below += sum;
                best.offer(&[scale.test(bin, true)], below, toll);
                best.offer(&[scale.test(bin, false)], all - below, toll);
            }
            scales.push((sums.iter().map(|sum| sum.abs()).sum::<f64>(), scale));
        }
        scales.sort_by(|a, b| b.0.total_cmp(&a.0));
        scales.truncate(MOST_PAIRED);
        scales.sort_by_key(|(_, scale)| scale.reading);
        for (at, (_, first)) in scales.iter().enumerate() {
            scales[at + 1..].iter().for_each(|(_, it)| best.offer_pairs(cases, [first, it], toll));
        }
        best
    }

    fn offer_pairs(&mut self, cases: &[Case<'_>], [first, second]: [&Scale; 2], toll: f64) {
        // In the end, the gain of all the cases up to both steps.
        let mut sums = [[0.0; BINS]; BINS];
        for ((&a, &b), (_, gain)) in first.bins.iter().zip(&second.bins).zip(cases) {
            sums[usize::from(a)][usize::from(b)] += gain;
        }
        let mut above = [0.0; BINS];
        for row in &mut sums {
            let mut along = 0.0;
            for (sum, above) in row.iter_mut().zip(&mut above) {
                along += *sum;
                *above += along;
                *sum = *above;
            }
        }
        let last = BINS - 1;
        for (a, b) in (0..last).flat_map(|a| (0..last).map(move |b| (a, b))) {
            let (both, firsts, seconds) = (sums[a][b], sums[a][last], sums[last][b]);
            let neither = sums[last][last] - firsts - seconds + both;
            let corners = [
                (true, true, both),
                (true, false, firsts - both),
                (false, true, seconds - both),
                (false, false, neither),
            ];
            for (below_a, below_b, gain) in corners {
                self.offer(&[first.test(a, below_a), second.test(b, below_b)], gain, toll);
            }
        }
    }

    /// Puts the best test of all in place of each in turn, and adds more while they pay.
    pub fn refine(&mut self, cases: &[Case<'_>], toll: f64) {
        loop {
            let before = self.gain;
            for place in 0..MOST_TESTS {
                let mut others = self.tests.clone();
                if place < others.len() {
                    others.remove(place);
                } else if place > others.len() {
                    break;
                }
                self.offer_one_more(cases, &others, toll);
            }
            if self.gain <= before {
                return;
            }
        }
    }

    fn offer_one_more(&mut self, cases: &[Case<'_>], others: &[Test], toll: f64) {
        let passes = |(readings, _): &&Case<'_>| others.iter().all(|test| test.holds(readings));
        let left: Vec<_> = cases.iter().filter(passes).collect();
        let all: f64 = left.iter().map(|(_, gain)| gain).sum();
        self.offer(others, all, toll);
        let mut tests = [Test { reading: 0, is_at_most: true, edge: 0 }].to_vec();
        tests.extend(others);
        for reading in 0..reading_count(cases) {
            let mut sorted: Vec<_> = left.iter().map(|(all, gain)| (all[reading], *gain)).collect();
            sorted.sort_by_key(|&(value, _)| value);
            let mut below = 0.0;
            for pair in sorted.windows(2) {
                below += pair[0].1;
                if pair[0].0 < pair[1].0 {
                    let edge = roundest(pair[0].0, pair[1].0 - 1);
                    for (is_at_most, gain) in [(true, below), (false, all - below)] {
                        tests[0] = Test { reading, is_at_most, edge };
                        self.offer(&tests, gain, toll);
                    }
                }
            }
        }
    }
}

fn reading_count(cases: &[Case<'_>]) -> usize {
    cases.first().map_or(0, |(readings, _)| readings.len())
}

/// The number from `low` to `high` that is easiest to remember.
fn roundest(low: i64, high: i64) -> i64 {
    let multiples = [1000, 100, 50, 10, 5].into_iter().map(|unit| high - high.rem_euclid(unit));
    multiples.into_iter().find(|&multiple| multiple >= low).unwrap_or(low)
}

//! How far a simulated chance can be trusted.

/// The chance, on each side, that the truth is outside an interval.
const TAIL: f64 = 0.005;

/// How many standard deviations of a normal curve leave that much outside, rounded up.
pub const DEVIATIONS: f64 = 2.576;

/// How odds were simulated, and where the true ones lie.
///
/// Each interval is `[low, high]`, and holds the true chance at least 99 times in 100. It is that
/// of Clopper and Pearson, widened to allow for any ending of the runs that were cut off for
/// length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// How many times the game was played.
    pub runs: u64,
    /// What its random numbers came from.
    pub seed: u64,
    /// The interval of each side's chance to win.
    pub wins: [[f64; 2]; 2],
    /// The interval of the chance that neither wins, or under a level limit, that the game has by
    /// then ended with no winner.
    pub draw: [f64; 2],
}

/// The interval of something that happened in `seen` runs, and might have in `unknown` more.
pub(crate) fn interval(seen: u64, unknown: u64, runs: u64) -> [f64; 2] {
    [lowest(seen, runs), 1.0 - lowest(runs - seen - unknown, runs)]
}

/// The chance under which `seen` or more in `runs` would be as rare as [`TAIL`].
fn lowest(seen: u64, runs: u64) -> f64 {
    if seen == 0 {
        return 0.0;
    }
    // The answer is within this bracket, in which no term of the sum can overflow.
    let reach = 3.0 * (seen.min(runs - seen) as f64).sqrt() + 6.0;
    let (mut low, mut high) =
        ((seen as f64 - reach).max(0.0) / runs as f64, seen as f64 / runs as f64);
    for _ in 0..36 {
        let middle = low.midpoint(high);
        *(if at_least(seen, runs, middle) < TAIL { &mut low } else { &mut high }) = middle;
    }
    low
}

/// The binomial chance of `seen` or more. Each term is taken relative to that of `seen`, so it
/// needs only the four operations, which give the same digits on every machine.
fn at_least(seen: u64, runs: u64, chance: f64) -> f64 {
    let odds = chance / (1.0 - chance);
    let rise = |from: u64| odds * (runs - from) as f64 / (from + 1) as f64;
    let above = 1.0 + sum_of_products((seen..runs).map(rise));
    let below = sum_of_products((0..seen).rev().map(|to| 1.0 / rise(to)));
    above / (above + below)
}

fn sum_of_products(factors: impl Iterator<Item = f64>) -> f64 {
    let terms = factors.scan(1.0, |term, factor| {
        *term *= factor;
        Some(*term)
    });
    terms.take_while(|&term| term > 1e-13).sum()
}

#[cfg(test)]
mod tests {
    use super::interval;

    #[test]
    fn intervals_have_their_closed_forms_at_the_ends() {
        for runs in [1, 2, 10, 1000, 1_000_000_000] {
            let edge = 0.005_f64.powf(1.0 / runs as f64);
            let ([none_low, none_high], [all_low, all_high]) =
                (interval(0, 0, runs), interval(runs, 0, runs));
            assert_eq!((none_low, all_high), (0.0, 1.0));
            assert!((none_high - (1.0 - edge)).abs() < 1e-9 && (all_low - edge).abs() < 1e-9);
            assert_eq!(interval(0, runs, runs), [0.0, 1.0]);
        }
    }

    #[test]
    fn every_chance_is_covered_at_least_as_often_as_claimed() {
        const RUNS: u64 = 60;
        let intervals: Vec<_> = (0..=RUNS).map(|seen| interval(seen, 0, RUNS)).collect();
        let coverages = (1..2000).map(|step| {
            let chance = f64::from(step) / 2000.0;
            let (mut ways, mut covered) = (1.0, 0.0);
            for (seen, [low, high]) in (0..).zip(&intervals) {
                if (low..=high).contains(&&chance) {
                    covered += ways * chance.powi(seen) * (1.0 - chance).powi(RUNS as i32 - seen);
                }
                ways *= f64::from(RUNS as i32 - seen) / f64::from(seen + 1);
            }
            covered
        });
        let least = coverages.fold(1.0, f64::min);
        assert!((0.99..0.992).contains(&least), "{least}");
    }
}

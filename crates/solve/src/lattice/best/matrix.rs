//! The best mix of rows in a matrix game.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::patience::ROUNDING;
use crate::cost;

/// Setting up and solving a linear programme, for each entry of its matrix.
const PROGRAMME_WORK: u64 = 20 * cost::ALLOCATION;

/// What the picker of rows gets. It is reused, so that its buffers are too.
#[derive(Default)]
pub(super) struct Matrix {
    pub columns: usize,
    /// Row by row.
    pub entries: Vec<f64>,
    /// The share of each row, once [solved](Self::solve). Before that it may hold a guess.
    pub mix: Vec<f64>,
    /// The work that linear programmes have taken, for the caller to take and charge.
    pub work: u64,
}

impl Matrix {
    /// Finds a best mix, and returns the least that it gets against any column. That is worked out
    /// from the mix, so it is a true guarantee however the mix was rounded.
    pub fn solve(&mut self) -> f64 {
        let (rows, columns) = (self.entries.len() / self.columns, self.columns);
        let least = |row: usize| self.row(row).iter().copied().fold(f64::MAX, f64::min);
        let safest =
            (1..rows).fold(0, |best, row| if least(row) > least(best) { row } else { best });
        let most = |column| (0..rows).map(|row| self.row(row)[column]).fold(f64::MIN, f64::max);
        let (floor, ceiling) = (least(safest), (0..columns).map(most).fold(f64::MAX, f64::min));
        if floor < ceiling
            && rows.min(columns) > 2
            && let Some((mix, least)) = self.mix_as_guessed(floor)
        {
            self.mix = mix;
            return least;
        }
        self.mix.clear();
        self.mix.extend((0..rows).map(|row| f64::from(row == safest)));
        if floor >= ceiling {
            return floor;
        }
        let paired = self.mix_two(floor);
        if rows.min(columns) <= 2 { paired } else { self.mix_many(paired, ceiling) }
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.entries[row * self.columns..][..self.columns]
    }

    /// The mix of the guess's rows that evens out its hardest columns, and the least that it gets,
    /// if a mix of those columns proves that no other gets more. From one sweep to the next that
    /// nearly always holds, and setting up a programme takes dozens of times as long.
    fn mix_as_guessed(&mut self, floor: f64) -> Option<(Vec<f64>, f64)> {
        let rows: Vec<_> = (0..self.mix.len()).filter(|&row| self.mix[row] > 0.0).collect();
        (2..=self.columns).contains(&rows.len()).then_some(())?;
        self.work += 10 * cost::ALLOCATION + 2 * rows.len().pow(3) as u64;
        let at = |row: usize, column: usize| self.row(row)[column];
        let against =
            |mix: &[f64], column| rows.iter().map(|&r| mix[r] * at(r, column)).sum::<f64>();
        let mut columns = Vec::from_iter(0..self.columns);
        columns.sort_by(|&a, &b| against(&self.mix, a).total_cmp(&against(&self.mix, b)));
        columns.truncate(rows.len());

        let own = evening_shares(rows.len(), |own, to| at(rows[own], columns[to]) - floor)?;
        let reply = evening_shares(rows.len(), |own, to| at(rows[to], columns[own]) - floor)?;
        let mut mix = vec![0.0; self.mix.len()];
        rows.iter().zip(own).for_each(|(&row, share)| mix[row] = share);
        let least = (0..self.columns).map(|column| against(&mix, column)).fold(f64::MAX, f64::min);
        let given = |row| columns.iter().zip(&reply).map(|(&c, share)| share * at(row, c)).sum();
        let most = (0..mix.len()).map(given).fold(f64::MIN, f64::max);
        (most - least <= ROUNDING).then_some((mix, least))
    }

    /// Tries each two rows in the shares that make two columns equal. With only two of either,
    /// some such mix is best, and it is found far sooner than a programme is set up.
    fn mix_two(&mut self, mut best: f64) -> f64 {
        let twos = |count: usize| (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
        let (rows, mut found) = (self.mix.len(), None);
        if rows.min(self.columns) > 2 && self.entries.len() > 16 {
            return best;
        }
        for (upper, lower) in twos(rows) {
            let (a, b) = (self.row(upper), self.row(lower));
            for (left, right) in twos(self.columns) {
                let share = (b[right] - b[left]) / (a[left] - a[right] + b[right] - b[left]);
                if share > 0.0 && share < 1.0 {
                    let each = a.iter().zip(b).map(|(a, b)| share * a + (1.0 - share) * b);
                    let least = each.fold(f64::MAX, f64::min);
                    if least > best {
                        (best, found) = (least, Some((upper, lower, share)));
                    }
                }
            }
        }
        if let Some((upper, lower, share)) = found {
            self.mix.fill(0.0);
            (self.mix[upper], self.mix[lower]) = (share, 1.0 - share);
        }
        best
    }

    /// Keeps the mix of a linear programme if it beats `floor`, which the present one gets.
    fn mix_many(&mut self, floor: f64, ceiling: f64) -> f64 {
        self.work += self.entries.len() as u64 * PROGRAMME_WORK;
        let Some(mix) = self.programme(floor, ceiling) else { return floor };
        let against = |column| (0..mix.len()).map(|row| mix[row] * self.row(row)[column]).sum();
        let least = (0..self.columns).map(against).fold(f64::MAX, f64::min);
        if least > floor {
            self.mix = mix;
        }
        least.max(floor)
    }

    fn programme(&self, floor: f64, ceiling: f64) -> Option<Vec<f64>> {
        // The solver's tolerances are absolute, so what is in doubt is made large.
        let widest = self.entries.iter().fold(0.0, |most, entry| (entry - floor).abs().max(most));
        let scale = (ceiling - floor).clamp(widest * 1e-6, widest * 1e-4);
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let value = problem.add_var(1.0, (0.0, f64::INFINITY));
        let shares: Vec<_> = self.mix.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
        problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
        for column in 0..self.columns {
            let gain = |row: usize| (self.row(row)[column] - floor) / scale;
            let gains = shares.iter().enumerate().map(|(row, &share)| (share, gain(row)));
            problem.add_constraint([(value, -1.0)].into_iter().chain(gains), ComparisonOp::Ge, 0.0);
        }
        let solution = problem.solve().ok()?.into_solution().ok()?;
        let mix: Vec<_> = shares.iter().map(|&share| solution.var_value(share).max(0.0)).collect();
        let sum: f64 = mix.iter().sum();
        (sum > 0.0).then(|| mix.into_iter().map(|share| share / sum).collect())
    }
}

/// The shares of `count` options that get the same against each of `count` replies, if none is
/// negative. `worth` takes an option and a reply.
fn evening_shares(count: usize, worth: impl Fn(usize, usize) -> f64) -> Option<Vec<f64>> {
    // Each reply but the first gets what the first does, and the shares sum to 1.
    let width = count + 1;
    let mut system = vec![1.0; count * width];
    for (reply, equation) in system.chunks_exact_mut(width).enumerate().skip(1) {
        (0..count).for_each(|own| equation[own] = worth(own, reply) - worth(own, 0));
        equation[count] = 0.0;
    }
    for own in 0..count {
        let size = |equation: &usize| system[equation * width + own].abs();
        let pivot = (own..count).max_by(|a, b| size(a).total_cmp(&size(b)))?;
        (0..width).for_each(|at| system.swap(own * width + at, pivot * width + at));
        for other in (0..count).filter(|&other| other != own) {
            let factor = system[other * width + own] / system[own * width + own];
            (own..width)
                .for_each(|at| system[other * width + at] -= factor * system[own * width + at]);
        }
    }
    let share = |own: usize| system[own * width + count] / system[own * width + own];
    let sum: f64 = (0..count).map(share).sum();
    let is_share = |share: &f64| (0.0..=1.0).contains(share);
    (0..count).map(|own| Some(share(own) / sum).filter(is_share)).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn a_guess_spares_the_programme_and_never_changes_the_value() {
        let (mut random, mut spared) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for case in 0..2000 {
            let [rows, columns] = [(); 2].map(|()| random.random_range(3..6_usize));
            // Few values make for ties, and so for systems with no single answer.
            let steps = [2, 1000][case % 2];
            let mut entry = || f64::from(random.random_range(-steps..=steps)) / f64::from(steps);
            let entries: Vec<_> = (0..rows * columns).map(|_| entry()).collect();
            let solved = |mix: Vec<f64>| {
                let mut matrix = Matrix { columns, entries: entries.clone(), mix, work: 0 };
                (matrix.solve(), matrix)
            };
            let (value, plain) = solved(Vec::new());
            for guess in [(0..rows).map(|_| entry().max(0.0)).collect(), plain.mix.clone()] {
                let (found, matrix) = solved(guess);
                assert!((found - value).abs() < 1e-9, "{found} for {value}: {entries:?}");
                assert!((matrix.mix.iter().sum::<f64>() - 1.0).abs() < 1e-12, "{:?}", matrix.mix);
                spared += usize::from(matrix.work < plain.work);
            }
        }
        assert!(spared > 1000, "{spared}");
    }
}

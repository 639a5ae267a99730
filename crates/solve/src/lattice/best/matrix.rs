//! The best mix of rows in a matrix game.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

use crate::cost;

/// Setting up and solving a linear programme, for each entry of its matrix.
const PROGRAMME_WORK: u64 = 20 * cost::ALLOCATION;

/// What the picker of rows gets. It is reused, so that its buffers are too.
#[derive(Default)]
pub(super) struct Matrix {
    pub columns: usize,
    /// Row by row.
    pub entries: Vec<f64>,
    /// The share of each row, once [solved](Self::solve).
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

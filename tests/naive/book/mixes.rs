//! The value of a matrix game, by trying every square part of the picks that matter.

/// What the picker of rows can be sure of.
///
/// A team has too many picks to try every part. So each side starts with one, and gains its best
/// reply to the other's mix until neither has a new one.
pub fn value(matrix: &[Vec<f64>]) -> f64 {
    if matrix[0].len() == 1 {
        return matrix.iter().map(|row| row[0]).fold(f64::MIN, f64::max);
    } else if matrix.len() == 1 {
        return matrix[0].iter().copied().fold(f64::MAX, f64::min);
    }
    let for_columns: Vec<Vec<_>> = (0..matrix[0].len())
        .map(|column| matrix.iter().map(|row| -row[column]).collect())
        .collect();
    let (mut rows, mut columns) = (vec![0], vec![0]);
    loop {
        let (column, sure) = best_reply(matrix, &rows, &columns);
        let (row, sure_for_columns) = best_reply(&for_columns, &columns, &rows);
        if sure + sure_for_columns > -1e-15 || (rows.contains(&row) && columns.contains(&column)) {
            return sure;
        }
        for (known, reply) in [(&mut rows, row), (&mut columns, column)] {
            if !known.contains(&reply) {
                known.push(reply);
            }
        }
    }
}

/// Of all columns, the worst for the mix of `rows` that is best against `columns`, and its worth.
fn best_reply(matrix: &[Vec<f64>], rows: &[usize], columns: &[usize]) -> (usize, f64) {
    let worth = |mix: &[(usize, f64)], column: usize| -> f64 {
        mix.iter().map(|&(row, share)| share * matrix[row][column]).sum()
    };
    let (mut best, mut best_mix) = (f64::MIN, Vec::new());
    for used in subsets(rows) {
        for met in subsets(columns).filter(|met| met.len() == used.len()) {
            let Some(shares) = equaliser(matrix, &used, &met) else { continue };
            let mix: Vec<_> = used.iter().copied().zip(shares).collect();
            let sure = columns.iter().map(|&column| worth(&mix, column)).fold(f64::MAX, f64::min);
            if sure > best {
                (best, best_mix) = (sure, mix);
            }
        }
    }
    let replies = (0..matrix[0].len()).map(|column| (column, worth(&best_mix, column)));
    replies.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

fn subsets(all: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let places = 0..all.len();
    (1..1 << all.len()).map(move |bits| {
        places.clone().filter(|at| bits >> at & 1 == 1).map(|at| all[at]).collect()
    })
}

/// The shares of the `used` rows that make the `met` columns equal, by Gauss's elimination.
fn equaliser(matrix: &[Vec<f64>], used: &[usize], met: &[usize]) -> Option<Vec<f64>> {
    let size = used.len();
    let mut equations = vec![vec![1.0; size + 1]];
    for &column in &met[1..] {
        let differences = used.iter().map(|&row| matrix[row][column] - matrix[row][met[0]]);
        equations.push(differences.chain([0.0]).collect());
    }
    for at in 0..size {
        let weight = |row: &usize| equations[*row][at].abs();
        let largest = (at..size).max_by(|a, b| weight(a).total_cmp(&weight(b)))?;
        equations.swap(at, largest);
        let pivot = equations[at].clone();
        for (_, equation) in equations.iter_mut().enumerate().filter(|(row, _)| *row != at) {
            let factor = equation[at] / pivot[at];
            equation.iter_mut().zip(&pivot).for_each(|(own, other)| *own -= factor * other);
        }
    }
    let mix: Vec<_> = (0..size).map(|at| equations[at][size] / equations[at][at]).collect();
    let sum: f64 = mix.iter().sum();
    (mix.iter().all(|&share| share >= 0.0) && (sum - 1.0).abs() < 1e-12).then_some(mix)
}

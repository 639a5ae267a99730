//! The value of a matrix game, by trying every square part of it.

/// What the picker of rows can be sure of.
pub fn value(matrix: &[Vec<f64>]) -> f64 {
    let (rows, columns) = (matrix.len(), matrix[0].len());
    if columns == 1 {
        return matrix.iter().map(|row| row[0]).fold(f64::MIN, f64::max);
    } else if rows == 1 {
        return matrix[0].iter().copied().fold(f64::MAX, f64::min);
    }
    let mut best = f64::MIN;
    for used in subsets(rows) {
        for met in subsets(columns).filter(|met| met.len() == used.len()) {
            let Some(mix) = equaliser(matrix, &used, &met) else { continue };
            let against = |column| used.iter().zip(&mix).map(|(&r, p)| p * matrix[r][column]).sum();
            best = best.max((0..columns).map(against).fold(f64::MAX, f64::min));
        }
    }
    best
}

fn subsets(count: usize) -> impl Iterator<Item = Vec<usize>> {
    (1..1 << count).map(move |bits| (0..count).filter(|at| bits >> at & 1 == 1).collect())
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

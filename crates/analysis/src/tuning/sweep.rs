//! The odds over one or two parameters.

use battle_core::{Battle, Error};

use super::batch::{check_cells, solve_all};
use super::parameter::Axis;
use crate::odds::Summary;
use crate::options::OddsOptions;

/// The result of [`sweep`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// What was varied.
    pub axes: Vec<Axis>,
    /// Each combination's values, one for each axis, with its odds. The last axis changes fastest.
    pub cells: Vec<(Vec<i64>, Summary)>,
}

/// Solves the battle for every combination of values, on all cores. `progress` is called after
/// each.
pub fn sweep(
    battle: &Battle,
    axes: &[Axis],
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Sweep, Error> {
    let is_repeated = matches!(axes, [a, b] if a.parameter() == b.parameter());
    let points = combinations(&axes.iter().map(Axis::values).collect::<Vec<_>>(), is_repeated)?;
    let battle_at = |index: usize| {
        let mut settings = axes.iter().zip(&points[index]);
        settings.try_fold(battle.clone(), |battle, (axis, &value)| {
            axis.parameter().apply(&battle, value)
        })
    };
    let summaries = solve_all(points.len(), battle_at, options, progress)?;
    Ok(Sweep { axes: axes.to_vec(), cells: points.into_iter().zip(summaries).collect() })
}

/// Each way to take one value from each axis, the last changing fastest.
pub(crate) fn combinations<V: Copy>(
    axes: &[Vec<V>],
    is_repeated: bool,
) -> Result<Vec<Vec<V>>, Error> {
    if is_repeated || !(1..=2).contains(&axes.len()) {
        let problem = "a sweep varies one parameter or two different ones";
        return Err(Error::invalid(problem, "change the list"));
    }
    check_cells(axes.iter().map(Vec::len).product())?;
    Ok(axes.iter().fold(vec![Vec::new()], |points, values| {
        let extend = |point: &[V], value| [point, &[value]].concat();
        points.iter().flat_map(|point| values.iter().map(|&value| extend(point, value))).collect()
    }))
}

//! Many fights of one book: a sweep over its cells, and a round robin of its sides.

use battle_core::{Book, Error, Pair};

use super::axis::{Axis, Value, set};
use super::batch::{check_cells, solve_each};
use crate::odds::Summary;
use crate::options::OddsOptions;
use crate::plan::summary;

/// The result of [`sweep`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep {
    /// What was varied.
    pub axes: Vec<Axis>,
    /// Each combination's values, one for each axis, with its odds. The last axis changes fastest.
    pub cells: Vec<(Vec<Value>, Summary)>,
}

/// Solves the fight for every combination of values, on all cores. `progress` is called after each.
pub fn sweep(
    book: &Book,
    axes: &[Axis],
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Sweep, Error> {
    let is_repeated = matches!(axes, [a, b] if a.address().is_same_cell(b.address()));
    let values = axes.iter().map(Axis::values).collect::<Result<Vec<_>, _>>()?;
    let points = combinations(&values, is_repeated)?;
    let summaries = solve_each(points.len(), options, |index, shared| {
        let mut settings = axes.iter().zip(&points[index]);
        let book = settings
            .try_fold(book.clone(), |book, (axis, &value)| set(&book, axis.address(), value))?;
        let (odds, _) = summary(&book.encounter()?, shared, &options.limits)?;
        progress();
        Ok(odds)
    })?;
    Ok(Sweep { axes: axes.to_vec(), cells: points.into_iter().zip(summaries).collect() })
}

/// Each way to take one value from each axis, the last changing fastest.
fn combinations(axes: &[Vec<Value>], is_repeated: bool) -> Result<Vec<Vec<Value>>, Error> {
    if is_repeated || !(1..=2).contains(&axes.len()) {
        let problem = "a sweep varies one parameter or two different ones";
        return Err(Error::invalid(problem, "change the list"));
    }
    check_cells(axes.iter().map(Vec::len).product())?;
    Ok(axes.iter().fold(vec![Vec::new()], |points, values| {
        let extend = |point: &[Value], value| [point, &[value]].concat();
        points.iter().flat_map(|point| values.iter().map(|&value| extend(point, value))).collect()
    }))
}

/// One fight of a [`matrix`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pairing {
    /// The sides' indices in the book. The first is listed first.
    pub fighters: Pair<usize>,
    /// Their odds, in that order.
    pub odds: Summary,
}

/// The odds of every ordered pair of different [sides](Book::sides), by their indices, on all
/// cores. The first of a pair is listed first, and a run is one pair. `progress` is called after each pair.
pub fn matrix(
    book: &Book,
    options: &OddsOptions,
    progress: impl Fn() + Sync,
) -> Result<Vec<Pairing>, Error> {
    let sides = book.sides();
    check_cells(sides.len() * sides.len().saturating_sub(1)).map_err(|_| {
        let problem = format!("{} sides make more than the limit of 100,000 battles", sides.len());
        Error::invalid(problem, "list fewer, or ask for the odds of two with --fighters A,B")
    })?;
    let pairs = (0..sides.len()).flat_map(|a| (0..sides.len()).map(move |b| [a, b]));
    let pairs: Vec<_> = pairs.filter(|[a, b]| a < b || (a > b && !book.is_run())).collect();
    solve_each(pairs.len(), options, |index, shared| {
        let fighters @ [a, b] = pairs[index];
        let fight = book.match_up(&sides[a], &sides[b])?.encounter()?;
        let (odds, _) = summary(&fight, shared, &options.limits)?;
        progress();
        Ok(Pairing { fighters, odds })
    })
}

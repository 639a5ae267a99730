//! Solves a list of battles, within a limit on its length.

use std::sync::atomic::{AtomicUsize, Ordering};

use battle_core::budget::Budget;
use battle_core::{Error, Job, Limit, Limits};
use battle_solve::{cores, cost};

use crate::odds::{Stop, Summary};
use crate::options::OddsOptions;

/// Room for the caller to write a battle's result out: a record for each of its figures.
const RESULT_BYTES: u64 = 7 * cost::RECORD_BYTES;

/// The most battles that one sweep or scan may solve.
pub const MAX_CELLS: usize = 100_000;

/// Calls `solve` with each index below `count`, on all cores.
pub(crate) fn solve_each<T: Send>(
    count: usize,
    options: &OddsOptions,
    solve: impl Fn(usize, &OddsOptions) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    options.check()?;
    let budget = || Budget::new(Job::ManyBattles, &options.limits);
    budget().fit(RESULT_BYTES * count as u64)?;
    // A cancelled battle may still give bounds, which would not stop the others.
    let solve =
        |index, options: &OddsOptions| budget().afford(0).and_then(|()| solve(index, options));
    // Battles that run together share the memory. If that is too little, they take turns instead.
    let mut shared = *options;
    shared.limits.max_memory /= cores::count() as u64;
    match cores::try_map(0..count, |index| solve(index, &shared)) {
        Err(Error::TooLarge { limit: Limit::Memory(_), .. }) => {
            // Values ascend, so the last battle is the likeliest to be refused.
            let backwards: Result<Vec<_>, _> =
                (0..count).rev().map(|index| solve(index, options)).collect();
            Ok(backwards?.into_iter().rev().collect())
        }
        result => result,
    }
}

/// [`solve_each`] for a list of jobs. `progress` gets how many are done, and how many there are.
pub(crate) fn solve_jobs<J: Sync, T: Send>(
    jobs: &[J],
    options: &OddsOptions,
    progress: impl Fn(usize, usize) + Sync,
    solve: impl Fn(&J, &OddsOptions) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    check_cells(jobs.len())?;
    let done = AtomicUsize::new(0);
    progress(0, jobs.len());
    solve_each(jobs.len(), options, |index, shared| {
        let answer = solve(&jobs[index], shared)?;
        // Jobs are done again if memory runs short.
        progress((done.fetch_add(1, Ordering::Relaxed) + 1).min(jobs.len()), jobs.len());
        Ok(answer)
    })
}

/// Refuses bounds that are loose only because a battle had a share of the `whole` memory, so that
/// [`solve_each`] tries again with all of it.
pub(crate) fn unless_cramped(
    odds: Summary,
    shared: &OddsOptions,
    whole: &Limits,
) -> Result<Summary, Error> {
    match odds.stop {
        Stop::Limit(limit @ Limit::Memory(_)) if shared.limits != *whole => {
            Err(Error::refused(Job::Odds, limit))
        }
        _ => Ok(odds),
    }
}

/// Refuses a job of more than [`MAX_CELLS`] battles.
pub(crate) fn check_cells(cells: usize) -> Result<(), Error> {
    if cells <= MAX_CELLS {
        return Ok(());
    }
    let problem = format!("{cells} battles are past the limit of 100,000");
    Err(Error::invalid(problem, "use a narrower range, or in a sweep a larger step"))
}

//! Tells a caller how many of a job's fights are done.

use std::sync::atomic::{AtomicUsize, Ordering};

use battle_core::Error;

use crate::options::OddsOptions;
use crate::tuning::batch::{check_cells, solve_each};

/// [`solve_each`] for a list of jobs. `progress` gets how many are done, and how many there are.
pub(super) fn solve_jobs<J: Sync, T: Send>(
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

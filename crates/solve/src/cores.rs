//! Shares jobs among the processor's cores. No result depends on how many there are.
//!
//! The scheduler is reached through functions that are not generic, so it is compiled only once.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::ScopeFifo;
use rayon::prelude::*;

/// Jobs are handed out in at least this many lots for each thread, since some take far longer than others.
const LOTS: usize = 16;

thread_local! {
    static IS_TO_JOIN: Cell<bool> = const { Cell::new(false) };
}

/// Has this thread be one of those that share the jobs, once there are any, for the rest of the process.
///
/// It is for a program that asks all its questions from one thread. That then need not sleep and wake
/// another, which the system may leave on a busy core for milliseconds.
pub fn join() {
    IS_TO_JOIN.set(true);
}

fn start() {
    if IS_TO_JOIN.take() {
        // It fails only if there are threads already, which will do.
        _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    }
}

/// How many threads share the jobs.
pub fn count() -> usize {
    start();
    rayon::current_num_threads()
}

/// Which of them this is, if it is one.
pub(crate) fn own() -> Option<usize> {
    rayon::current_thread_index()
}

/// What `run` makes of each job, in their order.
pub fn map<J: Send, T: Send>(
    jobs: impl IntoIterator<Item = J>,
    run: impl Fn(J) -> T + Sync,
) -> Vec<T> {
    map_if(true, jobs, run)
}

/// [`map`], on this thread alone unless the jobs `are_worth_sharing`.
pub fn map_if<J: Send, T: Send>(
    are_worth_sharing: bool,
    jobs: impl IntoIterator<Item = J>,
    run: impl Fn(J) -> T + Sync,
) -> Vec<T> {
    let slots: Vec<_> = jobs.into_iter().map(|job| Mutex::new((Some(job), None))).collect();
    for_each(are_worth_sharing, slots.len(), &|index| {
        let (job, result) = &mut *slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        *result = job.take().map(&run);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in slots {
        results.extend(slot.into_inner().unwrap_or_else(PoisonError::into_inner).1);
    }
    results
}

/// [`map`] for jobs that can fail. It gives the error of the first that does, and begins no later one.
pub fn try_map<J: Send, T: Send, E: Send>(
    jobs: impl IntoIterator<Item = J>,
    run: impl Fn(J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let failed = AtomicUsize::new(usize::MAX);
    let results = map(jobs.into_iter().enumerate(), |(index, job)| {
        let fail = |_: &E| _ = failed.fetch_min(index, Ordering::Relaxed);
        (index < failed.load(Ordering::Relaxed)).then(|| run(job).inspect_err(fail))
    });
    results.into_iter().flatten().collect()
}

/// Runs the `first` jobs, and each further one that a job names, about in that order.
pub(crate) fn cascade(first: Range<usize>, run: &(dyn Fn(usize) -> Range<usize> + Sync)) {
    fn begin<'s>(
        scope: &ScopeFifo<'s>,
        jobs: Range<usize>,
        run: &'s (dyn Fn(usize) -> Range<usize> + Sync),
    ) {
        jobs.for_each(|job| scope.spawn_fifo(move |scope| begin(scope, run(job), run)));
    }
    if !first.is_empty() {
        start();
        rayon::scope_fifo(|scope| begin(scope, first, run));
    }
}

/// Runs `work` on one of the threads, from where jobs are shared out sooner.
pub fn among<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let (mut work, mut result) = (Some(work), None);
    enter(&mut || result = work.take().map(|work| work()));
    result.expect("the work is run once")
}

fn enter(work: &mut (dyn FnMut() + Send)) {
    start();
    rayon::scope(|_| work());
}

fn for_each(is_shared: bool, jobs: usize, run: &(dyn Fn(usize) + Sync)) {
    match is_shared && jobs > 1 {
        true => {
            let lot = jobs.div_ceil(LOTS * count());
            (0..jobs).into_par_iter().with_max_len(lot).for_each(run);
        }
        false => (0..jobs).for_each(run),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_errors_come_in_the_order_of_the_jobs() {
        assert_eq!(map(0..1000, |job| job * 2), Vec::from_iter((0..2000).step_by(2)));
        let fails = |job| if job % 300 == 299 { Err(job) } else { Ok(job) };
        assert_eq!(try_map(0..1000, fails), Err(299));
        assert_eq!(try_map(0..3, fails), Ok(vec![0, 1, 2]));
    }
}

//! Spreading work over the cores, when there is enough of it to pay for waking them.

use rayon::prelude::*;

/// About the number of multiplications done in the time that it takes to wake a thread.
const WORTH_A_THREAD: usize = 1 << 17;

/// `job` for each of `0..count`, in order. `cost` is a guess at the multiplications in one job.
pub(crate) fn map<T: Send>(count: usize, cost: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if count < 2 || count.saturating_mul(cost) < WORTH_A_THREAD {
        return (0..count).map(job).collect();
    }
    (0..count).into_par_iter().map(&job).collect()
}

/// `job` for each run of `size` items, with the run's number. `cost` is a guess for them all.
pub(crate) fn each_run<T: Send>(
    items: &mut [T],
    size: usize,
    cost: usize,
    job: impl Fn(usize, &mut [T]) + Sync,
) {
    if items.len() <= size || cost < WORTH_A_THREAD {
        items.chunks_mut(size).enumerate().for_each(|(number, run)| job(number, run));
    } else {
        items.par_chunks_mut(size).enumerate().for_each(|(number, run)| job(number, run));
    }
}

/// Runs a `job` that spreads many short steps of `cost` each over the cores. From inside the pool
/// it hands them out directly, where from outside it would sleep and wake for each.
pub(crate) fn among<T: Send>(cost: usize, job: impl FnOnce() -> T + Send) -> T {
    if cost < WORTH_A_THREAD { job() } else { rayon::scope(|_| job()) }
}

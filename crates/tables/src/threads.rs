//! Sharing work among cores, but only where there is enough of it to be worth waking them.

use rayon::prelude::*;

/// A table of fewer cells than this is done before a thread could start.
const SMALL: usize = 1 << 15;

/// Does a job for each item, in order. `cells` is about how many cells all the jobs touch.
pub(crate) fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    cells: usize,
    job: &(dyn Fn(I) -> T + Sync),
) -> Vec<T> {
    let items: Vec<I> = items.into_iter().collect();
    if cells < SMALL || items.len() < 2 {
        items.into_iter().map(job).collect()
    } else {
        items.into_par_iter().map(job).collect()
    }
}

/// How many rows each job takes, so that every core gets a few turns.
pub(crate) fn block_rows(rows: usize, width: usize) -> usize {
    let least = SMALL.div_ceil(width.max(1));
    if rows <= least { least } else { rows.div_ceil(4 * rayon::current_num_threads()).max(least) }
}

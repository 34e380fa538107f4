//! What every index is given, and what it must do.

use crate::best::Best;
use crate::threads::Threads;
use crate::work::{Outline, Visit};
use crate::{Level, Metric, Points, with_values};
use std::fmt::Debug;

/// The rows to search, and how to measure the distance to them.
#[derive(Debug, Clone)]
pub(crate) struct Space {
    pub points: Points,
    pub metric: Metric,
    pub level: Level,
}

impl Space {
    /// The plain distance from a query to a row.
    pub fn distance(&self, query: &[f64], row: usize) -> f64 {
        let mut found = [0.0];
        self.distances(query, row, &mut found);
        found[0]
    }

    /// Fills `found` with the plain distances from a query to the rows from `first` on.
    pub fn distances(&self, query: &[f64], first: usize, found: &mut [f64]) {
        with_values!(self.points.values(), all => {
            distances(self.level, self.metric, query, &all[first * query.len()..], found);
        });
    }

    /// [`Points::row_in`] on this space's vectors.
    pub fn widen<'a>(&self, points: &'a Points, row: usize, spare: &'a mut Vec<f64>) -> &'a [f64] {
        self.level.run(
            #[inline(always)]
            move || points.row_in(row, spare),
        )
    }
}

/// The plain distance between two rows, on the vectors of `level`.
pub(crate) fn distance<T: Copy + Into<f64>>(
    level: Level,
    metric: Metric,
    a: &[f64],
    b: &[T],
) -> f64 {
    let mut found = [0.0];
    distances(level, metric, a, b, &mut found);
    found[0]
}

/// Fills `found` with the plain distances from `query` to the first of `rows`, and those after it.
#[inline(never)]
fn distances<T: Copy + Into<f64>>(
    level: Level,
    metric: Metric,
    query: &[f64],
    rows: &[T],
    found: &mut [f64],
) {
    level.run(
        #[inline(always)]
        move || {
            for (at, found) in found.iter_mut().enumerate() {
                *found = metric.between(query, &rows[at * query.len()..][..query.len()]);
            }
        },
    );
}

/// A built index. It answers one block of queries on one thread; `Batches` does the rest.
pub(crate) trait Searcher: Debug + Send + Sync {
    /// Offers `best[i]` every row that may be among the nearest to query `rows[i]`, each row at
    /// most once, with its plain distance.
    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]);

    /// Gets ready to search for `k` neighbours. It is called before any such search.
    fn prepare(&self, _k: usize, _threads: Threads) {}

    /// A small number for each of these queries, such that queries near each other get near numbers and
    /// can be searched together. With none, the queries stay in their order.
    fn places(&self, _queries: &Points, _rows: &[usize]) -> Vec<u32> {
        Vec::new()
    }

    /// The most queries that one call of `search` should get.
    fn block(&self) -> usize {
        128
    }

    /// Searches for one query and tells what it looked at, unless that is simply every row.
    fn visit(&self, _query: &[f64], _best: &mut Best) -> Option<Visit> {
        None
    }

    /// The groups of rows that a query either visits or passes over.
    fn cells(&self) -> Vec<(Vec<usize>, Option<Outline>)> {
        Vec::new()
    }

    /// The recall that an approximate index reached on a sample.
    fn recall(&self) -> Option<f64> {
        None
    }
}

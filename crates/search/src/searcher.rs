//! What every index is given, and what it must do.

use crate::best::Best;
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
        let width = query.len();
        with_values!(self.points.values(), all => {
            distance(self.level, self.metric, query, &all[row * width..][..width])
        })
    }
}

/// The plain distance between two rows, on the vectors of `level`.
#[inline(never)]
pub(crate) fn distance<T: Copy + Into<f64>>(
    level: Level,
    metric: Metric,
    a: &[f64],
    b: &[T],
) -> f64 {
    level.run(
        #[inline(always)]
        move || metric.between(a, b),
    )
}

/// A built index. It answers one block of queries on one thread; `Batches` does the rest.
pub(crate) trait Searcher: Debug + Send + Sync {
    /// Offers `best[i]` every row that may be among the nearest to query `rows[i]`, each row at
    /// most once, with its plain distance.
    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]);

    /// A number for each of these queries, such that queries near each other get near numbers and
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

//! What a search looks at, for teaching and for comparing indexes. Ordinary searches count nothing.

use crate::best::Best;
use crate::searcher::Searcher;
use crate::threads::Threads;
use crate::{Ask, Index, Keep, Points, Result};
use std::collections::HashSet;

/// How much an index did for some queries, in total. It is the same on every processor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Work {
    /// Distances from a query to a row. A scan counts every row, though it gives up on many early.
    pub distances: usize,
    /// Other comparisons, made to choose those rows: with a box, a ball, a cluster's centre, a
    /// row's short code or its hash.
    pub estimates: usize,
}

/// Where one query went.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trace {
    /// The rows whose distance was computed, in rising order.
    pub measured: Vec<usize>,
    /// The rows that an approximate index compared by their codes or hashes, in rising order.
    pub screened: Vec<usize>,
    /// Every leaf of a tree, or every cluster of the approximate index. Others have no cells.
    pub cells: Vec<Cell>,
}

/// Rows that an index keeps together, and either visits or passes over.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    /// Its rows.
    pub rows: Vec<usize>,
    /// What a tree bounds them with. Under the cosine metric it bounds the rows at length 1.
    pub outline: Option<Outline>,
    /// Whether the query looked inside.
    pub visited: bool,
}

/// The bound of a [`Cell`].
#[derive(Debug, Clone, PartialEq)]
pub enum Outline {
    /// A k-d tree's box.
    Box {
        /// The least value in each column.
        low: Vec<f64>,
        /// The greatest value in each column.
        high: Vec<f64>,
    },
    /// A ball tree's ball, which is round only under the Euclidean metric.
    Ball {
        /// Its middle.
        centre: Vec<f64>,
        /// The distance to its farthest row.
        radius: f64,
    },
}

/// What an index says that it did for one query.
#[derive(Debug, Default)]
pub(crate) struct Visit {
    pub measured: Vec<usize>,
    pub screened: Vec<usize>,
    /// Comparisons with bounds and centres.
    pub bounds: usize,
}

impl Index {
    /// Searches for the `k` nearest rows to each query, and counts what that took.
    ///
    /// ```
    /// use search::{Index, Method, Metric, Points};
    ///
    /// let line = Points::new((0..1000).map(f64::from).collect::<Vec<_>>(), 1)?;
    /// let query = Points::from_rows(&[[500.2]])?;
    /// let work = |method| Index::new(line.clone(), Metric::Euclidean, method)?.work(&query, 1);
    /// assert_eq!(work(Method::Scan)?.distances, 1000);
    /// assert!(work(Method::Kd)?.distances < 100);
    /// # Ok::<(), search::Error>(())
    /// ```
    pub fn work(&self, queries: &Points, k: usize) -> Result<Work> {
        let mut work = Work::default();
        self.visit(queries, k, |visit| {
            work.distances += visit.measured.len();
            work.estimates += visit.bounds + visit.screened.len();
        })?;
        Ok(work)
    }

    /// Searches for the `k` nearest rows to one query, and tells where it looked.
    pub fn trace(&self, query: &[f64], k: usize) -> Result<Trace> {
        let mut trace = Trace::default();
        let searcher = self.visit(&Points::from_rows(&[query])?, k, |visit| {
            (trace.measured, trace.screened) = (visit.measured, visit.screened);
        })?;
        trace.measured.sort_unstable();
        trace.screened.sort_unstable();
        let seen: HashSet<usize> = trace.measured.iter().chain(&trace.screened).copied().collect();
        for (rows, outline) in searcher.cells() {
            let visited = rows.iter().any(|row| seen.contains(row));
            trace.cells.push(Cell { rows, outline, visited });
        }
        Ok(trace)
    }

    /// Tells `each` of every query's visit, and returns the index that was searched.
    fn visit(
        &self,
        queries: &Points,
        k: usize,
        mut each: impl FnMut(Visit),
    ) -> Result<&dyn Searcher> {
        let ask = Ask { queries: Some(queries), k, keep: Keep::K };
        self.check(ask)?;
        let threads = Threads::for_work(self.points().rows() * 200);
        let searcher = self.searcher(ask, threads);
        for query in queries.iter() {
            let every_row =
                || Visit { measured: (0..self.points().rows()).collect(), ..Visit::default() };
            each(searcher.visit(&query, &mut Best::new(k, Keep::K)).unwrap_or_else(every_row));
        }
        Ok(searcher)
    }
}

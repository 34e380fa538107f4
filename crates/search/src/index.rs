//! The one way in: check the question, then hand it to an index.

use crate::{Error, Keep, Metric, Neighbour, Neighbours, Points, Result, plain};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// How to search.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Exact: whichever of the next three suits the data and the number of queries.
    #[default]
    Auto,
    /// Exact: go through the rows in blocks.
    Scan,
    /// Exact: a k-d tree.
    Kd,
    /// Exact: a ball tree.
    Ball,
    /// Approximate: locality-sensitive hashing.
    Lsh {
        /// The share of the true neighbours to aim for.
        recall: f64,
        /// Seeds the hash functions.
        seed: u64,
    },
    /// Approximate: the fast index.
    Approximate {
        /// The share of the true neighbours to aim for.
        recall: f64,
        /// Seeds the build.
        seed: u64,
    },
}

/// A question for [`Index::batches`].
#[derive(Debug, Clone, Copy)]
pub struct Ask<'a> {
    /// The queries; with none, each row is searched for among the others.
    pub queries: Option<&'a Points>,
    /// How many neighbours each query gets.
    pub k: usize,
    /// What to do with rows tied with the k-th.
    pub keep: Keep,
}

/// Points made ready for searching. Making one is cheap: structures are built when first needed.
#[derive(Debug)]
pub struct Index {
    points: Points,
    metric: Metric,
    method: Method,
}

impl Index {
    /// An index over `points`.
    pub fn new(points: Points, metric: Metric, method: Method) -> Result<Self> {
        match zero_row(&points, metric) {
            Some(row) => Err(Error::ZeroRow { row }),
            None => Ok(Self { points, metric, method }),
        }
    }

    /// The rows that are searched.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The distance in use.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// The method that was asked for.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The recall that an approximate index reached on a sample, once it has searched.
    pub fn recall(&self) -> Option<f64> {
        None
    }

    /// The `k` nearest rows to one query. Starts no thread.
    pub fn search_one(&self, query: &[f64], k: usize) -> Result<Vec<Neighbour>> {
        let queries = Points::from_rows(&[query])?;
        self.check(Ask { queries: Some(&queries), k, keep: Keep::K })?;
        Ok(plain::scan(&self.points, self.metric, query, k, Keep::K, None))
    }

    /// The `k` nearest rows to each query, on all cores.
    pub fn search(&self, queries: &Points, k: usize) -> Result<Neighbours> {
        let mut all = Neighbours::default();
        for batch in self.batches(Ask { queries: Some(queries), k, keep: Keep::K })? {
            batch.iter().for_each(|list| all.push(list));
        }
        Ok(all)
    }

    /// The answers in the queries' order, a batch at a time, so that memory stays bounded.
    pub fn batches<'a>(&'a self, ask: Ask<'a>) -> Result<Batches<'a>> {
        self.check(ask)?;
        Ok(Batches { index: self, ask, next: 0 })
    }

    fn check(&self, ask: Ask) -> Result<()> {
        let rows = self.points.rows() - usize::from(ask.queries.is_none());
        if ask.k == 0 || ask.k > rows {
            return Err(Error::K { k: ask.k, rows });
        }
        let Some(queries) = ask.queries else { return Ok(()) };
        if queries.width() != self.points.width() {
            return Err(Error::Width { found: queries.width(), expected: self.points.width() });
        }
        zero_row(queries, self.metric).map_or(Ok(()), |row| Err(Error::ZeroQuery { row }))
    }
}

/// The answers to an [`Ask`], each item covering the next run of queries.
#[derive(Debug)]
pub struct Batches<'a> {
    index: &'a Index,
    ask: Ask<'a>,
    next: usize,
}

impl Iterator for Batches<'_> {
    type Item = Neighbours;

    fn next(&mut self) -> Option<Neighbours> {
        let Ask { queries, k, keep } = self.ask;
        let Index { points, metric, .. } = self.index;
        let asked = queries.unwrap_or(points);
        let run = self.next..asked.rows().min(self.next + 1024);
        self.next = run.end;
        let lists: Vec<_> = run
            .into_par_iter()
            .map(|query| {
                let skip = queries.is_none().then_some(query);
                plain::scan(points, *metric, &asked.row(query), k, keep, skip)
            })
            .collect();
        let mut batch = Neighbours::default();
        lists.iter().for_each(|list| batch.push(list));
        (batch.queries() > 0).then_some(batch)
    }
}

fn zero_row(points: &Points, metric: Metric) -> Option<usize> {
    let is_zero = |row: &[f64]| row.iter().all(|&value| value == 0.0);
    (metric == Metric::Cosine).then(|| points.iter().position(|row| is_zero(&row)))?
}

//! The one way in: check the question, then hand it to an index.

use crate::approximate::{Approximate, Kind};
use crate::auto::{Auto, Job};
use crate::best::Best;
use crate::scan::Scan;
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::tree::{Shape, Tree};
use crate::{Batches, Error, Keep, Level, Metric, Neighbour, Neighbours, Points, Result};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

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

impl Method {
    /// The recall that an approximate method aims for.
    fn recall(self) -> Option<f64> {
        let (Self::Lsh { recall, .. } | Self::Approximate { recall, .. }) = self else {
            return None;
        };
        Some(recall)
    }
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
    space: Space,
    method: Method,
    auto: Auto,
    /// The index of any other method.
    built: OnceLock<Box<dyn Searcher>>,
}

impl Index {
    /// An index over `points`.
    pub fn new(points: Points, metric: Metric, method: Method) -> Result<Self> {
        if let Some(row) = zero_row(&points, metric) {
            return Err(Error::ZeroRow { row });
        }
        if let Some(recall) = method.recall().filter(|&recall| !(recall > 0.0 && recall <= 1.0)) {
            return Err(Error::Recall { recall });
        }
        Ok(Self::over(Space { points, metric, level: Level::best() }, method))
    }

    fn over(space: Space, method: Method) -> Self {
        Self { auto: Auto::new(space.clone()), space, method, built: OnceLock::new() }
    }

    /// The same index on other vector instructions than the widest, for tests and timings.
    pub fn with_level(self, level: Level) -> Self {
        Self::over(Space { level, ..self.space }, self.method)
    }

    /// The rows that are searched.
    pub fn points(&self) -> &Points {
        &self.space.points
    }

    /// The distance in use.
    pub fn metric(&self) -> Metric {
        self.space.metric
    }

    /// The method that was asked for.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The method in use: for [`Method::Auto`], the one that it chose for the latest search.
    pub fn chosen(&self) -> Method {
        if self.method == Method::Auto { self.auto.chosen() } else { self.method }
    }

    /// The recall that an approximate index reached for the latest k, on a sample of the rows that
    /// it was not tuned on. There is none before the first search.
    pub fn recall(&self) -> Option<f64> {
        if self.must_be_exact() { Some(1.0) } else { self.built.get()?.recall() }
    }

    /// Builds now, on all cores, what many searches for `k` neighbours will need.
    pub fn prepare(&self, k: usize) -> Result<()> {
        self.batches(Ask { queries: Some(self.points()), k, keep: Keep::K }).map(drop)
    }

    /// The `k` nearest rows to one query. Starts no thread.
    pub fn search_one(&self, query: &[f64], k: usize) -> Result<Vec<Neighbour>> {
        let queries = Points::from_rows(&[query])?;
        let ask = Ask { queries: Some(&queries), k, keep: Keep::K };
        self.check(ask)?;
        let mut best = [Best::new(k, Keep::K)];
        self.searcher(ask, Threads::One).search(&queries, &[0], &mut best);
        Ok(best[0].finish().to_vec())
    }

    /// The `k` nearest rows to each query, on all cores.
    pub fn search(&self, queries: &Points, k: usize) -> Result<Neighbours> {
        let batches = self.batches(Ask { queries: Some(queries), k, keep: Keep::K })?;
        Ok(batches.reduce(Neighbours::append).unwrap_or_default())
    }

    /// The answers in the queries' order, a batch at a time, so that memory stays bounded.
    pub fn batches<'a>(&'a self, ask: Ask<'a>) -> Result<Batches<'a>> {
        self.check(ask)?;
        let queries = ask.queries.unwrap_or(self.points());
        let work = self.points().rows() * (1 + queries.width() / 32) + 40 * ask.k + 200;
        // The first query is left out, so that a single one never starts the pool.
        let threads = Threads::for_work((queries.rows() - 1).saturating_mul(work));
        Ok(Batches::new(self.searcher(ask, threads), queries, ask, threads))
    }

    pub(crate) fn searcher(&self, ask: Ask, threads: Threads) -> &dyn Searcher {
        let (space, is_auto) = (|| self.space.clone(), self.method != Method::Scan);
        let tree = |shape| {
            threads.once(&self.built, |threads| Box::new(Tree::build(space(), shape, threads)))
        };
        let approximate = |kind, recall, seed| {
            threads.once(&self.built, |threads| {
                Box::new(Approximate::new(space(), kind, recall, seed, threads))
            })
        };
        let built = match self.method {
            Method::Kd => tree(Shape::Kd),
            Method::Ball => tree(Shape::Ball),
            Method::Lsh { recall, seed } if !self.must_be_exact() => {
                approximate(Kind::Hashes, recall, seed)
            }
            Method::Approximate { recall, seed } if !self.must_be_exact() => {
                approximate(Kind::Lists, recall, seed)
            }
            _ => {
                let queries = ask.queries.unwrap_or(self.points()).rows();
                let needs = ask.k + usize::from(ask.queries.is_none());
                return self.auto.searcher(Job { queries, needs, threads }, is_auto);
            }
        };
        built.prepare(ask.k, threads);
        built.as_ref()
    }

    /// Only an exact search can promise a recall of 1, and the widest rows have no codes.
    fn must_be_exact(&self) -> bool {
        self.method
            .recall()
            .is_some_and(|recall| recall == 1.0 || self.points().width() > Scan::WIDEST)
    }

    pub(crate) fn check(&self, ask: Ask) -> Result<()> {
        let rows = self.points().rows() - usize::from(ask.queries.is_none());
        if ask.k == 0 || ask.k > rows {
            return Err(Error::K { k: ask.k, rows });
        }
        let Some(queries) = ask.queries else { return Ok(()) };
        if queries.width() != self.points().width() {
            return Err(Error::Width { found: queries.width(), expected: self.points().width() });
        }
        zero_row(queries, self.metric()).map_or(Ok(()), |row| Err(Error::ZeroQuery { row }))
    }
}

fn zero_row(points: &Points, metric: Metric) -> Option<usize> {
    fn first<T: Copy + Into<f64>>(all: &[T], width: usize) -> Option<usize> {
        all.chunks(width).position(|row| row.iter().all(|&value| value.into() == 0.0))
    }
    let cosine = metric == Metric::Cosine;
    cosine.then(|| crate::with_values!(points.values(), all => first(all, points.width())))?
}

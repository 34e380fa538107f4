//! The error for every k from one search: by leave-one-out, or on rows set aside.

use super::poll::{Bloc, Poll};
use super::vote::{Average, Count, Vote};
use super::{Knn, check_k, sites::Sites};
use crate::error::check_parts;
use crate::{Points, Repeats, Result, Targets, labels::Target, matrix::runs, sum::Sum};
use search::{Neighbour, Neighbours, Threads, tied};

/// How k-NN did for each k from 1 up.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// The number of rows that were scored.
    pub rows: usize,
    /// For k = 1, 2, ...: the number of wrong classes, or the summed squared error.
    pub losses: Vec<f64>,
    /// For k = 1, 2, ...: the number of votes that were level.
    pub level: Vec<usize>,
    /// The recall that an approximate index reached on a sample.
    pub recall: Option<f64>,
}

impl Curve {
    /// The largest k that was tried.
    pub fn max_k(&self) -> usize {
        self.losses.len()
    }

    /// The number of wrong classes at `k`.
    pub fn errors(&self, k: usize) -> usize {
        self.losses[k - 1] as usize
    }

    /// The share of wrong classes at `k`, or the mean squared error.
    pub fn mean_loss(&self, k: usize) -> f64 {
        self.losses[k - 1] / self.rows as f64
    }

    /// The smallest k with the lowest error.
    pub fn best_k(&self) -> usize {
        let lowest = self.losses.iter().copied().fold(f64::INFINITY, f64::min);
        1 + self.losses.iter().position(|&loss| tied(loss, lowest)).unwrap_or(0)
    }
}

impl Knn {
    /// Holds each row out in turn and asks the rest about it, for every k up to `max_k` that the
    /// rows allow. The setting `k` is not used.
    ///
    /// ```
    /// use prelude::{Knn, Labels, Points, Repeats};
    ///
    /// let points = Points::new(vec![0.0, 1.0, 2.0, 10.0, 11.0, 12.0], 1)?;
    /// let labels = Labels::new(["a", "a", "a", "b", "b", "b"]);
    /// let curve = Knn::default().leave_one_out(&points, &labels.into(), 50, Repeats::Together)?;
    /// assert_eq!(curve.losses, [0.0, 0.0, 0.0, 0.0, 6.0]);
    /// # Ok::<(), prelude::Error>(())
    /// ```
    pub fn leave_one_out(
        &self,
        points: &Points,
        targets: &Targets,
        max_k: usize,
        repeats: Repeats,
    ) -> Result<Curve> {
        self.leave_one_out_watched(points, targets, max_k, repeats, &|_| {})
    }

    /// [`Self::leave_one_out`], which also tells `watch` the share of the rows done so far.
    pub fn leave_one_out_watched(
        &self,
        points: &Points,
        targets: &Targets,
        max_k: usize,
        repeats: Repeats,
        watch: &dyn Fn(f64),
    ) -> Result<Curve> {
        let sites = Sites::new(points, targets.clone(), self.metric, self.index)?;
        let left = sites.fewest_left(repeats);
        let max_k = max_k.min(left.max(1));
        check_k(max_k, left)?;

        let score_site = |site: usize, others: &[Neighbour], totals: &mut Totals| {
            for (copies, voters) in sites.held_out_at(site, repeats, others) {
                totals.score(voters, targets.of(copies[0]), copies.len());
            }
        };
        let (mut totals, mut done) = (Totals::new(*self, targets, max_k), 0);
        if sites.count() == 1 {
            score_site(0, &[], &mut totals);
        } else {
            let batches = sites.search(None, max_k)?.inspect(|batch| {
                done += batch.queries();
                watch(done as f64 / sites.count() as f64);
            });
            totals.add_all(batches, &score_site);
        }
        Ok(totals.curve(points.rows(), &sites))
    }

    /// Fits on `train` and scores on `test`, for every k up to `max_k` that the rows allow. Give
    /// the same rows twice for the training error. The setting `k` is not used.
    pub fn test_curve(
        &self,
        train: (&Points, &Targets),
        test: (&Points, &Targets),
        max_k: usize,
    ) -> Result<Curve> {
        let sites = Sites::new(train.0, train.1.clone(), self.metric, self.index)?;
        let (queries, truths) = test;
        truths.check(queries)?;
        let alike = match (train.1, truths) {
            (Targets::Classes(a), Targets::Classes(b)) => a.names() == b.names(),
            (a, b) => matches!((a, b), (Targets::Values(_), Targets::Values(_))),
        };
        check_parts(alike, "the test rows do not have the training rows' list of classes")?;
        let max_k = max_k.min(train.0.rows());
        check_k(max_k, train.0.rows())?;

        let mut totals = Totals::new(*self, truths, max_k);
        totals.add_all(sites.search(Some(queries), max_k)?, &|query, found, totals| {
            totals.score(sites.blocs(found), truths.of(query), 1);
        });
        Ok(totals.curve(queries.rows(), &sites))
    }
}

/// The loss and the number of level votes so far, for each k.
struct Totals {
    settings: Knn,
    classes: bool,
    by_k: Vec<(Sum, usize)>,
    /// Kept between queries only to save allocating it.
    blocs: Vec<Bloc>,
}

impl Totals {
    fn new(settings: Knn, targets: &Targets, max_k: usize) -> Self {
        let classes = matches!(targets, Targets::Classes(_));
        Self { settings, classes, by_k: vec![Default::default(); max_k], blocs: Vec::new() }
    }

    /// Scores one query at every k. It stands for `rows` equal rows.
    fn score(&mut self, nearest: impl Iterator<Item = Bloc>, truth: Target, rows: usize) {
        self.blocs.clear();
        nearest.for_each(|bloc| self.blocs.push(bloc));
        if self.classes {
            self.count::<Vote>(truth, rows);
        } else {
            self.count::<Average>(truth, rows);
        }
    }

    fn count<C: Count>(&mut self, truth: Target, rows: usize) {
        let (mut poll, mut count) = (Poll::new(&mut self.blocs, self.settings), C::default());
        for (k, (losses, levels)) in (1..).zip(&mut self.by_k) {
            poll.widen(k, &mut count);
            let (loss, level) = count.judge(truth);
            losses.add(loss * rows as f64);
            *levels += usize::from(level) * rows;
        }
    }

    /// Has `score` score every query of a search, on all cores.
    fn add_all(
        &mut self,
        batches: impl Iterator<Item = Neighbours>,
        score: &(dyn Fn(usize, &[Neighbour], &mut Self) + Sync),
    ) {
        let (max_k, mut first) = (self.by_k.len(), 0);
        for batch in batches {
            let runs = runs(batch.queries(), 256);
            let parts = Threads::for_work(batch.queries() * 20 * max_k).map(runs, |run| {
                let by_k = vec![Default::default(); max_k];
                let mut part = Self { by_k, blocs: Vec::new(), ..*self };
                run.for_each(|query| score(first + query, batch.of(query), &mut part));
                part.by_k
            });
            for part in parts {
                for ((losses, levels), (loss, level)) in self.by_k.iter_mut().zip(part) {
                    losses.merge(loss);
                    *levels += level;
                }
            }
            first += batch.queries();
        }
    }

    fn curve(self, rows: usize, sites: &Sites) -> Curve {
        let (losses, level) = self.by_k.iter().map(|&(loss, level)| (loss.total(), level)).unzip();
        Curve { rows, losses, level, recall: sites.index.recall() }
    }
}

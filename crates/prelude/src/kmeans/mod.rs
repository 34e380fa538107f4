//! k-means: give each row to its nearest centre, move each centre to its rows' mean, and repeat.

pub(crate) mod start;
mod training;

pub use start::Start;
pub use training::{HalfStep, KMeansTraining};

use crate::error::check_count;
use crate::{Method, Metric, Points, Random, Result};
use search::{Index, Threads};
use serde::{Deserialize, Serialize};

/// Settings for k-means.
///
/// ```
/// use prelude::{KMeans, Points};
///
/// let points = Points::new(vec![0.0, 2.0, 10.0, 12.0], 1)?;
/// let clusters = KMeans { k: 2, ..KMeans::default() }.fit(&points)?;
/// assert_eq!((clusters.inertia, clusters.sizes()), (4.0, vec![2, 2]));
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct KMeans {
    /// The number of clusters.
    pub k: usize,
    /// Where the centres start.
    pub start: Start,
    /// How many starts to try; the lowest inertia is kept. A given start is tried once.
    pub restarts: usize,
    /// The most times that the centres may move.
    pub max_steps: usize,
    /// Seeds the starts.
    pub seed: u64,
}

impl Default for KMeans {
    fn default() -> Self {
        Self { k: 3, start: Start::PlusPlus, restarts: 10, max_steps: 300, seed: 1 }
    }
}

impl KMeans {
    /// Runs each start to its end, and keeps the best; of equals, the first.
    pub fn fit(&self, points: &Points) -> Result<Clusters> {
        self.fit_watched(points, &|_| {})
    }

    /// [`Self::fit`], telling `watch` roughly what share is done after each half-step.
    pub fn fit_watched(&self, points: &Points, watch: &(dyn Fn(f64) + Sync)) -> Result<Clusters> {
        check_count("the number of restarts", self.restarts)?;
        let run = |start: usize| {
            let mut training = self.train_start(points, start)?;
            for (halves, half) in training.by_ref().enumerate() {
                half?;
                let share = halves as f64 / (2.0 * self.max_steps as f64 + 1.0);
                watch((start as f64 + share) / self.starts() as f64);
            }
            training.finish()
        };
        let run = |start| Threads::stay_awake(points.rows(), || run(start));
        let mut best = run(0)?;
        for start in 1..self.starts() {
            let clusters = run(start)?;
            if clusters.inertia < best.inertia {
                best = clusters;
            }
        }
        Ok(best)
    }

    /// The first start, half a step at a time.
    pub fn train(&self, points: &Points) -> Result<KMeansTraining> {
        self.train_start(points, 0)
    }

    /// How many starts `fit` tries.
    pub fn starts(&self) -> usize {
        if matches!(self.start, Start::Given(_)) { 1 } else { self.restarts }
    }

    /// One of the starts that `fit` tries, counted from 0, half a step at a time.
    pub fn train_start(&self, points: &Points, start: usize) -> Result<KMeansTraining> {
        let mut seeds = Random::new(self.seed);
        let seed = (0..=start).map(|_| seeds.seed()).last().unwrap_or(self.seed);
        let centres = self.start.centres(points, self.k, &mut Random::new(seed))?;
        Ok(KMeansTraining::new(points, centres, self.max_steps))
    }
}

/// What k-means found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clusters {
    /// One centre for each cluster.
    pub centres: Points,
    /// The cluster of each row that was fitted.
    pub cluster_of: Vec<usize>,
    /// The summed squared distance from each row to its centre.
    pub inertia: f64,
    /// How many times the centres moved.
    pub steps: usize,
    /// Whether the rows had stopped changing cluster, rather than the steps running out.
    pub settled: bool,
}

impl Clusters {
    /// How many rows each cluster has.
    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.centres.rows()];
        self.cluster_of.iter().for_each(|&cluster| sizes[cluster] += 1);
        sizes
    }

    /// The cluster of each new row: the one whose centre is nearest.
    pub fn assign(&self, queries: &Points) -> Result<Vec<usize>> {
        let index = Index::new(self.centres.clone(), Metric::Euclidean, Method::Auto)?;
        Ok(index.search(queries, 1)?.iter().map(|nearest| nearest[0].row).collect())
    }
}

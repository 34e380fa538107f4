//! Lloyd's loop, half a step at a time. Neither half can raise the inertia.

use super::Clusters;
use crate::sum::{add_scaled, sum};
use crate::{Metric, Points, Result, threads};
use search::Assigner;

/// One half of a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HalfStep {
    /// Every row went to its nearest centre.
    Assigned {
        /// How many rows changed cluster; the first time, all of them.
        changed: usize,
    },
    /// Every centre went to the mean of its rows.
    Moved,
}

/// k-means in training. It starts and ends with an assignment.
#[derive(Debug, Clone)]
pub struct KMeansTraining {
    points: Points,
    assigner: Assigner,
    centres: Points,
    cluster_of: Vec<usize>,
    last: HalfStep,
    steps: usize,
    max_steps: usize,
}

impl KMeansTraining {
    pub(super) fn new(points: &Points, centres: Points, max_steps: usize) -> Self {
        Self {
            points: points.clone(),
            assigner: Assigner::new(points.clone()),
            centres,
            cluster_of: Vec::new(),
            last: HalfStep::Moved,
            steps: 0,
            max_steps,
        }
    }

    /// The centres as they stand.
    pub fn centres(&self) -> &Points {
        &self.centres
    }

    /// Each row's cluster; empty before the first half-step.
    pub fn cluster_of(&self) -> &[usize] {
        &self.cluster_of
    }

    /// The summed squared distance from each row to its centre. It takes a pass over the rows.
    pub fn inertia(&self) -> f64 {
        sum(self.distances().iter().map(|distance| distance * distance))
    }

    /// Runs the half-steps that are left.
    pub fn finish(mut self) -> Result<Clusters> {
        self.try_for_each(|half| half.map(drop))?;
        let (inertia, settled) = (self.inertia(), self.last == HalfStep::Assigned { changed: 0 });
        let Self { centres, cluster_of, steps, .. } = self;
        Ok(Clusters { centres, cluster_of, inertia, steps, settled })
    }

    fn assign(&mut self) -> Result<HalfStep> {
        let nearest = self.assigner.assign(&self.centres)?;
        let stayed = nearest.iter().zip(&self.cluster_of).filter(|(new, old)| new == old).count();
        nearest.clone_into(&mut self.cluster_of);
        Ok(HalfStep::Assigned { changed: nearest.len() - stayed })
    }

    fn move_centres(&mut self) -> Result<HalfStep> {
        let (width, sizes) = (self.points.width(), self.fill_empty_clusters());
        let mut means = vec![0.0; sizes.len() * width];
        for (row, &cluster) in self.points.iter().zip(&self.cluster_of) {
            add_scaled(&mut means[cluster * width..][..width], 1.0, &row);
        }
        for (mean, size) in means.chunks_mut(width).zip(sizes) {
            mean.iter_mut().for_each(|value| *value /= size as f64);
        }
        self.centres = Points::new(means, width)?;
        self.steps += 1;
        Ok(HalfStep::Moved)
    }

    /// An empty cluster has no mean. It takes the row that is farthest from its own centre (of
    /// equals, the first), from among the clusters that can spare one. Returns the sizes.
    fn fill_empty_clusters(&mut self) -> Vec<usize> {
        let mut sizes = vec![0; self.centres.rows()];
        self.cluster_of.iter().for_each(|&cluster| sizes[cluster] += 1);
        if !sizes.contains(&0) {
            return sizes;
        }
        let distances = self.distances();
        let mut farthest_first: Vec<usize> = (0..distances.len()).collect();
        farthest_first.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
        for row in farthest_first {
            let Some(empty) = sizes.iter().position(|&size| size == 0) else { break };
            if sizes[self.cluster_of[row]] > 1 {
                sizes[self.cluster_of[row]] -= 1;
                (sizes[empty], self.cluster_of[row]) = (1, empty);
            }
        }
        sizes
    }

    fn distances(&self) -> Vec<f64> {
        threads::map(self.cluster_of.len(), self.points.width(), |row| {
            Metric::Euclidean
                .distance(&self.centres.row(self.cluster_of[row]), &self.points.row(row))
        })
    }
}

impl Iterator for KMeansTraining {
    type Item = Result<HalfStep>;

    fn next(&mut self) -> Option<Result<HalfStep>> {
        let half = match self.last {
            HalfStep::Moved => self.assign(),
            HalfStep::Assigned { changed } if changed == 0 || self.steps == self.max_steps => {
                return None;
            }
            HalfStep::Assigned { .. } => self.move_centres(),
        };
        // An error ends the training as settling does.
        self.last = *half.as_ref().unwrap_or(&HalfStep::Assigned { changed: 0 });
        Some(half)
    }
}

//! Lloyd's loop, half a step at a time. Neither half can raise the inertia.

use super::Clusters;
use crate::sum::sum;
use crate::{Points, Result};
use search::Assigner;
use std::{cmp::Reverse, collections::BinaryHeap};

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
    assigner: Assigner,
    centres: Points,
    last: HalfStep,
    steps: usize,
    max_steps: usize,
}

impl KMeansTraining {
    pub(super) fn new(points: &Points, centres: Points, max_steps: usize) -> Self {
        Self {
            assigner: Assigner::new(points.clone()),
            centres,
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
        self.assigner.nearest()
    }

    /// The summed squared distance from each row to its centre. It takes a pass over the rows.
    pub fn inertia(&self) -> f64 {
        sum(self.assigner.distances(&self.centres).iter().map(|distance| distance * distance))
    }

    /// Runs the half-steps that are left.
    pub fn finish(mut self) -> Result<Clusters> {
        self.try_for_each(|half| half.map(drop))?;
        let (inertia, settled) = (self.inertia(), self.last == HalfStep::Assigned { changed: 0 });
        let (cluster_of, Self { centres, steps, .. }) = (self.cluster_of().to_vec(), self);
        Ok(Clusters { centres, cluster_of, inertia, steps, settled })
    }

    fn assign(&mut self) -> Result<HalfStep> {
        self.assigner.assign(&self.centres)?;
        Ok(HalfStep::Assigned { changed: self.assigner.changed() })
    }

    fn move_centres(&mut self) -> Result<HalfStep> {
        self.fill_empty_clusters();
        self.centres = self.assigner.means()?;
        self.steps += 1;
        Ok(HalfStep::Moved)
    }

    /// An empty cluster has no mean. It takes the row that is farthest from its own centre (of
    /// equals, the first), from among the clusters that can spare one.
    fn fill_empty_clusters(&mut self) {
        if !self.assigner.sizes().contains(&0) {
            return;
        }
        let distances = self.assigner.distances(&self.centres);
        // Distances are never negative, so their bits are in the same order.
        let by_distance = |(row, distance): (usize, &f64)| (distance.to_bits(), Reverse(row));
        let mut farthest: BinaryHeap<_> = distances.iter().enumerate().map(by_distance).collect();
        while let Some(empty) = self.assigner.sizes().iter().position(|&size| size == 0)
            && let Some((_, Reverse(row))) = farthest.pop()
        {
            if self.assigner.sizes()[self.cluster_of()[row]] > 1 {
                self.assigner.give(row, empty);
            }
        }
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

//! The nearest centre to every row, again and again as the centres move.

use crate::{Index, Method, Metric, Points, Result};

/// Assigns rows to their nearest centres by Euclidean distance, as k-means does at every step.
#[derive(Debug, Clone)]
pub struct Assigner {
    points: Points,
    nearest: Vec<usize>,
}

impl Assigner {
    /// An assigner for these rows.
    pub fn new(points: Points) -> Self {
        Self { points, nearest: Vec::new() }
    }

    /// The number of each row's nearest centre; of two equally near, the lower.
    pub fn assign(&mut self, centres: &Points) -> Result<&[usize]> {
        let index = Index::new(centres.clone(), Metric::Euclidean, Method::Auto)?;
        self.nearest = index.search(&self.points, 1)?.iter().map(|list| list[0].row).collect();
        Ok(&self.nearest)
    }
}

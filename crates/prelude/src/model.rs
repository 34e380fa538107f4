//! What every fitted model can do.

use crate::{Points, Result};

/// A classifier's answer for one row.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    /// The winning class, as a position in [`Classifier::classes`].
    pub class: usize,
    /// The classes that got a share, in class order. The shares add up to 1. They say how the vote
    /// went, and are not calibrated probabilities.
    pub shares: Vec<(usize, f64)>,
    /// Whether the vote was level, so that the tie rule chose the winner.
    pub level: bool,
}

impl Prediction {
    /// The share of one class; 0 if it got none.
    pub fn share(&self, class: usize) -> f64 {
        let found = self.shares.binary_search_by_key(&class, |&(class, _)| class);
        found.map_or(0.0, |at| self.shares[at].1)
    }

    /// The whole share to the class with the highest score; of several, to the first.
    pub(crate) fn highest(scores: &[f64]) -> Self {
        let top = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mut winners = (0..scores.len()).filter(|&class| scores[class] == top);
        let class = winners.next().unwrap_or(0);
        Self { class, shares: vec![(class, 1.0)], level: winners.next().is_some() }
    }
}

/// A fitted model that answers with a class.
pub trait Classifier: Send + Sync {
    /// The names of the classes, in sort order.
    fn classes(&self) -> &[String];

    /// The winner and the shares for each query.
    fn predict(&self, queries: &Points) -> Result<Vec<Prediction>>;

    /// How many numbers the model has to keep.
    fn numbers_kept(&self) -> usize;

    /// The name of the winning class for each query.
    fn classify(&self, queries: &Points) -> Result<Vec<&str>> {
        let predictions = self.predict(queries)?;
        Ok(predictions.iter().map(|answer| self.classes()[answer.class].as_str()).collect())
    }
}

/// A fitted model that answers with a number.
pub trait Regressor: Send + Sync {
    /// The answer for each query.
    fn regress(&self, queries: &Points) -> Result<Vec<f64>>;

    /// How many numbers the model has to keep.
    fn numbers_kept(&self) -> usize;
}

//! Comparing answers with the truth.

use crate::sum::sum;
use std::collections::BTreeMap;

/// How often each class was taken for each other.
///
/// ```
/// let confusion: prelude::Confusion = [(0, 0), (0, 1), (1, 1)].into_iter().collect();
/// assert_eq!((confusion.errors(), confusion.count(0, 1)), (1, 1));
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Confusion {
    /// Only the pairs that occur, since a thousand classes make a million pairs.
    counts: BTreeMap<(usize, usize), usize>,
}

impl FromIterator<(usize, usize)> for Confusion {
    /// Counts pairs of the true class and the answer.
    fn from_iter<I: IntoIterator<Item = (usize, usize)>>(pairs: I) -> Self {
        let mut confusion = Self::default();
        pairs.into_iter().for_each(|(truth, answer)| confusion.add(truth, answer));
        confusion
    }
}

impl Confusion {
    /// Counts one more row.
    pub fn add(&mut self, truth: usize, answer: usize) {
        *self.counts.entry((truth, answer)).or_default() += 1;
    }

    /// How many rows of class `truth` got `answer`.
    pub fn count(&self, truth: usize, answer: usize) -> usize {
        self.counts.get(&(truth, answer)).copied().unwrap_or(0)
    }

    /// Every `(truth, answer, count)` that occurred.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.counts.iter().map(|(&(truth, answer), &count)| (truth, answer, count))
    }

    /// How many rows were counted.
    pub fn rows(&self) -> usize {
        self.counts.values().sum()
    }

    /// How many rows were wrong.
    pub fn errors(&self) -> usize {
        self.cells().filter(|(truth, answer, _)| truth != answer).map(|(.., count)| count).sum()
    }

    /// The share of rows that were wrong; 0 if there are none.
    pub fn error_rate(&self) -> f64 {
        self.errors() as f64 / self.rows().max(1) as f64
    }
}

/// The mean of the squared differences; 0 if there are no rows. Panics if the lengths differ.
pub fn mean_squared_error(truths: &[f64], answers: &[f64]) -> f64 {
    assert_eq!(truths.len(), answers.len(), "there must be one answer for each truth");
    let misses = truths.iter().zip(answers).map(|(truth, answer)| truth - answer);
    sum(misses.map(|miss| miss * miss)) / truths.len().max(1) as f64
}

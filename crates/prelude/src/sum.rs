//! Sums that do not depend on the order of their terms.

use crate::Points;

/// A running sum that carries its own rounding error (Knuth's two-sum). It is as good as a sum in
/// twice the precision, so shuffling the rows leaves a mean as it was.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Sum {
    rounded: f64,
    lost: f64,
}

impl Sum {
    pub fn add(&mut self, term: f64) {
        let next = self.rounded + term;
        let taken = next - self.rounded;
        self.lost += (self.rounded - (next - taken)) + (term - taken);
        self.rounded = next;
    }

    pub fn merge(&mut self, other: Self) {
        self.add(other.rounded);
        self.lost += other.lost;
    }

    pub fn total(self) -> f64 {
        self.rounded + self.lost
    }
}

pub(crate) fn sum(terms: impl IntoIterator<Item = f64>) -> f64 {
    let mut sum = Sum::default();
    terms.into_iter().for_each(|term| sum.add(term));
    sum.total()
}

/// The mean of some values, whatever their order; 0 if there are none.
pub fn mean(values: &[f64]) -> f64 {
    sum(values.iter().copied()) / values.len().max(1) as f64
}

/// The mean of each column over these rows, whatever their order.
pub(crate) fn column_means(
    points: &Points,
    rows: impl ExactSizeIterator<Item = usize>,
) -> Vec<f64> {
    let (count, mut sums) = (rows.len() as f64, vec![Sum::default(); points.width()]);
    for row in rows {
        sums.iter_mut().zip(&*points.row(row)).for_each(|(sum, &value)| sum.add(value));
    }
    sums.iter().map(|sum| sum.total() / count).collect()
}

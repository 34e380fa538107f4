//! Putting columns on one scale, so that the choice of unit does not choose the neighbours.

use crate::error::check_width;
use crate::{Points, Result, sum::Sum};
use search::{Threads, with_values};
use serde::{Deserialize, Serialize};

/// How to scale each column.
///
/// ```
/// use prelude::{Points, Scaling};
///
/// let points = Points::from_rows(&[[1.0, 500.0], [3.0, 900.0]])?;
/// let scaled = Scaling::Standard.fit(&points).apply(&points)?;
/// assert_eq!(*scaled.row(1), [1.0, 1.0]);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaling {
    /// Subtract the mean, and divide by the deviation (over n).
    #[default]
    Standard,
    /// Send the smallest value to 0 and the largest to 1.
    Range,
    /// Leave the values as they are.
    None,
}

/// The scale of one column: a value becomes `(value - centre) / spread`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ColumnScale {
    /// The value that becomes 0.
    pub centre: f64,
    /// The distance that becomes 1. A constant column has 1.
    pub spread: f64,
}

impl ColumnScale {
    /// The scale that changes nothing.
    pub const NONE: Self = Self { centre: 0.0, spread: 1.0 };

    /// A value, scaled.
    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        (value - self.centre) / self.spread
    }

    /// A scaled value, back in its own unit.
    #[inline]
    pub fn restore(self, scaled: f64) -> f64 {
        scaled * self.spread + self.centre
    }
}

impl Scaling {
    /// Each choice, by the word that names it in a flag.
    pub const NAMES: &[(&str, Self)] =
        &[("standard", Self::Standard), ("range", Self::Range), ("none", Self::None)];

    /// Learns the scale of each column. Fit on the training rows only.
    pub fn fit(self, points: &Points) -> Scaler {
        Scaler { columns: with_values!(points.values(), all => self.scales(all, points.width())) }
    }

    /// Learns the scale of one column.
    pub fn fit_column(self, values: &[f64]) -> ColumnScale {
        self.scales(values, 1)[0]
    }

    fn scales<T: Copy + Into<f64>>(self, values: &[T], width: usize) -> Vec<ColumnScale> {
        if self == Self::None || values.is_empty() {
            return vec![ColumnScale::NONE; width];
        }
        let rows = || values.chunks_exact(width).map(|row| row.iter().map(|&value| value.into()));
        let mut bounds = vec![(f64::INFINITY, f64::NEG_INFINITY); width];
        for row in rows() {
            for ((low, high), value) in bounds.iter_mut().zip(row) {
                (*low, *high) = (low.min(value), high.max(value));
            }
        }
        let range = |&(low, high): &(f64, f64)| ColumnScale {
            centre: low,
            spread: if high > low { high - low } else { 1.0 },
        };
        let ranges: Vec<ColumnScale> = bounds.iter().map(range).collect();
        if self == Self::Range {
            return ranges;
        }

        let count = (values.len() / width) as f64;
        let (mut sums, mut squares) = (vec![Sum::default(); width], vec![Sum::default(); width]);
        rows().for_each(|row| sums.iter_mut().zip(row).for_each(|(sum, value)| sum.add(value)));
        // The clamp makes a constant column's mean exactly its value.
        let mean = |column: usize| {
            (sums[column].total() / count).max(bounds[column].0).min(bounds[column].1)
        };
        // Deviations are measured in ranges, so that the squares of tiny ones do not vanish.
        let mut scales: Vec<_> = (0..width)
            .map(|column| ColumnScale { centre: mean(column), ..ranges[column] })
            .collect();
        for row in rows() {
            for ((square, scale), value) in squares.iter_mut().zip(&scales).zip(row) {
                square.add(scale.apply(value) * scale.apply(value));
            }
        }
        for (scale, square) in scales.iter_mut().zip(squares) {
            let deviation = scale.spread * (square.total() / count).sqrt();
            scale.spread = if deviation > 0.0 { deviation } else { 1.0 };
        }
        scales
    }
}

/// The learned scale of every column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Scaler {
    /// One scale for each column.
    pub columns: Vec<ColumnScale>,
}

impl Scaler {
    /// The points, scaled. They come back as f64, unless there is nothing to change.
    pub fn apply(&self, points: &Points) -> Result<Points> {
        self.map(points, ColumnScale::apply)
    }

    /// Scaled points, back in their own units.
    pub fn restore(&self, points: &Points) -> Result<Points> {
        self.map(points, ColumnScale::restore)
    }

    fn map(
        &self,
        points: &Points,
        change: impl Fn(ColumnScale, f64) -> f64 + Sync,
    ) -> Result<Points> {
        let width = self.columns.len();
        check_width(points, width)?;
        if self.columns.iter().all(|&scale| scale == ColumnScale::NONE) {
            return Ok(points.clone());
        }
        let mut changed = vec![0.0; points.rows() * width];
        let threads = Threads::for_work(2 * changed.len());
        let rows = threads.piece(points.rows());
        threads.map(changed.chunks_mut(rows * width).enumerate(), |(piece, changed)| {
            for (row, changed) in (piece * rows..).zip(changed.chunks_mut(width)) {
                let values = points.row(row);
                for (column, &scale) in self.columns.iter().enumerate() {
                    changed[column] = change(scale, values[column]);
                }
            }
        });
        Ok(Points::new(changed, width)?)
    }
}

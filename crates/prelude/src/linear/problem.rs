//! A least-squares problem, centred and made small without losing precision.

use super::LinearModel;
use crate::error::{check_size, check_values};
use crate::{Points, Result, matrix::runs, mean};
use crate::{sum::Sum, vector::dot};
use nalgebra::{DMatrix, DVector};
use search::Threads;

/// Solving takes time in the cube of the rows or the columns, whichever are fewer.
const MOST_UNKNOWNS: usize = 5_000;

/// For any weights, `|x * weights - y|^2` is the residual sum of squares, less a constant.
pub(super) struct Problem {
    /// Has at most one more row than it has columns. Fewer rows than that are only centred.
    pub x: DMatrix<f64>,
    pub y: DVector<f64>,
    /// The number of rows in the data.
    pub rows: f64,
    column_means: Vec<f64>,
    value_mean: f64,
}

impl Problem {
    pub fn new(points: &Points, values: &[f64]) -> Result<Self> {
        check_values(points, values)?;
        let (rows, width) = (points.rows(), points.width());
        let what = "the number of rows or of columns in a linear model, whichever is smaller,";
        check_size(what, rows.min(width) as f64, MOST_UNKNOWNS)?;

        // Centring takes the intercept out of the problem, which is also what leaves it free.
        // Measuring from the first row makes a constant column exactly zero.
        let (first, mut sums) = (points.row(0), vec![Sum::default(); width]);
        for row in points.iter() {
            (0..width).for_each(|column| sums[column].add(row[column] - first[column]));
        }
        let column_means: Vec<f64> =
            (0..width).map(|column| first[column] + sums[column].total() / rows as f64).collect();
        let value_mean = mean(values);
        let centred = |run: std::ops::Range<usize>| {
            let mut block = DMatrix::zeros(run.len(), width + 1);
            for (at, row) in run.enumerate() {
                let point = points.row(row);
                (0..width)
                    .for_each(|column| block[(at, column)] = point[column] - column_means[column]);
                block[(at, width)] = values[row] - value_mean;
            }
            block
        };

        // A rotation changes no length, so the triangle R of a QR factoring stands for all the
        // rows. Forming `x' * x` would be quicker, but would lose half of the digits.
        let parts = runs(rows, rows.div_ceil(8).max(8 * width).max(1024));
        let triangles = Threads::for_work(rows * width * width).map(parts, |part| {
            let (start, blocks) = (part.start, runs(part.len(), (4 * width).max(512)));
            let blocks =
                blocks.into_iter().map(|block| centred(start + block.start..start + block.end));
            blocks.fold(DMatrix::zeros(0, width + 1), fold_in)
        });
        let both = triangles.into_iter().reduce(fold_in).expect("points have a row");
        let (x, y) = (both.columns(0, width).into_owned(), both.column(width).into_owned());
        Ok(Self { x, y, rows: rows as f64, column_means, value_mean })
    }

    pub fn column(&self, column: usize) -> &[f64] {
        &self.x.as_slice()[column * self.x.nrows()..][..self.x.nrows()]
    }

    /// Puts the intercept back.
    pub fn model(&self, weights: Vec<f64>, lambda: f64, converged: bool) -> LinearModel {
        let intercept = self.value_mean - dot(&weights, &self.column_means);
        LinearModel { weights, intercept, lambda, converged }
    }
}

/// Stacks two blocks of rows, and keeps their triangle if that is smaller.
fn fold_in(top: DMatrix<f64>, bottom: DMatrix<f64>) -> DMatrix<f64> {
    let above = top.nrows();
    let mut both = top.resize_vertically(above + bottom.nrows(), 0.0);
    both.rows_mut(above, bottom.nrows()).copy_from(&bottom);
    if both.nrows() > both.ncols() { both.qr().unpack_r() } else { both }
}

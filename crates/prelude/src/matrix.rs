//! Between [`Points`] and nalgebra's matrices.

use crate::{Number, Points, Result, Values};
use nalgebra::{DMatrix, Dim, Matrix, RawStorage, Scalar};
use search::{Threads, with_values};

/// A matrix of `f64`, `f32` or `u8` with a point in each row, as [`Points`].
///
/// ```
/// use prelude::{nalgebra::DMatrix, points_from_matrix};
///
/// let matrix = DMatrix::from_row_slice(3, 2, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
/// assert_eq!(*points_from_matrix(&matrix)?.row(1), [3.0, 4.0]);
/// # Ok::<(), prelude::Error>(())
/// ```
pub fn points_from_matrix<T: Scalar + Copy, R: Dim, C: Dim>(
    matrix: &Matrix<T, R, C, impl RawStorage<T, R, C>>,
) -> Result<Points>
where
    Vec<T>: Into<Values>,
{
    let (rows, width) = matrix.shape();
    let values: Vec<T> = (0..rows * width).map(|at| matrix[(at / width, at % width)]).collect();
    Ok(Points::new(values, width)?)
}

/// The points as a matrix with one in each row.
pub fn matrix_from_points(points: &Points) -> DMatrix<f64> {
    columns(points, 0..points.rows()).transpose()
}

/// These rows as a matrix with one in each column, which is how nalgebra lays memory out.
pub(crate) fn columns<T: Number>(
    points: &Points,
    rows: impl ExactSizeIterator<Item = usize>,
) -> DMatrix<T> {
    let (width, rows) = (points.width(), rows.collect::<Vec<usize>>());
    let mut matrix = DMatrix::zeros(width, rows.len());
    let columns = matrix.as_mut_slice().chunks_mut(width).zip(&rows);
    Threads::for_work(width * rows.len()).map(columns, |(column, row)| {
        with_values!(points.values(), all => {
            let values = &all[row * width..][..width];
            column.iter_mut().zip(values).for_each(|(number, &value)| *number = T::of(value));
        });
    });
    matrix
}

/// `0..rows` in runs of `size`.
pub(crate) fn runs(rows: usize, size: usize) -> Vec<std::ops::Range<usize>> {
    (0..rows).step_by(size).map(|start| start..rows.min(start + size)).collect()
}

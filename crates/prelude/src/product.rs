//! The number types that networks train in, and their matrix products.
//!
//! Each entry is summed in one fixed order, so training gives the same bits on every processor.

use nalgebra::{DMatrix, RealField};

/// `f64` or `f32`.
pub trait Number: RealField + Copy + Into<f64> {
    /// A value, rounded to this type.
    fn of(value: impl Into<f64>) -> Self;

    /// The square root.
    fn root(self) -> Self;
}

impl Number for f64 {
    fn of(value: impl Into<f64>) -> Self {
        value.into()
    }

    fn root(self) -> Self {
        self.sqrt()
    }
}

impl Number for f32 {
    fn of(value: impl Into<f64>) -> Self {
        value.into() as f32
    }

    fn root(self) -> Self {
        self.sqrt()
    }
}

/// `a * b`.
pub(crate) fn times<T: Number>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    let mut product = DMatrix::zeros(a.nrows(), b.ncols());
    for (column, sums) in product.as_mut_slice().chunks_mut(a.nrows()).enumerate() {
        for (inner, terms) in a.as_slice().chunks(a.nrows()).enumerate() {
            let factor = b[(inner, column)];
            sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term * factor);
        }
    }
    product
}

/// `a * b.transpose()`.
pub(crate) fn times_transposed<T: Number>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    times(a, &b.transpose())
}

//! The scores that a network should give.

use super::Layers;
use crate::error::{check_lengths, check_parts, check_width};
use crate::{Labels, Number, Points, Result, matrix::columns};
use nalgebra::DMatrix;

#[derive(Debug, Clone)]
pub(super) enum Wanted {
    /// One-hot: 1 for the row's class, and 0 for the others.
    Classes(Labels),
    /// A row of numbers for each point.
    Outputs(Points),
}

impl Wanted {
    pub fn width(&self) -> usize {
        match self {
            Self::Classes(labels) => labels.names().len(),
            Self::Outputs(outputs) => outputs.width(),
        }
    }

    pub fn rows(&self) -> usize {
        match self {
            Self::Classes(labels) => labels.rows(),
            Self::Outputs(outputs) => outputs.rows(),
        }
    }

    pub fn check(&self, points: &Points, layers: &Layers) -> Result<()> {
        check_lengths(points.rows(), self.rows())?;
        check_width(points, layers.inputs())?;
        check_parts(layers.outputs() == self.width(), "the last layer does not match the targets")
    }

    /// The targets of these rows, one in each column.
    pub fn columns<T: Number>(&self, rows: impl ExactSizeIterator<Item = usize>) -> DMatrix<T> {
        match self {
            Self::Outputs(outputs) => columns(outputs, rows),
            Self::Classes(labels) => {
                let mut one_hot = DMatrix::zeros(self.width(), rows.len());
                rows.enumerate()
                    .for_each(|(at, row)| one_hot[(labels.ids()[row], at)] = T::of(1.0));
                one_hot
            }
        }
    }
}

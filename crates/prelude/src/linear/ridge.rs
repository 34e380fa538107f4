//! Least squares, and ridge: least squares that also pays for large weights.

use super::{
    LinearModel, Penalty, Problem, falling,
    svd::{NOISE, decompose},
};
use crate::{Points, Result, product::times_transposed};
use nalgebra::{DMatrix, DVector};

/// Settings for ridge regression, which minimises `RSS / 2n + lambda / 2 * sum(weight^2)`.
///
/// ```
/// use prelude::{Points, Ridge};
///
/// let years = Points::new(vec![2000.0, 2001.0, 2002.0], 1)?;
/// let line = Ridge::LEAST_SQUARES.fit(&years, &[1.0, 3.0, 5.0])?;
/// assert!((line.weights[0] - 2.0).abs() < 1e-12);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Ridge {
    /// The penalty; 0 is least squares. With none, cross-validation chooses it.
    pub lambda: Option<f64>,
    /// Seeds the folds that choose lambda.
    pub seed: u64,
}

impl Ridge {
    /// No penalty.
    pub const LEAST_SQUARES: Self = Self { lambda: Some(0.0), seed: 0 };

    /// Finds the best weights.
    pub fn fit(&self, points: &Points, values: &[f64]) -> Result<LinearModel> {
        <Self as Penalty>::fit(points, values, self.lambda, self.seed)
    }

    /// A model for each lambda, for little more than the cost of one.
    pub fn path(points: &Points, values: &[f64], lambdas: &[f64]) -> Result<Vec<LinearModel>> {
        <Self as Penalty>::path(points, values, lambdas)
    }
}

impl Penalty for Ridge {
    fn candidates(problem: &Problem) -> Vec<f64> {
        let variance = problem.x.norm_squared() / (problem.rows * problem.x.ncols() as f64);
        falling(1e3 * variance, 2, 23)
    }

    /// Turning the rows changes nothing for ridge, and a few long ones can be turned to lie along
    /// as many axes as there are rows.
    fn stand_ins(problem: &Problem, points: &Points) -> Points {
        if points.width() <= 2 * points.rows() {
            return points.clone();
        }
        let triangle = problem.x.transpose().qr().unpack_r();
        // Turned values can pass the largest that points may have.
        Points::new(triangle.as_slice().to_vec(), triangle.nrows()).unwrap_or(points.clone())
    }

    fn solve(problem: &Problem, lambdas: &[f64]) -> Vec<LinearModel> {
        let directions =
            std::cell::LazyCell::new(|| Directions::new(problem.x.clone(), &problem.y));
        let model = |&lambda: &f64| {
            if lambda == 0.0 {
                return least_squares(problem);
            }
            problem.model(directions.weights(problem.rows * lambda), lambda, true)
        };
        lambdas.iter().map(model).collect()
    }
}

/// With no penalty the units do not matter, so every column is first made the same length. Then a
/// column of tiny numbers is not mistaken for rounding error.
pub(super) fn least_squares(problem: &Problem) -> LinearModel {
    let (mut x, mut lengths) = (problem.x.clone(), Vec::new());
    for mut column in x.column_iter_mut() {
        let length = column.norm();
        lengths.push(if length > 0.0 { length } else { 1.0 });
        column /= lengths[lengths.len() - 1];
    }
    let weights = Directions::new(x, &problem.y).weights(0.0);
    problem.model(
        weights.iter().zip(lengths).map(|(weight, length)| weight / length).collect(),
        0.0,
        true,
    )
}

/// The singular value decomposition splits the problem into directions that do not interact.
struct Directions {
    /// A direction in each row.
    directions: DMatrix<f64>,
    /// How much the data varies along each.
    strengths: DVector<f64>,
    /// How much of the target lies along each.
    targets: DVector<f64>,
}

impl Directions {
    fn new(x: DMatrix<f64>, y: &DVector<f64>) -> Self {
        if x.ncols() > 2 * x.nrows() {
            return Self::of_wide(&x, y);
        }
        let (directions, strengths, images) = decompose(x);
        Self { directions, strengths, targets: images.tr_mul(y) }
    }

    /// A few long rows span few directions, so the decomposition can be of a small triangle.
    fn of_wide(x: &DMatrix<f64>, y: &DVector<f64>) -> Self {
        let (span, triangle) = x.transpose().qr().unpack();
        let within = Self::new(triangle.transpose(), y);
        Self { directions: times_transposed(&within.directions, &span), ..within }
    }

    /// Least squares divides by each strength. The penalty keeps a weak one from blowing up.
    fn weights(&self, penalty: f64) -> Vec<f64> {
        let floor = NOISE * self.strengths.max();
        let along = self.strengths.zip_map(&self.targets, |strength, target| {
            if strength > floor { target / (strength + penalty / strength) } else { 0.0 }
        });
        self.directions.tr_mul(&along).as_slice().to_vec()
    }
}

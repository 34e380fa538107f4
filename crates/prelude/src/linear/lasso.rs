//! Lasso: least squares that pays for the size of each weight, which sets some to exactly zero.

use super::{LinearModel, Penalty, Problem, falling, ridge::least_squares};
use crate::vector::{add_scaled, dot};
use crate::{Points, Result};

/// Done once no step moves the fit by this part of the target's size.
const TOLERANCE: f64 = 1e-9;
/// Nearly equal columns settle very slowly, so the work for one lambda is capped.
const MOST_SWEEPS: usize = 100_000;
const MOST_MULTIPLICATIONS: usize = 500_000_000;

/// Settings for the lasso, which minimises `RSS / 2n + lambda * sum(|weight|)`.
///
/// ```
/// use prelude::{Lasso, Points};
///
/// let points = Points::from_rows(&[[0.0, 0.1], [1.0, 0.0], [2.0, 0.2], [3.0, 0.1]])?;
/// let model = Lasso { lambda: Some(0.1), ..Lasso::default() }.fit(&points, &[0.0, 1.0, 2.0, 3.0])?;
/// assert_eq!(model.weights[1], 0.0);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Lasso {
    /// The penalty. With none, cross-validation chooses it.
    pub lambda: Option<f64>,
    /// Seeds the folds that choose lambda.
    pub seed: u64,
}

impl Lasso {
    /// Finds the best weights by coordinate descent.
    pub fn fit(&self, points: &Points, values: &[f64]) -> Result<LinearModel> {
        <Self as Penalty>::fit(points, values, self.lambda, self.seed)
    }

    /// A model for each lambda. Each starts from the one before, so give the largest first.
    pub fn path(points: &Points, values: &[f64], lambdas: &[f64]) -> Result<Vec<LinearModel>> {
        <Self as Penalty>::path(points, values, lambdas)
    }
}

impl Penalty for Lasso {
    fn candidates(problem: &Problem) -> Vec<f64> {
        // From here up, every weight is zero.
        let largest = problem.x.tr_mul(&problem.y).amax() / problem.rows;
        // With more columns than rows, a small lambda only threads the noise.
        let wide = problem.x.ncols() as f64 >= problem.rows;
        falling(largest, 6, if wide { 13 } else { 25 })
    }

    fn solve(problem: &Problem, lambdas: &[f64]) -> Vec<LinearModel> {
        let mut descent = Coordinates::new(problem);
        let model = |&lambda: &f64| {
            if lambda == 0.0 {
                return least_squares(problem);
            }
            let converged = descent.settle(problem.rows * lambda);
            problem.model(descent.weights.clone(), lambda, converged)
        };
        lambdas.iter().map(model).collect()
    }
}

/// Coordinate descent: make one weight the best that it can be with the rest fixed, then the next.
struct Coordinates<'a> {
    problem: &'a Problem,
    squared_lengths: Vec<f64>,
    weights: Vec<f64>,
    residual: Vec<f64>,
}

impl<'a> Coordinates<'a> {
    fn new(problem: &'a Problem) -> Self {
        let columns = (0..problem.x.ncols()).map(|column| problem.column(column));
        let squared_lengths = columns.map(|column| dot(column, column)).collect();
        let (weights, residual) = (vec![0.0; problem.x.ncols()], problem.y.as_slice().to_vec());
        Self { problem, squared_lengths, weights, residual }
    }

    /// Updates each of these weights once. Returns the most that any moved the fit.
    fn sweep(&mut self, columns: &[usize], penalty: f64) -> f64 {
        let mut largest = 0.0_f64;
        for &at in columns {
            let (column, squared_length) = (self.problem.column(at), self.squared_lengths[at]);
            let pull = dot(column, &self.residual) + squared_length * self.weights[at];
            // The soft threshold: a pull weaker than the penalty leaves the weight at exactly zero.
            let spare = pull.abs() - penalty;
            let weight = if spare > 0.0 { spare.copysign(pull) / squared_length } else { 0.0 };
            let change = weight - std::mem::replace(&mut self.weights[at], weight);
            if change != 0.0 {
                add_scaled(&mut self.residual, -change, column);
                largest = largest.max(change.abs() * squared_length.sqrt());
            }
        }
        largest
    }

    /// Sweeps until nothing moves, and says whether it got there.
    fn settle(&mut self, penalty: f64) -> bool {
        let tolerance = TOLERANCE * self.problem.y.norm();
        let all: Vec<usize> = (0..self.weights.len()).collect();
        let (mut sweeps, mut work) = (0, 0);
        while sweeps < MOST_SWEEPS && work < MOST_MULTIPLICATIONS.max(50 * self.problem.x.len()) {
            if self.sweep(&all, penalty) <= tolerance {
                return true;
            }
            // Zeros mostly stay zero, so most sweeps visit only the others.
            let active: Vec<usize> =
                all.iter().copied().filter(|&at| self.weights[at] != 0.0).collect();
            let more = (0..50).take_while(|_| self.sweep(&active, penalty) > tolerance).count();
            sweeps += 1 + more;
            work += (all.len() + more * active.len()) * self.residual.len();
        }
        false
    }
}

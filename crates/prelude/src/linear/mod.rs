//! Linear models: a weighted sum of the columns, plus a constant.

mod lasso;
mod lbfgs;
mod logistic;
mod polynomial;
mod problem;
mod ridge;
mod svd;

pub use lasso::Lasso;
pub use logistic::Logistic;
pub use polynomial::{Polynomial, PolynomialTerms};
pub use ridge::Ridge;

use crate::error::{check_lambda, check_values, check_width};
use crate::{
    Fold, Folds, Points, Regressor, Repeats, Result, Targets, mean_squared_error,
    vector::add_scaled, vector::dot,
};
use problem::Problem;
use search::Threads;
use serde::{Deserialize, Serialize};

/// A fitted line: `intercept + weights . row`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LinearModel {
    /// One weight for each column.
    pub weights: Vec<f64>,
    /// The constant, which is never penalised.
    pub intercept: f64,
    /// The penalty that it was fitted with.
    pub lambda: f64,
    /// False if the solver ran out of steps, so that the weights are only close to the best.
    pub converged: bool,
}

impl Regressor for LinearModel {
    fn regress(&self, queries: &Points) -> Result<Vec<f64>> {
        check_width(queries, self.weights.len())?;
        let answer = |row| self.intercept + dot(&self.weights, &queries.row(row));
        Ok(Threads::for_work(queries.rows() * self.weights.len()).map(0..queries.rows(), answer))
    }

    fn numbers_kept(&self) -> usize {
        self.weights.len() + 1
    }
}

/// What ridge and lasso differ in.
trait Penalty {
    /// The lambdas worth trying, largest first.
    fn candidates(problem: &Problem) -> Vec<f64>;

    /// A model for each lambda.
    fn solve(problem: &Problem, lambdas: &[f64]) -> Vec<LinearModel>;

    /// Points that give the same errors in validation as these do, and may be quicker to fit.
    fn stand_ins(_problem: &Problem, points: &Points) -> Points {
        points.clone()
    }

    fn path(points: &Points, values: &[f64], lambdas: &[f64]) -> Result<Vec<LinearModel>> {
        lambdas.iter().try_for_each(|&lambda| check_lambda(lambda))?;
        Ok(Self::solve(&Problem::new(points, values)?, lambdas))
    }

    /// Fits with `lambda`, or else with the candidate that does best in five-fold validation.
    fn fit(points: &Points, values: &[f64], lambda: Option<f64>, seed: u64) -> Result<LinearModel> {
        check_values(points, values)?;
        if let Some(lambda) = lambda {
            return Ok(Self::path(points, values, &[lambda])?.remove(0));
        }
        let problem = Problem::new(points, values)?;
        let lambdas = Self::candidates(&problem);
        let targets = Targets::Values(values.to_vec());
        let distinct = Repeats::Together.groups(points, &targets)?.len();
        let repeats = Repeats::for_counts(points.rows(), distinct);
        let count = if repeats == Repeats::Together { distinct } else { points.rows() }.min(5);

        let mut errors = vec![0.0; lambdas.len()];
        if count > 1 {
            let folds = Folds::stratified(points, &targets, count, repeats, seed)?;
            let points = &Self::stand_ins(&problem, points);
            // Many rows fill the cores by themselves, and each fold would take a copy of them.
            let (rows, width) = (points.rows(), points.width());
            let threads = Threads::for_work(if rows < 4096 { rows * width * width } else { 0 });
            for fold in
                threads.map(folds.iter(), |fold| Self::errors(points, values, &lambdas, fold))
            {
                add_scaled(&mut errors, 1.0, &fold?);
            }
        }
        // Of equals, the first is the largest lambda, which gives the plainest model.
        let best = (0..errors.len()).min_by(|&a, &b| errors[a].total_cmp(&errors[b])).unwrap_or(0);
        Ok(Self::solve(&problem, &lambdas[..=best]).remove(best))
    }

    /// For each lambda, the summed squared error on the rows that a fold holds out.
    fn errors(points: &Points, values: &[f64], lambdas: &[f64], fold: Fold) -> Result<Vec<f64>> {
        let values_of = |rows: &[usize]| rows.iter().map(|&row| values[row]).collect::<Vec<_>>();
        let models = Self::path(&points.select(&fold.train), &values_of(&fold.train), lambdas)?;
        let (queries, truths) = (points.select(&fold.test), values_of(&fold.test));
        let error = |model: &LinearModel| {
            Ok(mean_squared_error(&truths, &model.regress(&queries)?) * truths.len() as f64)
        };
        models.iter().map(error).collect()
    }
}

/// `count` numbers that fall from `largest`, with `per_ten` to each factor of ten.
fn falling(largest: f64, per_ten: usize, count: usize) -> Vec<f64> {
    let largest = largest.min(Points::LARGEST);
    (0..count).map(|at| largest * libm::pow(10.0, -(at as f64) / per_ten as f64)).collect()
}

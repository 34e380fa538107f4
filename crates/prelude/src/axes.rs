//! Principal axes: the directions in which points spread most, for drawing wide data flat.

use crate::error::{check_width, require};
use crate::sum::{column_means, sum};
use crate::vector::{add_scaled, dot};
use crate::{Points, Random, Result, matrix::runs};
use nalgebra::DMatrix;
use search::Threads;

/// Finding a few more directions than are wanted makes the wanted ones settle much sooner.
const SPARE: usize = 8;
const MOST_ROUNDS: usize = 40;

/// The first few principal axes of some points.
///
/// ```
/// use prelude::{Points, PrincipalAxes};
///
/// let line = Points::from_rows(&[[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]])?;
/// let axes = PrincipalAxes::fit(&line, 1)?;
/// assert!((axes.project(&line)?.row(2)[0] - 5.0).abs() < 1e-12);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct PrincipalAxes {
    /// The mean of the points.
    pub centre: Vec<f64>,
    /// The axes, widest first, each of length 1 and with its largest entry positive.
    pub axes: Vec<Vec<f64>>,
    /// The share of the total variance that lies along each axis.
    pub shares: Vec<f64>,
}

impl PrincipalAxes {
    /// Finds `count` axes by the power method: multiplying directions by the covariance turns
    /// them towards the widest. It never forms the covariance, so any width will do.
    pub fn fit(points: &Points, count: usize) -> Result<Self> {
        let width = points.width();
        let range = format!("from 1 to {width}, the number of columns");
        require((1..=width).contains(&count), "the number of axes", count, range)?;
        let centre = column_means(points, 0..points.rows());
        let total = sum(points.iter().map(|row| minus(&row, &centre)).map(|row| dot(&row, &row)));

        let mut random = Random::new(0);
        let mut turned = DMatrix::from_fn(width, width.min(count + SPARE), |_, _| random.normal());
        let mut found = Self { centre, axes: Vec::new(), shares: Vec::new() };
        for _ in 0..MOST_ROUNDS {
            let directions = turned.qr().q();
            turned = spread(points, &found.centre, &directions) / total.max(f64::MIN_POSITIVE);
            // The best axes that these directions can be combined into.
            let best = directions.tr_mul(&turned).svd(true, false);
            let axes = directions * best.u.expect("it was asked for");
            let shares = best.singular_values.as_slice()[..count].to_vec();
            let gain = shares.iter().sum::<f64>() - found.shares.iter().sum::<f64>();
            found.axes = axes.as_slice().chunks(width).take(count).map(upright).collect();
            found.shares = shares;
            if gain < 1e-9 {
                break;
            }
        }
        Ok(found)
    }

    /// Each point's place along the axes.
    pub fn project(&self, points: &Points) -> Result<Points> {
        check_width(points, self.centre.len())?;
        let mut places = Vec::new();
        for row in points.iter().map(|row| minus(&row, &self.centre)) {
            places.extend(self.axes.iter().map(|axis| dot(axis, &row)));
        }
        Ok(Points::new(places, self.axes.len())?)
    }

    /// The points that lie at these places along the axes.
    pub fn restore(&self, places: &Points) -> Result<Points> {
        check_width(places, self.axes.len())?;
        let mut values = self.centre.repeat(places.rows());
        for (point, place) in values.chunks_mut(self.centre.len()).zip(places.iter()) {
            self.axes.iter().zip(&*place).for_each(|(axis, &along)| add_scaled(point, along, axis));
        }
        Ok(Points::new(values, self.centre.len())?)
    }
}

/// The sum over centred rows of `row * (row . direction)`, for each direction.
fn spread(points: &Points, centre: &[f64], directions: &DMatrix<f64>) -> DMatrix<f64> {
    let (width, runs) = (centre.len(), runs(points.rows(), points.rows().div_ceil(16)));
    let parts = Threads::for_work(points.rows() * directions.len()).map(runs, |run| {
        let mut part = DMatrix::zeros(width, directions.ncols());
        for row in run.map(|row| minus(&points.row(row), centre)) {
            let pairs =
                part.as_mut_slice().chunks_mut(width).zip(directions.as_slice().chunks(width));
            pairs.for_each(|(sums, direction)| add_scaled(sums, dot(&row, direction), &row));
        }
        part
    });
    parts.into_iter().sum()
}

fn minus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// An axis points both ways. This picks one, so that a picture is never mirrored by chance.
fn upright(axis: &[f64]) -> Vec<f64> {
    let largest = axis.iter().copied().max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0);
    axis.iter().map(|value| value * largest.signum()).collect()
}

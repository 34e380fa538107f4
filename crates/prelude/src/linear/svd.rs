//! The singular value decomposition, to full precision in its weak directions too.

use crate::{product::times_transposed, vector::dot};
use nalgebra::{DMatrix, DVector};

/// A direction this much weaker than the strongest is rounding error, and gets no weight.
pub(super) const NOISE: f64 = 1e-13;
/// Two columns are at right angles once their cosine is below this.
const SQUARE: f64 = 1e-13;
/// Two or three sweeps are usual.
const MOST_SWEEPS: usize = 30;

/// The directions in rows, the strength of each, and in columns where `x` sends each, at length 1.
///
/// nalgebra's answer is only the start. It can mix a strong direction into a very weak one, and a
/// polynomial of high degree then has weights that are wrong in the second digit.
pub(super) fn decompose(x: DMatrix<f64>) -> (DMatrix<f64>, DVector<f64>, DMatrix<f64>) {
    let rough = x.clone().svd(false, true);
    let strongest = Some(rough.singular_values.max()).filter(|&it| it > 0.0).unwrap_or(1.0);
    let directions = rough.v_t.expect("it was asked for");
    let mut images = times_transposed(&(x / strongest), &directions);
    let mut directions = directions.transpose();
    for _ in 0..MOST_SWEEPS {
        if !sweep(&mut images, &mut directions) {
            break;
        }
    }
    let lengths = images.column_iter_mut().map(|mut image| image.try_normalize_mut(0.0));
    let strengths: Vec<f64> = lengths.map(|length| strongest * length.unwrap_or(0.0)).collect();
    (directions.transpose(), strengths.into(), images)
}

/// Jacobi's method: turns each pair of directions until their images are at right angles. Says
/// whether any had to turn.
fn sweep(images: &mut DMatrix<f64>, directions: &mut DMatrix<f64>) -> bool {
    let product = |images: &DMatrix<f64>, a: usize, b: usize| {
        dot(images.column(a).as_slice(), images.column(b).as_slice())
    };
    let mut squares: Vec<f64> = (0..images.ncols()).map(|at| product(images, at, at)).collect();
    let mut turned = false;
    for a in 0..squares.len() {
        for b in 0..a {
            let shared = product(images, a, b);
            let is_noise = squares[a].min(squares[b]) <= NOISE * NOISE;
            if is_noise || shared.abs() <= SQUARE * (squares[a] * squares[b]).sqrt() {
                continue;
            }
            let angle = libm::atan(2.0 * shared / (squares[a] - squares[b])) / 2.0;
            let (sin, cos) = libm::sincos(angle);
            for matrix in [&mut *images, &mut *directions] {
                let (mut first, mut second) = matrix.columns_range_pair_mut(a, b);
                for (p, q) in first.iter_mut().zip(second.iter_mut()) {
                    (*p, *q) = (cos * *p + sin * *q, cos * *q - sin * *p);
                }
            }
            (squares[a], squares[b]) = (product(images, a, a), product(images, b, b));
            turned = true;
        }
    }
    turned
}

//! The three optimisers, worked by hand on a parabola.

use crate::{assert_close, assert_refused};
use prelude::*;

/// The first places on the way down `x^2`, from 1.
fn path(optimiser: Optimiser, rate: f64, steps: usize) -> Result<Vec<f64>> {
    let path = Descent { optimiser, rate }.path(&[1.0], |at| (at[0] * at[0], vec![2.0 * at[0]]))?;
    path.take(steps + 1).map(|position| Ok(position?.at[0])).collect()
}

#[test]
fn each_rule_takes_the_steps_of_its_formula() {
    assert_close(&path(Optimiser::Sgd, 0.1, 2).unwrap(), &[1.0, 0.8, 0.64], 1e-15);
    assert_close(&path(Optimiser::Momentum, 0.1, 2).unwrap(), &[1.0, 0.8, 0.46], 1e-15);
    let direction = (0.9 * 0.2 + 0.1 * 1.8) / (1.0 - 0.81);
    let size: f64 = (0.999 * 0.004 + 0.001 * 3.24) / (1.0 - 0.998_001);
    assert_close(
        &path(Optimiser::Adam, 0.1, 2).unwrap(),
        &[1.0, 0.9, 0.9 - 0.1 * direction / size.sqrt()],
        1e-8,
    );
}

#[test]
fn plain_descent_diverges_past_two_over_the_curvature() {
    assert!(path(Optimiser::Sgd, 0.99, 1000).unwrap()[1000].abs() < 1e-8);
    assert_refused(path(Optimiser::Sgd, 1.01, 1000), &["diverged at step 698", "1.01"]);
}

//! The Bayes lesson, against theory.

use crate::{column, run};

#[test]
fn one_neighbour_settles_at_its_known_limit_and_a_growing_k_at_the_floor() {
    // This overlap gives a deviation of 0.5, so the boundary is one deviation from each centre.
    let report = run("Bayes", &[("overlap", "0.6333333333333333")]);
    let floor = report["bayes_error"].as_f64().unwrap();
    assert!((floor - 0.158_655_25).abs() < 1e-8);

    // In the limit 1-NN is wrong when a point and its neighbour draw different labels.
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let disagree =
        |x: f64| density(x - 1.0) * density(x + 1.0) / (density(x - 1.0) + density(x + 1.0));
    let limit: f64 = (-800..800).map(|step| disagree(f64::from(step) / 100.0) / 100.0).sum();
    assert!(floor < limit && limit < 2.0 * floor);

    let last = |name| *column(&report["trials"], name).last().unwrap();
    assert!((last("one_error") - limit).abs() < 0.02);
    assert!((last("growing_error") - floor).abs() < 0.02);
}

//! The Polynomial lesson, against formulas that need no solver.

use crate::drawn::{figure, layer, number, places};
use crate::{numbers, run, try_run};

#[test]
fn degree_15_is_lagranges_curve_through_the_16_points() {
    let report = try_run("Polynomial", &[]).unwrap();
    let picture = figure(&report, "fit");
    let points = places(layer(picture, "training points"));
    let lagrange = |x: f64| -> f64 {
        let part = |&[at, y]: &[f64; 2]| {
            let others = points.iter().filter(|other| other[0] != at);
            y * others.map(|other| (x - other[0]) / (at - other[0])).product::<f64>()
        };
        points.iter().map(part).sum()
    };
    for &[x, y] in places(layer(picture, "no penalty")) {
        assert!((y - lagrange(x)).abs() < 1e-5 * y.abs().max(1.0), "{x}: {y}, {}", lagrange(x));
    }
}

#[test]
fn at_degree_1_each_penalty_has_its_textbook_slope() {
    let report = try_run("Polynomial", &[("degree", "1"), ("lambda", "0.05")]).unwrap();
    let points = places(layer(figure(&report, "fit"), "training points"));
    let mean =
        |of: &dyn Fn(f64, f64) -> f64| points.iter().map(|at| of(at[0], at[1])).sum::<f64>() / 16.0;
    let covariance = mean(&|x, y| x * y) - mean(&|x, _| x) * mean(&|_, y| y);
    let variance = mean(&|x, _| x * x) - mean(&|x, _| x).powi(2);
    for (penalty, slope) in [
        ("none", covariance / variance),
        ("ridge", covariance / (variance + 0.05)),
        ("lasso", (covariance - 0.05) / variance),
    ] {
        assert!((number(&report.to_json()["fits"][penalty]["weights"][0]) - slope).abs() < 1e-9);
    }
}

#[test]
fn ridge_calms_the_curve_and_lasso_draws_exact_zeros() {
    let report = try_run("Polynomial", &[("penalty", "lasso")]).unwrap();
    let fits = &report.to_json()["fits"];
    assert!(number(&fits["none"]["train_error"]) < 1e-12);
    assert!(number(&fits["ridge"]["test_error"]) < number(&fits["none"]["test_error"]) / 10.0);
    assert!(!numbers(&fits["ridge"]["weights"]).contains(&0.0));
    let bars =
        Vec::from_iter(places(&figure(&report, "weights").layers[0]).iter().map(|top| top[1]));
    assert_eq!(bars, numbers(&fits["lasso"]["weights"]));
    assert!(bars.iter().filter(|&&weight| weight == 0.0).count() > 7);
}

#[test]
fn training_error_follows_freedom_and_test_error_is_a_u() {
    let report = run("Polynomial", &[]);
    // Lambda falls along its list, so both lists go from least freedom to most.
    for sweep in ["by_degree", "by_lambda"] {
        let errors = Vec::from_iter(report[sweep].as_array().unwrap().iter().map(numbers));
        assert!(errors.is_sorted_by(|a, b| b[0] <= a[0]));
        let lowest = errors.iter().map(|pair| pair[1]).fold(f64::INFINITY, f64::min);
        assert!(lowest < errors[0][1] && lowest < errors[errors.len() - 1][1]);
    }
}

#[test]
fn with_plenty_of_points_only_the_noise_is_left() {
    let free = &run("Polynomial", &[("size", "1000")])["fits"]["none"];
    assert!((number(&free["test_error"]) / 0.25_f64.powi(2) - 1.0).abs() < 0.2);
}

#[test]
fn degree_15_threads_the_points_of_every_seed() {
    use prelude::{NoisyCurve, Polynomial, Random, Regressor, Ridge, mean_squared_error};
    for seed in 0..2000 {
        let (x, y) = NoisyCurve::default().draw(Random::new(seed).seed()).unwrap();
        let terms = Polynomial { degree: 15 }.fit(&x).unwrap().apply(&x).unwrap();
        let answers = Ridge::LEAST_SQUARES.fit(&terms, &y).unwrap().regress(&terms).unwrap();
        let error = mean_squared_error(&y, &answers);
        assert!(error < 1e-11, "seed {seed}: {error}");
    }
}

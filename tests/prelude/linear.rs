//! Linear models where the arithmetic is hard.

use crate::{assert_close, assert_refused, gaussian, line};
use prelude::*;

#[test]
fn degree_fifteen_threads_sixteen_years() {
    let years = line(&(2000..2016).map(f64::from).collect::<Vec<_>>());
    let values: Vec<f64> = gaussian(16, 1, 1).iter().map(|row| row[0]).collect();
    let terms = Polynomial { degree: 15 }.fit(&years).unwrap().apply(&years).unwrap();
    assert_close(
        &Ridge::LEAST_SQUARES.fit(&terms, &values).unwrap().regress(&terms).unwrap(),
        &values,
        1e-7,
    );
}

#[test]
fn tiny_huge_constant_and_repeated_columns_are_all_solved() {
    let rows: Vec<[f64; 4]> =
        gaussian(3000, 2, 1).iter().map(|r| [1e-12 * r[0], 1e9 * r[1], 0.1, 1e9 * r[1]]).collect();
    let values: Vec<f64> = rows.iter().map(|row| 7.0 + 3e12 * row[0] + 4e-9 * row[1]).collect();
    let model = Ridge::LEAST_SQUARES.fit(&Points::from_rows(&rows).unwrap(), &values).unwrap();
    let scaled: Vec<f64> =
        model.weights.iter().zip([1e-12, 1e9, 1.0, 1e9]).map(|(w, unit)| w * unit).collect();
    assert_close(&scaled, &[3.0, 2.0, 0.0, 2.0], 1e-9);
    assert_close(&[model.intercept], &[7.0], 1e-9);
}

#[test]
fn the_penalties_by_hand() {
    // x has variance 1 and y = 5 + 2x, so ridge gives 2 / (1 + lambda) and lasso 2 - lambda.
    let (x, y) = (line(&[-1.0, 1.0]), [3.0, 7.0]);
    let weights =
        |models: Vec<LinearModel>| models.iter().map(|model| model.weights[0]).collect::<Vec<_>>();
    assert_close(&weights(Ridge::path(&x, &y, &[3.0, 1.0, 0.0]).unwrap()), &[0.5, 1.0, 2.0], 1e-14);
    assert_close(&weights(Lasso::path(&x, &y, &[3.0, 0.5, 0.0]).unwrap()), &[0.0, 1.5, 2.0], 1e-14);
    assert_refused(Ridge::path(&x, &y, &[-1.0]), &["lambda is -1"]);
}

#[test]
fn with_more_columns_than_rows_the_lasso_finds_the_few_that_matter() {
    let points = gaussian(60, 300, 1);
    let values: Vec<f64> = points.iter().map(|row| 3.0 * row[4] - 2.0 * row[200]).collect();
    let weights = Lasso::default().fit(&points, &values).unwrap().weights;
    assert_close(&[weights[4], weights[200]], &[3.0, -2.0], 0.05);
    assert!(weights.iter().filter(|&&weight| weight == 0.0).count() > 280);
}

#[test]
fn ridge_on_wide_data_meets_its_condition_for_a_minimum() {
    let (points, values) = (gaussian(20, 90, 1), (0..20).map(f64::from).collect::<Vec<_>>());
    let model = Ridge { lambda: Some(0.3), seed: 0 }.fit(&points, &values).unwrap();
    let misses: Vec<f64> =
        values.iter().zip(model.regress(&points).unwrap()).map(|(y, fit)| y - fit).collect();
    let pull = |column: usize| {
        points.iter().zip(&misses).map(|(row, miss)| row[column] * miss).sum::<f64>() / (20.0 * 0.3)
    };
    assert_close(&model.weights, &(0..90).map(pull).collect::<Vec<_>>(), 1e-10);
}

#[test]
fn logistic_regression_copes_with_raw_timestamps() {
    let times = line(&[0.0, 10.0, 20.0, 30.0, 40.0, 50.0].map(|t| t + 1.7e9));
    let model = Logistic::default().fit(&times, &Labels::new("AAABBB".chars())).unwrap();
    assert_close(&[model.predict(&line(&[1.7e9 + 25.0])).unwrap()[0].share(1)], &[0.5], 1e-3);
    assert_eq!(model.classify(&times).unwrap().concat(), "AAABBB");
}

#[test]
fn polynomial_terms_are_listed_once_and_limited() {
    let factors = Polynomial { degree: 2 }.fit(&gaussian(5, 2, 1)).unwrap().factors().unwrap();
    assert_eq!(factors, [vec![0], vec![1], vec![0, 0], vec![0, 1], vec![1, 1]]);
    assert_refused(Polynomial { degree: 9 }.fit(&gaussian(5, 30, 1)), &["211915131", "20000"]);
    assert_refused(Polynomial { degree: usize::MAX }.fit(&gaussian(5, 1, 1)), &["degree", "50"]);
}

#[test]
fn columns_of_zeros_do_not_change_what_ridge_chooses_or_finds() {
    // With the zeros the table is wide enough to be validated on turned rows.
    let mut random = prelude::Random::new(1);
    let rows: Vec<Vec<f64>> = (0..30).map(|_| (0..20).map(|_| random.normal()).collect()).collect();
    let values: Vec<f64> = rows.iter().map(|row| row[0] - row[1] + random.normal()).collect();
    let padded: Vec<Vec<f64>> = rows.iter().map(|row| [row, &[0.0; 180][..]].concat()).collect();
    let [narrow, wide] = [rows, padded]
        .map(|rows| Ridge::default().fit(&Points::from_rows(&rows).unwrap(), &values).unwrap());
    assert!((narrow.lambda / wide.lambda - 1.0).abs() < 1e-9, "{} {}", narrow.lambda, wide.lambda);
    assert!(narrow.weights.iter().zip(&wide.weights).all(|(a, b)| (a - b).abs() < 1e-9));
}

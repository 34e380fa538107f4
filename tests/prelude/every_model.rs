//! One set of checks, run on every model.

use crate::{assert_close, assert_refused, gaussian, line, on_threads};
use prelude::{nalgebra::DMatrix, *};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

/// Three clear classes on whole numbers, which f64, f32 and bytes all hold exactly.
fn clusters() -> (Vec<u8>, Labels) {
    let centres = [[2, 2], [12, 3], [4, 13]];
    let place =
        |row: u8| [centres[row as usize % 3][0] + row % 4, centres[row as usize % 3][1] + row % 5];
    ((0..60).flat_map(place).collect(), Labels::new((0..60).map(|row| ["b", "a", "c"][row % 3])))
}

/// The checks that do not depend on what a model answers with.
fn check_any<M: Serialize + DeserializeOwned + Send, A: PartialEq + std::fmt::Debug + Send>(
    fit: impl Fn(&Points) -> Result<M> + Sync,
    ask: impl Fn(&M, &Points) -> Result<Vec<A>> + Sync,
) -> Vec<A> {
    println!("{}", std::any::type_name::<M>());
    let bytes = clusters().0;
    let points = Points::new(bytes.iter().map(|&b| f64::from(b)).collect::<Vec<_>>(), 2).unwrap();
    let fit_and_ask = |points: &Points| ask(&fit(points).unwrap(), points).unwrap();
    let (model, answers) = (fit(&points).unwrap(), fit_and_ask(&points));

    // The same numbers give the same answers: in any type, from a matrix, on any thread count.
    let singles = DMatrix::from_row_iterator(60, 2, bytes.iter().map(|&b| f32::from(b)));
    assert_eq!(fit_and_ask(&points_from_matrix(&singles).unwrap()), answers);
    assert_eq!(fit_and_ask(&Points::new(bytes, 2).unwrap()), answers);
    assert_eq!(on_threads(3, || fit_and_ask(&points)), answers);
    assert_eq!(ask(&model, &points.select(&[7])).unwrap()[0], answers[7]);

    assert_refused(ask(&model, &gaussian(4, 3, 1)), &["3 columns", "has 2"]);
    assert_refused(fit(&gaussian(59, 2, 1)), &["59 rows", "60 targets"]);

    let saved = serde_json::to_value(&model).unwrap();
    assert_eq!(ask(&serde_json::from_str(&saved.to_string()).unwrap(), &points).unwrap(), answers);

    // A damaged model may be refused when read, or when asked, but it never panics.
    let refused = |saved: &Value| {
        serde_json::from_value(saved.clone()).map_or(true, |m| ask(&m, &points).is_err())
    };
    assert!(damaged(&saved).iter().filter(|saved| refused(saved)).count() > 0);
    answers
}

/// Copies of a saved model, each with one list shortened or emptied, or one count changed.
fn damaged(value: &Value) -> Vec<Value> {
    let within = |part: &Value, put: &dyn Fn(&mut Value, Value)| -> Vec<Value> {
        let with = |part| {
            let mut whole = value.clone();
            put(&mut whole, part);
            whole
        };
        damaged(part).into_iter().map(with).collect()
    };
    match value {
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, part)| within(part, &|whole, new| whole[key] = new))
            .collect(),
        Value::Array(items) if !items.is_empty() => {
            let cut = [items[1..].into(), Value::Array(Vec::new())];
            cut.into_iter().chain(within(&items[0], &|whole, new| whole[0] = new)).collect()
        }
        Value::Number(_) => vec![0.into(), 1000.into()],
        _ => Vec::new(),
    }
}

fn check_classifier<M: Classifier + Serialize + DeserializeOwned>(
    fit: impl Fn(&Points, &Labels) -> Result<M> + Sync,
) {
    let labels = clusters().1;
    let answers = check_any(|points| fit(points, &labels), |model, points| model.predict(points));
    for (answer, &truth) in answers.iter().zip(labels.ids()) {
        assert_eq!(answer.class, truth);
        assert_close(&[answer.shares.iter().map(|share| share.1).sum()], &[1.0], 1e-12);
        assert!(answer.shares.iter().all(|share| share.1 <= answer.share(answer.class)));
    }

    let same = line(&[3.0; 6]);
    let one_class = fit(&same, &Labels::new(["only"; 6])).unwrap();
    assert_eq!(one_class.classify(&line(&[-9.0])).unwrap(), ["only"]);

    // A fold can lack a class altogether.
    let rows: Vec<usize> = (0..60).filter(|row| row % 3 != 1).collect();
    let points = Points::new(clusters().0, 2).unwrap().select(&rows);
    let model = fit(&points, &labels.select(&rows)).unwrap();
    assert_eq!(model.classes(), ["a", "b", "c"]);
    assert_eq!(model.classify(&points).unwrap()[..2], ["b", "c"]);
}

fn check_regressor<M: Regressor + Serialize + DeserializeOwned>(
    fit: impl Fn(&Points, &[f64]) -> Result<M> + Sync,
) {
    let plane = |row: &[u8]| 1000.0 + 2.0 * f64::from(row[0]) - f64::from(row[1]);
    let values: Vec<f64> = clusters().0.chunks(2).map(plane).collect();
    let answers = check_any(|points| fit(points, &values), |model, points| model.regress(points));
    let guessing = mean_squared_error(&values, &[mean(&values); 60]);
    assert!(mean_squared_error(&values, &answers) < 0.02 * guessing);

    let points = gaussian(6, 2, 1);
    assert_refused(fit(&points, &[1.0, 2.0, f64::NAN, 4.0, 5.0, 6.0]), &["row 2", "NaN"]);
    let flat = fit(&line(&[3.0; 6]), &[7.0; 6]).unwrap();
    assert_close(&flat.regress(&line(&[3.0])).unwrap(), &[7.0], 0.01);
}

/// The default is meant for scaled columns, and these are not.
fn patient_network() -> Network {
    Network { epochs: 400, ..Network::default() }
}

#[test]
fn classifiers() {
    check_classifier(|points, labels| Knn::default().fit(points, labels));
    check_classifier(|points, labels| Centroid::default().fit(points, labels));
    check_classifier(|points, labels| Prototypes::default().fit(points, labels));
    check_classifier(|points, labels| Lvq::default().fit(points, labels));
    check_classifier(|points, labels| Perceptron::default().fit(points, labels));
    check_classifier(|points, labels| Logistic::default().fit(points, labels));
    for precision in [Precision::Double, Precision::Single] {
        check_classifier(|points, labels| {
            Network { precision, ..patient_network() }.fit(points, labels)
        });
    }
}

#[test]
fn regressors() {
    check_regressor(|points, values| Knn::default().fit_values(points, values));
    check_regressor(|points, values| Ridge::default().fit(points, values));
    check_regressor(|points, values| Lasso::default().fit(points, values));
    check_regressor(|points, values| patient_network().fit_values(points, values));
}

#[test]
fn bad_points_never_reach_a_model() {
    assert_refused(Points::new(Vec::<f64>::new(), 3), &["empty", "0 rows"]);
    assert_refused(Points::new(vec![1.0, 2.0, 3.0], 2), &["3 values", "2 columns"]);
    assert_refused(Points::new(vec![1.0, 2.0, 3.0, f64::NAN], 2), &["row 1", "column 1", "NaN"]);
    assert_refused(Points::new(vec![f32::INFINITY], 1), &["inf"]);
    assert_refused(Points::from_rows(&[vec![1.0, 2.0], vec![3.0]]), &["row 1", "1 value", "has 2"]);
    assert_refused(points_from_matrix(&DMatrix::<f64>::zeros(0, 2)), &["empty"]);
}

#[test]
fn a_matrix_has_a_point_in_each_row() {
    let matrix = DMatrix::from_row_slice(2, 3, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let points = points_from_matrix(&matrix).unwrap();
    assert_eq!(*points.row(1), [4.0, 5.0, 6.0]);
    assert_eq!(matrix_from_points(&points), matrix);
}

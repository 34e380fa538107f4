//! Distances small enough to work out on paper.

use search::Metric;

#[test]
fn each_metric_follows_its_formula() {
    let (a, b) = ([3.0, 0.0], [0.0, 4.0]);
    assert_eq!(Metric::Euclidean.distance(&a, &b), 5.0);
    assert_eq!(Metric::Manhattan.distance(&a, &b), 7.0);
    assert_eq!(Metric::Chebyshev.distance(&a, &b), 4.0);
    assert_eq!(Metric::Cosine.distance(&a, &b), 1.0);
}

//! Distances small enough to work out on paper.

use search::{Copies, Error, Metric, Points, tied};

#[test]
fn each_metric_follows_its_formula() {
    let (a, b) = ([3.0, 0.0], [0.0, 4.0]);
    assert_eq!(Metric::Euclidean.distance(&a, &b), 5.0);
    assert_eq!(Metric::Manhattan.distance(&a, &b), 7.0);
    assert_eq!(Metric::Chebyshev.distance(&a, &b), 4.0);
    assert_eq!(Metric::Cosine.distance(&a, &b), 1.0);
}

#[test]
fn wide_rows_count_every_column() {
    let a: Vec<f64> = (1..=24).map(f64::from).collect();
    for width in 1..=24 {
        let (a, zeros) = (&a[..width], &[0.0; 24][..width]);
        assert_eq!(Metric::Manhattan.distance(a, zeros), (width * (width + 1) / 2) as f64);
        assert_eq!(Metric::Chebyshev.distance(a, zeros), width as f64);
    }
    assert_eq!(Metric::Euclidean.distance(&a, &[0.0; 24]), 70.0);
}

#[test]
fn tiny_distances_do_not_collapse() {
    assert!(tied(Metric::Euclidean.distance(&[3e-200, 0.0], &[0.0, 4e-200]), 5e-200));
    assert!(tied(Metric::Cosine.distance(&[3e-200, 4e-200], &[1e150, 0.0]), 0.4));
}

#[test]
fn cosine_is_accurate_near_zero() {
    assert_eq!(Metric::Cosine.distance(&[0.1, 0.2, 0.3], &[7.0, 14.0, 21.0]), 0.0);
    assert!(tied(Metric::Cosine.distance(&[1.0, 0.0], &[1.0, 1e-10]), 0.5e-20));
}

#[test]
fn whole_numbers_at_equal_angles_tie_exactly() {
    let from_query = |row: [f64; 3]| Metric::Cosine.distance(&[1.0, 1.0, 2.0], &row);
    assert_eq!(from_query([3.0, 7.0, 1.0]), from_query([49.0, 21.0, 7.0]));
    assert_eq!(from_query([-5.0, -5.0, -10.0]), 2.0);
    assert!(from_query([0.0; 3]).is_nan());
}

#[test]
fn copies_are_grouped_in_order_of_their_first_rows() {
    let points = Points::from_rows(&[[1.0, 0.0], [0.0, 1.0], [1.0, -0.0], [2.0, 0.0], [0.0, 1.0]]);
    let copies = Copies::find(&points.unwrap());
    assert_eq!(copies.group_of(), [0, 1, 0, 2, 1]);
    assert_eq!(copies.first_rows(), [0, 1, 3]);

    let one_hot = (0..500 * 50).map(|at| u8::from(at / 50 % 50 == at % 50)).collect::<Vec<_>>();
    let copies = Copies::find(&Points::new(one_hot, 50).unwrap());
    assert!(copies.group_of().iter().copied().eq((0..500).map(|row| row % 50)));
}

#[test]
fn a_bad_value_is_refused_with_its_place() {
    let mut values = vec![0.0_f32; 3000];
    values[2001] = f32::INFINITY;
    let expected = Error::NotFinite { row: 200, column: 1, value: f64::INFINITY };
    assert_eq!(Points::new(values, 10), Err(expected));
    assert!(Points::new(vec![f64::NAN], 1).is_err());
    assert!(Points::new(vec![1e151], 1).is_err());
}

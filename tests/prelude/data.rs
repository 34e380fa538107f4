//! The seeded data sets.

use crate::assert_close;
use prelude::*;

const SHAPES: [Shape; 5] = [Shape::Blobs, Shape::Moons, Shape::Spirals, Shape::Islands, Shape::Xor];

/// If this fails, `rand` has changed its draws, and every seeded result has changed with it.
#[test]
fn a_seed_names_the_same_draws_as_ever() {
    let (mut random, mut order) = (Random::new(1), [0, 1, 2, 3, 4]);
    random.shuffle(&mut order);
    assert_eq!(
        (order, random.below(1000), random.uniform()),
        ([3, 4, 0, 1, 2], 541, 0.11390171020416662)
    );
}

#[test]
fn normal_draws_have_mean_zero_and_deviation_one() {
    let mut random = Random::new(1);
    let scale =
        Scaling::Standard.fit_column(&(0..40_000).map(|_| random.normal()).collect::<Vec<_>>());
    assert_close(&[scale.centre, scale.spread], &[0.0, 1.0], 0.02);
}

#[test]
fn without_overlap_neighbours_can_part_every_shape_but_a_line_only_blobs() {
    for shape in SHAPES {
        for classes in [2, 3, 4] {
            let data = DataSet { shape, classes, size: 1000, overlap: 0.0, label_noise: 0.0 };
            let (points, labels) = data.draw(1).unwrap();
            let curve = Knn::default()
                .leave_one_out(&points, &labels.clone().into(), 1, Repeats::Apart)
                .unwrap();
            assert!(curve.mean_loss(1) < 0.1, "{data:?}");
            let line = Logistic::default().fit(&points, &labels).unwrap().predict(&points).unwrap();
            let wrong = line
                .iter()
                .zip(labels.ids())
                .filter(|(answer, class)| answer.class != **class)
                .count();
            assert_eq!(wrong < 20, shape == Shape::Blobs, "{data:?} {wrong}");
        }
    }
}

#[test]
fn label_noise_changes_that_share_of_labels_and_no_point() {
    let clean = DataSet { size: 5000, classes: 3, ..DataSet::default() };
    let ((points, labels), (same, noisy)) =
        (clean.draw(1).unwrap(), DataSet { label_noise: 0.2, ..clean }.draw(1).unwrap());
    let changed: Confusion =
        labels.ids().iter().copied().zip(noisy.ids().iter().copied()).collect();
    assert_eq!(points, same);
    assert_close(&[changed.error_rate()], &[0.2], 0.02);
}

#[test]
fn the_noisy_curve_misses_its_truth_by_its_noise() {
    let (xs, ys) = NoisyCurve { size: 5000, noise: 0.5 }.draw(1).unwrap();
    let truths: Vec<f64> = xs.iter().map(|x| NoisyCurve::truth(x[0])).collect();
    assert_close(&[mean_squared_error(&truths, &ys)], &[0.25], 0.02);
}

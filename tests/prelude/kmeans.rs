//! k-means: its half-steps, its starts and its edge cases.

use crate::{assert_close, assert_refused, gaussian, line, on_threads};
use prelude::*;

fn from(centres: &[f64]) -> KMeans {
    KMeans { k: centres.len(), start: Start::Given(line(centres)), ..KMeans::default() }
}

#[test]
fn half_steps_by_hand() {
    let mut training = from(&[0.0, 2.0]).train(&line(&[0.0, 2.0, 10.0, 12.0])).unwrap();
    let mut inertias = Vec::new();
    while training.next().is_some() {
        inertias.push(training.inertia());
    }
    assert_eq!(inertias, [164.0, 56.0, 24.0, 4.0, 4.0]);
    assert_eq!(training.centres(), &line(&[1.0, 11.0]));
}

#[test]
fn inertia_never_rises() {
    for seed in 0..20 {
        let kmeans = KMeans { k: 7, start: Start::Random, seed, ..KMeans::default() };
        let (mut training, mut last) =
            (kmeans.train(&gaussian(150, 3, seed)).unwrap(), f64::INFINITY);
        while training.next().is_some() {
            assert!(training.inertia() <= last * (1.0 + 1e-12));
            last = training.inertia();
        }
    }
}

#[test]
fn an_empty_cluster_takes_the_farthest_row() {
    let clusters = from(&[1.0, 500.0]).fit(&line(&[0.0, 1.0, 2.0, 9.0])).unwrap();
    assert_eq!(clusters.centres, line(&[1.0, 9.0]));
    assert_eq!(clusters.assign(&line(&[4.0, 6.0])).unwrap(), [0, 1]);
}

#[test]
fn k_cannot_pass_the_distinct_points() {
    let points = line(&[1.0, 1.0, 0.0, -0.0, 1.0]);
    for start in [Start::PlusPlus, Start::Random] {
        let kmeans = |k| KMeans { k, start: start.clone(), ..KMeans::default() }.fit(&points);
        assert_refused(kmeans(3), &["k is 3", "only 2 distinct"]);
        assert_refused(kmeans(0), &["k is 0"]);
        assert_eq!(kmeans(2).unwrap().inertia, 0.0);
    }
}

#[test]
fn a_huge_offset_moves_the_centres_and_nothing_else() {
    let points = line(&[0.0, 2.0, 10.0, 12.0].map(|x| x + 1.7e12));
    assert_close(
        &[KMeans { k: 2, ..KMeans::default() }.fit(&points).unwrap().inertia],
        &[4.0],
        1e-9,
    );
}

#[test]
fn any_thread_count_gives_the_same_bits() {
    let (points, kmeans) =
        (gaussian(20_000, 9, 1), KMeans { k: 12, restarts: 2, max_steps: 5, ..KMeans::default() });
    assert_eq!(on_threads(1, || kmeans.fit(&points)), on_threads(3, || kmeans.fit(&points)));
}

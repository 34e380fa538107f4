//! The approximate indexes keep their promises: k rows, true distances, and about the recall asked.

use crate::hostile::{Kind, METRICS};
use search::{Ask, Error, Index, Keep, Level, Method, Metric, Points};

fn methods(recall: f64, seed: u64) -> [Method; 2] {
    [Method::Lsh { recall, seed }, Method::Approximate { recall, seed }]
}

/// The share of the rows returned that are as near as the true k-th.
fn true_recall(index: &Index, queries: &Points, k: usize) -> f64 {
    let exact = Index::new(index.points().clone(), index.metric(), Method::Scan).unwrap();
    let (found, exact) = (index.search(queries, k).unwrap(), exact.search(queries, k).unwrap());
    let pairs = found.iter().zip(exact.iter());
    let hits = pairs.flat_map(|(found, exact)| {
        found.iter().filter(|near| near.distance <= exact[k - 1].distance)
    });
    hits.count() as f64 / (queries.rows() * k) as f64
}

#[test]
fn always_k_different_rows_in_order_at_their_true_distances() {
    let shapes =
        [(1, 2, 1), (2, 1, 1), (7, 3, 7), (40, 5, 39), (150, 17, 5), (300, 2, 12), (90, 70, 1)];
    let cases = Kind::ALL.into_iter().flat_map(|kind| METRICS.map(|metric| (kind, metric)));
    for (seed, ((kind, metric), (rows, width, k))) in
        (0..).zip(cases.zip(shapes.into_iter().cycle()))
    {
        let points = kind.points(rows, width, seed);
        let unlike = [kind, Kind::Huge, Kind::Tiny][seed as usize % 3].points(9, width, !seed);
        for (method, queries) in methods(0.8, seed)
            .into_iter()
            .flat_map(|method| [(method, Some(&unlike)), (method, None)])
        {
            if queries.is_none() && k == rows {
                continue;
            }
            let (index, case) = (
                Index::new(points.clone(), metric, method).unwrap(),
                format!("{kind:?} {metric:?} {method:?}"),
            );
            let batch = index.batches(Ask { queries, k, keep: Keep::K }).unwrap().next().unwrap();
            for (at, (list, query)) in
                batch.iter().zip(queries.unwrap_or(&points).iter()).enumerate()
            {
                assert_eq!(list.len(), k, "{case}");
                assert!(
                    list.is_sorted_by(|a, b| (a.distance, a.row) < (b.distance, b.row)),
                    "{case}"
                );
                for near in list {
                    assert_eq!(
                        near.distance,
                        metric.distance(&query, &points.row(near.row)),
                        "{case}"
                    );
                    assert!(queries.is_some() || near.row != at, "{case}");
                }
            }
        }
    }
}

#[test]
fn new_queries_get_the_recall_that_was_asked_and_reported() {
    let data = [(Kind::Plain, 12), (Kind::Flat, 64), (Kind::Bytes, 6), (Kind::Islands, 20)];
    for ((kind, width), metric) in data.into_iter().zip(METRICS) {
        let (points, queries) = (kind.points(3000, width, 1), kind.points(400, width, 2));
        for (recall, method) in [0.6, 0.95].into_iter().flat_map(|r| methods(r, 3).map(|m| (r, m)))
        {
            let index = Index::new(points.clone(), metric, method).unwrap();
            assert_eq!(index.recall(), None);
            let (reached, said) = (true_recall(&index, &queries, 10), index.recall().unwrap());
            assert!(reached >= recall - 0.01, "{kind:?} {method:?} reached {reached}");
            assert!((reached - said).abs() < 0.05, "{kind:?} {method:?}: {reached}, said {said}");
        }
    }
}

#[test]
fn more_recall_takes_more_work_and_each_k_is_calibrated() {
    let (points, queries) = (Kind::Plain.points(4000, 10, 1), Kind::Plain.points(100, 10, 2));
    let index = |method| Index::new(points.clone(), Metric::Euclidean, method).unwrap();
    for (low, high) in methods(0.5, 1).into_iter().zip(methods(0.95, 1)) {
        let (low, high) =
            (index(low).work(&queries, 5).unwrap(), index(high).work(&queries, 5).unwrap());
        assert!(low.distances + low.estimates < high.distances + high.estimates);
        assert!(high.distances < 100 * 4000 / 10);
    }
    for index in methods(0.9, 1).map(index) {
        index.prepare(1).unwrap();
        assert!(index.recall().is_some());
        assert!(true_recall(&index, &queries, 60) >= 0.89);
    }
}

#[test]
fn answers_follow_the_seed_alone() {
    let (points, queries) = (Kind::Plain.points(2500, 20, 1), Kind::Plain.points(60, 20, 2));
    for (method, reseeded) in methods(0.7, 1).into_iter().zip(methods(0.7, 2)) {
        let answer = |method, level, threads| {
            let index =
                Index::new(points.clone(), Metric::Euclidean, method).unwrap().with_level(level);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let found = pool.install(|| index.search(&queries, 5).unwrap());
            assert_eq!(index.search_one(&queries.row(7), 5).unwrap(), found.of(7));
            (found, index.recall(), index.work(&queries, 5).unwrap())
        };
        let expected = answer(method, Level::best(), 1);
        for (level, threads) in Level::all().zip(2..) {
            assert!(answer(method, level, threads) == expected, "{method:?} {level:?}");
        }
        assert!(answer(reseeded, Level::best(), 1).0 != expected.0);
    }
}

#[test]
fn a_recall_of_one_is_exact_and_others_outside_the_range_are_refused() {
    let (points, queries) = (Kind::Plain.points(500, 30, 1), Kind::Plain.points(50, 30, 2));
    let index = |method| Index::new(points.clone(), Metric::Euclidean, method);
    for index in methods(1.0, 1).map(|method| index(method).unwrap()) {
        assert_eq!((true_recall(&index, &queries, 5), index.recall()), (1.0, Some(1.0)));
    }
    for method in [0.0, -0.5, 1.01, f64::NAN].into_iter().flat_map(|recall| methods(recall, 1)) {
        assert!(matches!(index(method), Err(Error::Recall { .. })));
    }
}

//! Every exact index, at every vector level, gives the plain scan's answer to the last bit.

use crate::hostile::{Kind, METRICS};
use search::{Ask, Index, Keep, Level, Method, Metric, Neighbour, Points, plain};

const METHODS: [Method; 4] = [Method::Scan, Method::Kd, Method::Ball, Method::Auto];

/// Asks every index, and compares about `checked` of the answers.
fn check(case: &str, points: &Points, metric: Metric, ask: Ask, checked: usize) {
    let asked = ask.queries.unwrap_or(points);
    let every = asked.rows().div_ceil(checked);
    let answer = |query: usize| {
        let skip = ask.queries.is_none().then_some(query);
        plain::scan(points, metric, &asked.row(query), ask.k, ask.keep, skip)
    };
    let expected: Vec<Vec<Neighbour>> = (0..asked.rows()).step_by(every).map(answer).collect();
    for (level, method) in Level::all().flat_map(|level| METHODS.map(|method| (level, method))) {
        let index = Index::new(points.clone(), metric, method).unwrap().with_level(level);
        if method == Method::Scan {
            // A few queries would not earn the scan its build.
            (0..4).for_each(|_| index.prepare(ask.k).unwrap());
        }
        let mut query = 0;
        for batch in index.batches(ask).unwrap() {
            for list in batch.iter() {
                let Ask { k, keep, .. } = ask;
                assert!(
                    query % every != 0 || list == expected[query / every],
                    "{case} {}x{}, {metric:?}, {method:?}, {level:?}, k={k}, {keep:?}, query {query}",
                    points.rows(),
                    points.width(),
                );
                query += 1;
            }
        }
        assert_eq!(query, asked.rows());
    }
}

/// Each kind with each metric, taking the shapes and ks in turn. `SEARCH_ROUNDS=50` tries more.
fn sweep(shapes: &[(usize, usize)], ks: &[usize], queries: Option<usize>) {
    let rounds = std::env::var("SEARCH_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    let mut seed = 0;
    for _ in 0..rounds {
        for (kind, metric) in Kind::ALL.into_iter().flat_map(|kind| METRICS.map(|m| (kind, m))) {
            seed += 1;
            let turn = |salt: usize, count: usize| (seed * salt % 1009 + seed / 72) % count;
            let (rows, width) = shapes[turn(389, shapes.len())];
            let points = kind.points(rows, width, seed as u64);
            let queries = queries.map(|count| kind.points(count, width, !seed as u64));
            let k = ks[turn(577, ks.len())].min(rows - usize::from(queries.is_none()));
            let keep = [Keep::K, Keep::Ties][turn(811, 2)];
            let ask = Ask { queries: queries.as_ref(), k, keep };
            check(&format!("{kind:?}"), &points, metric, ask, 32);
        }
    }
}

#[test]
fn few_rows_up_to_k_of_all_of_them() {
    let shapes = [(1, 1), (2, 3), (17, 1), (63, 2), (65, 7), (130, 17), (200, 33), (70, 301)];
    sweep(&shapes, &[1, 2, 7, 32, 33, usize::MAX], Some(70));
}

#[test]
fn enough_rows_for_several_clusters() {
    sweep(&[(6200, 1), (6200, 2), (4200, 5), (4100, 17)], &[1, 3, 10, 50], Some(32));
}

#[test]
fn each_row_among_the_others() {
    sweep(&[(2, 2), (150, 4), (400, 3), (300, 19)], &[1, 5, 40, 149], None);
}

#[test]
fn queries_unlike_the_rows() {
    for (turn, rows) in Kind::ALL.into_iter().enumerate() {
        for (step, metric) in METRICS.into_iter().enumerate() {
            let asked = [Kind::Plain, Kind::AllScales, Kind::Bytes, Kind::Huge, Kind::Tiny];
            let (asked, width) = (asked[(turn + step) % 5], [2, 9, 24][turn % 3]);
            let queries = asked.points(64, width, 1);
            let ask = Ask { queries: Some(&queries), k: 4, keep: [Keep::K, Keep::Ties][turn % 2] };
            check(&format!("{asked:?} in {rows:?}"), &rows.points(600, width, 2), metric, ask, 64);
        }
    }
}

#[test]
fn wide_rows_that_the_scan_projects() {
    for (kind, scale) in [(Kind::Flat, 1.0), (Kind::Flat, 1e-200), (Kind::FlatLattice, 1e140)] {
        let scaled = |rows: usize, seed: u64| {
            let points = kind.points(rows, 73, seed);
            let size = |row: usize| if row == 7 { 1e6 * scale } else { scale };
            let row = |row: usize| points.row(row).iter().map(|v| v * size(row)).collect();
            Points::from_rows(&(0..rows).map(row).collect::<Vec<Vec<f64>>>()).unwrap()
        };
        let (points, queries) = (scaled(18_000, 1), scaled(32, 2));
        for (metric, keep) in [(Metric::Euclidean, Keep::Ties), (Metric::Cosine, Keep::K)] {
            let ask = Ask { queries: Some(&queries), k: 6, keep };
            check(&format!("{kind:?} × {scale:e}"), &points, metric, ask, 8);
        }
    }
}

#[test]
fn a_few_queries_on_wide_singles_of_every_size() {
    for (turn, kind) in [Kind::Plain, Kind::Tenths, Kind::Lattice, Kind::Islands].iter().enumerate()
    {
        for scale in [1.0, 3e-23, 1e-42, 1e19, 1e34] {
            let singles = |rows: usize, seed: u64| {
                let points = kind.points(rows, 32 + 13 * turn, seed);
                let values = points.iter().flat_map(|row| row.to_vec()).map(|v| (v * scale) as f32);
                Points::new(values.collect::<Vec<_>>(), points.width()).unwrap()
            };
            let (points, queries) = (singles(300, 1), singles(5, 2));
            for metric in METRICS {
                let ask = Ask { queries: Some(&queries), k: 3, keep: Keep::Ties };
                check(&format!("{kind:?} × {scale:e}"), &points, metric, ask, 5);
            }
        }
    }
}

#[test]
fn one_neighbour_among_few_rows() {
    for (turn, kind) in Kind::ALL.into_iter().enumerate() {
        for (step, asked) in [kind, Kind::ALL[(turn + 7) % 18], Kind::AllScales].iter().enumerate()
        {
            let (rows, width) = [(16, 1), (50, 3), (700, 12), (101, 48)][(turn + step) % 4];
            let queries = asked.points(150, width, 1);
            let ask = Ask { queries: Some(&queries), k: 1, keep: [Keep::K, Keep::Ties][turn % 2] };
            let points = kind.points(rows, width, 2);
            check(&format!("{asked:?} in {kind:?}"), &points, Metric::Euclidean, ask, 150);
        }
    }
}

/// An island so tight that its own grid is finer than the rounding of the projection.
#[test]
fn a_tight_island_among_rows_that_the_scan_projects() {
    let (flat, nudges) = (Kind::Flat.points(18_032, 73, 1), Kind::Flat.points(18_032, 73, 2));
    let island = flat.row(0);
    let row = |row: usize| -> Vec<f64> {
        if row < 18_000 && !row.is_multiple_of(100) {
            return flat.row(row).to_vec();
        }
        island.iter().zip(&*nudges.row(row)).map(|(a, b)| 4.0 * a + 2e-4 * b).collect()
    };
    let [points, queries] = [0..18_000, 18_000..18_032]
        .map(|rows| Points::from_rows(&rows.map(row).collect::<Vec<_>>()).unwrap());
    let ask = Ask { queries: Some(&queries), k: 2, keep: Keep::K };
    check("a tight island", &points, Metric::Euclidean, ask, 32);
}

#[test]
fn massive_ties_come_whole_in_bounded_batches() {
    let points = Kind::Heaps.points(2400, 2, 1);
    let ask = Ask { queries: None, k: 3, keep: Keep::Ties };
    check("heaps", &points, Metric::Euclidean, ask, 100);

    let index = Index::new(points, Metric::Euclidean, Method::Auto).unwrap();
    let size = |batch: search::Neighbours| batch.iter().map(<[_]>::len).sum();
    let sizes: Vec<usize> = index.batches(ask).unwrap().map(size).collect();
    assert!(sizes.iter().sum::<usize>() > 1_900_000);
    assert!(sizes.iter().all(|&size| size < 1_100_000), "{sizes:?}");
}

#[test]
fn a_heap_of_equal_rows_gives_its_first_rows() {
    let points = Points::new((0..300_000).map(|row| f64::from(row % 3)).collect::<Vec<_>>(), 1);
    let points = points.unwrap();
    for method in METHODS {
        let index = Index::new(points.clone(), Metric::Euclidean, method).unwrap();
        let mut query = 0;
        for batch in index.batches(Ask { queries: None, k: 2, keep: Keep::K }).unwrap() {
            for list in batch.iter() {
                let first = (query % 3..).step_by(3).filter(|&row| row != query).take(2);
                assert!(list.iter().map(|found| found.row).eq(first), "{method:?}, {query}");
                query += 1;
            }
        }
        assert_eq!(query, 300_000);
    }
}

#[test]
fn single_queries_agree_before_and_after_they_earn_an_index() {
    for (width, metric) in [2, 3, 12, 40].into_iter().zip(METRICS) {
        let (points, queries) =
            (Kind::Singles.points(2000, width, 1), Kind::Plain.points(150, width, 2));
        let indexes = METHODS.map(|method| Index::new(points.clone(), metric, method).unwrap());
        for query in queries.iter() {
            let expected = plain::scan(&points, metric, &query, 5, Keep::K, None);
            for index in &indexes {
                assert_eq!(index.search_one(&query, 5).unwrap(), expected);
            }
        }
    }
}

//! The trees do little work where they should, and report it truly. `exact` checks their answers.

use crate::hostile::{Kind, METRICS};
use search::{Index, Keep, Level, Method, Metric, Outline, Points, plain};

const TREES: [Method; 2] = [Method::Kd, Method::Ball];

#[test]
fn a_heap_of_equal_rows_is_measured_once() {
    let (points, queries) = (Kind::Heaps.points(300_000, 3, 1), Kind::Plain.points(20, 3, 2));
    for (method, metric) in TREES.into_iter().flat_map(|tree| METRICS.map(|metric| (tree, metric)))
    {
        let work = Index::new(points.clone(), metric, method).unwrap().work(&queries, 10).unwrap();
        assert!(work.distances <= 3 * 20 && work.estimates <= 8 * 20, "{method:?} {work:?}");
    }
}

#[test]
fn deep_trees_on_hostile_data_are_exact_and_skip_most_rows() {
    for (seed, kind) in (0..).zip(Kind::ALL) {
        let (points, queries) = (kind.points(20_000, 3, seed), kind.points(300, 3, !seed));
        let metric = METRICS[seed as usize % 3];
        let expected = plain::scan(&points, metric, &queries.row(150), 10, Keep::K, None);
        for method in TREES {
            let index = Index::new(points.clone(), metric, method).unwrap();
            assert_eq!(
                index.search(&queries, 10).unwrap().of(150),
                expected,
                "{kind:?} {method:?}"
            );
            // Below 1e-135 every row is within the allowance for underflow.
            if ![Kind::Tiny, Kind::Subnormal, Kind::AllScales].contains(&kind) {
                let work = index.work(&queries, 10).unwrap();
                assert!(work.distances < 300 * 20_000 / 5, "{kind:?} {method:?} {work:?}");
            }
        }
    }
}

#[test]
fn rows_that_come_off_a_few_at_a_time_do_not_deepen_the_tree() {
    // Every cut between unequal values takes off just one row.
    let rows = 1500;
    let values = (0..rows * rows).map(|at| u8::from(at / rows == at % rows));
    let points = Points::new(values.collect::<Vec<_>>(), rows).unwrap();
    let index = Index::new(points.clone(), Metric::Manhattan, Method::Kd).unwrap();
    let query = points.row(700);
    assert!(index.trace(&query, 1).unwrap().cells.len() < 200);
    assert_eq!(
        index.search_one(&query, 3).unwrap(),
        plain::scan(&points, Metric::Manhattan, &query, 3, Keep::K, None)
    );
}

#[test]
fn cells_hold_each_row_once_and_the_visited_ones_hold_the_answer() {
    let (points, query) = (Kind::Plain.points(2000, 2, 1), [0.1, -0.2]);
    for method in TREES {
        let index = Index::new(points.clone(), Metric::Euclidean, method).unwrap();
        let trace = index.trace(&query, 5).unwrap();
        let rows_of = |all: bool| {
            let cells = trace.cells.iter().filter(|cell| all || cell.visited);
            let mut rows: Vec<usize> = cells.flat_map(|cell| cell.rows.clone()).collect();
            rows.sort_unstable();
            rows
        };
        assert_eq!(rows_of(true), (0..2000).collect::<Vec<_>>());
        assert_eq!(rows_of(false), trace.measured);
        assert!(trace.measured.len() < 300);
        assert!(
            index
                .search_one(&query, 5)
                .unwrap()
                .iter()
                .all(|near| trace.measured.contains(&near.row))
        );
        for cell in &trace.cells {
            let holds = |row: &[f64]| match cell.outline.as_ref().unwrap() {
                Outline::Box { low, high } => {
                    (0..2).all(|at| (low[at]..=high[at]).contains(&row[at]))
                }
                Outline::Ball { centre, radius } => {
                    Metric::Euclidean.distance(centre, row) <= *radius
                }
            };
            assert!(cell.rows.iter().all(|&row| holds(&points.row(row))));
        }
    }
}

#[test]
fn the_work_is_the_same_at_every_level() {
    let (points, queries) = (Kind::Singles.points(5000, 6, 1), Kind::Singles.points(50, 6, 2));
    for method in TREES {
        let work = |level| {
            Index::new(points.clone(), Metric::Euclidean, method)
                .unwrap()
                .with_level(level)
                .work(&queries, 7)
                .unwrap()
        };
        assert!(Level::all().all(|level| work(level) == work(Level::best())));
    }
}

//! What `auto` chooses, and when threads are used.

use crate::hostile::Kind;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use search::{Index, Method, Metric, Points};

fn auto(points: &Points) -> Index {
    Index::new(points.clone(), Metric::Euclidean, Method::Auto).unwrap()
}

fn choice(points: &Points) -> Method {
    let index = auto(points);
    index.search(&points.select(&(0..2000).collect::<Vec<_>>()), 5).unwrap();
    index.chosen()
}

#[test]
fn the_choice_follows_how_the_rows_lie() {
    assert_eq!(choice(&Kind::Plain.points(20_000, 3, 1)), Method::Kd);
    assert_eq!(choice(&Kind::Plain.points(20_000, 20, 1)), Method::Scan);
    // As wide, but a few of the columns dwarf the others.
    assert_eq!(choice(&Kind::WildColumns.points(20_000, 20, 1)), Method::Kd);
}

#[test]
fn heaps_of_equal_rows_and_small_tables_go_to_the_scan() {
    let chosen = |points: Points, k: usize| {
        let index = auto(&points);
        index.search(&Kind::Plain.points(200, 3, 2), k).unwrap();
        index.chosen()
    };
    assert_eq!(chosen(Kind::Lattice.points(100_000, 3, 1), 5), Method::Scan);
    assert_eq!(chosen(Kind::Plain.points(100_000, 3, 1), 5), Method::Kd);
    let small = auto(&Kind::Plain.points(300, 3, 1));
    small.search(&Kind::Plain.points(5000, 3, 2), 1).unwrap();
    assert_eq!(small.chosen(), Method::Scan);
}

#[test]
fn single_queries_earn_a_tree() {
    let points = Kind::Plain.points(5000, 2, 1);
    let index = auto(&points);
    let ask = |row: usize| index.search_one(&points.row(row), 1).map(|_| index.chosen()).unwrap();
    let choices: Vec<Method> = (0..100).map(ask).collect();
    assert_eq!((choices[0], choices[99]), (Method::Scan, Method::Kd));
}

#[test]
fn answers_do_not_depend_on_the_threads() {
    let (points, queries) = (Kind::Tenths.points(5000, 30, 1), Kind::Tenths.points(300, 30, 2));
    let expected = auto(&points).search(&queries, 7).unwrap();
    for threads in [1, 5] {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        // Several callers on the pool meet an index that is not built yet.
        let index = auto(&points);
        let same = |_| index.search(&queries, 7).unwrap() == expected;
        assert!(pool.install(|| (0..4).into_par_iter().all(same)));
    }
}

/// Other tests start the pool, so this one runs itself again in a process of its own.
#[test]
fn small_jobs_and_single_queries_start_no_thread() {
    const ALONE: &str = "SEARCH_TEST_ALONE";
    if std::env::var_os(ALONE).is_none() {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let output = again.arg("start_no_thread").env(ALONE, "1").output().unwrap();
        return assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    }
    let small = Kind::Plain.points(150, 4, 1);
    auto(&small).search(&small, 30).unwrap();
    for width in [3, 40] {
        let points = Kind::Plain.points(20_000, width, 1);
        let index = auto(&points);
        for row in 0..50 {
            index.search_one(&points.row(row), 3).unwrap();
            index.search(&points.select(&[row]), 3).unwrap();
        }
    }
    assert!(ThreadPoolBuilder::new().build_global().is_ok(), "the pool had started");
}

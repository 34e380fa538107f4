//! The Indexes lesson's claims, checked from its numbers.

use crate::{column, run};
use serde_json::Value;

/// One number for each index, in the last trial of a sweep.
fn last(report: &Value, sweep: &str, name: &str) -> Vec<f64> {
    column(&report[sweep].as_array().unwrap().last().unwrap()["scores"], name)
}

#[test]
fn trees_are_exact_and_save_work_only_in_few_dimensions() {
    let report = run("Indexes", &[]);
    let (flat, wide) =
        (last(&report, "by_size", "distances"), last(&report, "by_dimensions", "distances"));
    assert_eq!((flat[0], wide[0]), (2000.0, 2000.0));
    assert!(flat[1] < 200.0 && flat[2] < 400.0 && wide[1] > 1800.0 && wide[2] > 1800.0);
    assert_eq!(last(&report, "by_dimensions", "recall")[..3], [1.0; 3]);
}

#[test]
fn clusters_give_a_tree_something_to_skip() {
    let wide = last(&run("Indexes", &[("clusters", "50")]), "by_dimensions", "distances");
    assert!(wide[1] < 500.0, "{wide:?}");
}

#[test]
fn more_effort_buys_recall_with_work() {
    let at = |effort| run("Indexes", &[("effort", effort), ("size", "1000")]);
    let (low, high) = (at("0.5"), at("0.95"));
    for index in [3, 4] {
        let read = |report, name| last(report, "by_dimensions", name)[index];
        let work = |report| read(report, "distances") + read(report, "estimates");
        assert!(read(&low, "recall") < read(&high, "recall") && work(&low) < work(&high));
    }
}

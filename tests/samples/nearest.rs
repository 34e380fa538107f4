//! The Nearest lesson, against answers worked by hand.

use crate::{run, try_run};
use serde_json::json;

#[test]
fn each_query_gets_its_own_cluster_with_the_whole_vote() {
    let expected = json!([
        { "at": [0.5, 0.5], "label": "A", "shares": [1.0, 0.0], "centroid": "A" },
        { "at": [10.5, 10.5], "label": "B", "shares": [0.0, 1.0], "centroid": "B" },
    ]);
    assert_eq!(run("Nearest", &[])["answers"], expected);
}

#[test]
fn the_centroid_keeps_two_points_and_knn_six() {
    assert_eq!(
        run("Nearest", &[])["numbers_kept"],
        json!({ "perceptron": 3, "centroid": 4, "knn": 12 })
    );
}

#[test]
fn regression_ignores_the_outlier_until_k_reaches_it() {
    assert_eq!(run("Nearest", &[])["regressed"], 1.0);
    assert_eq!(run("Nearest", &[("averaged", "4")])["regressed"], 13.0 / 4.0);
}

#[test]
fn close_clusters_make_the_two_models_disagree() {
    let first = &run("Nearest", &[("apart", "0.8")])["answers"][0];
    assert_eq!((&first["label"], &first["centroid"]), (&json!("B"), &json!("A")));
}

#[test]
fn with_six_voters_every_vote_is_level() {
    let report = run("Nearest", &[("k", "6")]);
    assert_eq!(report["answers"][1]["shares"], json!([0.5, 0.5]));
    assert_eq!(report["answers"][1]["label"], "B");
    assert_eq!(report["claims"][1]["holds"], false);
    assert!(try_run("Nearest", &[("k", "7")]).unwrap_err().to_string().contains('6'));
}

#[test]
fn one_wrong_label_fools_a_small_k_but_not_the_centroid() {
    let first = |k| run("Nearest", &[("mislabel", "on"), ("k", k)])["answers"][0].clone();
    assert_eq!((&first("1")["label"], &first("1")["centroid"]), (&json!("B"), &json!("A")));
    assert_eq!(first("3")["label"], "A");
}

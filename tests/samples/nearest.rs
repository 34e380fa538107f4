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
    let seven = try_run("Nearest", &[("k", "7")]).unwrap();
    assert!(seven.fields["answers"] == report["answers"] && seven.to_text().contains("- k is 6"));
}

#[test]
fn one_wrong_label_fools_a_small_k_but_not_the_centroid() {
    let first = |k| run("Nearest", &[("mislabel", "on"), ("k", k)])["answers"][0].clone();
    assert_eq!((&first("1")["label"], &first("1")["centroid"]), (&json!("B"), &json!("A")));
    assert_eq!(first("3")["label"], "A");
}

#[test]
fn penguins_are_read_as_published_and_beat_guessing() {
    let command = "Nearest --data fixtures/penguins.csv --target species";
    let report = crate::command::json(command);
    // 152 of the 344 are Adelie.
    assert_eq!((&report["rows"], &report["guess_errors"]), (&json!(344), &json!(192)));
    assert!(
        report["errors"].as_u64().unwrap() <= 5
            && report["centroid_errors"].as_u64().unwrap() <= 20
    );
    assert!(report["claims"].as_array().unwrap().iter().all(|claim| claim["holds"] == true));
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("nearest_penguins", crate::command::succeeds(command));
    });
}

#[test]
fn a_table_of_amounts_is_regressed_and_a_wrong_name_is_refused() {
    let mass = crate::command::json("Nearest --data fixtures/penguins.csv --target body_mass_g");
    assert!(mass["claims"].as_array().unwrap().iter().all(|claim| claim["holds"] == true));
    assert!(mass["mse"].as_f64().unwrap() < mass["guess_mse"].as_f64().unwrap() / 4.0);
    assert!(
        crate::command::fails("Nearest --data fixtures/penguins.csv --target kind")
            .contains("species")
    );
    assert!(crate::command::fails("Nearest --data missing.csv").contains("missing.csv"));
}

//! Answers that are known from books, from other programs or by hand.

use crate::folder::{Folder, assert_close, each};
use serde_json::json;

#[test]
fn the_fourteen_point_exercise_has_its_known_curve() {
    let folder = Folder::new();
    assert_eq!(folder.json("tune fourteen.csv --max-k 13")["best_k"], 5);
    let curve = each(&folder.json("tune fourteen.csv --scale none")["curve"], "errors");
    assert_eq!(curve, json!([10, 10, 6, 6, 4, 4, 4, 4, 14, 10, 14, 6, 14]));
}

#[test]
fn leave_one_out_agrees_with_scikit_learn_on_real_tables() {
    let errors = |line: &str| {
        let curve = each(&Folder::new().json(line)["curve"], "errors");
        [1, 3, 5, 7].map(|k| curve[k - 1].as_u64().unwrap())
    };
    assert_eq!(errors("tune breast_cancer.csv"), [28, 20, 17, 19]);
    assert_eq!(errors("tune breast_cancer.csv --scale none"), [48, 42, 38, 39]);
    assert_eq!(errors("tune wine.csv"), [8, 8, 5, 6]);
    let centroid =
        Folder::new().json("evaluate wine.csv --model centroid --scale none --folds loo");
    assert_eq!(centroid["errors"], 49);
}

#[test]
fn a_regression_curve_is_the_mean_squared_error_by_hand() {
    // At k = 1 the misses are 10, 10 and 30; at k = 2 they are 25, 10 and 35.
    let report = Folder::of("x,y|0,0|1,10|3,40").json("tune data.csv --use x --task regress");
    assert_close(&report["curve"][0]["mse"], 1100.0 / 3.0);
    assert_close(&report["curve"][1]["mse"], 1950.0 / 3.0);
    assert_eq!((&report["best_k"], &report["task"]), (&json!(1), &json!("regress")));
}

#[test]
fn a_line_left_out_row_by_row_misses_as_worked_by_hand() {
    // The lines through each pair miss the third point by 2, 1 and 2.
    let line = "evaluate data.csv --use x --task regress --model ridge --lambda 0 --folds loo";
    assert_close(&Folder::of("x,y|0,0|1,1|2,4").json(line)["mse"], 3.0);
}

#[test]
fn a_cubic_in_years_is_found_exactly() {
    let rows: String =
        (1995..2003).map(|year: i32| format!("|{year},{}", (year - 1998).pow(3))).collect();
    let line =
        "predict data.csv --at 2004 --use x --task regress --model ridge --degree 3 --lambda 0";
    assert_close(&Folder::of(&format!("x,y{rows}")).json(line)["predictions"][0]["value"], 216.0);
}

#[test]
fn a_column_of_tiny_values_is_a_feature_and_a_constant_one_is_not() {
    let report =
        Folder::of("same,tiny,y|7.5,2e-13,A|7.5,9e-13,B|7.5,4e-13,A").json("inspect data.csv");
    assert_eq!((&report["features"], &report["set_aside"]), (&json!(["tiny"]), &json!(["same"])));
}

#[test]
fn quoted_arff_values_are_one_class_and_a_row_without_one_is_left_out() {
    let file = "% fruit|@Relation f|@attribute 'skin depth' numeric|@attribute sort {fig, 'plum, wild', pear}\
                |@data|0.5,pear|0.6,pear|4.0,'plum, wild'|4.2,\"plum, wild\"|2.0,?";
    let report = Folder::new().with("fruit.arff", file).json("tune fruit.arff --max-k 1");
    assert_eq!((&report["rows"], &report["curve"][0]["errors"]), (&json!(4), &json!(0)));
}

#[test]
fn every_model_beats_guessing_by_far_on_penguins() {
    for (target, measure, models) in [("species", "errors", 7), ("body_mass_g", "mse", 4)] {
        let report = Folder::new()
            .json(&format!("evaluate penguins.csv --target {target} --model all --folds 3"));
        let (losses, guess) =
            (each(&report["models"], measure), &report[format!("guess_{measure}")]);
        assert_eq!(losses.as_array().unwrap().len(), models);
        for loss in losses.as_array().unwrap() {
            assert!(
                loss.as_f64().unwrap() < 0.2 * guess.as_f64().unwrap(),
                "{losses} beside {guess}"
            );
        }
    }
}

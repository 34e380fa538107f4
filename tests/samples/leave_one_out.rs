//! The 14-point exercise, against its known answers.

use crate::{command, numbers, run, try_run};
use serde_json::json;

#[test]
fn the_odd_k_have_the_textbook_errors_under_either_tie_rule() {
    for ties in ["share", "all"] {
        let report = run("LeaveOneOut", &[("ties", ties)]);
        let odd: Vec<f64> = numbers(&report["errors"]).into_iter().step_by(2).collect();
        assert_eq!(odd, [10.0, 6.0, 4.0, 4.0, 14.0, 14.0, 14.0]);
        assert_eq!(report["best_k"], 5);
    }
}

#[test]
fn only_the_even_k_depend_on_the_tie_rule() {
    assert_eq!(run("LeaveOneOut", &[])["depends_on_ties"], json!([2, 4, 6, 8, 10, 12]));
}

#[test]
fn one_point_is_nearest_to_8_1_and_two_tie_for_8_8() {
    // Rows 5, 4 and 13 are (7, 2), (5, 9) and (9, 5), and row 0 is (1, 5).
    assert_eq!(run("LeaveOneOut", &[("query", "0,5")])["nearest"], json!([[5], [4, 13], [0]]));
}

#[test]
fn k_cannot_pass_the_points_that_are_left() {
    assert!(try_run("LeaveOneOut", &[("k", "14")]).unwrap_err().to_string().contains("only 13"));
}

#[test]
fn the_exercise_typed_into_a_file_gives_the_same_errors() {
    let neg = "1,5 2,6 3,7 4,8 5,9 7,2 8,3".split(' ').map(|at| format!("{at},neg\n"));
    let pos = "2,7 3,8 5,1 6,2 7,3 8,4 9,5".split(' ').map(|at| format!("{at},pos\n"));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("homework.csv");
    std::fs::write(&file, format!("a,b,class\n{}", pos.chain(neg).collect::<String>())).unwrap();
    let report = command::json(&format!("LeaveOneOut --data '{}' --scale none", file.display()));
    assert_eq!(report["errors"], run("LeaveOneOut", &[])["errors"]);
}

#[test]
fn a_target_of_amounts_is_refused() {
    let refusal = command::fails("LeaveOneOut --data fixtures/penguins.csv --target body_mass_g");
    assert!(refusal.contains("nearest tune"), "{refusal}");
}

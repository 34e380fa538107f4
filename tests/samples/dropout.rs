//! The Dropout lesson: its claims, and that its three networks differ only as it says.

use crate::drawn::{figure, layer, number, places};
use crate::{run, try_run};

#[test]
fn the_plain_network_overfits_and_both_cures_help() {
    let report = try_run("Dropout", &[]).unwrap();
    let json = report.to_json();
    let loss = |network: &str, on: &str| number(&json[network][on]["loss"]);
    for cure in ["l2", "dropout"] {
        assert!(loss("plain", "train") < loss(cure, "train"));
        assert!(loss("plain", "test") > loss(cure, "test"));
    }
    let curve = places(layer(figure(&report, "test"), "plain"));
    let best = curve[number(&json["best_epoch"]) as usize][1];
    assert!(curve.iter().all(|at| at[1] >= best) && best < curve[0][1]);
    assert!(loss("plain", "test") > 1.2 * best);
}

#[test]
fn with_no_penalty_and_no_dropout_the_three_are_one_network() {
    let report = run("Dropout", &[("lambda", "0"), ("dropout", "0"), ("layers", "8")]);
    assert_eq!((&report["l2"], &report["dropout"]), (&report["plain"], &report["plain"]));
}

#[test]
fn the_three_start_alike_and_nothing_is_silenced_in_a_test() {
    let report = run("Dropout", &[("epoch", "0"), ("layers", "8")]);
    assert_eq!((&report["l2"], &report["dropout"]), (&report["plain"], &report["plain"]));
}

#[test]
fn a_crushing_penalty_leaves_the_loss_of_a_coin() {
    let report = run("Dropout", &[("lambda", "1"), ("noise", "0"), ("layers", "8,8")]);
    assert!((number(&report["l2"]["test"]["loss"]) - 2_f64.ln()).abs() < 0.005);
}

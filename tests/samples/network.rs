//! The Network lesson's claims, checked from its numbers.

use crate::{numbers, run, try_run};
use serde_json::Value;

fn rows(value: &Value) -> Vec<Vec<f64>> {
    value.as_array().unwrap().iter().map(numbers).collect()
}

#[test]
fn a_column_of_ones_mends_the_origin() {
    let report = run("Network", &[]);
    assert_eq!(rows(&report["scores"]["no_bias"])[0], [0.0, 0.0]);
    for (scores, class) in rows(&report["scores"]["ones"]).iter().zip([0, 1, 1, 0]) {
        assert!((scores[class] - 1.0).abs() < 1e-12 && scores[1 - class].abs() < 1e-12);
    }
}

#[test]
fn shares_are_the_softmax_of_the_scores_and_keep_the_winner() {
    let report = run("Network", &[("step", "5")]);
    for (scores, shares) in rows(&report["scores"]["ones"]).iter().zip(rows(&report["shares"])) {
        assert!((shares[0] - 1.0 / (1.0 + (scores[1] - scores[0]).exp())).abs() < 1e-12);
        assert_eq!(scores[0] > scores[1], shares[0] > shares[1]);
    }
}

#[test]
fn a_frozen_seed_has_dead_units_and_answers_alike_thousands_of_steps_later() {
    let survey = &run("Network", &[])["survey"];
    let examples = survey["examples"].as_array().unwrap();
    let seeds: Vec<_> = examples.iter().map(|fate| fate["seed"].as_u64().unwrap()).collect();
    assert_eq!(seeds[..4], [1, 2, 3, 7]);
    assert!((5..50).contains(&survey["stalled"].as_array().unwrap().len()));

    let bad = examples.last().unwrap();
    assert!(bad["dead"].as_u64() > bad["dead_at_first"].as_u64() && bad["rows_right"] != 4);
    let seed = bad["seed"].to_string();
    let after = |steps| run("Network", &[("seed", &seed), ("steps", steps)]);
    let (early, late) = (after("3000"), after("6000"));
    assert_eq!(early["scores"]["ones"], late["scores"]["ones"]);
    assert_eq!(late["dead_units"], bad["dead"]);
}

#[test]
fn tanh_units_do_not_die() {
    let report = run("Network", &[("activation", "tanh"), ("seed", "7")]);
    assert_eq!((&report["dead_units"], &report["claims"][2]["holds"]), (&0.into(), &true.into()));
}

#[test]
fn huge_steps_kill_every_rectified_unit_and_make_linear_ones_diverge() {
    assert_eq!(run("Network", &[("rate", "10"), ("steps", "100")])["dead_units"], 8);
    let report = try_run("Network", &[("rate", "10"), ("activation", "linear")]).unwrap();
    assert!(report.to_text().contains("diverged"));
    assert_eq!(report.figures().count(), 2);
}

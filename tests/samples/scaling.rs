//! The Scaling lesson's claims, checked from its numbers.

use crate::{column, numbers, run};

#[test]
fn the_unit_changes_the_answer_until_the_columns_are_standardised() {
    for metric in ["euclidean", "manhattan", "chebyshev"] {
        let report = run("Scaling", &[("metric", metric)]);
        let (raw, standard) = (&report["unscaled"], &report["standardised"]);
        assert_eq!((&raw[0]["answer"], &raw[2]["answer"]), (&"small".into(), &"large".into()));
        assert_ne!(raw[0]["neighbours"], raw[2]["neighbours"]);
        for unit in [1, 2] {
            assert_eq!(standard[unit]["neighbours"], standard[0]["neighbours"]);
            assert_eq!(standard[unit]["error"], standard[0]["error"]);
        }
    }
}

#[test]
fn a_columns_part_of_the_distance_follows_its_variance() {
    // Height has a deviation of 9 cm, and weight of 10 kg.
    let report = run("Scaling", &[]);
    for (unit, deviation) in [0.09, 9.0, 90.0_f64].into_iter().enumerate() {
        let expected = deviation * deviation / (deviation * deviation + 100.0);
        assert!((numbers(&report["unscaled"][unit]["shares"])[0] - expected).abs() < 0.06);
    }
    assert!((numbers(&report["garbage"][3]["shares"])[2] - 50.0 / 52.0).abs() < 0.01);
}

#[test]
fn garbage_adds_errors_and_confident_ones() {
    let report = run("Scaling", &[("garbage", "50"), ("scale", "standard"), ("unit", "cm")]);
    assert!(column(&report["garbage"], "error").is_sorted());
    assert!(column(&report["garbage"], "sure_and_wrong").is_sorted());
    assert_eq!(report["chosen"], report["garbage"][3]);
}

#[test]
fn the_maps_axis_is_in_the_chosen_unit() {
    for (unit, tick) in [("m", ">1.8<"), ("cm", ">180<"), ("mm", ">1800<")] {
        let report = crate::try_run("Scaling", &[("unit", unit)]).unwrap();
        let svg = crate::drawn::figure(&report, "map").to_svg();
        assert!(svg.contains(&format!("height ({unit})")) && svg.contains(tick), "{unit}");
    }
}

//! The Perceptron lesson's claims, checked from its numbers.

use crate::{numbers, run};

const INPUTS: [[f64; 2]; 4] = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];

#[test]
fn the_lines_that_it_finds_compute_and_and_or_in_any_order_of_rows() {
    for (shuffle, seed) in [("off", "1"), ("on", "1"), ("on", "2")] {
        let report = run("Perceptron", &[("shuffle", shuffle), ("seed", seed), ("steps", "1")]);
        for (gate, wanted) in
            [("and", [false, false, false, true]), ("or", [false, true, true, true])]
        {
            let (weights, bias) =
                (numbers(&report[gate]["weights"]), report[gate]["bias"].as_f64().unwrap());
            assert_eq!(INPUTS.map(|[a, b]| weights[0] * a + weights[1] * b + bias > 0.0), wanted);
        }
        assert_eq!(report["xor"]["settled"], false);
    }
}

#[test]
fn the_updates_are_those_worked_by_hand() {
    let report = run("Perceptron", &[]);
    assert_eq!((&report["or"]["updates"], &report["and"]["updates"]), (&9.into(), &18.into()));
    // Every row is a mistake, and each pass ends back at zero.
    assert_eq!(report["xor"]["updates"], 400);
    assert_eq!(numbers(&report["xor"]["weights"]), [0.0, 0.0]);
}

#[test]
fn a_hidden_layer_learns_xor_to_the_rounding_floor() {
    let report = run("Perceptron", &[]);
    let outputs = numbers(&report["outputs"]);
    assert!(
        outputs.iter().zip([0.0, 1.0, 1.0, 0.0]).all(|(got, wanted)| (got - wanted).abs() < 1e-14)
    );
    assert!(report["loss"].as_f64().unwrap() < 1e-29);
}

#[test]
fn the_origin_gives_zero_before_any_training() {
    for seed in ["1", "2", "3"] {
        let report = run("Perceptron", &[("step", "0"), ("seed", seed)]);
        let outputs = numbers(&report["outputs"]);
        let squares =
            outputs.iter().zip([0.0, 1.0, 1.0, 0.0]).map(|(got, wanted)| (got - wanted).powi(2));
        assert!((squares.sum::<f64>() / 8.0 - report["loss"].as_f64().unwrap()).abs() < 1e-12);
        assert_eq!(outputs[0], 0.0);
    }
}

#[test]
fn the_same_seed_draws_the_same_network_and_another_draws_another() {
    for lesson in ["Perceptron", "Network"] {
        let drawn = |seed| numbers(&run(lesson, &[("seed", seed)])["starting_weights"]);
        assert_eq!(drawn("4"), drawn("4"));
        assert!(drawn("4").iter().zip(drawn("5")).all(|(a, b)| *a != b));
    }
}

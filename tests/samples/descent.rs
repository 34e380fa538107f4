//! The Descent lesson, against paths worked out on paper.

use crate::drawn::{apart, number, point};
use crate::{numbers, run, try_run};

#[test]
fn plain_descent_shrinks_each_axis_by_one_minus_rate_times_curvature() {
    let path = &run("Descent", &[("start", "-3,2"), ("rate", "0.08"), ("steps", "30")])["path"];
    for step in 0..=30 {
        let shrunk = |curvature: f64| (1.0 - 0.08 * curvature).powi(step);
        assert!(
            apart(point(&path[step as usize]), [-3.0 * shrunk(0.2), 2.0 * shrunk(20.0)]) < 1e-12
        );
    }
}

#[test]
fn momentum_and_adam_take_their_first_steps_by_the_book() {
    let path = |rule| {
        run(
            "Descent",
            &[("surface", "bowl"), ("start", "2,-1"), ("rate", "0.1"), ("optimiser", rule)],
        )["path"]
            .clone()
    };
    // The slope is the place. The second step is 0.1 * (0.9 * 2 + 1.8).
    assert!(apart(point(&path("momentum")[2]), [1.44, -0.72]) < 1e-12);
    // Adam's first step is its rate along each axis, whatever the slope.
    assert!(apart(point(&path("adam")[1]), [1.9, -0.9]) < 1e-8);
}

#[test]
fn every_slope_matches_finite_differences() {
    for surface in ["bowl", "ravine", "tilted", "bumpy"] {
        let at = |start, step| {
            run(
                "Descent",
                &[("surface", surface), ("rate", "0.01"), ("start", start), ("step", step)],
            )
        };
        let rise =
            |high, low| (number(&at(high, "0")["loss"]) - number(&at(low, "0")["loss"])) / 2e-4;
        let slope = [rise("1.0001,0.5", "0.9999,0.5"), rise("1,0.5001", "1,0.4999")];
        let next = point(&at("1,0.5", "1")["path"][1]);
        assert!(apart(next, [1.0 - 0.01 * slope[0], 0.5 - 0.01 * slope[1]]) < 1e-8, "{surface}");
    }
}

#[test]
fn divergence_starts_at_the_limit_and_is_told_in_words() {
    for (surface, rule, under, over, limit) in [
        ("ravine", "plain", "0.0999", "0.1001", "2 / 20 = 0.1."),
        ("tilted", "plain", "0.0999", "3", "2 / 20 = 0.1."),
        ("bowl", "plain", "1.99", "2.01", "2 / 1 = 2."),
        ("ravine", "momentum", "0.189", "0.191", "3.8 / 20 = 0.19."),
    ] {
        let report = |rate| {
            try_run("Descent", &[("surface", surface), ("optimiser", rule), ("rate", rate)])
                .unwrap()
        };
        assert_eq!(report(under).to_json()["diverged"], false);
        let words =
            Vec::from_iter(report(over).to_text().split_whitespace().map(String::from)).join(" ");
        assert!(words.contains("the descent diverges") && words.contains(limit), "{words}");
    }
}

#[test]
fn each_claim_holds_in_the_numbers() {
    let report = run("Descent", &[]);
    let (losses, arrivals) = (numbers(&report["last_losses"]), numbers(&report["arrivals"]));
    assert!(losses[1] < losses[0] && losses[2] < 1.0 && losses[3] > 100.0, "{losses:?}");
    assert!(arrivals[1] < arrivals[0] && arrivals[2] < arrivals[0]);
    // The lowest dip is about 2.4 wide each way, which is a seventh of a map that is 8 by 5.
    assert!((5.0..25.0).contains(&number(&report["at_the_bottom"])));
}

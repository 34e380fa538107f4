//! The Boundary lesson, against a vote counted by sorting every point.

use crate::drawn::{apart, dots, figure, number, point};
use crate::{numbers, run, try_run};
use report::{Block, Point, Shape};
use samples::{Cache, Settings};
use std::sync::Arc;

/// The share of class B among the `k` points nearest to `at`.
fn share_of_b(points: &[(Point, usize)], at: Point, k: usize) -> f64 {
    let mut points = points.to_vec();
    points.sort_by(|a, b| apart(a.0, at).total_cmp(&apart(b.0, at)));
    points[..k].iter().filter(|point| point.1 == 1).count() as f64 / k as f64
}

#[test]
fn the_map_the_vote_and_the_training_error_match_a_plain_count() {
    let report = try_run("Boundary", &[("k", "7"), ("query", "-0.6,0.1")]).unwrap();
    let (map, json) = (figure(&report, "map"), report.to_json());
    let points = dots(map);
    let Shape::Map(grid, shares) = &map.layers[0].shape else { panic!("the map comes first") };
    for (node, shares) in grid.points().into_iter().zip(shares.chunks(2)) {
        assert!((shares[1] - share_of_b(&points, node, 7)).abs() < 1e-12, "{node:?}");
    }
    assert_eq!(json["query"]["shares"][1], share_of_b(&points, [-0.6, 0.1], 7));
    assert_eq!(json["query"]["neighbours"].as_array().unwrap().len(), 7);
    let wrong =
        |&&(at, class): &&(Point, usize)| usize::from(share_of_b(&points, at, 7) > 0.5) != class;
    assert_eq!(json["train_error"], points.iter().filter(wrong).count() as f64 / 120.0);
}

#[test]
fn the_marked_point_of_each_curve_is_the_error_of_the_map() {
    for pairs in [[("k", "4"), ("metric", "manhattan")], [("k", "30"), ("weights", "distance")]] {
        let (report, k) = (run("Boundary", &pairs), pairs[0].1.parse::<usize>().unwrap());
        assert_eq!(report["test_curve"][k - 1], report["test_error"]);
        assert_eq!(report["train_curve"][k - 1], report["train_error"]);
    }
}

#[test]
fn each_claim_holds_in_the_numbers() {
    let report = run("Boundary", &[]);
    let test = numbers(&report["test_curve"]);
    assert_eq!(report["train_curve"][0], 0.0);
    assert!(test[8] < test[0] - 0.05 && test[8] < test[50] - 0.05 && test[50] < test[99]);
    // The fixed experiment draws the default sample, by another way through the code.
    assert_eq!(numbers(&report["islands"]["errors"]), [test[0], test[8], test[50]]);
    let regions = numbers(&report["islands"]["regions"]);
    assert!(regions[0] > 4.0 && regions[1] == 2.0, "{regions:?}");
    assert!(numbers(&report["best_k_by_noise"]).is_sorted());
    for errors in report["wall"].as_array().unwrap().iter().map(numbers) {
        assert!(errors[0] > 0.25 && errors[1] < 0.05, "{errors:?}");
    }
    let [bias, variance] = ["bias", "variance"].map(|part| numbers(&report["redraw"][part]));
    assert!(variance[0] > 2.0 * variance[1] && bias.is_sorted());
    // A 1-NN map copies a wrong label about as often as there is one.
    assert!((variance[0] - 0.1).abs() < 0.04);
}

#[test]
fn edits_add_move_relabel_and_remove_training_points() {
    let before = dots(figure(&try_run("Boundary", &[]).unwrap(), "map"));
    let edits = ("edits", "add:-1,0.9,0;label:120,1;move:1,0.3,0.4;remove:0");
    let report = try_run("Boundary", &[edits, ("k", "1"), ("query", "-1,0.95")]).unwrap();
    let expected = [&[([0.3, 0.4], before[1].1)], &before[2..], &[([-1.0, 0.9], 1)]].concat();
    assert_eq!(dots(figure(&report, "map")), expected);
    assert_eq!(report.to_json()["query"]["label"], "B");

    let all = "remove:0;".repeat(10);
    let error = try_run("Boundary", &[("size", "10"), ("edits", &all)]).unwrap_err();
    assert!(error.to_string().contains("--edits removes every training point"));
}

#[test]
fn a_k_past_the_size_takes_every_point_and_says_so() {
    let report = try_run("Boundary", &[("size", "10"), ("k", "50"), ("noise", "0")]).unwrap();
    assert!(
        report
            .blocks
            .iter()
            .any(|block| matches!(block, Block::Note(note) if note.starts_with("k is 10")))
    );
    assert_eq!(numbers(&report.to_json()["query"]["shares"]), [0.5, 0.5]);
    assert!(report.to_text().contains("level"));
}

#[test]
fn a_straight_wall_suits_blobs_and_fails_on_xor() {
    let error = |data| {
        number(
            &run("Boundary", &[("model", "logistic"), ("data", data), ("noise", "0")])["test_error"],
        )
    };
    assert!(error("blobs") < 0.05 && error("xor") > 0.35);
}

#[test]
fn a_slider_leaves_the_frame_and_the_fixed_experiments_alone() {
    let (lesson, cache) = (samples::find("Boundary").unwrap(), Cache::default());
    let run =
        |pair| lesson.run(&Settings::parse(lesson, [pair]).unwrap(), None, &cache).unwrap().report;
    let first = run(("k", "3"));
    for pair in [("k", "4"), ("overlap", "0.9"), ("query", "50,50"), ("edits", "add:9,9,0")] {
        let next = run(pair);
        assert_eq!(figure(&first, "map").x, figure(&next, "map").x);
        assert!(first.figures().zip(next.figures()).skip(2).all(|(a, b)| Arc::ptr_eq(a, b)));
    }
    assert_eq!(point(&first.to_json()["query"]["at"]), [0.0, 0.0]);
}

//! The KMeans lesson, against Lloyd's two rules applied to the points that it draws.

use crate::drawn::{apart, dots, figure, layer, number, places};
use crate::{numbers, run, try_run};
use report::Point;

#[test]
fn half_steps_assign_and_move_in_turn_and_the_inertia_is_their_sum() {
    for step in 1..=4 {
        let report = try_run("KMeans", &[("step", &step.to_string())]).unwrap();
        let picture = figure(&report, "clusters");
        let (points, centres) = (dots(picture), places(layer(picture, "centre")));
        if step % 2 == 1 {
            for &(at, own) in &points {
                assert!(centres.iter().all(|&other| apart(at, centres[own]) <= apart(at, other)));
            }
        } else {
            for (cluster, &centre) in centres.iter().enumerate() {
                let own = Vec::from_iter(points.iter().filter(|point| point.1 == cluster));
                let mean: Point = [0, 1].map(|axis| {
                    own.iter().map(|point| point.0[axis]).sum::<f64>() / own.len() as f64
                });
                assert!(apart(mean, centre) < 1e-12);
            }
        }
        let inertia: f64 = points.iter().map(|&(at, own)| apart(at, centres[own]).powi(2)).sum();
        assert!((inertia - number(&report.to_json()["inertias"][step - 1])).abs() < 1e-9);
    }
}

#[test]
fn inertia_never_rises_even_from_a_start_that_leaves_a_cluster_empty() {
    for centres in ["", "0,0;0,0;50,50", "-1,-1;-1,-0.9;-0.9,-1"] {
        let inertias = numbers(&run("KMeans", &[("centres", centres)])["inertias"]);
        assert!(
            inertias.len() > 2 && inertias.is_sorted_by(|a, b| b <= &(a + 1e-12)),
            "{inertias:?}"
        );
    }
}

#[test]
fn centres_placed_by_hand_are_the_start_and_set_k() {
    let report = run("KMeans", &[("centres", "0.5,0;-0.5,0.25"), ("step", "0"), ("k", "5")]);
    assert_eq!(report["centres"], serde_json::json!([[0.5, 0.0], [-0.5, 0.25]]));
}

#[test]
fn better_starts_and_more_of_them_end_badly_less_often() {
    let starts = &run("KMeans", &[])["starts"];
    let bad = numbers(&starts["bad"]);
    assert!(bad[0] > bad[1] && bad[1] > bad[2], "{bad:?}");
    assert!(number(&starts["worst"]) > 1.3 * number(&starts["lowest"]));
    // The best end finds the clouds, so it leaves about their own scatter: 0.095 on each axis.
    assert!((number(&starts["lowest"]) / (180.0 * 2.0 * 0.095 * 0.095) - 1.0).abs() < 0.25);

    let restarted = numbers(&run("KMeans", &[("restarts", "20")])["inertias"]);
    assert!(restarted[restarted.len() - 1] < 1.01 * number(&starts["lowest"]));
}

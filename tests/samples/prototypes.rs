//! The Prototypes lesson, against LVQ's rule applied by hand.

use crate::drawn::{apart, dots, figure, layer, number, places, point};
use crate::{column, run, try_run};
use samples::{Cache, Settings};

#[test]
fn a_point_attracts_the_nearest_prototype_of_its_class_and_repels_another() {
    let (lesson, cache, mut seen) =
        (samples::find("Prototypes").unwrap(), Cache::default(), [false; 2]);
    let at = |step: usize| {
        let settings = Settings::parse(lesson, [("prototypes", "1"), ("step", &step.to_string())]);
        lesson.run(&settings.unwrap(), None, &cache).unwrap().report
    };
    for step in 1..=20 {
        let (before, after) = (at(step - 1), at(step).to_json());
        let (picture, shown) = (figure(&before, "lvq"), point(&after["shown"]));
        let prototypes = places(layer(picture, "prototype"));
        let nearest = usize::from(apart(shown, prototypes[1]) < apart(shown, prototypes[0]));
        let right = dots(picture).contains(&(shown, nearest));
        // The rate falls from 0.1 to nothing over ten passes of 300 points.
        let pull = 0.1 * (1.0 - (step - 1) as f64 / 3000.0) * if right { 1.0 } else { -1.0 };
        let from = prototypes[nearest];
        let to = [0, 1].map(|axis| from[axis] + pull * (shown[axis] - from[axis]));
        assert!(apart(to, point(&after["prototypes"][nearest])) < 1e-12, "step {step}");
        seen[usize::from(right)] = true;
    }
    assert_eq!(seen, [true, true]);
}

#[test]
fn one_prototype_for_each_class_starts_at_the_mean() {
    let report = try_run("Prototypes", &[("prototypes", "1"), ("step", "0")]).unwrap();
    let (points, json) = (dots(figure(&report, "lvq")), report.to_json());
    for class in 0..2 {
        let own = || points.iter().filter(|point| point.1 == class);
        let mean =
            [0, 1].map(|axis| own().map(|point| point.0[axis]).sum::<f64>() / own().count() as f64);
        assert!(apart(mean, point(&json["prototypes"][class])) < 1e-12);
    }
    assert_eq!(json["test_error"], json["centroid_error"]);
}

#[test]
fn six_points_do_nearly_as_well_as_300_and_stepping_ends_where_fitting_does() {
    let report = run("Prototypes", &[]);
    let [kept, k_means, lvq] =
        ["kept", "k_means", "lvq"].map(|name| column(&report["entries"], name));
    assert_eq!((kept[2], kept[3], lvq[3]), (6.0, 10.0, number(&report["test_error"])));
    assert!(k_means[2] < number(&report["centroid_error"]) - 0.1);
    assert!(k_means[2] < number(&report["knn_error"]) + 0.03);
    assert!(k_means[5] > k_means[2] && lvq[3] < k_means[3]);
}

#[test]
fn prototypes_that_fly_off_are_explained() {
    let warns = |pairs| try_run("Prototypes", pairs).unwrap().to_text().contains("off the map");
    assert!(warns(&[("prototypes", "1"), ("classes", "8"), ("rate", "1"), ("data", "xor")]));
    assert!(!warns(&[]));
}

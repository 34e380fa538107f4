//! Centroids, prototypes and LVQ's rule.

use crate::{assert_close, line};
use prelude::*;

#[test]
fn a_class_with_few_distinct_rows_keeps_those() {
    let labels = Labels::new("AAABBBB".chars());
    let model = Prototypes { per_class: 2, ..Prototypes::default() }
        .fit(&line(&[5.0, 5.0, 5.0, 0.0, 2.0, 10.0, 12.0]), &labels)
        .unwrap();
    let mut kept: Vec<f64> = model.points().iter().map(|point| point[0]).collect();
    kept.sort_by(f64::total_cmp);
    assert_eq!(kept, [1.0, 5.0, 11.0]);
}

#[test]
fn lvq_attracts_when_right_and_repels_when_wrong() {
    let (points, labels) =
        DataSet { size: 40, overlap: 1.0, ..DataSet::default() }.draw(1).unwrap();
    let mut training = Lvq { per_class: 2, rate: 0.5, epochs: 1, ..Lvq::default() }
        .train(&points, &labels)
        .unwrap();
    let mut repelled = 0;
    for turn in 0..40 {
        let before = training.prototypes().to_vec();
        let LvqStep { row, prototype, attracted, .. } = training.next().unwrap();
        let gap = |prototype: &Vec<f64>| Metric::Euclidean.distance(prototype, &points.row(row));
        assert!(before.iter().all(|other| gap(other) >= gap(&before[prototype])));
        assert_eq!(attracted, training.classes().ids()[prototype] == labels.ids()[row]);
        let rate = 0.5 * (1.0 - f64::from(turn) / 40.0);
        let factor = if attracted { 1.0 - rate } else { 1.0 + rate };
        assert_close(
            &[gap(&training.prototypes()[prototype])],
            &[factor * gap(&before[prototype])],
            1e-12,
        );
        repelled += usize::from(!attracted);
    }
    assert!(repelled > 0 && training.next().is_none());
}

//! Dealing rows into folds.

use crate::{assert_refused, gaussian, line};
use prelude::*;

fn tests(points: &Points, targets: &Targets, seed: u64) -> Vec<Vec<usize>> {
    let folds = Folds::stratified(points, targets, 5, Repeats::Together, seed).unwrap();
    folds.iter().map(|fold| fold.test).collect()
}

#[test]
fn each_row_is_held_out_once_and_each_class_is_spread_evenly() {
    let labels = Labels::new((0..103).map(|row| if row < 12 { "rare" } else { "usual" }));
    let (points, targets) = (gaussian(103, 2, 1), labels.clone().into());
    let folds = tests(&points, &targets, 1);
    let mut all = folds.concat();
    all.sort_unstable();
    assert!(all.into_iter().eq(0..103));
    assert!(folds.iter().all(|rows| matches!(labels.select(rows).counts()[..], [2 | 3, 18 | 19])));
    assert_eq!(tests(&points, &targets, 1), folds);
    assert_ne!(tests(&points, &targets, 2), folds);
}

#[test]
fn the_order_of_rows_and_columns_does_not_change_the_deal() {
    let (points, targets) =
        (gaussian(40, 2, 1), Targets::Values((0..40).map(|row| f64::from(row % 7)).collect()));
    let backwards: Vec<usize> = (0..40).rev().collect();
    let turned: Vec<[f64; 2]> =
        points.select(&backwards).iter().map(|row| [row[1], row[0]]).collect();
    let dealt = tests(&Points::from_rows(&turned).unwrap(), &targets.select(&backwards), 1);
    let restored: Vec<Vec<usize>> =
        dealt.iter().map(|rows| rows.iter().rev().map(|row| 39 - row).collect()).collect();
    assert_eq!(restored, tests(&points, &targets, 1));
}

#[test]
fn copies_are_held_out_together_unless_most_rows_are_copies() {
    let (points, targets) = (line(&[1.0, 2.0, 1.0, 1.0]), Labels::new("AAAB".chars()).into());
    assert_eq!(
        Repeats::Together.groups(&points, &targets).unwrap(),
        [vec![0, 2], vec![3], vec![1]]
    );
    assert_eq!(Repeats::suited_to(&points, &targets), Ok(Repeats::Together));
    assert_eq!(Repeats::suited_to(&line(&[1.0; 3]), &vec![5.0; 3].into()), Ok(Repeats::Apart));
    assert_refused(
        Folds::stratified(&points, &targets, 4, Repeats::Together, 1),
        &["is 4", "2 to 3"],
    );
}

//! Column scales.

use crate::{assert_close, gaussian};
use prelude::*;

#[test]
fn standard_and_range_by_hand() {
    let values = [2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0];
    let standard = Scaling::Standard.fit_column(&values);
    assert_close(&[standard.centre, standard.spread], &[5.0, 2.0], 1e-15);
    assert_eq!(Scaling::Range.fit_column(&values), ColumnScale { centre: 2.0, spread: 7.0 });
}

#[test]
fn a_constant_column_becomes_zero_and_a_tiny_one_does_not() {
    assert_eq!(Scaling::Standard.fit_column(&[0.1; 3]), ColumnScale { centre: 0.1, spread: 1.0 });
    assert_close(&[Scaling::Standard.fit_column(&[1e-200, 3e-200]).apply(3e-200)], &[1.0], 1e-15);
    assert_eq!(Scaling::Standard.fit_column(&[1.7e15, 1.7e15 + 2.0]).spread, 1.0);
}

#[test]
fn the_order_of_the_rows_changes_no_bit() {
    let points = gaussian(999, 5, 1);
    let backwards = points.select(&(0..999).rev().collect::<Vec<_>>());
    assert_eq!(Scaling::Standard.fit(&points), Scaling::Standard.fit(&backwards));
}

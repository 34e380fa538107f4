//! Finding a value that has about so many values below it, without sorting them.

use crate::kernels::lanes::{Lanes, Vector};
use std::ops::RangeInclusive;

/// The values that the loops here take at a time. Lists are padded to it with NaN.
pub(crate) const STEP: usize = 32;

/// A limit, and how many of the first `len` values are at or below it.
///
/// That count lies in `wanted`, which starts at 1 or more, unless equal values carry it past the
/// end: then the limit is those values. The list must have room for [`STEP`] more, to be padded.
#[inline(always)]
pub(crate) fn cut<L: Lanes>(
    lanes: L,
    list: &mut [f64],
    len: usize,
    wanted: RangeInclusive<usize>,
) -> (f64, usize) {
    list[len..len + STEP].fill(f64::NAN);
    let padded = list[..len.next_multiple_of(STEP)].as_chunks::<STEP>().0;
    let mut least = lanes.doubles([f64::INFINITY; 8]);
    let mut most = lanes.doubles([f64::NEG_INFINITY; 8]);
    for step in padded {
        for &values in step.as_chunks::<8>().0 {
            (least, most) = (lanes.doubles(values).min(least), lanes.doubles(values).max(most));
        }
    }
    let (least, most) = (lanes.least(least), -lanes.least(lanes.doubles([0.0; 8]) - most));
    if *wanted.start() == 1 {
        return (least, count_up_to(lanes, padded, least));
    }
    // Guess as if the values were spread evenly between two ends, count, and move an end. A count
    // has no branch to mispredict, so a few of them cost far less than one selection.
    let (mut low, mut high) = ((least, 0.0), (most, len as i64 as f64));
    let aim = (wanted.start() + wanted.end()) as i64 as f64 / 2.0;
    for _ in 0..10 {
        let share = ((aim - low.1) / (high.1 - low.1)).clamp(0.1, 0.9);
        let guess = low.0 + (high.0 - low.0) * share;
        let count = count_up_to(lanes, padded, guess);
        if wanted.contains(&count) {
            return (guess, count);
        }
        let end = (guess, count as i64 as f64);
        (low, high) = if count < *wanted.start() { (end, high) } else { (low, end) };
    }
    let limit = if least == most { most } else { select(&list[..len], *wanted.start()) };
    (limit, count_up_to(lanes, padded, limit))
}

#[inline(always)]
fn count_up_to<L: Lanes>(lanes: L, padded: &[[f64; STEP]], limit: f64) -> usize {
    let (limit, mut count) = (lanes.doubles([limit; 8]), 0);
    for step in padded {
        for &values in step.as_chunks::<8>().0 {
            count += lanes.doubles(values).at_most(limit).count_ones() as usize;
        }
    }
    count
}

/// The `rank`-th smallest value, for lists too lumpy to guess at.
#[inline(never)]
fn select(values: &[f64], rank: usize) -> f64 {
    *values.to_vec().select_nth_unstable_by(rank - 1, f64::total_cmp).1
}

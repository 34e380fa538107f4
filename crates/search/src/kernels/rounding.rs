//! Turning rows of f64 into the integers that the tile kernels take.

use super::Pair;

/// Values are first rounded to this many parts of a step, which shows how far each then moves.
const PARTS: i32 = 256;

/// How far rounding moved a row, in steps, at most.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Blur {
    pub euclidean: f64,
    pub manhattan: f64,
    pub chebyshev: f64,
}

/// Writes `(row - centre) * scale`, held within `±side` and rounded to the nearest integers.
/// A last odd half of a pair is left as it was.
#[inline(always)]
pub(crate) fn round(
    row: &[f64],
    centre: &[f64],
    scale: f64,
    side: f64,
    codes: &mut [Pair],
) -> Blur {
    // Between 2^52 and 2^53 every f64 is an integer, so adding this rounds, and leaves the result
    // in the low bits. Unlike `round` and `as`, it is one vector instruction everywhere.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let (scale, side) = (scale * f64::from(PARTS), side * f64::from(PARTS));
    let (mut squares, mut sizes) = (0_u32, 0_u32);
    for ((code, value), centre) in codes.as_flattened_mut().iter_mut().zip(row).zip(centre) {
        let value = (value - centre) * scale;
        let value = if value < side { value } else { side };
        let value = if value > -side { value } else { -side };
        let parts = (value + ROUNDER).to_bits() as i32;
        let steps = (parts + PARTS / 2).div_euclid(PARTS);
        let moved = (parts - steps * PARTS).unsigned_abs();
        *code = steps as i16;
        (squares, sizes) = (squares.wrapping_add(moved * moved), sizes.wrapping_add(moved));
    }
    if row.len() >= 1 << 18 {
        // The sums may have wrapped, so take the worst case.
        let width = row.len() as f64;
        return Blur { euclidean: 0.51 * width.sqrt(), manhattan: 0.51 * width, chebyshev: 0.51 };
    }
    // One more part for each column covers the first rounding, and the f64 arithmetic before it.
    let (width, part) = (row.len() as f64, f64::from(PARTS).recip());
    Blur {
        euclidean: (f64::from(squares).sqrt() + width.sqrt()) * part,
        manhattan: (f64::from(sizes) + width) * part,
        chebyshev: 0.5 + part,
    }
}

/// The sum of the codes.
#[inline(always)]
pub(crate) fn total(codes: &[Pair]) -> i32 {
    codes.as_flattened().iter().map(|&code| i32::from(code)).sum()
}

/// The sum of the codes' squares.
#[inline(always)]
pub(crate) fn squares(codes: &[Pair]) -> i32 {
    codes.as_flattened().iter().map(|&code| i32::from(code) * i32::from(code)).sum()
}

//! Two functions of every lane of a vector, good to about the last digit of an f32.

use pulp::Simd;
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// e^x, for x at most 0.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Adding 1.5 * 2^23 rounds to a whole number, which lands in the lowest bits. The 127 is the
    // offset of an f32's exponent, so shifting those bits up makes 2^n.
    let round = simd.splat_f32s(12_582_912.0 + 127.0);
    // Below e^-60 nothing matters, and stopping there keeps products clear of slow subnormals.
    let x = simd.max_f32s(x, simd.splat_f32s(-60.0));
    let bits = simd.mul_add_e_f32s(x, simd.splat_f32s(LOG2_E), round);
    let power = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(bits), simd.splat_u32s(23));
    // e^x = 2^n e^r, where r = x - n ln 2 is small enough for Taylor's series.
    let r = simd.mul_add_e_f32s(simd.sub_f32s(bits, round), simd.splat_f32s(-LN_2), x);
    let series = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    simd.mul_f32s(polynomial(simd, series, r), simd.transmute_f32s_u32s(power))
}

/// x times the chance that a standard normal draw is below x.
#[inline(always)]
pub fn gelu<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // The normal tail beyond |x|, from formula 7.1.26 of Abramowitz and Stegun.
    let (size, one) = (simd.abs_f32s(x), simd.splat_f32s(1.0));
    let slope = simd.splat_f32s(0.327_591_1 * FRAC_1_SQRT_2);
    let t = simd.div_f32s(one, simd.mul_add_e_f32s(size, slope, one));
    let series = [1.061_405_4, -1.453_152, 1.421_413_8, -0.284_496_72, 0.254_829_6, 0.0];
    let bell = exp(simd, simd.mul_f32s(simd.mul_f32s(x, x), simd.splat_f32s(-0.5)));
    let both_tails = simd.mul_f32s(polynomial(simd, series, t), bell);
    let minus_half = simd.mul_f32s(size, simd.splat_f32s(-0.5));
    simd.mul_add_e_f32s(minus_half, both_tails, simd.max_f32s(x, simd.splat_f32s(0.0)))
}

/// Horner's rule, highest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, series: [f32; N], x: S::f32s) -> S::f32s {
    let mut sum = simd.splat_f32s(series[0]);
    for &term in &series[1..] {
        sum = simd.mul_add_e_f32s(sum, x, simd.splat_f32s(term));
    }
    sum
}

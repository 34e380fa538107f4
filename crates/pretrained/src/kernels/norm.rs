//! Layer normalisation: each row is standardised, then scaled and shifted by learned amounts.

use super::{run, with_values};
use crate::Result;
use candle_core::Tensor;
use pulp::{Simd, WithSimd};

/// Its width is that of a [`Dense`](super::Dense) layer, so a row is a whole number of vectors.
pub struct Norm {
    pub scale: Vec<f32>,
    pub shift: Vec<f32>,
    /// Added to the variance, so that a constant row is not divided by zero.
    pub epsilon: f32,
}

impl Norm {
    pub fn forward(&self, x: &Tensor) -> Result<Tensor> {
        let out = with_values(x, |x| run(Rows { norm: self, x }))?;
        Ok(Tensor::from_vec(out, x.shape(), x.device())?)
    }
}

struct Rows<'a> {
    norm: &'a Norm,
    x: &'a [f32],
}

impl WithSimd for Rows<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f32> {
        let Norm { scale, shift, epsilon } = self.norm;
        let width = scale.len() as f32;
        let (scale, shift) = (S::as_simd_f32s(scale).0, S::as_simd_f32s(shift).0);
        let mut out = self.x.to_vec();
        for row in S::as_mut_simd_f32s(&mut out).0.chunks_exact_mut(scale.len()) {
            let mut sum = simd.splat_f32s(0.0);
            for &x in &*row {
                sum = simd.add_f32s(sum, x);
            }
            let mean = simd.splat_f32s(simd.reduce_sum_f32s(sum) / width);
            let mut squares = simd.splat_f32s(0.0);
            for x in &mut *row {
                *x = simd.sub_f32s(*x, mean);
                squares = simd.mul_add_e_f32s(*x, *x, squares);
            }
            let deviation = (simd.reduce_sum_f32s(squares) / width + epsilon).sqrt();
            let shrink = simd.splat_f32s(deviation.recip());
            for ((x, &scale), &shift) in row.iter_mut().zip(scale).zip(shift) {
                *x = simd.mul_add_e_f32s(simd.mul_f32s(*x, shrink), scale, shift);
            }
        }
        out
    }
}

//! Self-attention, `softmax(Q K' / sqrt d) V`, over texts laid end to end with no padding.
//!
//! Each lane of a vector follows one query token, so the softmax never looks across lanes.

use super::{maths::exp, run, with_values};
use crate::Result;
use candle_core::Tensor;
use pulp::{Simd, WithSimd, bytemuck};

/// How many sums are kept going at once. A head's width is a multiple of this.
pub const HEAD_STEP: usize = 8;

/// `qkv` has a row for each token: its queries, keys and values. `lengths` splits the rows into
/// texts, and a token attends only to its own text.
pub fn attend(qkv: &Tensor, lengths: &[usize], heads: usize) -> Result<Tensor> {
    let (tokens, width) = (qkv.dim(0)?, qkv.dim(1)? / 3);
    let mut out = vec![0.0; tokens * width];
    with_values(qkv, |qkv| {
        let mut first = 0;
        for &length in lengths {
            let qkv = &qkv[3 * width * first..][..3 * width * length];
            let out = &mut out[width * first..][..width * length];
            run(Text { qkv, out, width, head: width / heads });
            first += length;
        }
    })?;
    Ok(Tensor::from_vec(out, (tokens, width), qkv.device())?)
}

struct Text<'a> {
    qkv: &'a [f32],
    out: &'a mut [f32],
    width: usize,
    /// The width of one head.
    head: usize,
}

impl WithSimd for Text<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self { qkv, out, width, head } = self;
        let (tokens, lanes, zero) = (out.len() / width, S::F32_LANES, simd.splat_f32s(0.0));
        let mut queries = vec![zero; head];
        let mut mixed = vec![zero; head];
        let mut shares = vec![zero; tokens.next_multiple_of(HEAD_STEP)];
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        let shrink = (head as f32).sqrt().recip();
        for start in (0..width).step_by(head) {
            let part =
                |token: usize, which: usize| &qkv[(3 * token + which) * width + start..][..head];
            // Copied together, a head's keys and values stay in the nearest cache.
            keys.clear();
            values.clear();
            for token in 0..tokens {
                keys.extend_from_slice(part(token, 1));
                values.extend_from_slice(part(token, 2));
            }
            keys.resize(shares.len() * head, 0.0);
            for first in (0..tokens).step_by(lanes) {
                let group = first..tokens.min(first + lanes);
                let columns = bytemuck::cast_slice_mut::<_, f32>(&mut queries);
                for (lane, token) in group.clone().enumerate() {
                    for (column, query) in columns.chunks_exact_mut(lanes).zip(part(token, 0)) {
                        column[lane] = query * shrink;
                    }
                }
                score(simd, &queries, &keys, &mut shares);
                softmax(simd, &mut shares[..tokens]);
                mix(simd, &shares[..tokens], &values, &mut mixed);
                let columns = bytemuck::cast_slice::<_, f32>(&mixed);
                for (lane, token) in group.enumerate() {
                    let out = &mut out[token * width + start..][..head];
                    for (out, column) in out.iter_mut().zip(columns.chunks_exact(lanes)) {
                        *out = column[lane];
                    }
                }
            }
        }
    }
}

/// The product of each key with the queries.
#[inline(always)]
fn score<S: Simd>(simd: S, queries: &[S::f32s], keys: &[f32], scores: &mut [S::f32s]) {
    let head = queries.len();
    for (scores, keys) in scores.as_chunks_mut().0.iter_mut().zip(keys.chunks(HEAD_STEP * head)) {
        let mut rows = [&keys[..head]; HEAD_STEP];
        for (index, row) in rows.iter_mut().enumerate() {
            *row = &keys[index * head..][..head];
        }
        let mut sums = [simd.splat_f32s(0.0); HEAD_STEP];
        for (column, &query) in queries.iter().enumerate() {
            for (sum, key) in sums.iter_mut().zip(rows) {
                *sum = simd.mul_add_e_f32s(simd.splat_f32s(key[column]), query, *sum);
            }
        }
        *scores = sums;
    }
}

#[inline(always)]
fn softmax<S: Simd>(simd: S, scores: &mut [S::f32s]) {
    let mut highest = scores[0];
    for &score in &*scores {
        highest = simd.max_f32s(highest, score);
    }
    let mut total = simd.splat_f32s(0.0);
    for score in &mut *scores {
        *score = exp(simd, simd.sub_f32s(*score, highest));
        total = simd.add_f32s(total, *score);
    }
    let shrink = simd.div_f32s(simd.splat_f32s(1.0), total);
    for score in scores {
        *score = simd.mul_f32s(*score, shrink);
    }
}

/// The values, averaged by their shares.
#[inline(always)]
fn mix<S: Simd>(simd: S, shares: &[S::f32s], values: &[f32], mixed: &mut [S::f32s]) {
    let head = mixed.len();
    for (step, mixed) in mixed.as_chunks_mut().0.iter_mut().enumerate() {
        let mut sums = [simd.splat_f32s(0.0); HEAD_STEP];
        for (&share, value) in shares.iter().zip(values.chunks_exact(head)) {
            for (sum, &value) in sums.iter_mut().zip(&value[step * HEAD_STEP..][..HEAD_STEP]) {
                *sum = simd.mul_add_e_f32s(simd.splat_f32s(value), share, *sum);
            }
        }
        *mixed = sums;
    }
}

//! The metrics on vectors. A *score* is the Manhattan or Chebyshev distance, or the square of the
//! Euclidean one.

use crate::kernels::lanes::Vector;

/// Compiles `body` for each way of joining a column's gaps to the scores, which are the plain
/// metric's ways, and runs the one for this metric.
macro_rules! for_metric {
    ($metric:expr, $join:ident => $body:expr) => {
        match $metric {
            Metric::Euclidean | Metric::Cosine => {
                let $join = $crate::joins::add_square;
                $body
            }
            Metric::Manhattan => {
                let $join = $crate::joins::add_size;
                $body
            }
            Metric::Chebyshev => {
                let $join = $crate::joins::keep_largest;
                $body
            }
        }
    };
}
pub(crate) use for_metric;

#[inline(always)]
pub(crate) fn add_square<V: Vector<T, N>, T, const N: usize>(total: V, gap: V) -> V {
    total + gap * gap
}

#[inline(always)]
pub(crate) fn add_size<V: Vector<T, N>, T, const N: usize>(total: V, gap: V) -> V {
    total + gap.abs()
}

#[inline(always)]
pub(crate) fn keep_largest<V: Vector<T, N>, T, const N: usize>(total: V, gap: V) -> V {
    total.max(gap.abs())
}

/// A score that is truly within `reach` is within this when worked out in f32, from values that are
/// exact in f32.
///
/// It is off by one rounding for each column and three more, and by less than 1e-37 if squares
/// underflow. It can overflow only if the limit does too, or is truly exceeded.
#[inline(always)]
pub(crate) fn limit_in_f32(reach: f64, width: usize) -> f32 {
    (reach * (1.0 + (width + 4) as u32 as f64 * 2e-7) + 1e-37) as f32
}

/// The widths that are worth a try in f32, and for which [`limit_in_f32`] holds.
pub(crate) const F32_WIDTHS: std::ops::Range<usize> = 5..1 << 20;

/// Adds the `values` to `singles`, if all are exact in f32.
pub(crate) fn narrow_exactly(values: &[f64], singles: &mut Vec<f32>) {
    if values.iter().all(|&value| f64::from(value as f32) == value) {
        singles.extend(values.iter().map(|&value| value as f32));
    }
}

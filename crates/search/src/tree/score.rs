//! Scores: distances in the form that is quickest to compare, eight at a time in f64.
//!
//! For cosine a score is the squared chord between unit rows, which is twice the distance.

use super::{FAN, Node, PASS, Shape, Side, Span, Tree};
use crate::joins::{for_metric, limit_in_f32};
use crate::kernels::lanes::{Lanes, Vector};
use crate::metric::ROUNDING;
use crate::{Metric, Values};

impl Tree {
    /// By how much a score is widened, in proportion and then outright, to be sure of passing
    /// every row that the plain metric puts as near or ties with it.
    ///
    /// Scores and plain distances are both within [`ROUNDING`] of the truth, twice that once
    /// squared, unless squares underflow, which they do only far below 1e-270. For cosine, unit
    /// rows are also off by up to `blur`, and (a + b)² ≤ a²(1 + r) + b²(1 + 1/r) for any r.
    pub(super) fn slack(&self) -> (f64, f64) {
        let blur = 1e-13 + 1e-15 * self.space.points.width() as f64;
        let is_cosine = self.space.metric == Metric::Cosine;
        (1.0 + 10.0 * ROUNDING, if is_cosine { 2.0 * blur * blur / ROUNDING } else { 1e-270 })
    }

    /// For each child, a score that none of its rows is below.
    #[inline(always)]
    pub(super) fn bounds<L: Lanes>(&self, lanes: L, node: &Node, place: &[f64]) -> L::Doubles {
        let zero = lanes.doubles([0.0; FAN]);
        let mut total = zero;
        if self.shape == Shape::Kd {
            // No gap to a box exceeds the gap to a row inside it, and rounding keeps that order.
            for_metric!(self.space.metric, join => {
                let sides = node.bounds.as_chunks().0;
                for (&value, &[Side(low), Side(high)]) in place.iter().zip(sides) {
                    let value = lanes.doubles([value; FAN]);
                    let gap = (lanes.doubles(low) - value).max(value - lanes.doubles(high));
                    total = join(total, gap.max(zero));
                }
            });
            return total;
        }
        for_metric!(self.space.metric, join => {
            for (&value, &Side(centre)) in place.iter().zip(&node.bounds) {
                total = join(total, lanes.doubles(centre) - lanes.doubles([value; FAN]));
            }
        });
        // The triangle inequality, with the distance to the centre shortened for rounding as the
        // radius was lengthened. A query inside a ball gets a negative score, the deeper the lower.
        let is_squared = matches!(self.space.metric, Metric::Euclidean | Metric::Cosine);
        if is_squared {
            total = lanes.doubles(total.array().map(f64::sqrt));
        }
        let radius = lanes.doubles(node.bounds[place.len()].0);
        let gap = total * lanes.doubles([1.0 - ROUNDING; FAN]) - radius;
        if is_squared { gap * gap.abs() } else { gap }
    }

    /// Whether f32 arithmetic, which is four times as quick, shows that no row of a leaf is within
    /// `reach`. The `place` must be exact in f32.
    #[inline(always)]
    pub(super) fn misses<L: Lanes>(&self, lanes: L, leaf: Span, place: &[f32], reach: f64) -> bool {
        let Values::F32(all) = &self.values else { return false };
        let limit = limit_in_f32(reach, place.len());
        let mut totals = [lanes.singles([0.0; 16]); PASS / 16];
        let mut start = leaf.start as usize * place.len();
        for_metric!(self.space.metric, join => {
            for &value in place {
                for (at, &values) in all[start..start + PASS].as_chunks().0.iter().enumerate() {
                    let gap = lanes.singles(values) - lanes.singles([value; 16]);
                    totals[at] = join(totals[at], gap);
                }
                start += leaf.len as usize;
            }
        });
        let limit = lanes.singles([limit; 16]);
        let bits = totals[0].at_most(limit) | totals[1].at_most(limit) << 16;
        leaf.len as usize <= PASS && bits.trailing_zeros() >= leaf.len
    }

    /// The scores of a [`PASS`] of a leaf's rows from `first`. Lanes past its end are junk.
    #[inline(always)]
    pub(super) fn scores<L: Lanes>(
        &self,
        lanes: L,
        leaf: Span,
        first: usize,
        place: &[f64],
    ) -> [L::Doubles; PASS / 8] {
        let mut totals = [lanes.doubles([0.0; 8]); PASS / 8];
        macro_rules! columns {
            ($all:ident, $values:ident => $wide:expr) => {
                let start = leaf.start as usize * place.len() + first;
                let starts = (start..).step_by(leaf.len as usize);
                if self.space.metric == Metric::Cosine {
                    let scales = pass(&self.scales, leaf.start as usize + first);
                    for (&value, start) in place.iter().zip(starts) {
                        for (at, $values) in pass($all, start).iter().enumerate() {
                            let scale = lanes.doubles(scales[at]);
                            let gap = $wide * scale * scale - lanes.doubles([value; 8]);
                            totals[at] = totals[at] + gap * gap;
                        }
                    }
                } else {
                    for_metric!(self.space.metric, join => {
                        for (&value, start) in place.iter().zip(starts) {
                            for (at, $values) in pass($all, start).iter().enumerate() {
                                totals[at] = join(totals[at], $wide - lanes.doubles([value; 8]));
                            }
                        }
                    })
                }
            };
        }
        match &self.values {
            Values::F64(all) => {
                columns!(all, values => lanes.doubles(*values));
            }
            Values::F32(all) => {
                columns!(all, values => lanes.widen(values));
            }
            Values::U8(all) => {
                columns!(all, values => lanes.doubles(values.map(f64::from)));
            }
        }
        totals
    }
}

#[inline(always)]
fn pass<T>(all: &[T], start: usize) -> &[[T; 8]] {
    all[start..start + PASS].as_chunks().0
}

/// The first lane that has the least score.
#[inline(always)]
pub(super) fn nearest<L: Lanes>(lanes: L, scores: L::Doubles) -> usize {
    scores.at_most(lanes.doubles([lanes.least(scores); FAN])).trailing_zeros() as usize % FAN
}

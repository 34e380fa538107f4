//! The four distances, by their plain formulas in f64.
//!
//! Each adds its terms in one fixed order, with no fused multiply-add, so it gives the same bits
//! on every processor and for every number type.

use serde::{Deserialize, Serialize};

/// How far apart two rows are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// The straight line: the root of the summed squared differences.
    #[default]
    Euclidean,
    /// The summed sizes of the differences.
    Manhattan,
    /// The largest difference.
    Chebyshev,
    /// One minus the cosine of the angle between the rows.
    Cosine,
}

/// The plain distance is within this share of the true one, for up to ten million columns. Bounds
/// are widened by it, which also covers the few roundings in working them out.
pub(crate) const ROUNDING: f64 = 1e-6;

/// A cosine distance below this is rounding alone, and counts as 0: the rows are parallel.
pub(crate) const PARALLEL: f64 = 1e-28;

impl Metric {
    /// Each choice, by the word that names it in a flag.
    pub const NAMES: &[(&str, Self)] = &[
        ("euclidean", Self::Euclidean),
        ("manhattan", Self::Manhattan),
        ("chebyshev", Self::Chebyshev),
        ("cosine", Self::Cosine),
    ];

    /// The distance between two rows. A row of zeros has no direction, so its cosine distance is
    /// NaN. Panics if the widths differ.
    pub fn distance(self, a: &[f64], b: &[f64]) -> f64 {
        assert_eq!(a.len(), b.len(), "the rows have different widths");
        self.between(a, b)
    }

    /// [`Self::distance`] to a row of any number type, inlined into the caller's vector level.
    #[inline(always)]
    pub(crate) fn between<T: Copy + Into<f64>>(self, a: &[f64], b: &[T]) -> f64 {
        match self {
            Self::Euclidean => {
                let squares = sum(a, b, |a, b| (a - b) * (a - b));
                if squares > 1e-280 { squares.sqrt() } else { tiny_euclidean(a, b) }
            }
            Self::Manhattan => sum(a, b, |a, b| (a - b).abs()),
            Self::Chebyshev => largest(a, b, |a, b| (a - b).abs()),
            Self::Cosine => cosine(a, b),
        }
    }
}

/// The square of 1e-200 is 0 in f64, so tiny differences are magnified by a power of two first.
#[inline(never)]
fn tiny_euclidean<T: Copy + Into<f64>>(a: &[f64], b: &[T]) -> f64 {
    const LENS: f64 = f64::from_bits((1023 + 600) << 52);
    sum(a, b, |a, b| ((a - b) * LENS) * ((a - b) * LENS)).sqrt() / LENS
}

#[inline(always)]
fn cosine<T: Copy + Into<f64>>(a: &[f64], b: &[T]) -> f64 {
    let (aa, bb) = (sum(a, a, |a, _| a * a), sum(a, b, |_, b| b * b));
    let in_range = |squares: f64| (1e-100..1e100).contains(&squares);
    if !(in_range(aa) && in_range(bb)) {
        return rescaled_cosine(a, &b.iter().map(|&value| value.into()).collect::<Vec<_>>());
    }
    // One division under the root, so that whole numbers at equal angles give equal bits.
    let ab = sum(a, b, |a, b| a * b);
    let distance = 1.0 - (ab * ab / (aa * bb)).sqrt().copysign(ab);
    if distance > 1e-3 {
        return distance.min(2.0);
    }
    // Near 0 that subtraction has lost its digits. Half the squared chord is the same amount.
    let (unit_a, unit_b) = (aa.sqrt().recip(), bb.sqrt().recip());
    let distance = sum(a, b, |a, b| (a * unit_a - b * unit_b) * (a * unit_a - b * unit_b)) / 2.0;
    if distance < PARALLEL { 0.0 } else { distance }
}

/// Rows whose squares are too large or too small are divided by their largest values first.
#[inline(never)]
fn rescaled_cosine(a: &[f64], b: &[f64]) -> f64 {
    let rescaled = |row: &[f64]| {
        let top = largest(row, row, |value, _| value.abs());
        let scalable = top > 0.0 && row.iter().all(|value| value.is_finite());
        scalable.then(|| row.iter().map(|value| value / top).collect::<Vec<_>>())
    };
    match (rescaled(a), rescaled(b)) {
        (Some(a), Some(b)) => cosine(&a, &b),
        _ => f64::NAN,
    }
}

/// The sum of `term` over the columns.
#[inline(always)]
pub(crate) fn sum<T: Copy + Into<f64>>(a: &[f64], b: &[T], term: impl Fn(f64, f64) -> f64) -> f64 {
    fold(a, b, term, |total, term| total + term)
}

/// The largest `term` over the columns, or 0.
#[inline(always)]
pub(crate) fn largest<T: Copy + Into<f64>>(
    a: &[f64],
    b: &[T],
    term: impl Fn(f64, f64) -> f64,
) -> f64 {
    fold(a, b, term, |top, term| if term > top { term } else { top })
}

/// Joins the terms from left to right. From 16 columns on it keeps eight running totals, which fit
/// vectors of any width, and then joins in the columns left over.
#[inline(always)]
fn fold<T: Copy + Into<f64>>(
    a: &[f64],
    b: &[T],
    term: impl Fn(f64, f64) -> f64,
    join: impl Fn(f64, f64) -> f64,
) -> f64 {
    let (mut total, mut rest) = (0.0, (a, b));
    if a.len() >= 16 {
        let ((a_eights, a_rest), (b_eights, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
        rest = (a_rest, b_rest);
        let mut lanes = [0.0; 8];
        for (a, b) in a_eights.iter().zip(b_eights) {
            for lane in 0..8 {
                lanes[lane] = join(lanes[lane], term(a[lane], b[lane].into()));
            }
        }
        // Hidden from the optimiser, which otherwise narrows the loop above to suit these joins.
        let [a, b, c, d, e, f, g, h] = std::hint::black_box(lanes);
        total = join(join(join(a, e), join(c, g)), join(join(b, f), join(d, h)));
    }
    for (&a, &b) in rest.0.iter().zip(rest.1) {
        total = join(total, term(a, b.into()));
    }
    total
}

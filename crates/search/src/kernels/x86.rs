//! The tile kernels for AVX2 and AVX-512. [`Panels`] says what they compute.
//!
//! A tile scores several queries against several vectors of rows with all its sums in registers,
//! so each load feeds many multiplies.

use super::panels::{PANEL, Pair, Panels, TILE_ROWS, positions};
use crate::Metric;
use std::arch::x86_64::*;

/// Six queries leave just enough registers for the rows, at both levels.
const TILE_QUERIES: usize = 6;

const DOT: u8 = 0;
const MANHATTAN: u8 = 1;
const CHEBYSHEV: u8 = 2;

/// A vector of 32-bit lanes, each holding either a [`Pair`] or a score.
///
/// # Safety
/// Every method needs the vector's instruction set; `load` and `store` need `LANES` valid lanes.
trait Vector: Copy {
    const LANES: usize;
    unsafe fn load(from: *const i32) -> Self;
    unsafe fn store(self, to: *mut i32);
    unsafe fn splat(lane: i32) -> Self;
    unsafe fn shift_right(self, bits: u32) -> Self;
    /// Adds to each lane the products of the two halves of `a` and `b`.
    unsafe fn add_products(self, a: Self, b: Self) -> Self;
    unsafe fn min_halves(self, other: Self) -> Self;
    unsafe fn max_halves(self, other: Self) -> Self;
    unsafe fn gap_halves(self, other: Self) -> Self;
}

macro_rules! vector {
    ($type:ty, $lanes:literal, $splat:ident, $shift:ident, $products:ident, $min:ident,
     $max:ident, $sub:ident, $abs:ident) => {
        // SAFETY, for each block: the trait's own conditions.
        impl Vector for $type {
            const LANES: usize = $lanes;
            #[inline(always)]
            unsafe fn load(from: *const i32) -> Self {
                unsafe { from.cast::<Self>().read_unaligned() }
            }
            #[inline(always)]
            unsafe fn store(self, to: *mut i32) {
                unsafe { to.cast::<Self>().write_unaligned(self) }
            }
            #[inline(always)]
            unsafe fn splat(lane: i32) -> Self {
                unsafe { $splat(lane) }
            }
            #[inline(always)]
            unsafe fn shift_right(self, bits: u32) -> Self {
                unsafe { $shift(self, $splat(bits as i32)) }
            }
            #[inline(always)]
            unsafe fn add_products(self, a: Self, b: Self) -> Self {
                unsafe { $products(self, a, b) }
            }
            #[inline(always)]
            unsafe fn min_halves(self, other: Self) -> Self {
                unsafe { $min(self, other) }
            }
            #[inline(always)]
            unsafe fn max_halves(self, other: Self) -> Self {
                unsafe { $max(self, other) }
            }
            #[inline(always)]
            unsafe fn gap_halves(self, other: Self) -> Self {
                unsafe { $abs($sub(self, other)) }
            }
        }
    };
}

vector! {
    __m256i, 8, _mm256_set1_epi32, _mm256_srlv_epi32, add_products_avx2, _mm256_min_epi16,
    _mm256_max_epi16, _mm256_sub_epi16, _mm256_abs_epi16
}
vector! {
    __m512i, 16, _mm512_set1_epi32, _mm512_srlv_epi32, add_products_avx512, _mm512_min_epi16,
    _mm512_max_epi16, _mm512_sub_epi16, _mm512_abs_epi16
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_products_avx2(sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
    _mm256_add_epi32(sum, _mm256_madd_epi16(a, b))
}

/// `_mm512_dpwssd_epi32`, which the compiler would split into two instructions.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn add_products_avx512(mut sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
    // SAFETY: VNNI is enabled here, and the instruction touches only these registers.
    unsafe {
        std::arch::asm!(
            "vpdpwssd {}, {}, {}", inout(zmm_reg) sum, in(zmm_reg) a, in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}

/// # Safety
/// The lengths must be those that [`Panels::score`] checks.
#[target_feature(enable = "avx2")]
pub(super) unsafe fn score_avx2(
    panels: &Panels,
    metric: Metric,
    queries: &[Pair],
    shifts: &[u32],
    scores: &mut [i32],
) {
    // SAFETY: AVX2 is enabled here, and the caller vouches for the lengths.
    unsafe { score::<__m256i, 2>(panels, metric, queries, shifts, scores) }
}

/// # Safety
/// The lengths must be those that [`Panels::score`] checks.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
pub(super) unsafe fn score_avx512(
    panels: &Panels,
    metric: Metric,
    queries: &[Pair],
    shifts: &[u32],
    scores: &mut [i32],
) {
    // SAFETY: AVX-512 is enabled here, and the caller vouches for the lengths.
    unsafe { score::<__m512i, 4>(panels, metric, queries, shifts, scores) }
}

/// Covers all rows and queries with tiles `WIDE` vectors wide.
#[inline(always)]
unsafe fn score<V: Vector, const WIDE: usize>(
    panels: &Panels,
    metric: Metric,
    queries: &[Pair],
    shifts: &[u32],
    scores: &mut [i32],
) {
    for row in (0..panels.padded()).step_by(WIDE * V::LANES) {
        let mut query = 0;
        macro_rules! tiles {
            ($tall:expr) => {
                for _ in 0..(shifts.len() - query) / $tall {
                    let queries = &queries[query * panels.pairs..];
                    let scores = &mut scores[query * panels.stride() + row..];
                    let shifts = &shifts[query..];
                    let tile = Tile { panels, row, queries, shifts, scores };
                    // SAFETY: that many queries are left, and the rows are padded to a multiple
                    // of `TILE_ROWS`, which the tile's width divides and the stride exceeds.
                    unsafe {
                        match metric {
                            Metric::Euclidean | Metric::Cosine => tile.run::<V, WIDE, $tall, DOT>(),
                            Metric::Manhattan => tile.run::<V, WIDE, $tall, MANHATTAN>(),
                            Metric::Chebyshev => tile.run::<V, WIDE, $tall, CHEBYSHEV>(),
                        }
                    }
                    query += $tall;
                }
            };
        }
        tiles!(TILE_QUERIES);
        tiles!(1);
    }
}

/// The slices start at the tile's first query, and `scores` also at its first row.
struct Tile<'a> {
    panels: &'a Panels,
    row: usize,
    queries: &'a [Pair],
    shifts: &'a [u32],
    scores: &'a mut [i32],
}

impl Tile<'_> {
    /// # Safety
    /// Needs the instructions of `V`, `TALL` whole queries with their scores, and
    /// `WIDE * V::LANES` rows from `row`, which is the first of a panel.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "the indexes also address memory")]
    unsafe fn run<V: Vector, const WIDE: usize, const TALL: usize, const KIND: u8>(self) {
        let Self { panels, row, queries, shifts, scores } = self;
        let pairs = panels.pairs;
        let lanes = panels.lines[row / PANEL * pairs..].as_ptr().cast::<i32>();
        // SAFETY: a line is `PANEL` lanes and a pair is one, so vector `v` of line `pair` lies
        // within the panels that hold the promised rows. Queries and scores are within their
        // slices by the same promise.
        unsafe {
            let mut sums = [[V::splat(0); WIDE]; TALL];
            if KIND != CHEBYSHEV {
                for q in 0..TALL {
                    for v in 0..WIDE {
                        let offsets = V::load(panels.offsets.as_ptr().add(row + v * V::LANES));
                        sums[q][v] = offsets.shift_right(shifts[q]);
                    }
                }
            }
            let minus_twos = V::splat(0xfffe_fffe_u32 as i32);
            for pair in 0..pairs {
                let mut rows = [V::splat(0); WIDE];
                for v in 0..WIDE {
                    let (panel, lane) = (v * V::LANES / PANEL, v * V::LANES % PANEL);
                    rows[v] = V::load(lanes.add((panel * pairs + pair) * PANEL + lane));
                }
                for q in 0..TALL {
                    let query = queries.as_ptr().add(q * pairs + pair).cast::<i32>();
                    let query = V::splat(query.read_unaligned());
                    for v in 0..WIDE {
                        let (sum, rows) = (sums[q][v], rows[v]);
                        sums[q][v] = match KIND {
                            DOT => sum.add_products(query, rows),
                            MANHATTAN => sum.add_products(query.min_halves(rows), minus_twos),
                            _ => sum.max_halves(query.gap_halves(rows)),
                        };
                    }
                }
            }
            for q in 0..TALL {
                for v in 0..WIDE {
                    let mut sum = sums[q][v];
                    if KIND == CHEBYSHEV {
                        // The larger half goes in the low one, and the product picks it out.
                        let larger = sum.max_halves(sum.shift_right(16));
                        sum = V::splat(0).add_products(larger, V::splat(1));
                    }
                    sum.store(scores.as_mut_ptr().add(q * panels.stride() + v * V::LANES));
                }
            }
        }
    }
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub(super) fn at_most_avx2(
    tiles: &[[i32; TILE_ROWS]],
    limit: i32,
    few: usize,
    found: &mut Vec<u32>,
) -> bool {
    positions(tiles, few, found, |tile| {
        !tile.as_chunks::<8>().0.iter().rfold(0, |mask, scores| {
            // SAFETY: AVX2 is enabled here, and `scores` fills a vector.
            let scores = unsafe { __m256i::load(scores.as_ptr()) };
            let above = _mm256_cmpgt_epi32(scores, _mm256_set1_epi32(limit));
            mask << 8 | _mm256_movemask_ps(_mm256_castsi256_ps(above)) as u64
        })
    })
}

#[target_feature(enable = "avx512f,avx512bw,bmi1,popcnt")]
pub(super) fn at_most_avx512(
    tiles: &[[i32; TILE_ROWS]],
    limit: i32,
    few: usize,
    found: &mut Vec<u32>,
) -> bool {
    positions(tiles, few, found, |tile| {
        tile.as_chunks::<16>().0.iter().rfold(0, |mask, scores| {
            // SAFETY: AVX-512 is enabled here, and `scores` fills a vector.
            let scores = unsafe { __m512i::load(scores.as_ptr()) };
            mask << 16 | u64::from(_mm512_cmple_epi32_mask(scores, _mm512_set1_epi32(limit)))
        })
    })
}

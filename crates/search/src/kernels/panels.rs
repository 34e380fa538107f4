//! Rows of 16-bit integers, laid out for the tile kernels, and the kernels in portable Rust.

use super::level::{Level, Set};
use crate::Metric;

/// The rows of one panel: one to each 32-bit lane of the widest vector.
pub(super) const PANEL: usize = 16;

/// Rows are padded to a multiple of this, the most that one tile covers.
pub(crate) const TILE_ROWS: usize = 64;

/// Two neighbouring columns of one row, which fill a 32-bit lane.
pub(crate) type Pair = [i16; 2];

/// The same pair of columns from each row of a panel.
#[derive(Debug, Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Line(pub [Pair; PANEL]);

/// Rows ready to be scored against queries. The score of a query `q` and a row `x` is:
///
/// - Euclidean and cosine: `(offset >> shift) + Σ q·x`
/// - Manhattan: `(offset >> shift) - 2 Σ min(q, x)`
/// - Chebyshev: `max |q - x|`
///
/// The arithmetic is exact, so every level gives the same scores, as long as the caller keeps
/// them within 32 bits, Chebyshev's differences within 16, and the offsets of shifted queries
/// from being negative.
#[derive(Debug, Clone)]
pub(crate) struct Panels {
    pub(super) pairs: usize,
    /// Panel after panel, each `pairs` lines long.
    pub(super) lines: Vec<Line>,
    pub(super) offsets: Vec<i32>,
}

impl Panels {
    /// Rows of zeros, each `pairs` pairs long.
    pub fn new(rows: usize, pairs: usize) -> Self {
        let padded = rows.next_multiple_of(TILE_ROWS);
        let lines = vec![Line::default(); padded / PANEL * pairs];
        Self { pairs, lines, offsets: vec![0; padded] }
    }

    /// Fills in one row.
    pub fn set(&mut self, row: usize, codes: &[Pair], offset: i32) {
        let panel = &mut self.lines[row / PANEL * self.pairs..][..self.pairs];
        for (line, &pair) in panel.iter_mut().zip(codes) {
            line.0[row % PANEL] = pair;
        }
        self.offsets[row] = offset;
    }

    /// The length of a row, in pairs.
    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// The number of scores that each query gets: one for each row, and some padding.
    pub fn padded(&self) -> usize {
        self.offsets.len()
    }

    /// How far apart the queries' scores start. A power of two would crowd one part of the cache.
    pub fn stride(&self) -> usize {
        self.padded() + PANEL
    }

    /// Scores each query, given as pairs and a shift below 32, against every row.
    pub fn score(
        &self,
        level: Level,
        metric: Metric,
        queries: &[Pair],
        shifts: &[u32],
        scores: &mut [i32],
    ) {
        assert_eq!(queries.len(), shifts.len() * self.pairs);
        assert_eq!(scores.len(), shifts.len() * self.stride());
        match level.0 {
            Set::Baseline => self.score_portably(metric, queries, shifts, scores),
            // SAFETY: a level holds only a set that was detected; the lengths are checked above.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { super::x86::score_avx2(self, metric, queries, shifts, scores) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe {
                super::x86::score_avx512(self, metric, queries, shifts, scores);
            },
        }
    }

    fn score_portably(&self, metric: Metric, queries: &[Pair], shifts: &[u32], scores: &mut [i32]) {
        for (panel, lines) in self.lines.chunks(self.pairs).enumerate() {
            for (at, (query, shift)) in queries.chunks(self.pairs).zip(shifts).enumerate() {
                let halves = match metric {
                    Metric::Euclidean | Metric::Cosine => {
                        fold(lines, query, |sum, q, x| sum + i32::from(q) * i32::from(x))
                    }
                    Metric::Manhattan => {
                        fold(lines, query, |sum, q, x| sum - 2 * i32::from(q.min(x)))
                    }
                    Metric::Chebyshev => {
                        fold(lines, query, |top, q, x| top.max(i32::from((q - x).abs())))
                    }
                };
                let scores = &mut scores[at * self.stride() + panel * PANEL..][..PANEL];
                let offsets = &self.offsets[panel * PANEL..];
                for ((score, [even, odd]), offset) in scores.iter_mut().zip(halves).zip(offsets) {
                    *score = match metric {
                        Metric::Chebyshev => even.max(odd),
                        _ => (offset >> shift) + even + odd,
                    };
                }
            }
        }
    }
}

/// Folds the even and the odd columns of each row of a panel, in a form that compilers vectorise.
#[inline(never)]
fn fold(lines: &[Line], query: &[Pair], step: impl Fn(i32, i16, i16) -> i32) -> [[i32; 2]; PANEL] {
    let mut totals = [[0; 2]; PANEL];
    for (line, &pair) in lines.iter().zip(query) {
        let spread = [pair; PANEL];
        let (query, rows) = (spread.as_flattened(), line.0.as_flattened());
        for (lane, total) in totals.as_flattened_mut().iter_mut().enumerate() {
            *total = step(*total, query[lane], rows[lane]);
        }
    }
    totals
}

/// Replaces `found` with the positions of the scores that are at most `limit`, in no set order.
/// Gives up, and returns `false`, if there are more than `few`.
pub(crate) fn at_most(
    level: Level,
    scores: &[i32],
    limit: i32,
    few: usize,
    found: &mut Vec<u32>,
) -> bool {
    found.clear();
    let tiles = scores.as_chunks::<TILE_ROWS>().0;
    match level.0 {
        Set::Baseline => positions(tiles, few, found, |tile| {
            if tile.iter().fold(false, |any, &score| any | (score <= limit)) {
                tile.iter().rfold(0, |mask, &score| mask << 1 | u64::from(score <= limit))
            } else {
                0
            }
        }),
        // SAFETY: a level holds only a set that was detected.
        #[cfg(target_arch = "x86_64")]
        Set::Avx2 => unsafe { super::x86::at_most_avx2(tiles, limit, few, found) },
        // SAFETY: likewise.
        #[cfg(target_arch = "x86_64")]
        Set::Avx512 => unsafe { super::x86::at_most_avx512(tiles, limit, few, found) },
    }
}

/// Lists the set bits of each tile's mask. Whether a tile has any is a coin toss, so this never
/// branches on it: it packs the masks that have some, takes a bit from each, and repeats.
#[inline(always)]
pub(super) fn positions(
    tiles: &[[i32; TILE_ROWS]],
    few: usize,
    found: &mut Vec<u32>,
    mask_of: impl Fn(&[i32; TILE_ROWS]) -> u64,
) -> bool {
    const RUN: usize = 64;
    let (mut masks, mut starts) = ([0; RUN], [0; RUN]);
    for (run, tiles) in tiles.chunks(RUN).enumerate() {
        let (mut live, mut end) = (0, found.len());
        for (at, tile) in (run * RUN..).zip(tiles) {
            let mask = mask_of(tile);
            (masks[live % RUN], starts[live % RUN]) = (mask, (at * TILE_ROWS) as u32);
            live += usize::from(mask != 0);
            end += mask.count_ones() as usize;
            if end > few {
                return false;
            }
        }
        while live > 0 {
            let all = std::mem::take(&mut live);
            found.extend((0..all).map(|at| starts[at % RUN] + masks[at % RUN].trailing_zeros()));
            for at in 0..all {
                let rest = masks[at % RUN] & (masks[at % RUN] - 1);
                (masks[live % RUN], starts[live % RUN]) = (rest, starts[at % RUN]);
                live += usize::from(rest != 0);
            }
        }
    }
    true
}

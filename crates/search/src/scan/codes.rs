//! Rows rounded to 16-bit integers, and what their scores prove about true distances.
//!
//! Rows and queries are taken relative to a centre and rounded to a grid. The kernels give the
//! distance between the *rounded* points exactly. Rounding tells how far it moved each point, and
//! by the triangle inequality the true distance is within the sum of the two moves.

use super::scores::{Gauge, Scores};
use crate::kernels::{Pair, Panels, prefetch, round, squares, total};
use crate::metric::{largest, sum};
use crate::searcher::distance;
use crate::{Level, Metric};

/// The greatest length of a row in steps, and the greatest size of any code.
pub(crate) const LENGTH: f64 = 32_000.0;

/// The greatest Euclidean length of a query in steps. Rounding a million columns adds 510 to a
/// length, and both 45,510² and a score of 32,510² / 2 + 45,510 × 32,510 still fit in 32 bits.
const QUERY_LENGTH: f64 = 45_000.0;

/// The finest grid, whose reciprocal is still far from overflowing.
pub(crate) const FINEST: f64 = 1e-300;

/// How many queries to score at a time, so that their scores stay in the cache.
pub(crate) const GROUP: usize = 24;

/// Some rows around a centre, rounded. For cosine, give unit rows and the Euclidean metric.
#[derive(Debug, Clone)]
pub(crate) struct Codes {
    level: Level,
    metric: Metric,
    centre: Vec<f64>,
    /// The spacing of the grid.
    step: f64,
    /// The most that rounding has moved a row, in steps.
    blur: f64,
    /// The greatest size of a query's codes.
    side: f64,
    rows: usize,
    panels: Panels,
    spare: Vec<Pair>,
}

/// The metric by which rows must fit the grid of [`Codes`] for `metric`.
pub(crate) fn extent(metric: Metric) -> Metric {
    if metric == Metric::Manhattan { Metric::Chebyshev } else { metric }
}

impl Codes {
    /// Room for `rows` rows, none further than `radius` from `centre` by [`extent`].
    pub fn new(level: Level, metric: Metric, centre: &[f64], radius: f64, rows: usize) -> Self {
        let (width, pairs) = (centre.len() as f64, centre.len().div_ceil(2));
        // A Manhattan score is at most 3 × width × side, and must fit in 32 bits. A Chebyshev
        // difference is at most length + side, and must fit in 16.
        let manhattan = LENGTH.min(f64::from(1 << 29) / width);
        let (length, side) = match metric {
            Metric::Euclidean | Metric::Cosine => (LENGTH, LENGTH),
            Metric::Manhattan => (manhattan, manhattan),
            Metric::Chebyshev => (LENGTH / 16.0, LENGTH * 15.0 / 16.0),
        };
        Self {
            level,
            metric,
            centre: centre.to_vec(),
            step: (radius / length).max(FINEST),
            blur: 0.0,
            side,
            rows: 0,
            panels: Panels::new(rows, pairs),
            spare: vec![[0; 2]; pairs],
        }
    }

    /// The codes of these rows, given one after another.
    pub fn of(level: Level, metric: Metric, centre: &[f64], rows: &[f64]) -> Self {
        let rows = rows.chunks(centre.len());
        let gaps = rows.clone().map(|row| distance(level, extent(metric), centre, row));
        let mut codes = Self::new(level, metric, centre, gaps.fold(0.0, f64::max), rows.len());
        rows.for_each(|row| codes.push(row));
        codes
    }

    /// Adds the next row.
    pub fn push(&mut self, row: &[f64]) {
        let Self { level, metric, ref centre, step, side, ref mut spare, .. } = *self;
        let (offset, blur) = level.run(
            #[inline(always)]
            || {
                let blur = round(row, centre, step.recip(), side, spare);
                match metric {
                    Metric::Euclidean | Metric::Cosine => (squares(spare) / 2, blur.euclidean),
                    Metric::Manhattan => (total(spare), blur.manhattan),
                    Metric::Chebyshev => (0, blur.chebyshev),
                }
            },
        );
        self.panels.set(self.rows, &self.spare, offset);
        self.blur = self.blur.max(blur);
        self.rows += 1;
    }

    /// Scores about a [`GROUP`] of queries against every row.
    pub fn score<'a, 'q>(
        &self,
        queries: impl IntoIterator<Item = &'q [f64]>,
        scratch: &'a mut Scratch,
    ) -> impl Iterator<Item = Scores<'a>> {
        scratch.clear();
        queries.into_iter().for_each(|query| self.round_query(query, scratch));
        self.score_rounded(scratch)
    }

    /// Like [`Self::score`], for some of the queries that [`Self::round_query`] put in `kept`, for
    /// these codes or any others with the same centre and radius.
    pub fn score_kept<'a>(
        &self,
        kept: &Scratch,
        queries: &[usize],
        scratch: &'a mut Scratch,
    ) -> impl Iterator<Item = Scores<'a>> {
        let pairs = self.spare.len();
        scratch.clear();
        // The kept gauges allow only for how far rounding moved the rows that were there then.
        let more = (self.blur - kept.blur).max(0.0) * self.step;
        for &query in queries {
            scratch.codes.extend_from_slice(&kept.codes[query * pairs..][..pairs]);
            scratch.shifts.push(kept.shifts[query]);
            let gauge = kept.gauges[query];
            scratch.gauges.push(Gauge { error: gauge.error + more, ..gauge });
        }
        self.score_rounded(scratch)
    }

    /// Hints that one of the queries in `kept` will be scored soon.
    pub fn prefetch_kept(&self, kept: &Scratch, query: usize) {
        let pairs = self.spare.len();
        kept.codes[query * pairs..][..pairs].chunks(128).for_each(prefetch);
        prefetch(&kept.gauges[query..=query]);
    }

    fn score_rounded<'a>(
        &self,
        scratch: &'a mut Scratch,
    ) -> impl Iterator<Item = Scores<'a>> + use<'a> {
        let (level, rows, stride) = (self.level, self.rows, self.panels.stride());
        let (Scratch { codes, shifts, gauges, scores, .. }, padded) =
            (scratch, self.panels.padded());
        // A vector that straddles two cache lines takes twice as long to store.
        scores.resize(scores.len().max(shifts.len() * stride + 16), 0);
        let start = scores.as_ptr().align_offset(64).min(16);
        let scores = &mut scores[start..][..shifts.len() * stride];
        self.panels.score(level, self.metric, codes, shifts, scores);
        scores.chunks_mut(stride).zip(gauges).map(move |(scores, &mut gauge)| {
            let scores = &mut scores[..padded];
            scores[rows..].fill(Scores::GONE);
            Scores { level, gauge, scores }
        })
    }

    /// Rounds one more query into `scratch`.
    pub fn round_query(&self, query: &[f64], scratch: &mut Scratch) {
        let Self { level, metric, ref centre, step, blur, side, .. } = *self;
        let start = scratch.codes.len();
        scratch.codes.resize(start + self.spare.len(), [0; 2]);
        let codes = &mut scratch.codes[start..];
        let error = blur * step;
        let plain = Gauge { squared: false, base: 0.0, slope: 1.0, unit: step, moved: 0.0, error };
        let outside = |value: f64, centre: f64| ((value - centre).abs() - side * step).max(0.0);
        let (shift, gauge) = level.run(
            #[inline(always)]
            || match metric {
                // A query too far out for this grid gets one that is 2^shift times coarser. In its
                // units, the squared distance between the rounded q and x is
                //     |q|² + 2 (|x|² / 2 / 2^shift - q·x) / 2^shift.
                // With q negated the score is that bracket, less under 1 for the bits shifted out,
                // which takes under √2 from the distance.
                Metric::Euclidean | Metric::Cosine => {
                    let length = Metric::Euclidean.between(query, centre) / step;
                    let mut excess = length / QUERY_LENGTH;
                    if length >= side {
                        excess = excess.max(Metric::Chebyshev.between(query, centre) / step / side);
                    }
                    if excess >= f64::from(1 << 30) {
                        return (0, Gauge { error: f64::INFINITY, ..plain });
                    }
                    let shift = u32::BITS - (excess as u32).leading_zeros();
                    let coarse = f64::from(1 << shift);
                    let unit = step * coarse;
                    let own = round(query, centre, -unit.recip(), side, codes).euclidean;
                    let (base, slope) = (f64::from(squares(codes)), 2.0 / coarse);
                    let error = error + (own + 1.5) * unit;
                    (shift, Gauge { squared: true, base, slope, unit, error, ..plain })
                }
                // Σ|q - x| = Σq + Σx - 2 Σ min(q, x). A far query moves to the nearest point of a
                // box that holds the rows, which shortens each distance by exactly the move.
                Metric::Manhattan => {
                    let error =
                        error + round(query, centre, step.recip(), side, codes).manhattan * step;
                    let moved = sum(query, centre, outside);
                    (0, Gauge { base: f64::from(total(codes)), moved, error, ..plain })
                }
                // Here the same move shortens a distance by anything up to the move.
                Metric::Chebyshev => {
                    let own = round(query, centre, step.recip(), side, codes).chebyshev * step;
                    let moved = largest(query, centre, outside) / 2.0;
                    (0, Gauge { moved, error: error + own + moved, ..plain })
                }
            },
        );
        scratch.blur = blur;
        scratch.shifts.push(shift);
        scratch.gauges.push(gauge);
    }
}

/// Working space for [`Codes::score`].
#[derive(Debug, Clone, Default)]
pub(crate) struct Scratch {
    codes: Vec<Pair>,
    shifts: Vec<u32>,
    gauges: Vec<Gauge>,
    scores: Vec<i32>,
    /// The blur of the rows that the queries were rounded for.
    blur: f64,
}

impl Scratch {
    /// Room for this many queries of this width.
    pub fn with_capacity(queries: usize, width: usize) -> Self {
        Self { codes: Vec::with_capacity(queries * width.div_ceil(2)), ..Self::default() }
    }

    fn clear(&mut self) {
        self.codes.clear();
        self.shifts.clear();
        self.gauges.clear();
    }
}

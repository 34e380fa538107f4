//! Finding the rows whose lead has run out, and measuring them against every centre.

use super::Move;
use crate::kernels::lanes::{Lanes, Vector, with_lanes};
use crate::metric::ROUNDING;
use crate::scan::codes::{Codes, GROUP, Scratch};
use crate::searcher::distance;
use crate::{Level, Metric, Points, with_values};

/// The narrow rows that are measured at once, one to a lane.
const TILE: usize = 64;

/// Whether f32 lanes, a row to each, beat the integer kernels, which take a while for each row.
pub(super) fn is_narrow(width: usize, k: usize) -> bool {
    k < 1 << 24 && (width < 8 || width <= 48 && width * k <= 3000)
}

/// An origin and a unit in which most rows are of a size that f32 holds well.
#[derive(Debug, Clone)]
pub(super) struct Frame {
    origin: Vec<f64>,
    /// Lengths are multiplied by this.
    pub scale: f64,
}

impl Frame {
    /// Takes medians over a few rows, so that outliers do not matter.
    pub fn around(points: &Points) -> Self {
        let sample: Vec<_> = (0..15).map(|at| points.row(at * points.rows() / 15)).collect();
        let median = |mut values: Vec<f64>| {
            values.sort_unstable_by(f64::total_cmp);
            values.get(values.len() / 2).copied().unwrap_or(1.0)
        };
        let column = |column: usize| median(sample.iter().map(|row| row[column]).collect());
        let origin: Vec<f64> = (0..points.width()).map(column).collect();
        let gaps = sample.iter().map(|row| Metric::Chebyshev.distance(&origin, row));
        let scale = median(gaps.filter(|&gap| gap > 0.0).collect()).max(1e-280).recip();
        Self { origin, scale }
    }
}

/// One step's centres, ready to be measured against.
pub(super) struct Rivals<'a> {
    points: &'a Points,
    level: Level,
    frame: &'a Frame,
    centres: &'a [f64],
    travelled: &'a [f64],
    group_travelled: &'a [f64],
    /// Those two in f32, rounded up by more than adding them can round down.
    spent: [Vec<f32>; 2],
    /// For narrow rows, the centres in the frame; for wide rows, their codes.
    singles: Vec<f32>,
    codes: Option<Codes>,
}

impl<'a> Rivals<'a> {
    pub fn new(
        points: &'a Points,
        level: Level,
        frame: &'a Frame,
        centres: &'a [f64],
        travelled: &'a [f64],
        group_travelled: &'a [f64],
    ) -> Self {
        let up = |totals: &[f64]| totals.iter().map(|total| (total * 1.000_001) as f32).collect();
        let (mut singles, mut codes) = (Vec::new(), None);
        if is_narrow(points.width(), travelled.len()) {
            let pairs = centres.iter().zip(frame.origin.iter().cycle());
            singles.extend(pairs.map(|(value, origin)| ((value - origin) * frame.scale) as f32));
        } else {
            codes = Some(Codes::of(level, Metric::Euclidean, &frame.origin, centres));
        }
        let spent = [up(travelled), up(group_travelled)];
        Self { points, level, frame, centres, travelled, group_travelled, spent, singles, codes }
    }

    /// Brings the rows from `start` up to date. Lists those that moved, unless this is the `first`.
    pub fn update(
        &self,
        start: usize,
        nearest: &mut [usize],
        leads: &mut [f32],
        first: bool,
    ) -> Vec<Move> {
        let doubtful = self.doubtful(nearest, leads);
        let rows: Vec<usize> = doubtful.iter().map(|at| start + at).collect();
        let mut winners = Vec::with_capacity(rows.len());
        match &self.codes {
            Some(codes) => self.wide(codes, start, &rows, leads, &mut winners),
            None => {
                with_lanes!(self.level, lanes => self.narrow(lanes, start, &rows, leads, &mut winners))
            }
        }
        let mut moves = Vec::new();
        for (&row, to) in rows.iter().zip(winners) {
            let from = std::mem::replace(&mut nearest[row - start], to);
            if !first && from != to {
                moves.push(Move { row, from, to });
            }
        }
        moves
    }

    /// Which of these rows have no lead left over some group.
    fn doubtful(&self, nearest: &[usize], leads: &[f32]) -> Vec<usize> {
        let [own, groups] = &self.spent;
        let (mut doubtful, mut count) = (vec![0; nearest.len()], 0);
        if let [group] = groups[..] {
            for (at, (&centre, &lead)) in nearest.iter().zip(leads).enumerate() {
                doubtful[count] = at;
                count += usize::from(lead <= own[centre] + group);
            }
        } else {
            self.level.run(
                #[inline(always)]
                || {
                    for (at, leads) in leads.chunks_exact(groups.len()).enumerate() {
                        let own = own[nearest[at]];
                        let spent =
                            leads.iter().zip(groups).map(|(&lead, group)| lead <= own + group);
                        doubtful[count] = at;
                        count += usize::from(spent.fold(false, |any, spent| any | spent));
                    }
                },
            );
        }
        doubtful.truncate(count);
        doubtful
    }

    /// Measures in f32, keeping each row's two least squared distances.
    ///
    /// Rounding to f32 moves a row x by at most 2⁻²⁴|x|, and a centre at distance d from it by at
    /// most 2⁻²⁴(|x| + d). The arithmetic adds under 2⁻²⁴ d for each column, and 1e-18 if squares
    /// underflow. A distance that overflows is at least 1e18, and a row that does has no lead.
    #[inline(always)]
    fn narrow<L: Lanes>(
        &self,
        lanes: L,
        start: usize,
        rows: &[usize],
        leads: &mut [f32],
        winners: &mut Vec<usize>,
    ) {
        let (width, Frame { origin, scale }) = (self.points.width(), self.frame);
        let blur = 1e-7 * (width + 8) as f32 + 2.0 * ROUNDING as f32;
        let mut columns = vec![[0.0_f32; TILE]; width];
        for rows in rows.chunks(TILE) {
            with_values!(self.points.values(), all => gather(all, rows, origin, *scale, &mut columns));
            let (mut won, mut lead) = ([0.0; TILE], [0.0; TILE]);
            let vectors = L::TOTALS / 4;
            for first in (0..rows.len().div_ceil(16)).step_by(vectors) {
                self.race(lanes, &columns, first, blur, &mut won, &mut lead);
            }
            for (at, &row) in rows.iter().enumerate() {
                let sure = lead[at] > 0.0;
                let all = 0..self.travelled.len();
                let winner = if sure { won[at] as usize } else { self.plain(row, all) };
                let travelled = self.travelled[winner] + self.group_travelled[0];
                leads[row - start] = if sure { down(f64::from(lead[at]) + travelled) } else { 0.0 };
                winners.push(winner);
            }
        }
    }

    /// The winners and leads of as many vectors of rows, from the `first`, as fit in registers.
    #[inline(always)]
    fn race<L: Lanes>(
        &self,
        lanes: L,
        columns: &[[f32; TILE]],
        first: usize,
        blur: f32,
        won: &mut [f32; TILE],
        lead: &mut [f32; TILE],
    ) {
        let (vectors, zero) = (L::TOTALS / 4, lanes.singles([0.0; 16]));
        let first = first.min(TILE / 16 - vectors);
        let far = [lanes.singles([1e36; 16]); 4];
        let (mut least, mut second, mut winners, mut number) = (far, far, [zero; 4], zero);
        for centre in self.singles.chunks_exact(columns.len()) {
            let mut squares = [zero; 4];
            for (&value, column) in centre.iter().zip(columns) {
                for at in 0..vectors {
                    let gap = lanes.singles(column.as_chunks().0[first + at])
                        - lanes.singles([value; 16]);
                    squares[at] = gap.mul_add(gap, squares[at]);
                }
            }
            for at in 0..vectors {
                winners[at] = lanes.if_less(squares[at], least[at], number, winners[at]);
                second[at] = squares[at].max(least[at]).min(second[at]);
                least[at] = squares[at].min(least[at]);
            }
            number = number + lanes.singles([1.0; 16]);
        }
        for at in 0..vectors {
            let mut size = zero;
            for column in columns {
                size = size + lanes.singles(column.as_chunks().0[first + at]).abs();
            }
            let (least, second, size) = (least[at].array(), second[at].array(), size.array());
            won.as_chunks_mut().0[first + at] = winners[at].array();
            for (lane, lead) in lead.as_chunks_mut::<16>().0[first + at].iter_mut().enumerate() {
                let (near, next) = (least[lane].sqrt(), second[lane].sqrt());
                *lead = next * (1.0 - blur) - near * (1.0 + blur) - size[lane] * 3e-7 - 2e-18;
            }
        }
    }

    /// Measures with the integer kernels, whose scores bound each distance from both sides.
    fn wide(
        &self,
        codes: &Codes,
        start: usize,
        rows: &[usize],
        leads: &mut [f32],
        winners: &mut Vec<usize>,
    ) {
        let (width, groups, scale) =
            (self.points.width(), self.group_travelled.len(), self.frame.scale);
        let (mut scratch, mut close) = (Scratch::default(), Vec::new());
        let mut values = vec![0.0; GROUP.min(rows.len()) * width];
        let mut lows = vec![0.0; self.travelled.len()];
        for rows in rows.chunks(GROUP) {
            self.level.run(
                #[inline(always)]
                || {
                    for (at, values) in values.chunks_mut(width).take(rows.len()).enumerate() {
                        self.points.prefetch(rows[(at + 2).min(rows.len() - 1)]);
                        self.points.copy_row(rows[at], values);
                    }
                },
            );
            let all = codes.score(values.chunks(width).take(rows.len()), &mut scratch);
            for (&row, scores) in rows.iter().zip(all) {
                let mut winner = scores.nearest();
                let high = scores.gauge.high(scores.scores[winner]) * (1.0 + 4.0 * ROUNDING);
                scores.at_most(scores.gauge.limit(high), &mut close);
                if close.len() > 1 {
                    // The plain winner is no farther than the first, so `high` bounds it too.
                    winner = self.plain(row, close.iter().map(|&centre| centre as usize));
                }
                scores.lows(&mut lows);
                lows[winner] = f64::INFINITY;
                let (own, leads) = (self.travelled[winner], &mut leads[(row - start) * groups..]);
                let (least, others) = lows.split_at_mut(groups);
                self.level.run(
                    #[inline(always)]
                    || {
                        for lows in others.chunks(groups) {
                            for (least, &low) in least.iter_mut().zip(lows) {
                                *least = if low < *least { low } else { *least };
                            }
                        }
                        for ((lead, low), group) in
                            leads.iter_mut().zip(least).zip(self.group_travelled)
                        {
                            let left = (*low * (1.0 - 2.0 * ROUNDING) - high) * scale;
                            *lead = if left > 0.0 { down(left + own + group) } else { 0.0 };
                        }
                    },
                );
                winners.push(winner);
            }
        }
    }

    /// The first of these centres that is nearest to a row by the plain metric.
    #[inline(never)]
    fn plain(&self, row: usize, centres: impl Iterator<Item = usize>) -> usize {
        let width = self.points.width();
        let apart = |&centre: &usize| {
            let centre = &self.centres[centre * width..][..width];
            with_values!(self.points.values(), all => {
                distance(self.level, Metric::Euclidean, centre, &all[row * width..][..width])
            })
            .to_bits()
        };
        centres.min_by_key(apart).unwrap_or(0)
    }
}

/// Copies rows into the frame, column by column.
#[inline(always)]
fn gather<T: Copy + Into<f64>>(
    all: &[T],
    rows: &[usize],
    origin: &[f64],
    scale: f64,
    columns: &mut [[f32; TILE]],
) {
    let width = origin.len();
    // Moving the values one by one is the slow part, so the arithmetic is left for whole vectors.
    let mut values = [all[0]; TILE];
    for (at, (column, origin)) in columns.iter_mut().zip(origin).enumerate() {
        let all = &all[at..];
        values.iter_mut().zip(rows).for_each(|(value, row)| *value = all[row * width]);
        for (single, &value) in column.iter_mut().zip(&values) {
            *single = ((value.into() - origin) * scale) as f32;
        }
    }
}

/// An f32 that is no greater, and finite.
#[inline(always)]
fn down(value: f64) -> f32 {
    (if value < 1e38 { value * 0.999_999_8 - 1e-37 } else { 0.9e38 }) as f32
}

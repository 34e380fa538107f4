//! Reading one query's integer scores: as bounds on distances, and for the lowest of them.

use crate::Level;
use crate::kernels::{TILE_ROWS, at_most};
use crate::metric::ROUNDING;

/// Turns one query's scores into distances. The true distance is within `error` of
/// `moved + unit × (base + slope × score)`, with the bracket's root if `squared`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gauge {
    pub(super) squared: bool,
    pub(super) base: f64,
    pub(super) slope: f64,
    pub(super) unit: f64,
    pub(super) moved: f64,
    /// Add to this whatever else the distances may be out by.
    pub error: f64,
}

impl Gauge {
    /// The distance between the rounded points.
    #[inline(always)]
    pub fn distance(&self, score: i32) -> f64 {
        let steps = (self.base + self.slope * f64::from(score)).max(0.0);
        self.moved + self.unit * if self.squared { steps.sqrt() } else { steps }
    }

    /// A row with this score is no nearer than this.
    #[inline(always)]
    pub fn low(&self, score: i32) -> f64 {
        (self.distance(score) * (1.0 - ROUNDING) - self.error).max(0.0)
    }

    /// A row with this score is no further than this.
    #[inline(always)]
    pub fn high(&self, score: i32) -> f64 {
        self.distance(score) * (1.0 + ROUNDING) + self.error
    }

    /// No row within `reach` scores more than this.
    #[inline]
    pub fn limit(&self, reach: f64) -> i32 {
        let steps = ((reach + self.error) * (1.0 + ROUNDING) - self.moved) / self.unit;
        let steps = if self.squared { steps * steps } else { steps };
        (((steps - self.base) / self.slope) as i32).min(Scores::GONE - 1)
    }
}

/// One query's score for each row: the lower, the nearer.
#[derive(Debug)]
pub(crate) struct Scores<'a> {
    pub(super) level: Level,
    pub gauge: Gauge,
    pub scores: &'a mut [i32],
}

impl Scores<'_> {
    /// The score of padding, and of a row that has been dealt with. It passes no limit.
    pub const GONE: i32 = i32::MAX;

    /// Replaces `found` with the rows that score at most `limit`, in no set order.
    pub fn at_most(&self, limit: i32, found: &mut Vec<u32>) {
        self.at_most_few(limit, usize::MAX, found);
    }

    /// Like [`Self::at_most`], but gives up and returns `false` if there are more than `few`.
    pub fn at_most_few(&self, limit: i32, few: usize, found: &mut Vec<u32>) -> bool {
        at_most(self.level, self.scores, limit, few, found)
    }

    /// Writes [`Gauge::low`] for each row.
    pub fn lows(&self, lows: &mut [f64]) {
        let (gauge, scores) = (self.gauge, &*self.scores);
        self.level.run(
            #[inline(always)]
            move || lows.iter_mut().zip(scores).for_each(|(low, &score)| *low = gauge.low(score)),
        );
    }

    /// The first row with the lowest score.
    pub fn nearest(&self) -> usize {
        let scores = &*self.scores;
        self.level.run(
            #[inline(always)]
            || {
                let key = |(row, &score)| i64::from(score) << 32 | row as i64;
                scores.iter().enumerate().map(key).fold(i64::MAX, i64::min) as u32 as usize
            },
        )
    }

    /// Given a limit that at least `count` rows pass, finds one that `count` or a few more do.
    pub fn tighter(&self, limit: i32, count: usize) -> i32 {
        let scores = &*self.scores;
        self.level.run(
            #[inline(always)]
            || {
                // Deal the scores into many piles and keep the lowest of each. Few of the lowest
                // of all share a pile, so a limit for those kept is nearly as tight.
                let tiles = scores.as_chunks().0;
                let (mut piles, sets) = ([[Scores::GONE; TILE_ROWS]; 6], count.div_ceil(20).max(1));
                if sets <= piles.len() && 2 * sets <= tiles.len() {
                    for (set, piles) in piles[..sets].iter_mut().enumerate() {
                        *piles = lowest(&tiles[set * tiles.len() / sets..][..tiles.len() / sets]);
                    }
                    let kept = piles[..sets].as_flattened();
                    if passing(kept, limit) >= count {
                        return bisect(kept, limit, count);
                    }
                }
                bisect(scores, limit, count)
            },
        )
    }
}

#[inline(always)]
fn lowest(tiles: &[[i32; TILE_ROWS]]) -> [i32; TILE_ROWS] {
    let mut lowest = [Scores::GONE; TILE_ROWS];
    for tile in tiles {
        for at in 0..TILE_ROWS {
            lowest[at] = lowest[at].min(tile[at]);
        }
    }
    lowest
}

/// Counting is so cheap on vectors that bisection beats any selection.
#[inline(always)]
fn bisect(scores: &[i32], limit: i32, count: usize) -> i32 {
    let (mut low, mut high) = (limit, i32::MIN);
    for &score in scores {
        low = low.min(score);
        high = high.max(if score <= limit { score } else { i32::MIN });
    }
    while low < high && count > 1 {
        let middle = low + (high.abs_diff(low) / 2) as i32;
        match passing(scores, middle) {
            found if found < count => low = middle + 1,
            found if found > count + count / 8 + 2 => high = middle,
            _ => return middle,
        }
    }
    low
}

#[inline(always)]
fn passing(scores: &[i32], limit: i32) -> usize {
    scores.iter().map(|&score| u32::from(score <= limit)).sum::<u32>() as usize
}

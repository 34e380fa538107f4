//! The sum of each centre's rows, kept up to date by adding and taking away the rows that move.
//!
//! Taking away what was once added does not undo its rounding, so each sum carries what rounding
//! lost in a second number, and is started afresh if even that could spoil a last digit.

use super::Move;
use crate::threads::Threads;
use crate::{Level, Points, with_values};

#[derive(Debug, Clone)]
pub(super) struct Sums(Vec<Sum>);

/// One centre's sum, column by column.
#[derive(Debug, Clone)]
struct Sum {
    rounded: Vec<f64>,
    lost: Vec<f64>,
    /// The summed sizes that `lost` has had. Times the precision of f64, it bounds the error.
    doubt: Vec<f64>,
    /// Whether it must be added up again from all its rows.
    stale: bool,
}

impl Sums {
    pub fn new(centres: usize, width: usize) -> Self {
        let zeros = || vec![0.0; width];
        Self(vec![Sum { rounded: zeros(), lost: zeros(), doubt: zeros(), stale: true }; centres])
    }

    pub fn apply(&mut self, points: &Points, level: Level, moves: &[Vec<Move>]) {
        let count = moves.iter().map(Vec::len).sum::<usize>();
        self.share(points.width(), 2 * count, &|first, sums| {
            let mut terms = Vec::new();
            for moves in moves {
                terms.clear();
                for &Move { row, from, to } in moves {
                    terms.extend([(row, from, -1.0), (row, to, 1.0)]);
                }
                add(points, level, &terms, first, sums);
            }
        });
        for sum in &mut self.0 {
            let columns = sum.rounded.iter().zip(&sum.lost).zip(&sum.doubt);
            let spoilt =
                columns.map(|((rounded, lost), &doubt)| doubt > (rounded + lost).abs() / 16.0);
            sum.stale = spoilt.fold(sum.stale, |stale, spoilt| stale | spoilt);
        }
    }

    /// Adds up the stale sums again.
    pub fn refresh(&mut self, points: &Points, level: Level, nearest: &[usize]) {
        let stale = self.0.iter().filter(|sum| sum.stale).count();
        if stale == 0 {
            return;
        }
        self.share(points.width(), nearest.len() * stale / self.0.len(), &|first, sums| {
            for sum in sums.iter_mut().filter(|sum| sum.stale) {
                sum.rounded.fill(0.0);
                sum.lost.fill(0.0);
            }
            let mut terms = Vec::new();
            for (piece, nearest) in nearest.chunks(4096).enumerate() {
                let is_stale = |centre: usize| {
                    sums.get(centre.wrapping_sub(first)).is_some_and(|sum| sum.stale)
                };
                let rows = (piece * 4096..).zip(nearest).filter(|&(_, &centre)| is_stale(centre));
                terms.clear();
                terms.extend(rows.map(|(row, &centre)| (row, centre, 1.0)));
                add(points, level, &terms, first, sums);
            }
            for sum in sums.iter_mut().filter(|sum| sum.stale) {
                sum.doubt.fill(0.0);
                sum.stale = false;
            }
        });
    }

    pub fn mean(&self, centre: usize, size: usize, mean: &mut [f64]) {
        let Sum { rounded, lost, .. } = &self.0[centre];
        for ((mean, rounded), lost) in mean.iter_mut().zip(rounded).zip(lost) {
            *mean = ((rounded + lost) / size as f64).clamp(-Points::LARGEST, Points::LARGEST);
        }
    }

    /// Shares the centres among the threads, so that each sum takes its rows in one order.
    fn share(&mut self, width: usize, terms: usize, work: &(dyn Fn(usize, &mut [Sum]) + Sync)) {
        // For narrow rows, picking out a thread's own would cost more than adding them all.
        let threads = Threads::for_work(if width < 32 { 0 } else { terms * width / 2 });
        let pieces = if threads.count() == 1 { 1 } else { 4 * threads.count() };
        let size = self.0.len().div_ceil(pieces).max(1);
        threads.map(self.0.chunks_mut(size).enumerate(), |(piece, sums)| work(piece * size, sums));
    }
}

/// Adds each row, times its sign, to its centre's sum, if that is among these from number `first`.
fn add(
    points: &Points,
    level: Level,
    terms: &[(usize, usize, f64)],
    first: usize,
    sums: &mut [Sum],
) {
    let width = points.width();
    with_values!(points.values(), all => level.run(#[inline(always)] || {
        for &(row, centre, sign) in terms {
            if let Some(Sum { rounded, lost, doubt, .. }) = sums.get_mut(centre.wrapping_sub(first)) {
                two_sum(&all[row * width..][..width], sign, rounded, lost, doubt);
            }
        }
    }));
}

/// Knuth's two-sum finds exactly what an addition rounds off.
#[inline(always)]
fn two_sum<T: Copy + Into<f64>>(
    row: &[T],
    sign: f64,
    rounded: &mut [f64],
    lost: &mut [f64],
    doubt: &mut [f64],
) {
    for (((&value, rounded), lost), doubt) in row.iter().zip(rounded).zip(lost).zip(doubt) {
        let (old, term) = (*rounded, value.into() * sign);
        *rounded = old + term;
        let taken = *rounded - old;
        *lost += (old - (*rounded - taken)) + (term - taken);
        *doubt += lost.abs();
    }
}

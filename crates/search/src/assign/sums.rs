//! The sum of each centre's rows, kept up to date by adding and taking away the rows that move.
//!
//! Taking away what was once added does not undo its rounding, so each sum carries what rounding
//! lost in a second number, and is started afresh if even that could spoil a last digit.

use super::Move;
use crate::kernels::lanes::{Lanes, Vector, with_lanes};
use crate::kernels::prefetch;
use crate::threads::Threads;
use crate::{Level, Points, with_values};

/// The rows that are sorted by centre at a time: enough to share among threads, and few enough to
/// stay in the cache if narrow.
const RUN: usize = 32_768;

#[derive(Debug, Clone)]
pub(super) struct Sums(Vec<Sum>);

#[derive(Debug, Clone)]
struct Sum {
    /// Lanes past the last column hold junk.
    eights: Vec<Eight>,
    /// Whether it must be added up again from all its rows.
    stale: bool,
}

/// Eight columns of a sum.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
struct Eight {
    rounded: [f64; 8],
    lost: [f64; 8],
    /// The summed sizes that `lost` has had. Times the precision of f64, it bounds the error.
    doubt: [f64; 8],
}

/// Rows to add to one sum, each with its sign.
type Terms = Vec<(usize, f64)>;

impl Sums {
    pub fn new(centres: usize, width: usize) -> Self {
        Self(vec![Sum { eights: vec![Eight::default(); width.div_ceil(8)], stale: true }; centres])
    }

    pub fn apply(&mut self, points: &Points, level: Level, moves: &[Vec<Move>]) {
        let (mut terms, mut changed) =
            (vec![Terms::new(); self.0.len()], vec![false; self.0.len()]);
        let mut moves = moves.iter().flatten().peekable();
        while moves.peek().is_some() {
            terms.iter_mut().for_each(Vec::clear);
            for &Move { row, from, to } in moves.by_ref().take(self.run()) {
                terms[from].push((row, -1.0));
                terms[to].push((row, 1.0));
                (changed[from], changed[to]) = (true, true);
            }
            self.add(points, level, &terms);
        }
        for (sum, _) in self.0.iter_mut().zip(changed).filter(|&(_, changed)| changed) {
            let is_spoilt = |column: usize| {
                sum.eights[column / 8].doubt[column % 8] > sum.total(column).abs() / 16.0
            };
            sum.stale = sum.stale || (0..points.width()).any(is_spoilt);
        }
    }

    /// Adds up the stale sums again.
    pub fn refresh(&mut self, points: &Points, level: Level, nearest: &[usize]) {
        if !self.0.iter().any(|sum| sum.stale) {
            return;
        }
        self.0.iter_mut().filter(|sum| sum.stale).for_each(|sum| sum.eights.fill(Eight::default()));
        let (mut terms, run) = (vec![Terms::new(); self.0.len()], self.run());
        for (number, nearest) in nearest.chunks(run).enumerate() {
            terms.iter_mut().for_each(Vec::clear);
            for (row, &centre) in (number * run..).zip(nearest) {
                if self.0[centre].stale {
                    terms[centre].push((row, 1.0));
                }
            }
            self.add(points, level, &terms);
        }
        for sum in self.0.iter_mut().filter(|sum| sum.stale) {
            sum.eights.iter_mut().for_each(|eight| eight.doubt = [0.0; 8]);
            sum.stale = false;
        }
    }

    fn run(&self) -> usize {
        RUN.max(16 * self.0.len())
    }

    pub fn mean(&self, centre: usize, size: usize, mean: &mut [f64]) {
        for (column, mean) in mean.iter_mut().enumerate() {
            let unclamped = self.0[centre].total(column) / size as f64;
            *mean = unclamped.clamp(-Points::LARGEST, Points::LARGEST);
        }
    }

    /// One thread takes all of a sum's terms, in order, so the thread count changes nothing.
    fn add(&mut self, points: &Points, level: Level, terms: &[Terms]) {
        let (width, count) = (points.width(), terms.iter().map(Vec::len).sum::<usize>());
        let busy = self.0.iter_mut().zip(terms).filter(|(_, terms)| !terms.is_empty());
        Threads::for_work(count * (10 + width / 2)).map(busy, |(sum, terms)| {
            with_values!(points.values(), all => {
                with_lanes!(level, lanes => add(lanes, all, width, terms, &mut sum.eights));
            });
        });
    }
}

impl Sum {
    fn total(&self, column: usize) -> f64 {
        let Eight { rounded, lost, .. } = &self.eights[column / 8];
        rounded[column % 8] + lost[column % 8]
    }
}

/// Adds several rows in each pass over the sum, so that they are fetched side by side.
#[inline(always)]
fn add<L: Lanes, T: Copy + Into<f64>>(
    lanes: L,
    all: &[T],
    width: usize,
    terms: &[(usize, f64)],
    sum: &mut [Eight],
) {
    let mut ahead = terms.iter().skip(16);
    for terms in terms.chunks(8) {
        ahead.by_ref().take(8).for_each(|&(row, _)| prefetch(&all[row * width..][..width]));
        for (at, eight) in sum.iter_mut().enumerate() {
            let (mut rounded, mut lost) = (lanes.doubles(eight.rounded), lanes.doubles(eight.lost));
            let mut doubt = lanes.doubles(eight.doubt);
            for &(row, sign) in terms {
                let rest = &all[row * width + 8 * at..];
                let values = rest.first_chunk().copied().unwrap_or_else(|| padded(rest));
                let term = lanes.doubles(values.map(T::into)) * lanes.doubles([sign; 8]);
                // Knuth's two-sum finds exactly what an addition rounds off.
                let (old, new) = (rounded, rounded + term);
                let taken = new - old;
                (rounded, lost) = (new, lost + ((old - (new - taken)) + (term - taken)));
                doubt = doubt + lost.abs();
            }
            *eight = Eight { rounded: rounded.array(), lost: lost.array(), doubt: doubt.array() };
        }
    }
}

#[cold]
fn padded<T: Copy>(rest: &[T]) -> [T; 8] {
    std::array::from_fn(|at| rest[at % rest.len()])
}

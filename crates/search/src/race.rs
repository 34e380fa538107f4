//! The one nearest of a few narrow rivals, for many rows at once: in f32, a row to each lane.
//!
//! Nothing is done for a row by itself, so this beats the scan where there is little to scan.

use crate::kernels::lanes::{Lanes, Vector, with_lanes};
use crate::metric::ROUNDING;
use crate::{Level, Metric, Points, with_values};

/// The rows that are measured at once, one to a lane.
const TILE: usize = 64;

/// The rivals that are measured at once, so that no sum has to wait for its last term.
const PACK: usize = 3;

/// An origin and a unit in which most rows are of a size that f32 holds well.
#[derive(Debug, Clone)]
pub(crate) struct Frame {
    pub origin: Vec<f64>,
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

/// Some rivals in a frame, to be measured against by Euclidean distance.
///
/// A first heat works out |c|² - 2x·c, which takes half the steps of Σ(x - c)² but loses digits far
/// from the origin. The rows that it leaves in doubt run again by differences.
#[derive(Debug)]
pub(crate) struct Race {
    level: Level,
    frame: Frame,
    /// For each heat, pack after pack: what each rival's sum starts at, and then its columns.
    by_products: Vec<[f32; PACK]>,
    by_differences: Vec<[f32; PACK]>,
}

/// A winner, and its lead in the frame's units. If the lead is above 0, every other rival is
/// further by at least that much, and none ties.
pub(crate) type Outcome = (u32, f32);

impl Race {
    /// Rivals are numbered in f32, which counts this far.
    pub const MOST_RIVALS: usize = 1 << 23;

    /// Takes the rivals one after another.
    pub fn new(level: Level, frame: Frame, rivals: &[f64]) -> Self {
        let width = frame.origin.len();
        // A place in a pack that no rival takes is infinitely far away.
        let mut empty = vec![[0.0; PACK]; width + 1];
        empty[0] = [f32::INFINITY; PACK];
        let mut by_products = empty.repeat((rivals.len() / width).div_ceil(PACK));
        let (mut by_differences, mut place) = (by_products.clone(), vec![0.0; width]);
        for (number, rival) in rivals.chunks(width).enumerate() {
            for ((single, value), origin) in place.iter_mut().zip(rival).zip(&frame.origin) {
                *single = ((value - origin) * frame.scale) as f32;
            }
            let fill = |packs: &mut [[f32; PACK]], start: f32, factor: f32| {
                let values = [start].into_iter().chain(place.iter().map(|value| factor * value));
                let pack = packs[number / PACK * (width + 1)..].iter_mut();
                pack.zip(values).for_each(|(slots, value)| slots[number % PACK] = value);
            };
            fill(&mut by_differences, 0.0, 1.0);
            let square: f64 = place.iter().map(|&value| f64::from(value) * f64::from(value)).sum();
            if square < 1e36 {
                fill(&mut by_products, square as f32, -2.0);
            }
        }
        Self { level, frame, by_products, by_differences }
    }

    /// The outcome for each of these rows, counted from `start`.
    pub fn run(&self, points: &Points, start: usize, rows: &[usize]) -> Vec<Outcome> {
        let mut all =
            with_lanes!(self.level, lanes => self.heat::<_, true>(lanes, points, start, rows));
        let in_doubt = |outcome: &Outcome| outcome.1 <= 0.0;
        let again = rows.iter().zip(&all).filter(|(_, outcome)| in_doubt(outcome));
        let again: Vec<usize> = again.map(|(&row, _)| row).collect();
        if !again.is_empty() {
            let sure = with_lanes!(self.level, lanes => {
                self.heat::<_, false>(lanes, points, start, &again)
            });
            all.iter_mut().filter(|old| in_doubt(old)).zip(sure).for_each(|(old, new)| *old = new);
        }
        all
    }

    #[inline(always)]
    fn heat<L: Lanes, const PRODUCTS: bool>(
        &self,
        lanes: L,
        points: &Points,
        start: usize,
        rows: &[usize],
    ) -> Vec<Outcome> {
        let (width, Frame { origin, scale }) = (points.width(), &self.frame);
        let packs = if PRODUCTS { &self.by_products } else { &self.by_differences };
        let mut columns = vec![Column([0.0; TILE]); width];
        let mut all = Vec::with_capacity(rows.len() + TILE);
        let mut later = &rows[TILE.min(rows.len())..];
        for rows in rows.chunks(TILE) {
            with_values!(points.values(), all => {
                gather(&all[start * width..], rows, origin, *scale, &mut columns);
            });
            for first in (0..rows.len().div_ceil(16)).step_by(L::TOTALS / 4) {
                let ahead;
                (ahead, later) = later.split_at(later.len().min(4 * L::TOTALS));
                lap::<L, PRODUCTS>(lanes, packs, &columns, first, (points, start, ahead), &mut all);
            }
        }
        all.truncate(rows.len());
        all
    }
}

/// One column of a tile of rows, on cache lines of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([f32; TILE]);

/// Adds the outcomes of as many vectors of rows, from the `first`, as fit in registers.
/// Meanwhile fetches the rows `ahead`, a few at a time so as never to wait.
///
/// Rounding to f32 moves a row x by at most 2⁻²⁴|x|, and a rival at distance d from it by at most
/// 2⁻²⁴(|x| + d). Squares that underflow cost under 1e-18. Let e be 2⁻²⁴ for each column and three
/// more. Differences add under ed to a distance. Products add under e(|x| + |c|)² to its square,
/// which is under e(8|x|² + 2d²). A row beyond 1e17 gets no lead, so a rival that overflows, or has
/// been left out of the products, is further than the 3e17 that every row's rivals start from.
#[inline(always)]
fn lap<L: Lanes, const PRODUCTS: bool>(
    lanes: L,
    packs: &[[f32; PACK]],
    columns: &[Column],
    first: usize,
    (points, start, ahead): (&Points, usize, &[usize]),
    outcomes: &mut Vec<Outcome>,
) {
    let (vectors, zero) = (L::TOTALS / 4, lanes.singles([0.0; 16]));
    let first = first.min(TILE / 16 - vectors);
    let packs = packs.chunks_exact(columns.len() + 1);
    let mut ahead = ahead.chunks((16 * vectors).div_ceil(packs.len()));
    let far = [lanes.singles([1e35; 16]); 4];
    let (mut least, mut second, mut winners, mut number) = (far, far, [zero; 4], zero);
    for pack in packs {
        for row in ahead.next().unwrap_or_default() {
            points.prefetch(start + row);
        }
        let mut sums = [[zero; 4]; PACK];
        for (sums, start) in sums.iter_mut().zip(pack[0]) {
            *sums = [lanes.singles([start; 16]); 4];
        }
        for (values, Column(column)) in pack[1..].iter().zip(columns) {
            for (&value, sums) in values.iter().zip(&mut sums) {
                for (at, sum) in sums[..vectors].iter_mut().enumerate() {
                    let x = lanes.singles(column.as_chunks().0[first + at]);
                    let c = lanes.singles([value; 16]);
                    *sum = if PRODUCTS { x.mul_add(c, *sum) } else { (x - c).mul_add(x - c, *sum) };
                }
            }
        }
        for sums in sums {
            for at in 0..vectors {
                winners[at] = lanes.if_less(sums[at], least[at], number, winners[at]);
                second[at] = sums[at].max(least[at]).min(second[at]);
                least[at] = sums[at].min(least[at]);
            }
            number = number + lanes.singles([1.0; 16]);
        }
    }

    let error = 1e-7 * (columns.len() + 8) as f32;
    let blur = error + 2.0 * ROUNDING as f32;
    for at in 0..vectors {
        let mut square = zero;
        for Column(column) in columns {
            let x = lanes.singles(column.as_chunks().0[first + at]);
            square = x.mul_add(x, square);
        }
        let (least, second) = (least[at].array(), second[at].array());
        let (square, won) = (square.array(), winners[at].array());
        let mut leads = [0.0; 16];
        for lane in 0..16 {
            let (own, doubt) =
                if PRODUCTS { (square[lane], 8.0 * error * square[lane]) } else { (0.0, 0.0) };
            let near = (least[lane] + own + doubt).max(0.0).sqrt() * (1.0 + blur);
            let next = (second[lane] + own - doubt).max(0.0).sqrt() * (1.0 - blur);
            let lead = next - near - square[lane].sqrt() * 3e-7 - 2e-18;
            leads[lane] = if square[lane] < 1e34 { lead } else { 0.0 };
        }
        // Adding 2²³ leaves a whole number in the low bits.
        let number = |won: f32| (won + 8_388_608.0).to_bits() & 0x7f_ffff;
        outcomes.extend((0..16).map(|lane| (number(won[lane]), leads[lane])));
    }
}

/// Copies rows into the frame, column by column.
#[inline(always)]
fn gather<T: Copy + Into<f64>>(
    all: &[T],
    rows: &[usize],
    origin: &[f64],
    scale: f64,
    columns: &mut [Column],
) {
    let width = origin.len();
    // Moving the values one by one is the slow part, so the arithmetic is left for whole vectors.
    let mut values = [all[0]; TILE];
    for (at, (Column(column), origin)) in columns.iter_mut().zip(origin).enumerate() {
        let all = &all[at..];
        values.iter_mut().zip(rows).for_each(|(value, row)| *value = all[row * width]);
        for (single, &value) in column.iter_mut().zip(&values) {
            *single = ((value.into() - origin) * scale) as f32;
        }
    }
}

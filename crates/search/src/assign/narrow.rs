//! Measuring narrow rows against every centre, in f32, a row to each lane.

use super::rivals::{Frame, Rivals, down};
use crate::kernels::lanes::{Lanes, Vector};
use crate::metric::ROUNDING;
use crate::with_values;

/// The narrow rows that are measured at once, one to a lane.
const TILE: usize = 64;

/// Whether f32 lanes, a row to each, beat the integer kernels, which take a while for each row.
pub(super) fn is_narrow(width: usize, k: usize) -> bool {
    k < 1 << 23 && width <= 48
}

impl Rivals<'_> {
    /// Measures these rows, counted from `start`, keeping each row's two least squared distances.
    ///
    /// Rounding to f32 moves a row x by at most 2⁻²⁴|x|, and a centre at distance d from it by
    /// at most 2⁻²⁴(|x| + d). The arithmetic adds under 2⁻²⁴ d for each column, and 1e-18 if
    /// squares underflow. A distance that overflows is at least 1e18; a row that does has no lead.
    #[inline(always)]
    pub fn narrow<L: Lanes>(
        &self,
        lanes: L,
        start: usize,
        rows: &[usize],
        leads: &mut [f32],
    ) -> Vec<usize> {
        let (width, Frame { origin, scale }) = (self.points.width(), self.frame);
        let mut columns = vec![[0.0_f32; TILE]; width];
        // What the winner and all its rivals have travelled, rounded down.
        let earned = |travelled: &f64| down(travelled + self.group_travelled[0]);
        let earned: Vec<f32> = self.travelled.iter().map(earned).collect();
        let mut winners = vec![0; rows.len()];
        let mut ahead = rows[TILE.min(rows.len())..].iter().map(|row| start + row);
        for (rows, winners) in rows.chunks(TILE).zip(winners.chunks_mut(TILE)) {
            with_values!(self.points.values(), all => {
                gather(&all[start * width..], rows, origin, *scale, &mut columns);
            });
            let mut results = [[0.0; TILE]; 2];
            for first in (0..rows.len().div_ceil(16)).step_by(L::TOTALS / 4) {
                self.race(lanes, &columns, first, &mut ahead, &mut results);
            }
            let [won, lead] = &results;
            for (((&row, winner), won), &lead) in rows.iter().zip(winners).zip(won).zip(lead) {
                // Adding 2²³ leaves a whole number in the low bits.
                *winner = ((won + 8_388_608.0).to_bits() & 0x7f_ffff) as usize;
                leads[row] = if lead > 0.0 {
                    (lead + earned[*winner]) * 0.999_999_8
                } else {
                    *winner = self.plain(start + row, 0..earned.len());
                    0.0
                };
            }
        }
        winners
    }

    /// The winners and leads of as many vectors of rows, from the `first`, as fit in registers.
    /// Meanwhile fetches as many of the rows `ahead`, a few at a time so as never to wait.
    #[inline(always)]
    fn race<L: Lanes>(
        &self,
        lanes: L,
        columns: &[[f32; TILE]],
        first: usize,
        ahead: &mut impl Iterator<Item = usize>,
        [won, lead]: &mut [[f32; TILE]; 2],
    ) {
        let (vectors, zero) = (L::TOTALS / 4, lanes.singles([0.0; 16]));
        let first = first.min(TILE / 16 - vectors);
        let blur = 1e-7 * (columns.len() + 8) as f32 + 2.0 * ROUNDING as f32;
        let (mut ahead, few) =
            (ahead.take(16 * vectors), (16 * vectors).div_ceil(self.travelled.len()));
        let far = [lanes.singles([1e36; 16]); 4];
        let (mut least, mut second, mut winners, mut number) = (far, far, [zero; 4], zero);
        for centre in self.singles.chunks_exact(columns.len()) {
            for _ in 0..few {
                if let Some(row) = ahead.next() {
                    self.points.prefetch(row);
                }
            }
            let mut squares = [zero; 4];
            for (&value, column) in centre.iter().zip(columns) {
                for (at, square) in squares[..vectors].iter_mut().enumerate() {
                    let gap = lanes.singles(column.as_chunks().0[first + at])
                        - lanes.singles([value; 16]);
                    *square = gap.mul_add(gap, *square);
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

//! Sketches: stand-ins for rows, whose distances bound the true ones from below.
//!
//! A sketch is the row itself; for cosine, the row at unit length; and for wide data with some
//! structure, a short [`Projection`] of that.

use super::projection::Projection;
use crate::best::Best;
use crate::metric::{PARALLEL, largest, sum};
use crate::searcher::{Space, distance};
use crate::{Level, Metric, Points};

/// The sketches of some rows, one after another.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sketches {
    pub width: usize,
    pub values: Vec<f64>,
    /// For each sketch, the most that rounding has moved it.
    pub slacks: Vec<f64>,
}

impl Sketches {
    pub fn of(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    pub fn iter(&self) -> std::slice::Chunks<'_, f64> {
        self.values.chunks(self.width)
    }

    /// Drops the odd row that lies far from all others, lest it set the scale for everything.
    /// Returns the mean of the rest.
    pub fn trim(&mut self, level: Level) -> Vec<f64> {
        let rows = self.slacks.len();
        let median = |column: usize| {
            let mut some: [f64; 5] = std::array::from_fn(|at| self.of(at * rows / 5)[column]);
            some.sort_unstable_by(f64::total_cmp);
            some[2]
        };
        let middle: Vec<f64> = (0..self.width).map(median).collect();
        let gap = |row: &[f64]| distance(level, Metric::Euclidean, &middle, row);
        let gaps: Vec<f64> = self.iter().map(gap).collect();
        let mut bits: Vec<u64> = gaps.iter().map(|gap| gap.to_bits()).collect();
        bits.sort_unstable();
        let usual = f64::from_bits(bits[(rows - 1) * 99 / 100]);

        let (mut kept, mut mean) = (0, vec![0.0; self.width]);
        for row in (0..rows).filter(|&row| gaps[row] <= 8.0 * usual) {
            mean.iter_mut().zip(self.of(row)).for_each(|(mean, value)| *mean += value);
            self.values.copy_within(row * self.width..(row + 1) * self.width, kept * self.width);
            self.slacks[kept] = self.slacks[row];
            kept += 1;
        }
        self.values.truncate(kept * self.width);
        self.slacks.truncate(kept);
        mean.iter().map(|total| total / kept as f64).collect()
    }
}

/// Makes the sketches for one space.
#[derive(Debug, Clone)]
pub(crate) struct Sketcher {
    pub space: Space,
    pub projection: Option<Projection>,
}

impl Sketcher {
    /// The metric between sketches. A cosine distance is half the squared distance of unit rows.
    pub fn metric(&self) -> Metric {
        if self.space.metric == Metric::Cosine { Metric::Euclidean } else { self.space.metric }
    }

    pub fn width(&self) -> usize {
        self.projection.as_ref().map_or(self.space.points.width(), Projection::width)
    }

    /// [`Best::reach`] as a distance between sketches.
    pub fn reach(&self, best: &Best) -> f64 {
        if self.space.metric == Metric::Cosine { (2.0 * best.reach()).sqrt() } else { best.reach() }
    }

    /// Replaces `sketches` with those of these rows.
    pub fn draw(&self, points: &Points, rows: &[usize], sketches: &mut Sketches) {
        sketches.width = self.width();
        sketches.values.resize(rows.len() * sketches.width, 0.0);
        sketches.slacks.resize(rows.len(), 0.0);
        let Sketches { width, values, slacks } = sketches;
        let (level, cosine) = (self.space.level, self.space.metric == Metric::Cosine);
        // Scaling to unit length is out by less than a rounding for each column, and rows within
        // `PARALLEL` count as being in one place.
        let slack = (points.width() + 16) as f64 * f64::EPSILON + (2.0 * PARALLEL).sqrt();
        slacks.fill(if cosine { slack } else { 0.0 });
        let whole = |at: usize, sketch: &mut [f64]| {
            level.run(
                #[inline(always)]
                || {
                    points.prefetch(rows[(at + 4).min(rows.len() - 1)]);
                    points.copy_row(rows[at], sketch);
                    if cosine {
                        to_unit_length(sketch);
                    }
                },
            );
        };
        match &self.projection {
            None => values.chunks_mut(*width).enumerate().for_each(|(at, row)| whole(at, row)),
            Some(projection) => projection.apply(&whole, values, slacks),
        }
    }

    /// The sketches of up to `count` of these rows, by [`spread_over`].
    pub fn sample(&self, rows: &[usize], count: usize, draw: usize) -> Sketches {
        let picks = spread_over(rows.len(), count, draw);
        let (picks, mut sample) = (picks.into_iter().map(|at| rows[at]), Sketches::default());
        self.draw(&self.space.points, &picks.collect::<Vec<_>>(), &mut sample);
        sample
    }
}

/// Up to `count` of so many rows, spread evenly over them but not in step with any pattern in their
/// order. Another `draw` gives other rows.
pub(crate) fn spread_over(rows: usize, count: usize, draw: usize) -> Vec<usize> {
    let count = count.min(rows);
    let pick = |at: usize| {
        let share = (at as f64 + scatter(at + draw * (count + 1))) / count as f64;
        ((share * rows as f64) as usize).min(rows - 1)
    };
    (0..count).map(pick).collect()
}

/// Numbers from 0 to 1 that never bunch up: multiples of the golden ratio.
pub(crate) fn scatter(at: usize) -> f64 {
    ((at + 1) as f64 * 0.618_033_988_749_895).fract()
}

#[inline(always)]
fn to_unit_length(row: &mut [f64]) {
    let top = largest(row, row, |value, _| value.abs());
    row.iter_mut().for_each(|value| *value /= top);
    let scale = sum(row, row, |a, b| a * b).sqrt().recip();
    row.iter_mut().for_each(|value| *value *= scale);
}

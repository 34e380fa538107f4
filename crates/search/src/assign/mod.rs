//! The nearest centre to every row, again and again as the centres move.
//!
//! When a row is measured, it notes its *lead*: by how much its centre beat the others. By the
//! triangle inequality, a lead shrinks by no more than the two centres have since travelled. While
//! some is left the row cannot have changed, and is not even read. Narrow rows keep one lead over
//! all rivals (Hamerly's method); wide rows, which cost more to read, one for each rival (Elkan's)
//! or for each group of rivals.

mod rivals;
mod sums;

use crate::metric::ROUNDING;
use crate::searcher::distance;
use crate::threads::Threads;
use crate::{Error, Level, Metric, Points, Result, with_values};
use rivals::{Frame, Rivals};
use sums::Sums;

/// Assigns rows to their nearest centres by Euclidean distance, as k-means does at every step.
///
/// ```
/// use search::{Assigner, Points};
///
/// let mut assigner = Assigner::new(Points::new(vec![0.0, 2.0, 10.0], 1)?);
/// assert_eq!(assigner.assign(&Points::new(vec![0.0, 9.0], 1)?)?, [0, 0, 1]);
/// assert_eq!(assigner.means()?, Points::new(vec![1.0, 10.0], 1)?);
/// # Ok::<(), search::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Assigner {
    points: Points,
    level: Level,
    frame: Frame,
    /// The centres last given, row after row.
    centres: Vec<f64>,
    nearest: Vec<usize>,
    sizes: Vec<usize>,
    changed: usize,
    /// How far each centre has travelled in all, and each group's farthest at each step, summed.
    /// Both are in the frame's units, and rounded up.
    travelled: Vec<f64>,
    group_travelled: Vec<f64>,
    /// For each row and group, the lead plus the two distances travelled when it was measured,
    /// rounded down. So nothing is written for a row that is passed over.
    leads: Vec<f32>,
    /// Kept up to date once the means have been asked for.
    sums: Option<Sums>,
}

/// A row that changed its centre.
#[derive(Debug, Clone, Copy)]
struct Move {
    row: usize,
    from: usize,
    to: usize,
}

impl Assigner {
    /// An assigner for these rows.
    pub fn new(points: Points) -> Self {
        Self {
            frame: Frame::around(&points),
            points,
            level: Level::best(),
            centres: Vec::new(),
            nearest: Vec::new(),
            sizes: Vec::new(),
            changed: 0,
            travelled: Vec::new(),
            group_travelled: Vec::new(),
            leads: Vec::new(),
            sums: None,
        }
    }

    /// The same assigner on other vector instructions than the widest, for tests and timings.
    pub fn with_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The number of each row's nearest centre; of two equally near, the lower.
    pub fn assign(&mut self, centres: &Points) -> Result<&[usize]> {
        let (rows, width, k) = (self.points.rows(), self.points.width(), centres.rows());
        if centres.width() != width {
            return Err(Error::Width { found: centres.width(), expected: width });
        }
        let mut values = vec![0.0; k * width];
        values.chunks_mut(width).enumerate().for_each(|(at, row)| centres.copy_row(at, row));
        let is_first = k != self.sizes.len();
        if is_first {
            self.restart(k);
        } else {
            self.travel(&values);
        }
        self.centres = values;

        let Self { ref points, level, ref frame, ref centres, .. } = *self;
        let rivals =
            Rivals::new(points, level, frame, centres, &self.travelled, &self.group_travelled);
        let (groups, piece) = (self.group_travelled.len(), ((1 << 19) / width).clamp(64, 16_384));
        let pieces = self.nearest.chunks_mut(piece).zip(self.leads.chunks_mut(piece * groups));
        let threads = Threads::for_work(rows * (4 + width * k / 32));
        let moves = threads.map(pieces.enumerate(), |(number, (nearest, leads))| {
            rivals.update(number * piece, nearest, leads, is_first)
        });
        if is_first {
            self.nearest.iter().for_each(|&centre| self.sizes[centre] += 1);
            self.changed = rows;
        } else {
            self.changed = moves.iter().map(Vec::len).sum();
            self.record(&moves);
        }
        Ok(&self.nearest)
    }

    /// Each row's centre; empty before the first assignment.
    pub fn nearest(&self) -> &[usize] {
        &self.nearest
    }

    /// How many rows each centre has.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// How many rows the last assignment moved; the first time, all of them.
    pub fn changed(&self) -> usize {
        self.changed
    }

    /// Gives a row to another centre until the next assignment. Panics if either does not exist.
    pub fn give(&mut self, row: usize, centre: usize) {
        let from = std::mem::replace(&mut self.nearest[row], centre);
        self.leads[row * self.group_travelled.len()] = 0.0;
        self.record(&[vec![Move { row, from, to: centre }]]);
    }

    /// The mean of each centre's rows; a centre with none stays where it is. Only rows that have
    /// moved since the last call are read. Fails before the first assignment.
    pub fn means(&mut self) -> Result<Points> {
        let width = self.points.width();
        let sums = self.sums.get_or_insert_with(|| Sums::new(self.sizes.len(), width));
        sums.refresh(&self.points, self.level, &self.nearest);
        let mut means = self.centres.clone();
        for (centre, (mean, &size)) in means.chunks_mut(width).zip(&self.sizes).enumerate() {
            if size > 0 {
                sums.mean(centre, size, mean);
            }
        }
        Points::new(means, width)
    }

    /// The plain distance from each row to the one of `centres` that has its centre's number.
    /// Panics if they are fewer, or of another width, than those last assigned to.
    pub fn distances(&self, centres: &Points) -> Vec<f64> {
        assert_eq!(centres.width(), self.points.width(), "the centres' width");
        let centres: Vec<_> = centres.iter().collect();
        let mut distances = vec![0.0; self.nearest.len()];
        self.measure(&mut distances, &|row| &centres[self.nearest[row]], false);
        distances
    }

    /// Lowers each row's entry in `distances` to its plain distance from `centre`, if that is less.
    /// Panics if there are more entries than rows, or the centre has another width.
    pub fn shorten(&self, distances: &mut [f64], centre: &[f64]) {
        assert_eq!(centre.len(), self.points.width(), "the centre's width");
        self.measure(distances, &|_| centre, true);
    }

    fn measure<'a>(
        &self,
        distances: &mut [f64],
        centre_of: &(dyn Fn(usize) -> &'a [f64] + Sync),
        only_lower: bool,
    ) {
        let width = self.points.width();
        let piece = ((1 << 18) / width).max(1);
        let threads = Threads::for_work(distances.len() * (4 + width / 2));
        threads.map(distances.chunks_mut(piece).enumerate(), |(number, distances)| {
            with_values!(self.points.values(), all => self.level.run(#[inline(always)] || {
                for (row, old) in (number * piece..).zip(distances) {
                    let new = Metric::Euclidean.between(centre_of(row), &all[row * width..][..width]);
                    *old = if only_lower && *old < new { *old } else { new };
                }
            }));
        });
    }

    fn restart(&mut self, k: usize) {
        let (rows, width) = (self.points.rows(), self.points.width());
        // The leads take at most half as much memory as the rows.
        let most = (self.points.bytes() / rows / 8).max(1);
        let groups = if rivals::is_narrow(width, k) { 1 } else { k.div_ceil(k.div_ceil(most)) };
        (self.nearest, self.sizes, self.sums) = (vec![0; rows], vec![0; k], None);
        (self.travelled, self.group_travelled) = (vec![0.0; k], vec![0.0; groups]);
        self.leads = vec![0.0; rows * groups];
    }

    /// Adds up the steps from the last centres to these. Centre `c` is in group `c % groups`.
    fn travel(&mut self, centres: &[f64]) {
        let (width, groups) = (self.points.width(), self.group_travelled.len());
        let mut farthest = vec![0.0_f64; groups];
        let pairs = self.centres.chunks(width).zip(centres.chunks(width));
        for (centre, (old, new)) in pairs.enumerate() {
            let step = distance(self.level, Metric::Euclidean, old, new) * self.frame.scale;
            let step = step * (1.0 + 4.0 * ROUNDING) + 1e-30;
            self.travelled[centre] = (self.travelled[centre] + step).next_up();
            farthest[centre % groups] = farthest[centre % groups].max(step);
        }
        for (total, step) in self.group_travelled.iter_mut().zip(farthest) {
            *total = (*total + step).next_up();
        }
    }

    fn record(&mut self, moves: &[Vec<Move>]) {
        for &Move { from, to, .. } in moves.iter().flatten() {
            self.sizes[from] -= 1;
            self.sizes[to] += 1;
        }
        if let Some(sums) = &mut self.sums {
            sums.apply(&self.points, self.level, moves);
        }
    }
}

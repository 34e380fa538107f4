//! The nearest centre to every row, again and again as the centres move.
//!
//! When a row is measured, it notes its *lead*: by how much its centre beat the others. By the
//! triangle inequality, a lead shrinks by no more than the two centres have since travelled. While
//! some is left the row cannot have changed, and is not even read. Narrow rows keep one lead over
//! all rivals (Hamerly's method); wide rows, which cost more to read, one for each rival (Elkan's)
//! or for each group of rivals.

mod rivals;
mod sums;
mod wide;

use crate::metric::ROUNDING;
use crate::race::Frame;
use crate::scan::codes::Scratch;
use crate::searcher::distance;
use crate::threads::Threads;
use crate::{Error, Level, Metric, Points, Result, with_values};
use rivals::{Rivals, is_narrow};
use std::mem::take;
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
    /// For wide rows, how far from the frame's origin a centre may be, which sets the grid of the
    /// codes; and each piece of the rows on that grid, once it has been rounded.
    radius: f64,
    kept: Vec<Option<Scratch>>,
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
            radius: 0.0,
            kept: Vec::new(),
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
        let values = flat(centres);
        let is_first = k != self.sizes.len();
        if is_first {
            self.restart(k);
        } else {
            self.travel(&values);
        }
        let gap = |centre| distance(self.level, Metric::Euclidean, &self.frame.origin, centre);
        let gaps: Vec<f64> = values.chunks(width).map(gap).collect();
        let farthest = wide::farthest_on_grid(&gaps);
        if farthest > self.radius || farthest < self.radius / 8.0 {
            (self.radius, self.kept) = (farthest * 1.1, Vec::new());
        }
        self.centres = values;

        let (groups, piece) = (self.group_travelled.len(), ((1 << 19) / width).clamp(64, 8192));
        self.kept.resize(rows.div_ceil(piece), None);
        let (mut nearest, mut leads, mut kept) =
            (take(&mut self.nearest), take(&mut self.leads), take(&mut self.kept));
        let rivals = Rivals::new(self, &gaps);
        let pieces = nearest.chunks_mut(piece).zip(leads.chunks_mut(piece * groups)).zip(&mut kept);
        let threads = Threads::for_work(rows * (8 + width * k / 32));
        let moves = threads.map(pieces.enumerate(), |(number, ((nearest, leads), kept))| {
            if is_first {
                // Fresh memory that is read before it is written faults twice, and the second
                // fault stops every core.
                nearest.fill(0);
                leads.fill(0.0);
            }
            let moves = rivals.update(number * piece, nearest, leads, kept);
            if is_first { Vec::new() } else { moves }
        });
        (self.nearest, self.leads, self.kept) = (nearest, leads, kept);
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
        let mut distances = vec![0.0; self.nearest.len()];
        self.measure(&mut distances, &flat(centres), true);
        distances
    }

    /// Lowers each row's entry in `distances` to its plain distance from `centre`, if that is less.
    /// Panics if there are more entries than rows, or the centre has another width.
    pub fn shorten(&self, distances: &mut [f64], centre: &[f64]) {
        assert_eq!(centre.len(), self.points.width(), "the centre's width");
        self.measure(distances, centre, false);
    }

    /// Writes each row's distance from its `own` centre, or else lowers it to that from the first.
    fn measure(&self, distances: &mut [f64], centres: &[f64], own: bool) {
        let (width, nearest) = (self.points.width(), &self.nearest[..]);
        let piece = ((1 << 18) / width).max(1);
        let threads = Threads::for_work(distances.len() * (4 + width / 2));
        threads.map(distances.chunks_mut(piece).enumerate(), |(number, distances)| {
            with_values!(self.points.values(), all => self.level.run(#[inline(always)] move || {
                for (row, old) in (number * piece..).zip(distances) {
                    let centre = &centres[if own { nearest[row] * width } else { 0 }..][..width];
                    let new = Metric::Euclidean.between(centre, &all[row * width..][..width]);
                    if own || new < *old {
                        *old = new;
                    }
                }
            }));
        });
    }

    fn restart(&mut self, k: usize) {
        let (rows, width) = (self.points.rows(), self.points.width());
        // The leads take at most a third as much memory as the rows.
        let most = 1 << (self.points.bytes() / rows / 12).max(1).ilog2();
        let groups = if is_narrow(width, k) { 1 } else { k.min(most) };
        (self.sizes, self.sums) = (vec![0; k], None);
        (self.travelled, self.group_travelled) = (vec![0.0; k], vec![0.0; groups]);
        self.nearest = vec![0; rows];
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

fn flat(points: &Points) -> Vec<f64> {
    let mut values = vec![0.0; points.rows() * points.width()];
    values.chunks_mut(points.width()).enumerate().for_each(|(at, row)| points.copy_row(at, row));
    values
}

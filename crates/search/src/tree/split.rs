//! Dividing rows into parts that lie close together.

use super::Shape;
use crate::cut::{STEP, cut};
use crate::kernels::lanes::with_lanes;
use crate::threads::Threads;
use crate::{Level, Metric, Points, with_values};

/// The most rows that are looked at to place a cut, and the most keys held at once.
const SAMPLE: usize = 1024;

/// Rows worth handing to another thread.
pub(super) const SHARED: usize = 16_384;

/// Divides rows by where they lie. Under the cosine metric that is on the unit sphere.
pub(super) struct Splitter<'a> {
    pub points: &'a Points,
    /// For cosine, each row's [`unit_scale`]; otherwise empty.
    pub scales: &'a [f64],
    pub shape: Shape,
    pub level: Level,
}

/// Multiplying a row by this twice gives it length 1. One factor could overflow for a tiny row.
pub(super) fn unit_scale(row: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = row.clone().fold(0.0, |largest, value| value.abs().max(largest));
    let squares: f64 = row.map(|value| (value / largest) * (value / largest)).sum();
    1.0 / (largest.sqrt() * squares.sqrt().sqrt())
}

/// What rows are ordered by, to be cut in two.
enum Axis {
    Column(usize),
    Direction(Vec<f64>),
}

/// Some rows that lie together.
pub(super) struct Part<'a> {
    pub rows: &'a mut [u32],
    /// How many more lopsided cuts these rows may get. Equal keys stay on one side of a cut, so
    /// that a heap of equal rows ends up whole; once this runs out they are halved regardless,
    /// which keeps the depth logarithmic.
    pub patience: u8,
    /// Whether the rows are known to be all equal. They are in rising order, as every part is.
    pub equal: bool,
}

impl<'a> Part<'a> {
    pub fn whole(rows: &'a mut [u32]) -> Self {
        Self { rows, patience: 32, equal: false }
    }
}

/// Buffers that one thread reuses from cut to cut.
#[derive(Default)]
pub(super) struct Scratch {
    keys: Vec<f64>,
    spare: Vec<u32>,
    spreads: Vec<f64>,
}

impl Splitter<'_> {
    /// Adds to `parts` at most `count` parts of about equal size, near ones next to each other.
    pub fn divide<'a>(
        &self,
        part: Part<'a>,
        count: usize,
        threads: Threads,
        scratch: &mut Scratch,
        parts: &mut Vec<Part<'a>>,
    ) {
        let len = part.rows.len();
        if count == 1 || len == 1 {
            return parts.push(part);
        }
        let Some(mut at) = self.split(part.rows, (count / 2) as f64 / count as f64, scratch) else {
            return parts.push(Part { equal: true, ..part });
        };
        let mut patience = part.patience;
        if at.min(len - at) < len / 8 {
            match patience.checked_sub(1) {
                Some(left) => patience = left,
                None => {
                    at = len / 2;
                    part.rows[..at].sort_unstable();
                    part.rows[at..].sort_unstable();
                }
            }
        }
        let first = ((count * at + len / 2) / len).clamp(1, count - 1);
        let (low, high) = part.rows.split_at_mut(at);
        let [low, high] = [low, high].map(|rows| Part { rows, patience, equal: false });
        if threads == Threads::All && len >= SHARED && count > 2 {
            let mut later = Vec::new();
            rayon::join(
                || self.divide(low, first, threads, scratch, parts),
                || self.divide(high, count - first, threads, &mut Scratch::default(), &mut later),
            );
            parts.append(&mut later);
        } else {
            self.divide(low, first, threads, scratch, parts);
            self.divide(high, count - first, threads, scratch, parts);
        }
    }

    /// Moves about `share` of the rows to the front and counts them, unless all rows are equal.
    fn split(&self, rows: &mut [u32], share: f64, scratch: &mut Scratch) -> Option<usize> {
        if self.shape == Shape::Ball
            && let Some(at) = self.split_along(&self.poles(rows), rows, share, scratch)
        {
            return Some(at);
        }
        // Rows that point one way share a place on the sphere, yet may differ in length.
        let unscaled = Splitter { scales: &[], ..*self };
        let stride = rows.len().div_ceil(if rows.len() > SAMPLE { 128 } else { 16 });
        [(self, stride), (self, 1), (&unscaled, 1)].into_iter().find_map(|(splitter, stride)| {
            let column = splitter.widest(rows, stride, &mut scratch.spreads)?;
            splitter.split_along(&Axis::Column(column), rows, share, scratch)
        })
    }

    /// The column that changes most from one sampled row to the next, if any changes.
    fn widest(&self, rows: &[u32], stride: usize, spreads: &mut Vec<f64>) -> Option<usize> {
        let width = self.points.width();
        spreads.clear();
        spreads.resize(width, 0.0);
        with_values!(self.points.values(), all => {
            for at in (stride..rows.len()).step_by(stride) {
                let (a, b) = (rows[at - stride] as usize, rows[at] as usize);
                let (s, t) = (self.scale(a), self.scale(b));
                let pairs = all[a * width..][..width].iter().zip(&all[b * width..][..width]);
                for (spread, (&a, &b)) in spreads.iter_mut().zip(pairs) {
                    *spread += (wide(a) * s * s - wide(b) * t * t).abs();
                }
            }
        });
        // The bits of numbers that are not negative order as the numbers do.
        let column = (0..width).max_by_key(|&column| spreads[column].to_bits())?;
        (spreads[column] > 0.0).then_some(column)
    }

    /// The direction between two rows that are far apart.
    fn poles(&self, rows: &[u32]) -> Axis {
        let mut sample = Vec::new();
        for &row in rows.iter().step_by(rows.len().div_ceil(16)) {
            self.place(row as usize, &mut sample);
        }
        let places = sample.chunks_exact(self.points.width());
        let farthest = |from: &[f64]| {
            let apart = |to: &&[f64]| Metric::Euclidean.distance(from, to).to_bits();
            places.clone().max_by_key(apart).expect("a part has a row")
        };
        let north = farthest(&sample[..self.points.width()]);
        Axis::Direction(north.iter().zip(farthest(north)).map(|(a, b)| a - b).collect())
    }

    /// Cuts across an axis, keeping the rows on each side in order, unless all keys are equal.
    fn split_along(
        &self,
        axis: &Axis,
        rows: &mut [u32],
        share: f64,
        Scratch { keys, spare, .. }: &mut Scratch,
    ) -> Option<usize> {
        let sampled = rows.len() > SAMPLE;
        let mut limit = None;
        if sampled {
            let sample: Vec<_> =
                rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE)).collect();
            limit = self.limit(axis, &sample, share, keys);
        }
        let limit = limit.or_else(|| self.limit(axis, rows, share, keys))?;
        if spare.len() < rows.len() {
            *spare = vec![0; rows.len()];
        }
        let (spare, mut low) = (&mut spare[..rows.len()], 0);
        for start in (0..rows.len()).step_by(SAMPLE) {
            let run = start..rows.len().min(start + SAMPLE);
            if sampled {
                self.keys(axis, &rows[run.clone()], keys);
            }
            // Each row is written to both sides and kept on one, for a branch here is a coin toss.
            for (at, &key) in run.zip(keys.iter()) {
                let row = rows[at];
                (rows[low], spare[at - low]) = (row, row);
                low += usize::from(key <= limit);
            }
        }
        let high = rows.len() - low;
        rows[low..].copy_from_slice(&spare[..high]);
        Some(low)
    }

    /// A key with about `share` of the rows at or below it and some above. Leaves the `keys`.
    fn limit(&self, axis: &Axis, rows: &[u32], share: f64, keys: &mut Vec<f64>) -> Option<f64> {
        self.keys(axis, rows, keys);
        let len = rows.len();
        let (aim, leeway) = (((len as f64 * share) as usize).max(1), len / 48);
        let wanted = (aim - leeway.min(aim - 1))..=(aim + leeway + 1).min(len - 1);
        let most = *wanted.end();
        let (limit, count) = with_lanes!(self.level, lanes => cut(lanes, keys, len, wanted));
        if count <= most {
            return Some(limit);
        }
        // Many keys equal the limit. They go to the side that leaves the cut nearer to its aim.
        let below = keys[..len].iter().filter(|&&key| key < limit).count();
        if below > 0 && (count == len || aim.abs_diff(below) < count - aim) {
            return Some(limit.next_down());
        }
        (count < len).then_some(limit)
    }

    fn keys(&self, axis: &Axis, rows: &[u32], keys: &mut Vec<f64>) {
        let width = self.points.width();
        if keys.len() < rows.len() + STEP {
            keys.resize(rows.len() + STEP, 0.0);
        }
        let slots = keys.iter_mut().zip(rows.iter().map(|&row| row as usize));
        with_values!(self.points.values(), all => match axis {
            Axis::Column(column) => {
                let all = &all[*column..];
                slots.for_each(|(key, row)| *key = wide(all[row * width]));
            }
            Axis::Direction(along) => slots.for_each(|(key, row)| {
                *key = along.iter().zip(&all[row * width..]).map(|(a, &b)| a * wide(b)).sum();
            }),
        });
        if !self.scales.is_empty() {
            for (key, &row) in keys.iter_mut().zip(rows) {
                *key = *key * self.scales[row as usize] * self.scales[row as usize];
            }
        }
    }

    /// Adds a row's coordinates to `place`.
    pub fn place(&self, row: usize, place: &mut Vec<f64>) {
        let (width, scale) = (self.points.width(), self.scale(row));
        with_values!(self.points.values(), all => {
            place.extend(all[row * width..][..width].iter().map(|&v| wide(v) * scale * scale));
        });
    }

    pub fn scale(&self, row: usize) -> f64 {
        self.scales.get(row).copied().unwrap_or(1.0)
    }
}

#[inline(always)]
pub(super) fn wide(value: impl Into<f64>) -> f64 {
    value.into()
}

//! Short sketches of wide rows: their main principal components, and the length of the rest.
//!
//! Let A be any matrix that stretches no vector, and B = √(I - AᵀA). Then x → (Ax, Bx) keeps all
//! Euclidean distances, and putting the length |Bx| = √(|x|² - |Ax|²) in place of Bx can only
//! shorten them. So the bound holds however roughly the axes were found; good axes make it tight.

use super::codes::{FINEST, GROUP, LENGTH};
use super::sketch::{Sketcher, Sketches};
use crate::kernels::{Pair, Panels, round, squares};
use crate::metric::sum;
use crate::searcher::distance;
use crate::{Level, Metric};

/// Some axes, and the point that they start from.
#[derive(Debug, Clone)]
pub(crate) struct Projection {
    level: Level,
    mean: Vec<f64>,
    count: usize,
    axes: Panels,
    /// A is the integer axes divided by this.
    stretch: f64,
}

impl Projection {
    /// The projection that makes a search for `k` of these rows cheapest, if any beats whole rows.
    pub fn choose(whole: &Sketcher, rows: &[usize], k: usize) -> Option<Self> {
        let (level, width) = (whole.space.level, whole.width());
        let size = ((1 << 21) / width).clamp(256, 1024);
        let lengths = [16, 32, 64, 128].into_iter().filter(|length| length * 3 <= width);
        let mut sample = whole.sample(rows, size, 0);
        let mean = sample.trim(level);
        let axes = principal_axes(level, &mut sample, &mean, lengths.clone().max()? - 1);
        drop(sample);

        // A trial on other rows shows what share of the rows each length fails to rule out.
        // The k-th nearest of all the rows is nearer than the nearest in a small trial.
        let (trial, queries) = (whole.sample(rows, size, 1), whole.sample(rows, 24, 2));
        let rank = k as f64 * size as f64 / rows.len() as f64;
        let mut visited = 0;
        let reach = |query: &[f64]| {
            let gaps = trial.iter().map(|row| distance(level, Metric::Euclidean, query, row));
            let mut bits: Vec<u64> = gaps.filter(|&gap| gap > 0.0).map(f64::to_bits).collect();
            bits.sort_unstable();
            let reach = bits.get(rank as usize).map_or(f64::INFINITY, |&bits| f64::from_bits(bits));
            visited += bits.partition_point(|&bits| f64::from_bits(bits) <= 3.0 * reach);
            reach
        };
        let reaches: Vec<f64> = queries.iter().map(reach).collect();

        // Costs are in columns scored for each row. Clusters spare the rows far out of reach either
        // way, and measuring a row, with its cache misses, costs as much as thousands of columns.
        let pairs = (size * reaches.len()) as f64;
        let (visited, measuring) = (visited as f64 / pairs + 0.05, (8000 + 16 * width) as f64);
        let (mut chosen, mut least) = (None, 0.7 * visited * width as f64);
        for length in lengths {
            let projection = Self::new(level, &mean, &axes[..(length - 1) * width]);
            let (trial, queries) = (projection.of(&trial), projection.of(&queries));
            let mut survivors = 0;
            for ((query, slack), reach) in queries.iter().zip(&queries.slacks).zip(&reaches) {
                let gaps = trial.iter().map(|row| distance(level, Metric::Euclidean, query, row));
                survivors += gaps.filter(|&gap| gap <= reach + 2.0 * slack).count();
            }
            let share = survivors as f64 / pairs * rank.min(1.0).sqrt();
            let cost = visited * length as f64 + share * measuring;
            if cost < least {
                (chosen, least) = (Some(projection), cost);
            }
        }
        chosen
    }

    fn new(level: Level, mean: &[f64], axes: &[f64]) -> Self {
        let count = axes.len() / mean.len();
        let codes = rounded(level, axes, mean.len());
        let axes = panels(&codes, count);
        // By Gershgorin's theorem, no eigenvalue of AAᵀ exceeds the largest sum of sizes in a row.
        let gram = products(level, &codes, &axes, count);
        let sums = gram.chunks(count).map(|row| row.iter().map(|value| value.abs()).sum());
        let stretch = (sums.fold(1.0, f64::max) * 1.000_001).sqrt();
        Self { level, mean: mean.to_vec(), count, axes, stretch }
    }

    /// The length of a sketch.
    pub fn width(&self) -> usize {
        self.count + 1
    }

    fn of(&self, whole: &Sketches) -> Sketches {
        let (width, mut slacks) = (self.width(), whole.slacks.clone());
        let mut values = vec![0.0; slacks.len() * width];
        self.apply(&|at, row| row.copy_from_slice(whole.of(at)), &mut values, &mut slacks);
        Sketches { width, values, slacks }
    }

    /// Fills `sketches` from the rows that `fetch` writes, and adds to their `slacks`.
    ///
    /// Each row is rounded to a grid of its own and projected exactly, in integers. As projecting
    /// stretches nothing, the sketch is out by no more than the rounding moved the row.
    pub fn apply(
        &self,
        fetch: &dyn Fn(usize, &mut [f64]),
        sketches: &mut [f64],
        slacks: &mut [f64],
    ) {
        let Self { level, ref mean, count, ref axes, stretch } = *self;
        let (pairs, stride) = (mean.len().div_ceil(2), axes.stride());
        let mut row = vec![0.0; mean.len()];
        let (mut codes, mut dots) = (vec![[0; 2]; GROUP * pairs], vec![0; GROUP * stride]);
        let groups = sketches.chunks_mut(GROUP * (count + 1)).zip(slacks.chunks_mut(GROUP));
        for (group, (sketches, slacks)) in groups.enumerate() {
            let size = slacks.len();
            let (codes, dots) = (&mut codes[..size * pairs], &mut dots[..size * stride]);
            let mut steps = [0.0; GROUP];
            for (at, codes) in codes.chunks_mut(pairs).enumerate() {
                fetch(group * GROUP + at, &mut row);
                let (step, blur) = round_alone(level, &row, mean, codes);
                // 0.01 covers the f64 subtraction under the root: 32,510 × √(128 × 2⁻⁵²) is less.
                slacks[at] += (blur + 0.01) * step;
                steps[at] = step;
            }
            axes.score(level, Metric::Euclidean, codes, &[0; GROUP][..size], dots);
            level.run(
                #[inline(always)]
                || {
                    for (at, sketch) in sketches.chunks_mut(count + 1).enumerate() {
                        let shrink = stretch.recip();
                        for (value, &dot) in sketch[..count].iter_mut().zip(&dots[at * stride..]) {
                            *value = f64::from(dot) * shrink;
                        }
                        let along = sum(&sketch[..count], &sketch[..count], |a, b| a * b);
                        let all = f64::from(squares(&codes[at * pairs..][..pairs]));
                        sketch[count] = (all - along).max(0.0).sqrt();
                        sketch.iter_mut().for_each(|value| *value *= steps[at]);
                    }
                },
            );
        }
    }
}

/// Roughly the `count` directions in which the sample varies most, by subspace iteration: multiply
/// some directions by the covariance, square them up, and repeat. Leaves the sample centred.
fn principal_axes(level: Level, sample: &mut Sketches, mean: &[f64], count: usize) -> Vec<f64> {
    let (rows, width) = (sample.slacks.len(), sample.width);
    for row in sample.values.chunks_mut(width) {
        row.iter_mut().zip(mean).for_each(|(value, mean)| *value -= mean);
    }
    // Rows at one length weigh alike, so that a few long ones cannot take all the axes.
    let codes = rounded(level, &sample.values, width);
    let by_row = panels(&codes, rows);
    let by_column = transposed(&codes, rows, width);
    let mut axes = sample.values[..count * width].to_vec();
    for _ in 0..2 {
        let along = products(level, &rounded(level, &axes, width), &by_row, rows);
        axes = products(level, &rounded(level, &along, rows), &by_column, width);
        square_up(level, &mut axes, width);
    }
    axes
}

/// Gram-Schmidt: makes each axis a unit vector at right angles to those before it, or else zero.
fn square_up(level: Level, axes: &mut [f64], width: usize) {
    level.run(
        #[inline(always)]
        || {
            for start in (0..axes.len()).step_by(width) {
                let (earlier, rest) = axes.split_at_mut(start);
                let axis = &mut rest[..width];
                for other in earlier.chunks(width) {
                    let along = sum(axis, other, |a, b| a * b);
                    axis.iter_mut().zip(other).for_each(|(value, other)| *value -= along * other);
                }
                // The products are integers, so a length under 1 is rounding alone.
                let length = sum(axis, axis, |a, b| a * b).sqrt();
                let scale = if length < 1.0 { 0.0 } else { length.recip() };
                axis.iter_mut().for_each(|value| *value *= scale);
            }
        },
    );
}

/// Rounds `row - centre` to the grid on which its length is [`LENGTH`].
/// Returns the step, and by how many steps the row moved.
fn round_alone(level: Level, row: &[f64], centre: &[f64], codes: &mut [Pair]) -> (f64, f64) {
    let step = (distance(level, Metric::Euclidean, centre, row) / LENGTH).max(FINEST);
    level.run(
        #[inline(always)]
        || (step, round(row, centre, step.recip(), LENGTH, codes).euclidean),
    )
}

/// Each row scaled to [`LENGTH`] and rounded.
fn rounded(level: Level, rows: &[f64], width: usize) -> Vec<Pair> {
    let (pairs, origin) = (width.div_ceil(2), vec![0.0; width]);
    let mut codes = vec![[0; 2]; rows.len() / width * pairs];
    for (row, codes) in rows.chunks(width).zip(codes.chunks_mut(pairs)) {
        round_alone(level, row, &origin, codes);
    }
    codes
}

fn panels(codes: &[Pair], rows: usize) -> Panels {
    let pairs = codes.len() / rows;
    let mut panels = Panels::new(rows, pairs);
    codes.chunks(pairs).enumerate().for_each(|(row, codes)| panels.set(row, codes, 0));
    panels
}

/// The columns of `codes` as rows, all shrunk alike until the longest is within [`LENGTH`].
fn transposed(codes: &[Pair], rows: usize, width: usize) -> Panels {
    let rows = codes.chunks(codes.len() / rows).map(<[Pair]>::as_flattened);
    let mut squares = vec![0.0; width];
    for row in rows.clone() {
        squares.iter_mut().zip(row).for_each(|(sum, &code)| *sum += f64::from(code).powi(2));
    }
    let shrink = LENGTH / squares.into_iter().fold(LENGTH * LENGTH, f64::max).sqrt();
    let mut codes = vec![[0; 2]; rows.len().div_ceil(2)];
    let mut panels = Panels::new(width, codes.len());
    for column in 0..width {
        for (code, row) in codes.as_flattened_mut().iter_mut().zip(rows.clone()) {
            *code = (f64::from(row[column]) * shrink) as i16;
        }
        panels.set(column, &codes, 0);
    }
    panels
}

/// The dot product of each row of `codes` with each of the `count` rows of `panels`.
fn products(level: Level, codes: &[Pair], panels: &Panels, count: usize) -> Vec<f64> {
    let shifts = vec![0; codes.len() / panels.pairs()];
    let mut dots = vec![0; shifts.len() * panels.stride()];
    panels.score(level, Metric::Euclidean, codes, &shifts, &mut dots);
    dots.chunks(panels.stride()).flat_map(|row| &row[..count]).map(|&dot| f64::from(dot)).collect()
}

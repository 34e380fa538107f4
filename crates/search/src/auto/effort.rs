//! What each way to search costs, in rough nanoseconds on two cores.
//!
//! Whether a tree beats the scan depends on how the rows lie more than on their width, so some rows
//! stand in for queries. Their work is counted, not timed, and so is the same on every machine. The
//! prices were fitted to timings of many shapes, which `bench/run auto` checks.

use crate::best::Best;
use crate::direct::Direct;
use crate::scan::{Scan, sketch::spread_over};
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::tree::{Shape, Tree};
use crate::{Copies, Keep, Metric, Values};

/// How many rows stand in for the queries.
const PROBES: usize = 16;

fn shape(space: &Space) -> (f64, f64) {
    (space.points.rows() as f64, space.points.width() as f64)
}

/// About how many different rows there are. The scan keeps only those, and a tree keeps all.
pub(super) fn distinct(space: &Space) -> f64 {
    let (rows, width) = (space.points.rows(), space.points.width());
    if rows < 1 << 15 || width > 64 {
        return rows as f64;
    }
    let copies = Copies::find(&space.points.select(&spread_over(rows, 2048, 1)));
    let mut sizes = vec![0; copies.first_rows().len()];
    copies.group_of().iter().for_each(|&group| sizes[group] += 1);
    // Chao's estimate: the rows that were seen once and twice tell how many were not seen.
    let [once, twice] = [1, 2].map(|times| sizes.iter().filter(|&&it| it == times).count() as f64);
    (sizes.len() as f64 + once * once / (2.0 * twice).max(1e-9)).min(rows as f64)
}

/// Building the tree, which slows once the rows overflow the cache, and building the scan.
pub(super) fn of_builds(space: &Space, distinct: f64) -> [f64; 2] {
    let (rows, width) = shape(space);
    let per_column = if space.points.bytes() < 1 << 25 { 1.7 } else { 3.5 };
    let finding_copies = rows * (15.0 + 0.5 * width);
    [rows * (25.0 + per_column * width), finding_copies + distinct * (105.0 + 2.5 * width) + 5e4]
}

/// A query that measures every row.
pub(super) fn of_direct(space: &Space, needs: usize) -> f64 {
    let (rows, width) = shape(space);
    let each = if Direct::singles(space).is_some() { 0.025 } else { 0.07 };
    rows * (1.8 + each * width) + 60.0 * needs as f64
}

/// What a query costs either index, however few rows it looks at.
pub(super) fn of_answer(needs: usize) -> f64 {
    120.0 + 35.0 * needs as f64
}

/// A query that the scan settles by a race.
pub(super) fn of_race(space: &Space) -> f64 {
    let (rows, width) = shape(space);
    25.0 + 0.006 * rows * (width + 3.0)
}

/// A query that scores this many of the scan's `rows` and `cells`, at this `width`.
fn of_scanning(width: f64, rows: f64, cells: f64) -> f64 {
    rows * (0.08 + 0.003 * width) + cells * (75.0 + width)
}

/// A query that meets all of a scan.
pub(super) fn most_in_scan(space: &Space, distinct: f64) -> f64 {
    of_scanning(shape(space).1, distinct, distinct / 2048.0)
}

/// A query in a scan, by trial.
pub(super) fn in_scan(scan: &Scan, space: &Space, needs: usize) -> f64 {
    let probes = spread_over(space.points.rows(), PROBES, 0);
    let mut best = vec![list_for(space, needs); probes.len()];
    let (rows, cells) = scan.run(&space.points, &probes, best.iter_mut().collect());
    of_scanning(scan.width() as f64, rows as f64, cells as f64) / probes.len() as f64
}

/// A query in a scan that is not built yet. It will score the rows that lie within its own reach
/// and about two clusters' radii, and a sample shows both.
pub(super) fn guess_in_scan(space: &Space, needs: usize, queries: usize) -> f64 {
    let rows = space.points.rows();
    let clusters = Scan::clusters_for(rows, queries);
    if clusters < 8 {
        return most_in_scan(space, rows as f64);
    }
    let sample = spread_over(rows, (rows / 32).min(512), 1);
    let mut near = Vec::new();
    for probe in spread_over(rows, PROBES, 0) {
        let probe = space.points.row(probe);
        // A cosine distance is half the square of one that obeys the triangle inequality.
        let root = |gap: f64| if space.metric == Metric::Cosine { gap.sqrt() } else { gap };
        let mut gaps: Vec<f64> =
            sample.iter().map(|&row| root(space.distance(&probe, row))).collect();
        let mut gap_at = |rank: usize| {
            *gaps.select_nth_unstable_by(rank.min(sample.len() - 1), f64::total_cmp).1
        };
        let reach = gap_at(needs * sample.len() / rows) + 2.1 * gap_at(sample.len() / clusters / 2);
        near.push(gaps.iter().filter(|&&gap| gap <= reach).count());
    }
    let share = *near.select_nth_unstable(PROBES / 2).1 as f64 / sample.len() as f64;
    let cells = if share < 0.5 { clusters as f64 } else { rows as f64 / 2048.0 };
    of_scanning(shape(space).1, share * rows as f64, 2.0 + share * cells)
}

/// A query that measures this many of a tree's `rows` and `bounds`.
fn of_walking(space: &Space, rows: f64, bounds: f64) -> f64 {
    let in_f32 = matches!(space.points.values(), Values::F32(_)) && space.metric != Metric::Cosine;
    (rows * if in_f32 { 0.02 } else { 0.035 } + bounds * 0.15) * (shape(space).1 + 7.0)
}

/// A query that meets all of a tree.
pub(super) fn most_in_tree(space: &Space) -> f64 {
    let rows = shape(space).0;
    of_walking(space, rows, rows / 24.0)
}

/// A query in a tree, by trial.
pub(super) fn in_tree(tree: &Tree, needs: usize) -> f64 {
    let space = tree.space();
    let probes = spread_over(space.points.rows(), PROBES / 2, 0);
    let steps = |&row: &usize| {
        let visit = tree.visit(&space.points.row(row), &mut list_for(space, needs))?;
        Some(of_walking(space, visit.measured.len() as f64, visit.bounds as f64))
    };
    probes.iter().filter_map(steps).sum::<f64>() / probes.len() as f64
}

/// A query in a tree that is not built yet: trees over two small samples show how the effort grows.
/// A small table's own tree is as quickly tried, so that is taken to be free.
pub(super) fn guess_in_tree(space: &Space, needs: usize) -> f64 {
    let rows = space.points.rows();
    if rows < 2048 {
        return 0.0;
    }
    let size = (rows / 32).max(256);
    let [smaller, larger] = [size / 8, size].map(|size| {
        let points = space.points.select(&spread_over(rows, size, 1));
        in_tree(&Tree::build(Space { points, ..space.clone() }, Shape::Kd, Threads::One), 1)
    });
    // Growth slows as the rows close in around a query, unless a query still meets them all.
    let growth = (larger / smaller).clamp(1.0, 8.0);
    let doublings = (rows / size).ilog2() as usize;
    let for_one = (0..doublings).fold(larger, |effort, _| effort * growth.cbrt());
    // A small sample has too few rows to show what more neighbours cost: about their fourth root.
    most_in_tree(space).min(for_one * (0.5 + growth / 16.0) * (needs as f64).sqrt().sqrt())
}

/// A list for one probe, which will find itself too.
fn list_for(space: &Space, needs: usize) -> Best {
    Best::new(space.points.rows().min(needs + 1), Keep::K)
}

//! Dividing the rows into cells: shells of one cluster, each small enough to stay in the cache.

use super::clusters::Clusters;
use super::codes::{Codes, GROUP, Scratch, extent};
use super::sketch::{Sketcher, Sketches};
use crate::kernels::TILE_ROWS;
use crate::metric::ROUNDING;
use crate::searcher::distance;
use crate::threads::Threads;
use std::borrow::Cow;
use std::sync::OnceLock;

/// Rows at similar distances from one centre.
#[derive(Debug)]
pub(crate) struct Cell {
    pub rows: Vec<usize>,
    /// No row's true sketch is further from the centre.
    pub radius: f64,
    /// The largest slack of the rows' sketches.
    pub slack: f64,
    /// The radius that sets the grid.
    extent: f64,
    /// The codes, once needed. Cells past the memory budget have none, and round on each visit.
    kept: Option<OnceLock<Codes>>,
}

impl Cell {
    pub fn keeps_its_codes(&self) -> bool {
        self.kept.is_some()
    }

    /// The rows' sketches, rounded around their cluster's centre.
    pub fn codes(&self, sketcher: &Sketcher, centre: &[f64]) -> Cow<'_, Codes> {
        let round = || {
            let (level, metric) = (sketcher.space.level, sketcher.metric());
            let mut codes = Codes::new(level, metric, centre, self.extent, self.rows.len());
            let mut sketches = Sketches::default();
            for rows in self.rows.chunks(group(sketcher)) {
                sketcher.draw(&sketcher.space.points, rows, &mut sketches);
                sketches.iter().for_each(|sketch| codes.push(sketch));
            }
            codes
        };
        match &self.kept {
            Some(kept) => Cow::Borrowed(kept.get_or_init(round)),
            None => Cow::Owned(round()),
        }
    }
}

/// How many rows to sketch at a time, so that they stay in the cache.
fn group(sketcher: &Sketcher) -> usize {
    GROUP * (512 / sketcher.width()).clamp(1, 8)
}

/// A row's place in its cluster.
#[derive(Debug, Clone, Copy)]
struct Member {
    row: u32,
    gap: Ceiling,
    extent: Ceiling,
    slack: Ceiling,
}

/// A length rounded up to the leading half of its bits, which unlike an f32 keeps the whole range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ceiling(u32);

impl Ceiling {
    fn of(length: f64) -> Self {
        Self(length.to_bits().div_ceil(1 << 32) as u32)
    }

    fn get(self) -> f64 {
        f64::from_bits(u64::from(self.0) << 32)
    }
}

/// The cells of each cluster, widest first.
pub(crate) fn divide(
    sketcher: &Sketcher,
    clusters: &Clusters,
    rows: &[usize],
    threads: Threads,
) -> Vec<Vec<Cell>> {
    let pieces = rows.chunks(threads.piece(rows.len()));
    let pieces = threads.map(pieces, |rows| members(sketcher, clusters, rows));
    // A megabyte of codes, or up to eight if it takes that to repay rounding each query again.
    let fit = |codes: usize| codes / sketcher.width();
    let most = fit(1 << 19).max(fit(1 << 22).min(512)).clamp(TILE_ROWS, 4096);
    let mut parts = vec![Vec::new(); clusters.count()];
    for piece in pieces {
        parts.iter_mut().zip(piece).for_each(|(parts, part)| parts.push(part));
    }
    let mut cells = threads.map(parts, |parts| shells(parts.concat(), most));

    let mut budget = (sketcher.space.points.bytes() * 5 / 8).max(32 << 20);
    for cell in cells.iter_mut().flatten() {
        let bytes = cell.rows.len().next_multiple_of(TILE_ROWS) * sketcher.width() * 2;
        if bytes <= budget {
            budget -= bytes;
            cell.kept = Some(OnceLock::new());
        }
    }
    cells
}

/// These rows, sorted into their clusters.
fn members(sketcher: &Sketcher, clusters: &Clusters, rows: &[usize]) -> Vec<Vec<Member>> {
    let (level, metric) = (sketcher.space.level, sketcher.metric());
    let mut members = vec![Vec::new(); clusters.count()];
    let (mut sketches, mut scratch, mut homes) = (Sketches::default(), Scratch::default(), vec![]);
    for rows in rows.chunks(group(sketcher)) {
        sketcher.draw(&sketcher.space.points, rows, &mut sketches);
        homes.clear();
        clusters.assign(&sketches, &mut scratch, &mut homes);
        for (at, (&row, &home)) in rows.iter().zip(&homes).enumerate() {
            let from_centre =
                |by| distance(level, by, clusters.centre(home as usize), sketches.of(at));
            let gap = from_centre(metric);
            let extent = if extent(metric) == metric { gap } else { from_centre(extent(metric)) };
            let [gap, extent, slack] = [gap, extent, sketches.slacks[at]].map(Ceiling::of);
            members[home as usize].push(Member { row: row as u32, gap, extent, slack });
        }
    }
    members
}

/// Cuts one cluster into shells of at most `most` rows. Rows far outside the others get shells of
/// their own, so that an outlier coarsens no grid, and widens no cell, but its own.
fn shells(mut members: Vec<Member>, most: usize) -> Vec<Cell> {
    members.sort_unstable_by_key(|member| member.gap);
    let (mut cells, mut inner) = (Vec::new(), &members[..]);
    while let Some(outermost) = inner.last() {
        let start = inner.partition_point(|member| member.gap.get() < outermost.gap.get() / 64.0);
        let leap = |&at: &usize| inner[at].gap.get() > 1.5 * inner[at - 1].gap.get();
        let start = (start.max(TILE_ROWS)..inner.len()).rfind(leap).unwrap_or(start);
        let (rest, band) = inner.split_at(start);
        let size = band.len().div_ceil(band.len().div_ceil(most)).next_multiple_of(TILE_ROWS);
        cells.extend(band.chunks(size).map(|shell| {
            let top =
                |of: fn(&Member) -> Ceiling| shell.iter().map(of).max().map_or(0.0, Ceiling::get);
            let slack = top(|member| member.slack);
            Cell {
                rows: shell.iter().map(|member| member.row as usize).collect(),
                radius: top(|member| member.gap) * (1.0 + ROUNDING) + slack,
                slack,
                extent: top(|member| member.extent),
                kept: None,
            }
        }));
        inner = rest;
    }
    cells.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    cells
}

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
    row: usize,
    gap: f64,
    extent: f64,
    slack: f64,
}

/// The cells of each cluster, widest first.
pub(crate) fn divide(
    sketcher: &Sketcher,
    clusters: &Clusters,
    rows: &[usize],
    threads: Threads,
) -> Vec<Vec<Cell>> {
    let piece = rows.len().div_ceil(4 * threads.count());
    let pieces = threads.map(rows.chunks(piece), |rows| members(sketcher, clusters, rows));
    // A megabyte of codes, or up to eight if it takes that to repay rounding each query again.
    let fit = |codes: usize| codes / sketcher.width();
    let most = fit(1 << 19).max(fit(1 << 22).min(512)).clamp(TILE_ROWS, 4096);
    let mut cells = threads.map(0..clusters.count(), |cluster| {
        let members = pieces.iter().flat_map(|piece| &piece[cluster]);
        shells(&members.copied().collect::<Vec<_>>(), most)
    });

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
            members[home as usize].push(Member { row, gap, extent, slack: sketches.slacks[at] });
        }
    }
    members
}

/// Cuts one cluster into shells of at most `most` rows. Rows far outside the others get shells of
/// their own, so that an outlier coarsens no grid, and widens no cell, but its own.
fn shells(members: &[Member], most: usize) -> Vec<Cell> {
    // The leading bits of the gap are enough to sort by, and leave room for the position.
    let key = |(at, member): (usize, &Member)| member.gap.to_bits() >> 32 << 32 | at as u64;
    let mut order: Vec<u64> = members.iter().enumerate().map(key).collect();
    order.sort_unstable();
    let member = |key: &u64| &members[*key as u32 as usize];

    let (mut cells, mut inner) = (Vec::new(), &order[..]);
    while let Some(outermost) = inner.last().map(member) {
        let start = inner.partition_point(|key| member(key).gap < outermost.gap / 64.0);
        let leap = |&at: &usize| member(&inner[at]).gap > 1.5 * member(&inner[at - 1]).gap;
        let start = (start.max(TILE_ROWS)..inner.len()).rfind(leap).unwrap_or(start);
        let (rest, band) = inner.split_at(start.min(inner.len() - 1));
        let size = band.len().div_ceil(band.len().div_ceil(most)).next_multiple_of(TILE_ROWS);
        cells.extend(band.chunks(size).map(|shell| {
            let top = |of: fn(&Member) -> f64| shell.iter().map(member).map(of).fold(0.0, f64::max);
            let slack = top(|member| member.slack);
            Cell {
                rows: shell.iter().map(|key| member(key).row).collect(),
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

//! The scan: go through the rows a cell at a time, and measure only those that might be near.
//!
//! 1. Equal rows count as one, and each row gets a [`sketch`].
//! 2. The sketches are divided into [`cells`] around [`clusters`]. The triangle inequality rules
//!    out whole cells.
//! 3. A cell's sketches are rounded to [`codes`], which the tile kernels score against many queries
//!    at once. Each score bounds a distance.
//! 4. The rows that no bound rules out go on a [`shortlist`], and the plain metric ranks them.

mod cells;
pub(crate) mod clusters;
pub(crate) mod codes;
pub(crate) mod projection;
pub(crate) mod scores;
mod shortlist;
pub(crate) mod sketch;

use crate::best::Best;
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::{Copies, Metric, Points};
use cells::Cell;
use clusters::Clusters;
use codes::{GROUP, Scratch};
use projection::Projection;
use shortlist::{Shortlist, Spare};
use sketch::{Sketcher, Sketches};

/// The rows, made ready for scanning.
#[derive(Debug)]
pub(crate) struct Scan {
    sketcher: Sketcher,
    clusters: Clusters,
    cells: Vec<Vec<Cell>>,
    /// For each row, the next that equals it, or 0. Empty if no two are equal.
    next_copy: Vec<u32>,
}

impl Scan {
    /// The most columns that the scan prepares for.
    pub const WIDEST: usize = 1 << 16;

    /// Prepares as much as this many `queries` for `k` neighbours are likely to repay.
    pub fn build(space: Space, queries: usize, k: usize, threads: Threads) -> Self {
        let (rows, next_copy) = Copies::find_with(&space.points, threads).into_chains();
        let mut sketcher = Sketcher { space, projection: None };
        if sketcher.metric() == Metric::Euclidean
            && (48..=1 << 14).contains(&sketcher.width())
            && rows.len() >= 2048
            && rows.len() * queries.max(1000) >= 16_000_000
        {
            sketcher.projection = Projection::choose(&sketcher, &rows, k);
        }

        let sample = (1 << 21) / sketcher.width();
        let count = (rows.len() / 512).min(16 + queries / 32).min(sample / 8).clamp(1, 512);
        let sample = sketcher.sample(&rows, sample.min(64 + 16 * count), 0);
        let clusters = Clusters::learn(sketcher.space.level, sketcher.metric(), sample, count);
        let cells = cells::divide(&sketcher, &clusters, &rows, threads);
        Self { sketcher, clusters, cells, next_copy }
    }

    /// For each query and each cluster, a lower bound on the distance to the centre, and the round
    /// in which to visit: 0 for the nearest, 1 for the next few and 2 for the rest. Near rows
    /// found early shorten the reach for all that follow.
    fn plan(&self, sketches: &Sketches, scratch: &mut Scratch) -> (Vec<f64>, Vec<u8>) {
        let (count, queries) = (self.clusters.count(), sketches.slacks.len());
        let (mut gaps, mut rounds) = (vec![0.0; queries * count], vec![2; queries * count]);
        for start in (0..queries).step_by(GROUP) {
            let group = sketches.iter().skip(start).take(GROUP);
            for (query, mut scores) in (start..).zip(self.clusters.codes.score(group, scratch)) {
                scores.gauge.error += sketches.slacks[query];
                scores.lows(&mut gaps[query * count..][..count]);
                for rank in 0..count.min(1 + count / 16).min(8) {
                    let cluster = scores.nearest();
                    scores.scores[cluster] = i32::MAX;
                    rounds[query * count + cluster] = u8::from(rank > 0);
                }
            }
        }
        (gaps, rounds)
    }
}

impl Searcher for Scan {
    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        let (mut sketches, mut scratch, mut spare) =
            (Sketches::default(), Scratch::default(), Spare::default());
        self.sketcher.draw(queries, rows, &mut sketches);
        let (gaps, rounds) = self.plan(&sketches, &mut scratch);
        let start = |(&row, best)| Shortlist::new(self, queries, row, best);
        let mut lists: Vec<Shortlist> = rows.iter().zip(best).map(start).collect();

        let (count, mut visitors) = (self.clusters.count(), Vec::new());
        for round in 0..3 {
            for (cluster, cells) in self.cells.iter().enumerate() {
                for cell in cells {
                    // No row of the cell is nearer to a query than the centre is, less the radius.
                    visitors.clear();
                    visitors.extend((0..rows.len()).filter(|&query| {
                        let at = query * count + cluster;
                        rounds[at] == round && gaps[at] - cell.radius <= lists[query].reach
                    }));
                    if visitors.is_empty() {
                        continue;
                    }
                    let codes = cell.codes(&self.sketcher, self.clusters.centre(cluster));
                    for group in visitors.chunks(GROUP) {
                        let all =
                            codes.score(group.iter().map(|&at| sketches.of(at)), &mut scratch);
                        for (&query, mut scores) in group.iter().zip(all) {
                            scores.gauge.error += cell.slack + sketches.slacks[query];
                            lists[query].consider(&mut scores, &cell.rows, &mut spare);
                        }
                    }
                }
            }
        }
        lists.iter_mut().for_each(|list| list.finish(&mut spare));
    }

    fn places(&self, queries: &Points, rows: &[usize]) -> Vec<u32> {
        let (mut sketches, mut homes) = (Sketches::default(), Vec::new());
        if self.clusters.count() > 1 {
            self.sketcher.draw(queries, rows, &mut sketches);
            self.clusters.assign(&sketches, &mut Scratch::default(), &mut homes);
        }
        homes
    }

    fn block(&self) -> usize {
        ((1 << 19) / self.sketcher.width()).clamp(GROUP, 512)
    }
}

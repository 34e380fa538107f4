//! The scan: go through the rows a cell at a time, and measure only those that might be near.
//!
//! 1. Equal rows count as one, and each row gets a [`sketch`].
//! 2. The sketches are divided into [`cells`] around [`clusters`]. The triangle inequality rules
//!    out whole cells.
//! 3. A cell's sketches are rounded to [`codes`], which the tile kernels score against many queries
//!    at once. Each score bounds a distance.
//! 4. The rows that no bound rules out go on a [`shortlist`], and the plain metric ranks them.

pub(crate) mod cells;
pub(crate) mod clusters;
pub(crate) mod codes;
pub(crate) mod projection;
pub(crate) mod scores;
mod shortlist;
pub(crate) mod sketch;

use crate::best::Best;
use crate::copies::Chains;
use crate::race::{Frame, Race};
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
    distinct: usize,
    copies: Chains,
    /// For a small table, its distinct rows, and a race among them for the one nearest.
    race: Option<(Vec<usize>, Race)>,
}

/// One query's call on one cluster.
#[derive(Debug, Clone, Copy)]
struct Visit {
    /// A lower bound on the distance to the centre. No row is nearer than this less its radius.
    gap: f64,
    /// 0 for the query's nearest cluster, 1 for the next few and 2 for the rest. Near rows found
    /// early shorten the reach for all that follow.
    round: u8,
}

impl Scan {
    /// The most columns that the scan prepares for.
    pub const WIDEST: usize = 1 << 16;

    /// Prepares as much as this many `queries` for `k` neighbours are likely to repay.
    pub fn build(space: Space, queries: usize, k: usize, threads: Threads) -> Self {
        let (rows, copies) = Copies::find_with(&space.points, threads).into_chains();
        let mut sketcher = Sketcher { space, projection: None };
        if sketcher.metric() == Metric::Euclidean
            && (48..=1 << 14).contains(&sketcher.width())
            && rows.len() >= 2048
            && rows.len() * queries.max(1000) >= 16_000_000
        {
            sketcher.projection = Projection::choose(&sketcher, &rows, k);
        }

        let learn = |fewer: usize| {
            let most = (1 << 21) / sketcher.width();
            let count = Self::clusters_for(rows.len() / fewer, queries).min(most / 8).max(1);
            let sample = sketcher.sample(&rows, most.min(64 + 16 * count), 0);
            Clusters::learn(sketcher.space.level, sketcher.metric(), sample, count)
        };
        // Each visit to a cell has a fixed cost, so small clusters pay only if they rule rows out.
        let mut clusters = learn(1);
        if sketcher.projection.is_none()
            && clusters.count() > 1
            && !clusters.stand_apart(&sketcher.sample(&rows, GROUP, 1))
        {
            clusters = learn(4);
        }
        let cells = cells::divide(&sketcher, &clusters, &rows, threads);
        let Space { points, level, .. } = &sketcher.space;
        let distinct = rows.len();
        let race = Self::races(&sketcher.space, distinct).then(|| {
            let rivals: Vec<f64> = rows.iter().flat_map(|&row| points.row(row).to_vec()).collect();
            (rows, Race::new(*level, Frame::around(points), &rivals))
        });
        Self { sketcher, clusters, cells, distinct, copies, race }
    }

    /// How many clusters this many `queries` will repay.
    pub fn clusters_for(rows: usize, queries: usize) -> usize {
        (rows / 512).min(16 + queries / 32).clamp(1, 512)
    }

    /// Whether this many distinct rows are so few that a [`Race`] finds the nearest soonest.
    pub fn races(space: &Space, rows: usize) -> bool {
        let width = space.points.width();
        space.metric == Metric::Euclidean && width <= 48 && rows * (width + 3) <= 50_000
    }

    /// Whether these queries suit a race: enough to fill a vector, each needing one row.
    pub fn would_race(queries: usize, needs: usize) -> bool {
        queries >= 16 && needs == 1
    }

    /// How many different rows there are.
    pub fn distinct(&self) -> usize {
        self.distinct
    }

    /// The columns that are scored, which a projection makes fewer.
    pub fn width(&self) -> usize {
        self.sketcher.width()
    }

    /// Whether every cell's codes fit in the memory budget.
    pub fn keeps_its_codes(&self) -> bool {
        self.cells.iter().flatten().all(Cell::keeps_its_codes)
    }

    /// For each cluster, every query's visit to it.
    fn plan(&self, sketches: &Sketches, scratch: &mut Scratch) -> Vec<Visit> {
        let (count, queries) = (self.clusters.count(), sketches.slacks.len());
        let mut visits = vec![Visit { gap: 0.0, round: 0 }; count * queries];
        if count == 1 && self.cells[0].len() <= 2 {
            return visits;
        }
        let mut gaps = vec![0.0; count];
        for start in (0..queries).step_by(GROUP) {
            let group = sketches.iter().skip(start).take(GROUP);
            for (query, mut scores) in (start..).zip(self.clusters.codes.score(group, scratch)) {
                scores.gauge.error += sketches.slacks[query];
                scores.lows(&mut gaps);
                let (nearest, near) = (scores.nearest(), scores.tighter(i32::MAX - 1, count / 16));
                let own = visits[query..].iter_mut().step_by(queries);
                for ((visit, &gap), &score) in own.zip(&gaps).zip(&*scores.scores) {
                    *visit = Visit { gap, round: 1 + u8::from(score > near || count < 16) };
                }
                visits[nearest * queries + query].round = 0;
            }
        }
        visits
    }

    /// Searches, and returns how many rows the queries scored in all, and in how many cells.
    pub fn run(&self, queries: &Points, rows: &[usize], best: Vec<&mut Best>) -> (usize, usize) {
        let (mut sketches, mut scratch, mut spare) =
            (Sketches::default(), Scratch::default(), Spare::default());
        self.sketcher.draw(queries, rows, &mut sketches);
        let plan = self.plan(&sketches, &mut scratch);
        let start = |(&row, best)| Shortlist::new(self, queries, row, best);
        let mut lists: Vec<Shortlist> = rows.iter().zip(best).map(start).collect();

        let (mut visitors, mut work) = (Vec::new(), (0, 0));
        for round in 0..3 {
            for (cluster, visits) in plan.chunks(rows.len()).enumerate() {
                visitors.clear();
                visitors.extend((0..rows.len()).filter(|&query| visits[query].round == round));
                // From the outside in, so that a query that one cell turns away is done.
                for cell in &self.cells[cluster] {
                    visitors.retain(|&query| visits[query].gap - cell.radius <= lists[query].reach);
                    if visitors.is_empty() {
                        break;
                    }
                    work = (work.0 + visitors.len() * cell.rows.len(), work.1 + visitors.len());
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
        work
    }
}

impl Searcher for Scan {
    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        let wants_one = Self::would_race(best.len(), best.first().map_or(0, Best::needs));
        let Some((rivals, race)) = self.race.as_ref().filter(|_| wants_one) else {
            self.run(queries, rows, best.iter_mut().collect());
            return;
        };
        let (space, mut spare) = (&self.sketcher.space, Vec::new());
        let mut close = (Vec::new(), Vec::new());
        for ((&query, best), (winner, lead)) in
            rows.iter().zip(best).zip(race.run(queries, 0, rows))
        {
            if lead > 0.0 {
                let (query, row) =
                    (space.widen(queries, query, &mut spare), rivals[winner as usize]);
                self.copies.offer(best, row, space.distance(query, row));
            } else {
                close.extend([(query, best)]);
            }
        }
        if !close.0.is_empty() {
            self.run(queries, &close.0, close.1);
        }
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

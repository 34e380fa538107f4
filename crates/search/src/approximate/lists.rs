//! Clusters with short codes. A query looks only in its nearest clusters, and there compares
//! rounded sketches, which for wide rows are a few principal components. The parts are the scan's.

use super::{Effort, Screen, lowest};
use crate::kernels::lanes::with_lanes;
use crate::scan::cells::{Cell, divide};
use crate::scan::clusters::Clusters;
use crate::scan::codes::{GROUP, Scratch};
use crate::scan::projection::Projection;
use crate::scan::scores::Scores;
use crate::scan::sketch::{Sketcher, Sketches};
use crate::searcher::Space;
use crate::shortlist::Shortlist;
use crate::threads::Threads;
use crate::work::Visit;
use crate::{Metric, Points};

/// A projection ends with the length of what it leaves out, and takes what two rows leave out to
/// point the same way. Between neighbours the cosine is nearer this, so a query's is scaled by it.
const LIKENESS: f64 = 0.6;

#[derive(Debug)]
pub(super) struct Lists {
    sketcher: Sketcher,
    clusters: Clusters,
    cells: Vec<Vec<Cell>>,
    /// The rows in each cluster.
    sizes: Vec<usize>,
}

impl Lists {
    pub fn build(space: Space, rows: &[usize], seed: u64, threads: Threads) -> Self {
        let mut sketcher = Sketcher { space, projection: None };
        let is_wide = (48..=1 << 14).contains(&sketcher.width());
        if sketcher.metric() == Metric::Euclidean && is_wide && rows.len() >= 2048 {
            sketcher.projection = Projection::choose(&sketcher, rows, 10);
        }
        let most = ((1 << 21) / sketcher.width()).max(8);
        let count = rows.len().isqrt().min(most / 8).min(1024);
        let sample = sketcher.sample(rows, most.min(48 * count), (seed % 65_521) as usize);
        let clusters = Clusters::learn(sketcher.space.level, sketcher.metric(), sample, count);
        let cells = divide(&sketcher, &clusters, rows, threads);
        let sizes = threads.map(cells.iter().enumerate(), |(cluster, cells)| {
            cells.iter().for_each(|cell| drop(cell.codes(&sketcher, clusters.centre(cluster))));
            cells.iter().map(|cell| cell.rows.len()).sum()
        });
        Self { sketcher, clusters, cells, sizes }
    }

    /// The queries that visit each cluster: first as their nearest, and then as one of the rest.
    fn visitors(&self, sketches: &Sketches, rows: usize, scratch: &mut Scratch) -> Vec<Vec<usize>> {
        let count = self.clusters.count();
        let mut visitors = vec![Vec::new(); 2 * count];
        for start in (0..sketches.slacks.len()).step_by(GROUP) {
            let group = sketches.iter().skip(start).take(GROUP);
            for (query, scores) in (start..).zip(self.clusters.codes.score(group, scratch)) {
                let mut seen = 0;
                while seen < rows {
                    let cluster = scores.nearest();
                    scores.scores[cluster] = Scores::GONE;
                    visitors[cluster + if seen == 0 { 0 } else { count }].push(query);
                    seen += self.sizes[cluster];
                }
            }
        }
        visitors
    }
}

impl Screen for Lists {
    fn shortlists(
        &self,
        queries: &Points,
        rows: &[usize],
        effort: Effort,
        mut visit: Option<&mut Visit>,
    ) -> Vec<Vec<usize>> {
        let (mut sketches, mut scratch, mut found) =
            (Sketches::default(), Scratch::default(), Vec::new());
        self.sketcher.draw(queries, rows, &mut sketches);
        let visitors = self.visitors(&sketches, effort.screened, &mut scratch);
        if self.sketcher.projection.is_some() {
            let width = sketches.width;
            sketches
                .values
                .iter_mut()
                .skip(width - 1)
                .step_by(width)
                .for_each(|rest| *rest *= LIKENESS);
        }
        let mut shortlists: Vec<Shortlist> = rows.iter().map(|_| Shortlist::default()).collect();
        shortlists.iter_mut().for_each(|list| list.restart(effort.measured, (1.0, 0.0)));

        for (cluster, visitors) in (0..self.clusters.count()).cycle().zip(&visitors) {
            for cell in self.cells[cluster].iter().filter(|_| !visitors.is_empty()) {
                if let Some(visit) = &mut visit {
                    visit.screened.extend(&cell.rows);
                    visit.bounds = self.clusters.count();
                }
                let codes = cell.codes(&self.sketcher, self.clusters.centre(cluster));
                for group in visitors.chunks(GROUP) {
                    let all = codes.score(group.iter().map(|&at| sketches.of(at)), &mut scratch);
                    for (&query, scores) in group.iter().zip(all) {
                        let list = &mut shortlists[query];
                        let (limit, few) = (scores.gauge.limit(list.reach()), 2 * effort.measured);
                        if !scores.at_most_few(limit, few, &mut found) {
                            scores.at_most(scores.tighter(limit, effort.measured), &mut found);
                        }
                        if found.is_empty() {
                            continue;
                        }
                        with_lanes!(self.sketcher.space.level, lanes => {
                            for &at in &found {
                                let score = scores.scores[at as usize];
                                let row = cell.rows[at as usize];
                                list.push(scores.gauge.distance(score), row as f64);
                            }
                            list.thin(lanes);
                        });
                    }
                }
            }
        }
        let likeliest = |list: &Shortlist| {
            let entries = list.entries().map(|(score, row)| (score.to_bits(), row));
            lowest(entries.collect(), effort.measured)
        };
        shortlists.iter().map(likeliest).collect()
    }

    fn speed(&self) -> f64 {
        let width = self.sketcher.space.points.width();
        30.0 * (width + 64) as f64 / (self.sketcher.width() + 8) as f64
    }

    fn places(&self, queries: &Points, rows: &[usize]) -> Vec<u32> {
        let (mut sketches, mut homes) = (Sketches::default(), Vec::new());
        self.sketcher.draw(queries, rows, &mut sketches);
        self.clusters.assign(&sketches, &mut Scratch::default(), &mut homes);
        homes
    }

    fn cells(&self) -> Vec<Vec<usize>> {
        let rows = |cells: &Vec<Cell>| cells.iter().flat_map(|cell| cell.rows.clone()).collect();
        self.cells.iter().filter(|cells| !cells.is_empty()).map(rows).collect()
    }
}

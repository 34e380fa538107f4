//! The approximate indexes, and how they find the effort that reaches a recall.
//!
//! Both work in two stages. A [`Screen`] compares a query with some of the rows by a cheap
//! stand-in for distance, and shortlists the likeliest. The plain metric then ranks those.

mod hashes;
mod lists;

use crate::best::Best;
use crate::scan::Scan;
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::work::{Outline, Visit};
use crate::{Copies, Keep, Points};
use hashes::Hashes;
use lists::Lists;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use std::collections::{BTreeMap, HashSet};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Which of the two indexes.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Kind {
    Hashes,
    Lists,
}

/// How many rows each stage takes for one query.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Effort {
    screened: usize,
    measured: usize,
}

/// The first stage, over distinct rows.
trait Screen: std::fmt::Debug + Send + Sync {
    /// For each query, the likeliest `effort.measured` of at least `effort.screened` rows.
    /// Notes the work in `visit`, if given.
    fn shortlists(
        &self,
        queries: &Points,
        rows: &[usize],
        effort: Effort,
        visit: Option<&mut Visit>,
    ) -> Vec<Vec<usize>>;

    /// About how many rows can be screened in the time that it takes to measure one.
    fn speed(&self) -> f64;

    /// As [`Searcher::places`].
    fn places(&self, queries: &Points, rows: &[usize]) -> Vec<u32>;

    /// The rows of each cell, if it has cells.
    fn cells(&self) -> Vec<Vec<usize>>;
}

/// An index that aims at a recall.
#[derive(Debug)]
pub(crate) struct Approximate {
    space: Space,
    kind: Kind,
    recall: f64,
    seed: u64,
    /// The first of each set of equal rows, and for each row the next that equals it, or 0.
    distinct: Vec<usize>,
    next_copy: Vec<u32>,
    screen: OnceLock<Box<dyn Screen>>,
    tuned: Mutex<Tuned>,
}

#[derive(Debug, Default)]
struct Tuned {
    /// For each k that has been asked for, the effort and the recall that it reached.
    by_k: BTreeMap<usize, (Effort, f64)>,
    latest: Option<f64>,
}

/// Rows that stand in for queries, each with the true distance to its k-th nearest other row.
#[derive(Clone, Copy)]
struct Trial<'a> {
    rows: &'a [usize],
    radii: &'a [f64],
    k: usize,
}

impl Approximate {
    pub fn new(space: Space, kind: Kind, recall: f64, seed: u64, threads: Threads) -> Self {
        let (distinct, next_copy) = Copies::find_with(&space.points, threads).into_chains();
        let (screen, tuned) = Default::default();
        Self { space, kind, recall, seed, distinct, next_copy, screen, tuned }
    }

    fn tuned(&self) -> MutexGuard<'_, Tuned> {
        self.tuned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn screen(&self, threads: Threads) -> &dyn Screen {
        let (space, rows, seed) = (&self.space, &self.distinct[..], self.seed);
        let build = |threads| -> Box<dyn Screen> {
            match self.kind {
                Kind::Hashes => Box::new(Hashes::build(space.clone(), rows, seed, threads)),
                Kind::Lists => Box::new(Lists::build(space.clone(), rows, seed, threads)),
            }
        };
        threads.once(&self.screen, build).as_ref()
    }

    /// Tunes the effort on one sample of the rows, and measures its recall on another.
    fn calibrate(&self, k: usize, threads: Threads) -> (Effort, f64) {
        let (rows, all) = (self.space.points.rows(), self.distinct.len());
        if k >= rows {
            return (Effort { screened: all, measured: all }, 1.0);
        }
        // Enough for about a hundred misses, so that their count means something.
        let size = ((100.0 / (1.0 - self.recall)) as usize / k).clamp(400, 2000).min(rows / 2);
        let (mut random, mut seen) = (Pcg64::seed_from_u64(!self.seed), HashSet::new());
        let draws = std::iter::repeat_with(|| below(&mut random, rows));
        let sample: Vec<usize> = draws.filter(|&row| seen.insert(row)).take(2 * size).collect();
        let scan = Scan::build(self.space.clone(), sample.len(), k, threads);
        let radii = threads.map(sample.chunks(100), |rows| {
            let mut best = others(rows, k);
            scan.search(&self.space.points, rows, &mut best);
            best.iter_mut().map(|best| best.finish()[k - 1].distance).collect::<Vec<_>>()
        });
        drop(scan);
        let radii = radii.concat();
        let half =
            |at: usize| Trial { rows: &sample[at..][..size], radii: &radii[at..][..size], k };

        let effort = self.tune(half(0), threads);
        let misses = self.misses(half(size), effort, threads).iter().sum::<usize>();
        (effort, 1.0 - misses as f64 / (size * k) as f64)
    }

    /// From the least effort, keeps raising whichever stage finds more for its cost.
    fn tune(&self, trial: Trial, threads: Threads) -> Effort {
        let (all, speed) = (self.distinct.len(), self.screen(threads).speed());
        let cost = |effort: Effort| effort.screened as f64 / speed + effort.measured as f64;
        let mut effort = Effort { screened: all.min(trial.k + 1), measured: all.min(trial.k + 1) };
        // The sample may be lucky, so its misses are counted two standard errors high.
        let feared = |effort| {
            let misses = self.misses(trial, effort, threads);
            let total = misses.iter().sum::<usize>() as f64;
            let mean = total / misses.len() as f64;
            let deviations = misses.iter().map(|&misses| misses as f64 - mean);
            total + 2.0 * deviations.map(|deviation| deviation * deviation).sum::<f64>().sqrt()
        };
        let allowed = (1.0 - self.recall) * (trial.rows.len() * trial.k) as f64;
        let (mut misses, mut factor) = (feared(effort), 1.3);
        while misses > allowed {
            let more = |rows: usize| all.min(((rows as f64 * factor) as usize).saturating_add(1));
            let (screened, measured) = (more(effort.screened), more(effort.measured));
            let wider = Effort { screened, ..effort };
            let deeper = Effort { screened: effort.screened.max(measured), measured };
            let [wider, deeper] = [wider, deeper].map(|next| {
                let left = if next == effort { misses } else { feared(next) };
                (next, left, (misses - left) / (cost(next) - cost(effort)).max(0.1))
            });
            let (next, left, gain) = if wider.2 >= deeper.2 { wider } else { deeper };
            // If neither step found anything, look further. The last resort measures every row.
            (effort, misses, factor) =
                if gain > 0.0 { (next, left, 1.3) } else { (effort, misses, factor * factor) };
        }
        effort
    }

    /// For each row of a trial, how many of the rows returned are farther than the true k-th nearest.
    fn misses(
        &self,
        Trial { rows, radii, k }: Trial,
        effort: Effort,
        threads: Threads,
    ) -> Vec<usize> {
        let size = rows.len().div_ceil(threads.count()).min(self.block());
        let misses = threads.map(rows.chunks(size).zip(radii.chunks(size)), |(rows, radii)| {
            let mut best = others(rows, k);
            self.search_with(&self.space.points, rows, &mut best, effort, None);
            let missed = |(best, &radius): (&mut Best, &f64)| {
                best.finish().iter().filter(|near| near.distance > radius).count()
            };
            best.iter_mut().zip(radii).map(missed).collect::<Vec<_>>()
        });
        misses.concat()
    }

    fn search_with(
        &self,
        queries: &Points,
        rows: &[usize],
        best: &mut [Best],
        effort: Effort,
        mut visit: Option<&mut Visit>,
    ) {
        let (screen, mut spare) = (self.screen(Threads::One), Vec::new());
        // Long shortlists are made for a few queries at a time, to bound the memory.
        let size = ((1 << 18) / effort.measured).max(1);
        for (rows, best) in rows.chunks(size).zip(best.chunks_mut(size)) {
            let shortlists = screen.shortlists(queries, rows, effort, visit.as_deref_mut());
            for ((&query, best), shortlist) in rows.iter().zip(best).zip(shortlists) {
                shortlist.iter().take(3).for_each(|&row| self.space.points.prefetch(row));
                let query = self.space.widen(queries, query, &mut spare);
                for (at, mut row) in shortlist.iter().copied().enumerate() {
                    shortlist.get(at + 3).inspect(|&&row| self.space.points.prefetch(row));
                    let distance = self.space.distance(query, row);
                    while best.offer(row, distance)
                        && self.next_copy.get(row).is_some_and(|&next| next > 0)
                    {
                        row = self.next_copy[row] as usize;
                    }
                }
                if let Some(visit) = &mut visit {
                    visit.measured = shortlist;
                }
            }
        }
    }

    fn effort(&self, best: &Best) -> Effort {
        self.tuned().by_k[&best.k()].0
    }
}

impl Searcher for Approximate {
    fn prepare(&self, k: usize, threads: Threads) {
        // The lock is not held while calibrating, which may wait for threads that want it.
        let known = self.tuned().by_k.get(&k).copied();
        let (effort, recall) = known.unwrap_or_else(|| self.calibrate(k, threads));
        self.screen(threads);
        let mut tuned = self.tuned();
        tuned.by_k.insert(k, (effort, recall));
        tuned.latest = Some(recall);
    }

    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        if let Some(effort) = best.first().map(|best| self.effort(best)) {
            self.search_with(queries, rows, best, effort, None);
        }
    }

    fn places(&self, queries: &Points, rows: &[usize]) -> Vec<u32> {
        self.screen(Threads::One).places(queries, rows)
    }

    fn block(&self) -> usize {
        ((1 << 19) / self.space.points.width()).clamp(16, 512)
    }

    fn visit(&self, query: &[f64], best: &mut Best) -> Option<Visit> {
        let (mut visit, effort) = (Visit::default(), self.effort(best));
        let queries = Points::from_rows(&[query]).ok()?;
        self.search_with(&queries, &[0], std::slice::from_mut(best), effort, Some(&mut visit));
        Some(visit)
    }

    fn cells(&self) -> Vec<(Vec<usize>, Option<Outline>)> {
        self.screen(Threads::One).cells().into_iter().map(|rows| (rows, None)).collect()
    }

    fn recall(&self) -> Option<f64> {
        self.tuned().latest
    }
}

/// For each of these rows, an empty list that ignores it.
fn others(rows: &[usize], k: usize) -> Vec<Best> {
    let start = |&row: &usize| {
        let mut best = Best::new(k, Keep::K);
        best.restart(Some(row));
        best
    };
    rows.iter().map(start).collect()
}

fn below(random: &mut Pcg64, count: usize) -> usize {
    (random.next_u64() % count as u64) as usize
}

/// The rows with the `count` lowest scores; of equal scores, the lower rows.
fn lowest(mut scored: Vec<(u64, usize)>, count: usize) -> Vec<usize> {
    if scored.len() > count {
        scored.select_nth_unstable(count);
    }
    scored.iter().take(count).map(|&(_, row)| row).collect()
}

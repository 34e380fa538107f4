//! The approximate indexes.
//!
//! Both work in two stages. A [`Screen`] compares a query with some of the rows by a cheap
//! stand-in for distance, and shortlists the likeliest. The plain metric then ranks those.

mod calibrate;
mod hashes;
mod lists;

use crate::best::Best;
use crate::copies::Chains;
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::work::{Outline, Visit};
use crate::{Copies, Points};
use hashes::Hashes;
use lists::Lists;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::Rng;
use std::collections::BTreeMap;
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
    /// The first of each set of equal rows.
    distinct: Vec<usize>,
    copies: Chains,
    screen: OnceLock<Box<dyn Screen>>,
    tuned: Mutex<Tuned>,
}

#[derive(Debug, Default)]
struct Tuned {
    /// For each k that has been asked for, the effort and the recall that it reached.
    by_k: BTreeMap<usize, (Effort, f64)>,
    latest: Option<f64>,
}

impl Approximate {
    pub fn new(space: Space, kind: Kind, recall: f64, seed: u64, threads: Threads) -> Self {
        let (distinct, copies) = Copies::find_with(&space.points, threads).into_chains();
        let (screen, tuned) = Default::default();
        Self { space, kind, recall, seed, distinct, copies, screen, tuned }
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
                for (at, row) in shortlist.iter().copied().enumerate() {
                    shortlist.get(at + 3).inspect(|&&row| self.space.points.prefetch(row));
                    self.copies.offer(best, row, self.space.distance(query, row));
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

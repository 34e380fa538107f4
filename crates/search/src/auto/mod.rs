//! Choosing among the exact indexes, and building each only once the queries have earned it.
//!
//! Each way to search has a price: its build, unless that is done, and its queries. The cheapest
//! is built and then tried on a few rows, which corrects its price, until the cheapest is ready.
//! The ball tree is never chosen.

mod effort;

use crate::Method;
use crate::direct::Direct;
use crate::scan::Scan;
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::tree::{Shape, Tree};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Fewer rows than this are quickest measured one by one.
const FEWEST: usize = 16;

/// Up to this many columns the tree needs no trial.
const NARROW: usize = 5;

/// The indexes behind [`Method::Auto`] and [`Method::Scan`].
#[derive(Debug)]
pub(crate) struct Auto {
    direct: Direct,
    scan: Candidate<Scan>,
    /// A tree holds a copy of the rows, so one that does badly in its trial is let go.
    tree: Candidate<Option<Tree>>,
    distinct: OnceLock<f64>,
    /// How many queries there have been.
    asked: AtomicUsize,
    chose_tree: AtomicBool,
}

/// An index, and the [`effort`] of one query: guessed beforehand, and found once it is built.
#[derive(Debug)]
struct Candidate<T> {
    guess: OnceLock<f64>,
    built: OnceLock<T>,
    found: OnceLock<f64>,
}

impl<T> Candidate<T> {
    fn new() -> Self {
        Self { guess: OnceLock::new(), built: OnceLock::new(), found: OnceLock::new() }
    }
}

/// What a job would cost one index.
#[derive(Debug, Clone, Copy)]
struct Price {
    /// Zero once it is built.
    build: f64,
    queries: f64,
}

impl Price {
    fn total(self) -> f64 {
        self.build + self.queries
    }

    /// Until an index is built its effort is a rough guess. If the build would hardly be noticed
    /// beside the `rival`, it gets the benefit of the doubt.
    fn beside(self, rival: Self) -> f64 {
        let is_worth_a_try = self.build > 0.0 && self.build < rival.total() / 7.0;
        self.build + self.queries * if is_worth_a_try { 0.4 } else { 1.0 }
    }
}

/// What a choice is made for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Job {
    /// The queries that are asked at once.
    pub queries: usize,
    /// The rows that each must find, counting one that it is to skip.
    pub needs: usize,
    pub threads: Threads,
}

impl Auto {
    pub fn new(space: Space) -> Self {
        let (scan, tree, (distinct, asked, chose_tree)) =
            (Candidate::new(), Candidate::new(), Default::default());
        Self { direct: Direct(space), scan, tree, distinct, asked, chose_tree }
    }

    /// The latest choice.
    pub fn chosen(&self) -> Method {
        if self.chose_tree.load(Relaxed) { Method::Kd } else { Method::Scan }
    }

    /// The index for a job, which is a tree only if `trees` allows.
    pub fn searcher(&self, job: Job, trees: bool) -> &dyn Searcher {
        let (space, (rows, width)) = (&self.direct.0, self.shape());
        // A stream that has lasted is likely to go on, so every query so far counts.
        let asked = self.asked.fetch_add(job.queries, Relaxed) + job.queries;
        let direct = asked as f64 * effort::of_direct(space, job.needs);
        // Past this size, a wide tree's boxes would take more memory than is fair.
        let trees = trees && width <= 256 && (width <= 24 || rows * width <= 1 << 27);
        self.chose_tree.store(false, Relaxed);
        if rows < FEWEST || width > Scan::WIDEST {
            return &self.direct;
        }
        loop {
            let [tree_build, scan_build] = self.unpaid_builds();
            if direct < tree_build.min(scan_build) {
                return &self.direct;
            }
            // Guesses and trials take time too. With few queries none is needed: even a tree that
            // meets every row is cheaper than building the scan.
            let at_stake = asked as f64 * (effort::most_in_tree(space) - self.most_in_scan());
            let is_close = trees && width > NARROW && at_stake > scan_build - tree_build;
            let price = |build, each: f64| Price { build, queries: asked as f64 * each };
            let each = if trees { self.tree_effort(job, is_close) } else { f64::INFINITY };
            let tree = price(tree_build, each);
            let scan = price(scan_build, self.scan_effort(job, asked, is_close));
            if direct < tree.total().min(scan.total()) {
                return &self.direct;
            }
            if tree.beside(scan) < scan.beside(tree) {
                if let Some(Some(tree)) = self.tree.built.get() {
                    self.chose_tree.store(true, Relaxed);
                    return tree;
                }
                self.build_tree(job, is_close.then_some(2.0 * scan.total() / asked as f64));
            } else if let Some(scan) = self.scan.built.get() {
                // Rounding rows afresh for a handful of queries takes longer than measuring them.
                let is_slow = job.queries < 6 && !scan.keeps_its_codes();
                return if is_slow { &self.direct } else { scan };
            } else {
                let build = |threads| Scan::build(space.clone(), asked, job.needs, threads);
                job.threads.once(&self.scan.built, build);
            }
        }
    }

    fn unpaid_builds(&self) -> [f64; 2] {
        let [tree, scan] = effort::of_builds(&self.direct.0, self.distinct());
        [self.tree.built.get().map_or(tree, |_| 0.0), self.scan.built.get().map_or(scan, |_| 0.0)]
    }

    /// Builds the tree, and keeps it unless a query takes more than the `most` effort.
    fn build_tree(&self, job: Job, most: Option<f64>) {
        job.threads.once(&self.tree.built, |threads| {
            let tree = Tree::build(self.direct.0.clone(), Shape::Kd, threads);
            most.is_none_or(|most| self.tried(&tree, job) <= most).then_some(tree)
        });
    }

    fn tried(&self, tree: &Tree, job: Job) -> f64 {
        *self.tree.found.get_or_init(|| effort::in_tree(tree, job.needs))
    }

    fn tree_effort(&self, job: Job, is_close: bool) -> f64 {
        let guess = || effort::guess_in_tree(&self.direct.0, job.needs);
        let walking = match self.tree.built.get() {
            Some(None) => f64::INFINITY,
            _ if self.shape().1 <= NARROW => 0.0,
            _ if !is_close => effort::most_in_tree(&self.direct.0) / 2.0,
            Some(Some(tree)) => self.tried(tree, job),
            None => *self.tree.guess.get_or_init(guess),
        };
        walking + effort::of_answer(job.needs)
    }

    fn scan_effort(&self, job: Job, asked: usize, is_close: bool) -> f64 {
        let space = &self.direct.0;
        if Scan::races(space, self.shape().0) && Scan::would_race(job.queries, job.needs) {
            return effort::of_race(space);
        }
        let scanning = match self.scan.built.get() {
            _ if !is_close => self.most_in_scan(),
            Some(scan) => *self.scan.found.get_or_init(|| effort::in_scan(scan, space, job.needs)),
            None => *self.scan.guess.get_or_init(|| effort::guess_in_scan(space, job.needs, asked)),
        };
        scanning.min(1.5 * self.most_in_scan()) + effort::of_answer(job.needs)
    }

    fn most_in_scan(&self) -> f64 {
        effort::most_in_scan(&self.direct.0, self.distinct())
    }

    fn distinct(&self) -> f64 {
        match self.scan.built.get() {
            Some(scan) => scan.distinct() as f64,
            None => *self.distinct.get_or_init(|| effort::distinct(&self.direct.0)),
        }
    }

    fn shape(&self) -> (usize, usize) {
        (self.direct.0.points.rows(), self.direct.0.points.width())
    }
}

//! Choosing among the exact indexes, and building each only once the queries have earned it.
//!
//! Whether a tree beats the scan depends on how the rows lie more than on their width, so the
//! choice rests on a trial. The trial counts work rather than timing it, and so comes out the same
//! on every machine. Costs are rough nanoseconds. The ball tree is never chosen.

use crate::best::Best;
use crate::direct::Direct;
use crate::scan::Scan;
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::tree::{Shape, Tree};
use crate::{Keep, Method};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Fewer rows than this are quickest measured one by one.
const FEWEST: usize = 16;

/// How many rows stand in for the queries in a trial.
const PROBES: usize = 16;

/// A second index is tried once the queries have cost this many times its build, so that a wrong
/// guess wastes little.
const PATIENCE: f64 = 3.0;

/// The indexes behind [`Method::Auto`] and [`Method::Scan`].
#[derive(Debug)]
pub(crate) struct Auto {
    direct: Direct,
    scan: OnceLock<Scan>,
    scan_cost: OnceLock<f64>,
    /// The tree with its cost for one query, or none if its trial was poor.
    tree: OnceLock<Option<(Tree, f64)>>,
    /// How many queries there have been.
    asked: AtomicUsize,
    chose_tree: AtomicBool,
}

/// What a choice is made for.
#[derive(Debug, Clone, Copy)]
struct Job {
    /// All the queries so far: a stream that has lasted is likely to go on.
    queries: usize,
    k: usize,
    threads: Threads,
}

impl Auto {
    pub fn new(space: Space) -> Self {
        let (scan, scan_cost, tree, asked, chose_tree) = Default::default();
        Self { direct: Direct(space), scan, scan_cost, tree, asked, chose_tree }
    }

    /// The latest choice.
    pub fn chosen(&self) -> Method {
        if self.chose_tree.load(Relaxed) { Method::Kd } else { Method::Scan }
    }

    /// The index for the next `queries`, which is a tree only if `trees` allows.
    pub fn searcher(
        &self,
        queries: usize,
        k: usize,
        trees: bool,
        threads: Threads,
    ) -> &dyn Searcher {
        let (rows, width) = self.shape();
        let job = Job { queries: self.asked.fetch_add(queries, Relaxed) + queries, k, threads };
        // A tree takes as long to build as about 14 queries take with no index; the scan, 32.
        let tree =
            (trees && job.queries >= 14 && rows >= FEWEST).then(|| self.choose(job)).flatten();
        self.chose_tree.store(tree.is_some(), Relaxed);
        match tree {
            Some(tree) => tree,
            None if job.queries < 32 || rows < FEWEST || width > Scan::WIDEST => &self.direct,
            // Rounding rows afresh for a handful of queries takes longer than measuring them.
            None if queries < 6 && !self.scan(job).keeps_its_codes() => &self.direct,
            None => self.scan(job),
        }
    }

    /// The tree, if it is the better.
    fn choose(&self, job: Job) -> Option<&Tree> {
        let (rows, width) = self.shape();
        let earned = |cost: f64, build: usize| job.queries as f64 * cost > PATIENCE * build as f64;
        if width <= 5 || (rows < 1000 && width <= 8) {
            return self.tree(job, false).map(|(tree, _)| tree);
        }
        // A tree holds a copy of the rows, so it is no second guess for data that fills memory.
        if rows < 1000 || width > 64 || (width > 24 && self.space().points.bytes() > 1 << 27) {
            return None;
        }
        if width > 24 {
            let build = rows * (60 + 10 * width);
            let worst = self.scan_model(job, rows, rows / 2048);
            if !earned(worst, build) || !earned(self.scan_cost(job), build) {
                return None;
            }
        }
        let (tree, cost) = self.tree(job, true)?;
        let least = self.scan_model(job, rows.min(4096), 2);
        let rival = width > 24 || earned(cost - least, rows * (160 + 4 * width));
        (!rival || *cost < self.scan_cost(job)).then_some(tree)
    }

    /// The tree and its cost. On `trial`, one that loses even to a scan of every row is let go.
    fn tree(&self, job: Job, trial: bool) -> Option<&(Tree, f64)> {
        let (rows, width) = self.shape();
        let build = |threads| {
            let tree = Tree::build(self.space().clone(), Shape::Kd, threads);
            if !trial {
                return Some((tree, 0.0));
            }
            let mut work = 0.0;
            for row in self.probes() {
                let visit = tree.visit(&self.space().points.row(row), &mut self.best(job))?;
                work += 0.04 * visit.measured.len() as f64 + 0.5 * visit.bounds as f64;
            }
            let cost = work / PROBES as f64 * (width + 4) as f64 + (1400 + 40 * job.k) as f64;
            // The scan has its build still to pay for, which few queries cannot.
            let build = (rows * (160 + 4 * width)) as f64 / job.queries as f64;
            (cost < self.scan_model(job, rows, rows / 2048) + build).then_some((tree, cost))
        };
        job.threads.once(&self.tree, build).as_ref()
    }

    fn scan(&self, job: Job) -> &Scan {
        let build = |threads| Scan::build(self.space().clone(), job.queries, job.k, threads);
        job.threads.once(&self.scan, build)
    }

    /// What one query costs the scan, by trial.
    fn scan_cost(&self, job: Job) -> f64 {
        let scan = self.scan(job);
        *self.scan_cost.get_or_init(|| {
            let mut best = vec![self.best(job); PROBES];
            let (rows, cells) = scan.run(&self.space().points, &self.probes(), &mut best);
            self.scan_model(job, rows / PROBES, cells / PROBES)
        })
    }

    /// What a query costs the scan if it scores this many rows in this many cells.
    fn scan_model(&self, job: Job, rows: usize, cells: usize) -> f64 {
        let width = self.shape().1;
        rows as f64 * (0.1 + 0.007 * width as f64) + (cells * 200 + 1000 + 90 * job.k) as f64
    }

    fn probes(&self) -> [usize; PROBES] {
        std::array::from_fn(|at| self.shape().0 / PROBES * at + at)
    }

    /// A list for one probe, which will find itself too.
    fn best(&self, job: Job) -> Best {
        Best::new(self.shape().0.min(job.k + 1), Keep::K)
    }

    fn space(&self) -> &Space {
        &self.direct.0
    }

    fn shape(&self) -> (usize, usize) {
        (self.space().points.rows(), self.space().points.width())
    }
}

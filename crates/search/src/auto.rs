//! Choosing among the exact indexes, and building each only once the queries have earned it.

use crate::Method;
use crate::direct::Direct;
use crate::scan::Scan;
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::tree::{Shape, Tree};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// The indexes behind [`Method::Auto`] and [`Method::Scan`].
#[derive(Debug)]
pub(crate) struct Auto {
    direct: Direct,
    scan: OnceLock<Scan>,
    tree: OnceLock<Tree>,
    /// How many queries there have been.
    asked: AtomicUsize,
    chose_tree: AtomicBool,
}

impl Auto {
    pub fn new(space: Space) -> Self {
        let (asked, chose_tree) = Default::default();
        Self {
            direct: Direct(space),
            scan: OnceLock::new(),
            tree: OnceLock::new(),
            asked,
            chose_tree,
        }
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
        let space = &self.direct.0;
        let (rows, width) = (space.points.rows(), space.points.width());
        let asked = self.asked.fetch_add(queries, Relaxed) + queries;
        let direct = asked < 20 || rows * (width + 12) < 1000 || width > Scan::WIDEST;
        let tree = trees && !direct && width <= 8;
        self.chose_tree.store(tree, Relaxed);
        if direct {
            &self.direct
        } else if tree {
            threads
                .once::<Tree>(&self.tree, |threads| Tree::build(space.clone(), Shape::Kd, threads))
        } else {
            threads
                .once::<Scan>(&self.scan, |threads| Scan::build(space.clone(), asked, k, threads))
        }
    }
}
